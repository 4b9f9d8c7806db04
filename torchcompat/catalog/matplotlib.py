"""matplotlib's names, parameters and colours. The look of a figure is not restored."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog._signatures import old_signatures, signature_errors
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingAttribute, PatchedMethod, Pattern, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_AGG = "matplotlib.backends.backend_agg"
_AXES_3D = "matplotlib.projections.Axes3D"  # its own package is a namespace, whose import no hook sees
_LOG_SCALE = "basex=base basey=base subsx=subs subsy=subs nonposx=nonpositive nonposy=nonpositive"
_PLOTS = {
    "hist hist2d": "normed=density",
    "annotate": "s=text",
    "grid": "b=visible",
    "boxplot": "labels=tick_labels",
    "semilogx semilogy": _LOG_SCALE,
}
_SIGNATURES = {
    **{f"matplotlib.pyplot:{names}": row for names, row in _PLOTS.items()},
    **{"matplotlib.axes:" + " ".join(f"Axes.{name}" for name in names.split()): row for names, row in _PLOTS.items()},
    "matplotlib.pyplot:xscale yscale": _LOG_SCALE,
    "matplotlib.axes:Axes.set_xscale Axes.set_yscale": _LOG_SCALE,
    "matplotlib:use": "warn=",
    "matplotlib.pyplot:tight_layout": "* pad h_pad w_pad rect",
    "matplotlib.patches:Polygon.__init__": "xy * closed",
    "matplotlib.patches:Rectangle.__init__ Ellipse.__init__": "xy width height * angle",
}
_UNSEEN = _conditions.only_in_a_run


def names_a_seaborn_style(site: "Site") -> bool:
    style = site.constant("style", 0)
    return isinstance(style, str) and style.startswith("seaborn") and "v0_8" not in style


RECORDS = (
    Break(
        id="matplotlib-tostring-rgb",
        kind=Kind.LOUD,
        since="3.10",
        summary="a canvas has no `tostring_rgb`",
        explanation="`buffer_rgba` has the same pixels, with a fourth channel. `tostring_argb` has that channel first.",
        before="pixels = np.frombuffer(figure.canvas.tostring_rgb(), np.uint8).reshape(height, width, 3)",
        after="pixels = np.asarray(figure.canvas.buffer_rgba())[..., :3]",
        rules=tuple(
            MissingAttribute(f"{_AGG}.{name}.tostring_rgb", ":tostring_rgb", when=_conditions.is_called)
            for name in ("FigureCanvasAgg", "RendererAgg")
        ),
        errors=(r"object has no attribute 'tostring_rgb'",),
    ),
    Break(
        id="matplotlib-get-cmap",
        kind=Kind.LOUD,
        since="3.9",
        until="3.11",
        summary="`cm.get_cmap` and `register_cmap` are gone",
        explanation="`register_cmap` went in 3.9 and `get_cmap` in 3.11. pyplot still has a `get_cmap`.",
        before='colours = matplotlib.cm.get_cmap("plasma", 10)',
        after='colours = matplotlib.pyplot.get_cmap("plasma", 10)',
        rules=(
            Missing("matplotlib.cm.get_cmap", ":get_cmap"),
            *(Missing(f"matplotlib.{module}.register_cmap", ":register_cmap") for module in ("cm", "pyplot")),
        ),
        errors=(r"(has no attribute|cannot import name) '(get|register)_cmap'",),
    ),
    Break(
        id="matplotlib-colour-cycle",
        kind=Kind.SILENT,
        since="3.11",
        summary="the default cycle of colours holds tuples, and held strings",
        explanation='They were strings such as "#1f77b4", which code takes apart to get colours for OpenCV.',
        before='colours = plt.rcParams["axes.prop_cycle"].by_key()["color"]',
        after='colours = list(map(matplotlib.colors.to_hex, plt.rcParams["axes.prop_cycle"].by_key()["color"]))',
        rules=(
            PatchedMethod("cycler.Cycler.by_key", ":by_key", direct=True, when=_conditions.is_called),
            PatchedMethod("cycler.Cycler.__iter__", ":iterate", direct=True, when=_UNSEEN),
        ),
        errors=(r"int\(\) can't convert non-string with explicit base", r"fromhex\(\) argument must be str.*not tuple"),
        signs=("by_key", "rcParams"),
    ),
    Break(
        id="matplotlib-signatures",
        kind=Kind.LOUD,
        since="3.2",
        until="3.11",
        summary="matplotlib's `normed`, `basey`, `b` and other parameters are gone",
        explanation="`normed` is `density`, `basex` and `basey` are `base`, `grid`'s `b` is `visible`, and "
        "`annotate`'s `s` is `text`. `savefig` ignored keywords that it did not know, and `subplot` took floats and "
        "strings.",
        before="plt.hist(errors, normed=True)",
        after="plt.hist(errors, density=True)",
        rules=(
            *old_signatures("matplotlib-signatures", _SIGNATURES),
            Wrapped(
                "matplotlib.pyplot.savefig", ":savefig", when=_conditions.passing("frameon", "papertype", "quality")
            ),
            PatchedMethod("matplotlib.figure.Figure.savefig", ":savefig", direct=True, when=_UNSEEN),
            Wrapped("matplotlib.pyplot.subplot", ":subplot", when=_UNSEEN),
            PatchedMethod("matplotlib.figure.Figure.add_subplot", ":subplot", direct=True, when=_UNSEEN),
        ),
        errors=(
            *signature_errors(_SIGNATURES),
            r"object has no property 'normed'",
            r"keyword grid_b is not recognized",
            r"annotate\(\) missing 1 required positional argument: 'text'",
            r"unexpected keyword argument '(frameon|papertype|quality)'",
            r"Single argument to subplot must be a three-digit integer",
            r"Number of (rows|columns) must be a positive integer, not (np\.float64\()?\d+\.",
        ),
        signs=("matplotlib", "plt", "pylab"),
    ),
    Break(
        id="matplotlib-attributes",
        kind=Kind.LOUD,
        since="3.6",
        until="3.9",
        summary="`gca(projection=...)`, `w_xaxis`, `legendHandles` and other attributes are gone",
        explanation="`gca` made axes as its keywords asked, unless the current ones fitted. `w_xaxis` is `xaxis`, a "
        "tick's `label` is `label1`, `legendHandles` is `legend_handles`, and a window's title is its manager's to "
        "set.",
        before='axes = figure.gca(projection="3d")',
        after='axes = figure.add_subplot(projection="3d")',
        rules=(
            PatchedMethod("matplotlib.figure.Figure.gca", ":gca", direct=True, when=_conditions.passing("projection")),
            Wrapped("matplotlib.pyplot.gca", ":current_gca", when=_conditions.passing("projection")),
            *(
                MissingAttribute(target, ":alias", given=(name,), when=when)
                for target, name, when in (
                    *((f"{_AXES_3D}.w_{axis}axis", f"{axis}axis", _conditions.is_used) for axis in "xyz"),
                    ("matplotlib.axis.Tick.label", "label1", _UNSEEN),
                    ("matplotlib.legend.Legend.legendHandles", "legend_handles", None),
                    ("matplotlib.backend_bases.FigureCanvasBase.set_window_title", "manager.set_window_title", _UNSEEN),
                )
            ),
        ),
        errors=(
            r"gca\(\) got an unexpected keyword argument",
            r"object has no attribute '(w_[xyz]axis|legendHandles|set_window_title)'",
            r"'[XY]Tick' object has no attribute 'label'",
        ),
    ),
    Break(
        id="matplotlib-axes-3d",
        kind=Kind.SILENT,
        since="3.6",
        summary="`Axes3D(figure)` no longer adds itself to the figure",
        explanation="Whatever is drawn on such axes is missing from the saved picture.",
        before="axes = Axes3D(figure)",
        after='axes = figure.add_axes((0, 0, 1, 1), projection="3d")',
        rules=(
            PatchedMethod(f"{_AXES_3D}.__init__", ":axes_3d", when=_UNSEEN),
            Pattern("mpl_toolkits.mplot3d.Axes3D", when=_conditions.is_called),
        ),
    ),
    Break(
        id="matplotlib-seaborn-styles",
        kind=Kind.LOUD,
        since="3.8",
        summary='the styles "seaborn" and "seaborn-..." are gone',
        explanation='Their names now start with "seaborn-v0_8".',
        before='plt.style.use("seaborn-whitegrid")',
        after='plt.style.use("seaborn-v0_8-whitegrid")',
        rules=(
            *wrapped("matplotlib.style", "use context", ":style", when=names_a_seaborn_style),
            Pattern("matplotlib.pyplot.style.use", when=names_a_seaborn_style),
        ),
        errors=(r"'seaborn[\w-]*' is not a valid package style",),
    ),
)
