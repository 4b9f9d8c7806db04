"""scikit-learn's defaults and results that changed, and with them the scores that papers report."""

from torchcompat.catalog import _conditions
from torchcompat.catalog._signatures import old_default
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Setting, Wrapped

_OF_0_22 = (
    ("sklearn.metrics:normalized_mutual_info_score", "average_method", 2, "geometric"),
    ("sklearn.metrics:adjusted_mutual_info_score", "average_method", 2, "max"),
    ("sklearn.svm:SVC.__init__ NuSVC.__init__ SVR.__init__ OneClassSVM.__init__", "gamma", 3, "auto"),
    ("sklearn.ensemble:RandomForestClassifier.__init__ RandomForestRegressor.__init__", "n_estimators", 0, 10),
    ("sklearn.model_selection:KFold.__init__ StratifiedKFold.__init__", "n_splits", 0, 3),
    ("sklearn.model_selection:cross_val_score cross_validate cross_val_predict GridSearchCV.__init__", "cv", None, 3),
)

RECORDS = (
    Break(
        id="sklearn-0-22-defaults",
        kind=Kind.SILENT,
        since="0.22",
        summary="`LogisticRegression`, `SVC`, NMI and cross-validation have other defaults",
        explanation='`LogisticRegression` fitted each class against the rest, with "liblinear". An SVM\'s `gamma` was '
        '"auto". NMI divided by the geometric mean of the entropies, and AMI by the larger. A forest had 10 trees, and '
        "cross-validation 3 folds.",
        before="score = normalized_mutual_info_score(labels, clusters)",
        after='score = normalized_mutual_info_score(labels, clusters, average_method="geometric")',
        rules=(
            *(rule for row in _OF_0_22 for rule in old_default("sklearn-0-22-defaults", *row)),
            PatchedMethod(
                "sklearn.linear_model.LogisticRegression.__init__",
                ":logistic",
                when=lambda site: site.lacks("solver") or site.lacks("multi_class"),
            ),
        ),
        errors=(r"Solver lbfgs supports only 'l2' or",),
    ),
    Break(
        id="sklearn-stratified-folds",
        kind=Kind.SILENT,
        since="0.22",
        summary="`StratifiedKFold` deals the samples into other folds",
        explanation="It split each class on its own, as `KFold` would. Results that are reported for each fold of a "
        "seeded split now belong to other samples.",
        before="folds = StratifiedKFold(10, shuffle=True, random_state=0).split(graphs, labels)",
        after='folds = PredefinedSplit(np.load("folds.npy")).split()  # each sample\'s fold, saved from an old run',
        rules=(Setting("sklearn.model_selection", ":install_folds", when=_conditions.only_in_a_run),),
    ),
    Break(
        id="sklearn-tsne-defaults",
        kind=Kind.SILENT,
        since="1.2",
        summary="`TSNE` starts from PCA, and chooses its learning rate",
        explanation="It started from random points, with a rate of 200.",
        before="points = TSNE().fit_transform(features)",
        after='points = TSNE(init="random", learning_rate=200.0).fit_transform(features)',
        rules=tuple(
            rule
            for keyword, value in (("init", "random"), ("learning_rate", 200.0))
            for rule in old_default("sklearn-tsne-defaults", "sklearn.manifold:TSNE.__init__", keyword, None, value)
        ),
    ),
    Break(
        id="sklearn-kmeans-starts",
        kind=Kind.SILENT,
        since="1.4",
        summary="`KMeans` runs once, and kept the best of ten runs",
        explanation="`n_init` was 10, and 3 for `MiniBatchKMeans`. The clusters are now worse on average.",
        before="clusters = KMeans(k).fit_predict(features)",
        after="clusters = KMeans(k, n_init=10).fit_predict(features)",
        rules=(
            *old_default("sklearn-kmeans-starts", "sklearn.cluster:KMeans.__init__", "n_init", 2, 10),
            *old_default("sklearn-kmeans-starts", "sklearn.cluster:MiniBatchKMeans.__init__", "n_init", None, 3),
        ),
    ),
    Break(
        id="sklearn-auc-one-class",
        kind=Kind.SILENT,
        since="1.6",
        summary="`roc_auc_score` gives NaN where only one class is present",
        explanation="It raised a `ValueError`, which code catches to leave that batch or class out of a mean.",
        before="score = roc_auc_score(labels, scores)",
        after="score = roc_auc_score(labels, scores) if len(set(labels)) > 1 else None",
        rules=(Wrapped("sklearn.metrics.roc_auc_score", ":roc_auc_score", when=_conditions.only_in_a_run),),
    ),
)
