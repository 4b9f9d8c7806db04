"""scikit-learn's defaults and results that changed."""

from types import ModuleType
from typing import Any

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function


def logistic(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    is_copy = {"solver", "verbose", "warm_start"} <= set(kwargs)  # `clone` passes every parameter
    if not is_copy and not {"solver", "multi_class"} <= set(kwargs):
        effects.note("sklearn-0-22-defaults")
        if kwargs.setdefault("solver", "liblinear") != "liblinear":
            kwargs.setdefault("multi_class", "ovr")
    original(self, *args, **kwargs)


def install_folds(model_selection: ModuleType) -> None:
    """For every caller, since cross-validation draws its folds from within joblib."""
    from sklearn.utils import check_random_state

    original = model_selection.StratifiedKFold._make_test_folds

    def _make_test_folds(self: Any, X: Any, y: Any = None) -> Any:
        draw = check_random_state(self.random_state)
        state = draw.get_state()
        today = original(self, X, y)  # for its checks of the labels
        draw.set_state(state)
        labels, folds = np.ravel(y), np.zeros_like(today)
        for label in np.unique(labels):
            members = np.flatnonzero(labels == label)
            order = np.arange(max(len(members), self.n_splits))
            if self.shuffle:
                draw.shuffle(order)
            for fold, places in enumerate(np.array_split(order, self.n_splits)):
                folds[members[places[places < len(members)]]] = fold
        if not np.array_equal(folds, today):
            effects.note("sklearn-stratified-folds")
        return folds

    model_selection.StratifiedKFold._make_test_folds = _make_test_folds


def roc_auc_score(original: Function, y_true: Any, *args: Any, **kwargs: Any) -> Any:
    score = original(y_true, *args, **kwargs)
    if np.isnan(score).any():
        effects.note("sklearn-auc-one-class")
        raise ValueError("Only one class present in y_true. ROC AUC score is not defined in that case.")
    return score


def log_loss(original: Function, y_true: Any, y_pred: Any, *args: Any, **kwargs: Any) -> Any:
    kwargs.update(zip(("eps", "normalize", "sample_weight", "labels"), args))
    eps, given = kwargs.pop("eps", 1e-15), np.asarray(y_pred)
    if given.dtype.kind != "f":
        given = given.astype(float)
    if eps == "auto" or (eps == 1e-15 and (np.minimum(given, 1 - given) > np.finfo(given.dtype).eps).all()):
        return original(y_true, y_pred, **kwargs)
    effects.note("sklearn-log-loss")
    clipped = given.astype(float).clip(eps, 1 - eps)
    has_columns = clipped.ndim == 2 and clipped.shape[1] > 1
    return original(y_true, clipped / clipped.sum(1, keepdims=True) if has_columns else clipped, **kwargs)


def roc_curve(original: Function, *args: Any, **kwargs: Any) -> Any:
    false, true, thresholds = original(*args, **kwargs)
    effects.note("sklearn-roc-threshold")
    thresholds[0] = thresholds[1] + 1
    return false, true, thresholds
