"""Calls that scikit-learn no longer takes."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._signatures import old_signatures, signature_errors
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Setting, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_PAIR = "y_true y_pred *"
_SIGNATURES = {
    "sklearn.metrics:accuracy_score": f"{_PAIR} normalize sample_weight",
    "sklearn.metrics:average_precision_score roc_auc_score": f"{_PAIR} average",
    "sklearn.metrics:classification_report": f"{_PAIR} labels target_names sample_weight digits",
    "sklearn.metrics:cohen_kappa_score": f"{_PAIR} labels weights",
    "sklearn.metrics:confusion_matrix": f"{_PAIR} labels sample_weight",
    "sklearn.metrics:f1_score precision_score recall_score": f"{_PAIR} labels pos_label average sample_weight",
    "sklearn.metrics:fbeta_score precision_recall_fscore_support": f"{_PAIR} beta labels pos_label average",
    "sklearn.metrics:precision_recall_curve roc_curve": f"{_PAIR} pos_label sample_weight",
    "sklearn.metrics:mean_absolute_error mean_squared_error r2_score": f"{_PAIR} sample_weight multioutput",
    "sklearn.metrics:normalized_mutual_info_score adjusted_mutual_info_score": f"{_PAIR} average_method",
    "sklearn.metrics:silhouette_score": "X labels * metric sample_size",
    "sklearn.preprocessing:normalize": "X norm * axis copy",
    "sklearn.preprocessing:scale": "X * axis with_mean with_std",
    "sklearn.preprocessing:label_binarize": "y * classes",
    "sklearn.preprocessing:MultiLabelBinarizer.__init__": "* classes sparse_output",
    "sklearn.preprocessing:OneHotEncoder.__init__": "sparse=sparse_output",
    "sklearn.utils.class_weight:compute_class_weight": "class_weight * classes y",
    "sklearn.model_selection:KFold.__init__ StratifiedKFold.__init__": "n_splits * shuffle random_state",
    "sklearn.model_selection:ShuffleSplit.__init__ StratifiedShuffleSplit.__init__": "n_splits * test_size train_size",
    "sklearn.model_selection:GridSearchCV.__init__": "estimator param_grid * scoring iid=",
    "sklearn.cluster:KMeans.__init__": "n_clusters * init n_init max_iter n_jobs= precompute_distances=",
    "sklearn.cluster:DBSCAN.__init__": "eps * min_samples metric",
    "sklearn.cluster:AgglomerativeClustering.__init__": "affinity=metric",
    "sklearn.decomposition:PCA.__init__": "n_components * copy whiten",
    "sklearn.manifold:TSNE.__init__": "n_components * perplexity n_iter=max_iter square_distances=",
    "sklearn.mixture:GaussianMixture.__init__": "n_components * covariance_type",
    "sklearn.neighbors:NearestNeighbors.__init__": "* n_neighbors radius algorithm",
    "sklearn.neighbors:KNeighborsClassifier.__init__": "n_neighbors * weights algorithm",
    "sklearn.neighbors:kneighbors_graph": "X n_neighbors * mode metric",
    "sklearn.svm:SVC.__init__": "* C kernel",
}


def seeds_unshuffled_folds(site: "Site") -> bool:
    return site.passes("random_state") and (site.lacks("shuffle", 1) or site.constant("shuffle", 1) is False)


RECORDS = (
    Break(
        id="sklearn-signatures",
        kind=Kind.LOUD,
        since="0.24",
        until="1.7",
        summary="scikit-learn wants keywords where it took positions, and has dropped others",
        explanation="Options need their keywords from 1.0. `KMeans` lost `n_jobs`, `TSNE`'s `n_iter` is `max_iter`, "
        "and `OneHotEncoder`'s `sparse` is `sparse_output`. `mean_squared_error` lost `squared`. Folds that are not "
        "shuffled refuse a `random_state`, which they ignored.",
        before='weights = compute_class_weight("balanced", np.unique(labels), labels)',
        after='weights = compute_class_weight("balanced", classes=np.unique(labels), y=labels)',
        rules=(
            *old_signatures("sklearn-signatures", _SIGNATURES),
            *(
                PatchedMethod(f"sklearn.model_selection.{name}.__init__", ":folds", when=seeds_unshuffled_folds)
                for name in ("KFold", "StratifiedKFold")
            ),
            Wrapped("sklearn.metrics.mean_squared_error", ":mean_squared_error", when=_conditions.passing("squared")),
        ),
        errors=(
            *signature_errors(_SIGNATURES),
            r"sklearn[\s\S]{0,1200}too many positional arguments",
            r"unexpected keyword argument 'squared'",
            r"Setting a random_state has no effect since shuffle is False",
        ),
        signs=("sklearn",),
        depth=10,
    ),
    Break(
        id="sklearn-logistic",
        kind=Kind.LOUD,
        since="1.8",
        until="1.10",
        summary="`LogisticRegression` no longer fits each class against the rest",
        explanation='That was `multi_class="ovr"`, and all that the solver "liblinear" could do with more than two '
        "classes. From 1.10 `penalty` is `l1_ratio`, and `n_jobs` is gone.",
        before='classifier = LogisticRegression(solver="liblinear", multi_class="ovr")',
        after='classifier = OneVsRestClassifier(LogisticRegression(solver="liblinear"))',
        rules=(
            PatchedMethod(
                "sklearn.linear_model.LogisticRegression.__init__",
                "torchcompat.legacy.sklearn._logistic:construct",
                when=_conditions.passing("multi_class", "penalty", "n_jobs"),
            ),
            Setting(
                "sklearn.linear_model", "torchcompat.legacy.sklearn._logistic:install", when=_conditions.only_in_a_run
            ),
        ),
        errors=(
            r"LogisticRegression\.__init__\(\) got an unexpected keyword argument",
            r"The 'liblinear' solver does not support multiclass classification",
        ),
        depth=10,
    ),
)
