"""scikit-learn's modules and functions that are gone."""

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import moved
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingAttribute, MissingModule

# Modules that became private. What people took from them is in their packages.
_PRIVATE = {
    "metrics": "classification ranking regression scorer",
    "metrics.cluster": "supervised unsupervised",
    "datasets": "samples_generator base",
    "preprocessing": "data label",
    "linear_model": "base logistic",
    "cluster": "k_means_ dbscan_ hierarchical",
    "decomposition": "pca",
    "ensemble": "forest",
    "manifold": "t_sne",
    "neighbors": "kde kd_tree ball_tree",
    "mixture": "gaussian_mixture",
}
_FUNCTIONS = {
    "sklearn.utils.extmath.pinvh": "scipy.linalg:pinvh",
    "sklearn.utils.extmath.logsumexp": ":logsumexp",
    "sklearn.utils.fixes.signature": "inspect:signature",
    "sklearn.utils.fixes.comb": "scipy.special:comb",
    "sklearn.metrics.calinski_harabaz_score": "sklearn.metrics:calinski_harabasz_score",
    "sklearn.metrics.jaccard_similarity_score": ":jaccard_similarity_score",
    "sklearn.neighbors.DistanceMetric": "sklearn.metrics:DistanceMetric",
}
_NAMES = "|".join(name.rpartition(".")[2] for name in _FUNCTIONS)

RECORDS = (
    moved(
        "sklearn-modules",
        "0.23",
        ("sklearn.externals.joblib", "joblib"),
        *(
            (f"sklearn.{package}.{name}", f"sklearn.{package}")
            for package in _PRIVATE
            for name in _PRIVATE[package].split()
        ),
    )._replace(
        explanation="joblib is a package of its own. From 0.24 the modules inside scikit-learn's packages are private, "
        "and their functions are imported from the packages.",
        until="0.24",
    ),
    Break(
        id="sklearn-functions",
        kind=Kind.LOUD,
        since="0.21",
        until="1.3",
        summary="`linear_assignment`, `jaccard_similarity_score`, `get_feature_names` and others are gone",
        explanation="`linear_assignment` gave pairs, where scipy's `linear_sum_assignment` gives two arrays. For one "
        "label to a sample `jaccard_similarity_score` was the accuracy, which `jaccard_score` is not. Helpers such as "
        "`pinvh` are scipy's.",
        before="pairs = linear_assignment(costs)",
        after="pairs = np.column_stack(scipy.optimize.linear_sum_assignment(costs))",
        rules=(
            *(Missing(old, new) for old, new in _FUNCTIONS.items()),
            MissingModule("sklearn.utils.linear_assignment_", when=_conditions.only_in_a_run),
            Missing("sklearn.utils.linear_assignment_.linear_assignment", ":linear_assignment"),
            MissingAttribute("sklearn.feature_extraction.text.CountVectorizer.get_feature_names", ":get_feature_names"),
            MissingAttribute("sklearn.feature_extraction.DictVectorizer.get_feature_names", ":get_feature_names"),
        ),
        errors=(
            rf"cannot import name '({_NAMES})' from 'sklearn",
            rf"module 'sklearn[\w.]*' has no attribute '({_NAMES})'",
            r"No module named 'sklearn\.utils\.linear_assignment_'",
            r"Vectorizer' object has no attribute 'get_feature_names'",
        ),
    ),
    Break(
        id="sklearn-matrix",
        kind=Kind.EXPLAINED,
        since="1.2",
        summary="scikit-learn refuses `np.matrix`",
        explanation="It converted a matrix to an array. A sparse matrix's `todense` and `sum` give matrices.",
        before="scaler.fit(features.todense())",
        after="scaler.fit(features.toarray())",
        errors=(r"np\.matrix is not supported",),
    ),
)
