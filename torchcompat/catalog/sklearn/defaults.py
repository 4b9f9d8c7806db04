"""scikit-learn's defaults and results that changed, and with them the scores that papers report."""

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import named, naming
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
        warnings=(r"Default solver will be changed to 'lbfgs'", r"The default value of gamma will change"),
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
        warnings=(r"The default (initialization|learning rate) in TSNE will change",),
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
        warnings=(r"The default value of .?n_init.? will change",),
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
    Break(
        id="sklearn-log-loss",
        kind=Kind.SILENT,
        since="1.2",
        summary="`log_loss` clips at the precision of its type, and clipped at 1e-15",
        explanation="A confident mistake cost 34.5. It now costs 36.0, or 15.9 in float32, as a model's output is.",
        before="loss = log_loss(labels, scores)",
        after="loss = sklearn.metrics.log_loss([0, 1], np.clip(np.float64([1, 0.5]), 1e-15, 1 - 1e-15))",
        rules=(Wrapped("sklearn.metrics.log_loss", ":log_loss", when=_conditions.is_called),),
        errors=(r"unexpected keyword argument 'eps'", r"log_loss\([\s\S]*too many positional arguments"),
        signs=("log_loss",),
    ),
    Break(
        id="sklearn-roc-threshold",
        kind=Kind.SILENT,
        since="1.3",
        summary="`roc_curve`'s first threshold is infinite",
        explanation="It was the highest score plus 1. Code for the equal error rate interpolates between thresholds.",
        before="false, true, thresholds = roc_curve(labels, scores)",
        after="false, true, thresholds = sklearn.metrics.roc_curve([0, 1], [0.2, 0.9])\n"
        "thresholds[0] = thresholds[1] + 1",
        rules=(Wrapped("sklearn.metrics.roc_curve", ":roc_curve", when=_conditions.only_in_a_run),),
    ),
    named(
        "sklearn-kmeans-draws",
        "1.3",
        "a seed gives `KMeans` other starting points",
        "KMeans(8, random_state=0).fit(features)",
        *(naming(f"sklearn.cluster.{name}.fit", kind=PatchedMethod) for name in ("KMeans", "MiniBatchKMeans")),
    ),
)
