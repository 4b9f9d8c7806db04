"""scipy's numerical functions that are gone, or whose arguments or results changed."""

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import named, naming, wrapped
from torchcompat.catalog._signatures import old_signatures, signature_errors
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, PatchedMethod, Replaced

_SIGNATURES = {
    "scipy.linalg:eigh eigvalsh": "eigvals=subset_by_index turbo=",
    "scipy.sparse.linalg:bicg bicgstab cg cgs gmres": "A b x0 * tol tol=rtol",
    "scipy.special:comb": "N k * exact repetition",
}
_DISTANCES = "braycurtis canberra chebyshev cityblock correlation cosine euclidean hamming minkowski sqeuclidean"

RECORDS = (
    Break(
        id="scipy-sqrtm-disp",
        kind=Kind.LOUD,
        since="1.18",
        summary="`sqrtm` and `logm` have no `disp`",
        explanation="With `disp=False` they also gave an estimate of the error. Every script for the Fréchet inception "
        "distance asks for it, and throws it away.",
        before="root, _ = linalg.sqrtm(product, disp=False)",
        after="root = linalg.sqrtm(product)",
        rules=tuple(
            rule
            for name in ("sqrtm", "logm")
            for rule in wrapped("scipy.linalg", name, f":{name}", when=lambda site: site.argument("disp", 1))
        ),
        errors=(r"(sqrtm|logm)\(\) (got an unexpected keyword argument '(disp|blocksize)'|takes 1 positional)",),
    ),
    Break(
        id="scipy-signatures",
        kind=Kind.LOUD,
        since="1.14",
        until="1.18",
        summary="`eigh` has no `eigvals`, and the iterative solvers no `tol`",
        explanation="They are `subset_by_index` and `rtol`. The options of `comb` need their keywords.",
        before="values = eigh(laplacian, eigvals=(0, k))",
        after="values = eigh(laplacian, subset_by_index=(0, k))",
        rules=old_signatures("scipy-signatures", _SIGNATURES),
        errors=signature_errors(_SIGNATURES),
    ),
    Break(
        id="scipy-integrate",
        kind=Kind.LOUD,
        since="1.14",
        summary="`simps`, `trapz` and `cumtrapz` are gone",
        explanation="They are `simpson`, `trapezoid` and `cumulative_trapezoid`. For an even number of samples "
        "`simpson` gives another result: `simps` took a trapezoid for the first or the last interval, and averaged.",
        before="area = simps(accuracy, x=thresholds)",
        after="area = simpson(accuracy, x=thresholds)  # the same for an odd number of samples",
        rules=(
            Missing("scipy.integrate.simps", ":simps"),
            Missing("scipy.integrate.trapz", "scipy.integrate:trapezoid"),
            Missing("scipy.integrate.cumtrapz", "scipy.integrate:cumulative_trapezoid"),
        ),
        errors=(
            r"module 'scipy\.integrate' has no attribute '(simps|trapz|cumtrapz)'",
            r"cannot import name '(simps|trapz|cumtrapz)' from 'scipy\.integrate'",
        ),
    ),
    Break(
        id="scipy-interp2d",
        kind=Kind.LOUD,
        since="1.14",
        summary="`interp2d` is gone",
        explanation="It fitted a spline. Its values have a row for each y, the other way round from those of "
        "`RectBivariateSpline`. Vision transformers resize their tables of positions with it.",
        before='table = interp2d(x, y, z, kind="cubic")(new_x, new_y)',
        after="table = RectBivariateSpline(x, y, z.T, kx=3, ky=3)(new_x, new_y).T",
        rules=(Replaced("scipy.interpolate.interp2d", ":interp2d"),),
        errors=(r"`interp2d` has been removed",),
    ),
    Break(
        id="scipy-mode",
        kind=Kind.SILENT,
        since="1.11",
        summary="`scipy.stats.mode` drops the axis that it reduces",
        explanation="It kept that axis, with a length of 1, so `mode(votes)[0][0]` is now an error or one column's "
        "mode.",
        before="label = stats.mode(votes)[0][0]",
        after="label = stats.mode(votes, keepdims=True)[0][0]",
        rules=wrapped("scipy.stats", "mode", ":mode", when=_conditions.lacking("keepdims", 3)),
        errors=(r"\bmode\([\s\S]{0,300}invalid index to scalar variable",),
        warnings=(r"Unlike other reduction functions",),
    ),
    Break(
        id="scipy-distance-rows",
        kind=Kind.LOUD,
        since="1.9",
        summary="`distance.cosine` and the like refuse a vector of shape (1, n)",
        explanation="They dropped every axis of length 1, so a batch of one embedding served as a vector.",
        before="gap = distance.cosine(first, second)",
        after="gap = distance.cosine(first.ravel(), second.ravel())",
        rules=wrapped("scipy.spatial.distance", _DISTANCES, ":squeeze_vectors", when=_conditions.only_in_a_run),
        errors=(r"Input vector should be 1-D",),
    ),
    Break(
        id="scipy-kstest-args",
        kind=Kind.LOUD,
        since="1.18",
        summary='`kstest(x, "norm", args)` refuses a mean and a deviation',
        explanation="The name now stands for the standard normal distribution alone.",
        before='stats.kstest(errors, "norm", args=(mean, deviation))',
        after="stats.kstest(errors, stats.norm.cdf, args=(mean, deviation))",
        rules=wrapped("scipy.stats", "kstest", ":kstest", when=lambda site: site.argument("args", 2)),
        errors=(r"ndtr\(\) takes from 1 to 2 positional|kstest\([\s\S]*return arrays must be of ArrayType",),
    ),
    Break(
        id="scipy-chisquare-sums",
        kind=Kind.LOUD,
        since="1.7",
        summary="`chisquare` refuses counts whose sums differ",
        explanation="It took the expected counts as they came, also where rare outcomes had been left out.",
        before="stats.chisquare(counts, expected)",
        after="stats.chisquare(counts, expected, sum_check=False)",
        rules=wrapped("scipy.stats", "chisquare", ":chisquare", when=_conditions.only_in_a_run),
        errors=(r"the sum of the observed frequencies must agree",),
    ),
    named(
        "scipy-ortho-group",
        "1.10",
        "`ortho_group` draws other matrices for a seed",
        "rotation = ortho_group.rvs(4)",
        naming("scipy.stats._multivariate.ortho_group_gen.rvs", kind=PatchedMethod),
    ),
)
