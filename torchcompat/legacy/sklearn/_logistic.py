"""`LogisticRegression` with `multi_class`: one-vs-rest, and multinomial for two classes.

Searches and cross-validation fit through joblib, often in other processes, where no line of the project is running. So
these methods are changed for every caller, and act only on a model that asked for the old scheme or would be refused.
"""

import functools
from types import ModuleType
from typing import Any

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy._signatures import parameters

# For each value of `multi_class`, the attribute that marks a model which asked for it. Pickles hold these names.
_MARKS = {"ovr": "_torchcompat_one_vs_rest", "multinomial": "_torchcompat_multinomial"}


def construct(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    if args:
        kwargs["penalty"], args = args[0], args[1:]
    names = [name for name in ("multi_class", "penalty", "n_jobs") if name in kwargs]
    gone = {name: kwargs.pop(name) for name in names if name not in parameters(original)}
    if gone:
        effects.note("sklearn-logistic")
    penalty = gone.get("penalty", "l2")
    if penalty in ("none", None):
        kwargs["C"] = np.inf
    elif "penalty" in gone and penalty != "elasticnet":
        kwargs["l1_ratio"] = {"l1": 1.0, "l2": 0.0}[penalty]
    if kwargs.get("penalty") == "none":
        kwargs["penalty"] = None
    original(self, *args, **kwargs)
    if gone.get("multi_class") in _MARKS:
        setattr(self, _MARKS[gone["multi_class"]], True)


def _is_one_vs_rest(model: Any, classes: Any) -> bool:
    return len(classes) > 2 and (model.solver == "liblinear" or hasattr(model, _MARKS["ovr"]))


def _is_multinomial_pair(model: Any, classes: Any) -> bool:
    return len(classes) == 2 and hasattr(model, _MARKS["multinomial"])


def _fit_pair(original: Function, self: Any, X: Any, y: Any, sample_weight: Any, **kwargs: Any) -> Any:
    """Opposite weights for the two classes are half the binary model's, which halves their L2 penalty beside L1."""
    effects.note("sklearn-logistic")
    given = self.l1_ratio
    strength = (1 + (given or 0)) / 2
    self.l1_ratio = given and given / strength
    weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
    try:
        original(self, X, y, weights / strength, **kwargs)
    finally:
        self.l1_ratio = given
    self.coef_, self.intercept_ = self.coef_ / 2, self.intercept_ / 2
    return self


def _fit(original: Function, self: Any, X: Any, y: Any, sample_weight: Any = None, **kwargs: Any) -> Any:
    from sklearn.base import clone
    from sklearn.utils.class_weight import compute_class_weight

    if _is_multinomial_pair(self, np.unique(y)):
        return _fit_pair(original, self, X, y, sample_weight, **kwargs)
    if (np.ndim(y) > 1 and np.shape(y)[1] > 1) or not _is_one_vs_rest(self, np.unique(y)):
        return original(self, X, y, sample_weight, **kwargs)
    effects.note("sklearn-logistic")
    y = np.ravel(y)
    classes = np.unique(y)
    weights = compute_class_weight(self.class_weight, classes=classes, y=y)
    models = []
    for label, weight in zip(classes, weights):
        model, by_sample = clone(self).set_params(class_weight=None), sample_weight
        if self.solver == "liblinear":  # it weighted the one class, and never the rest
            model.set_params(class_weight={True: weight, False: 1.0})
        elif self.class_weight == "balanced":
            model.set_params(class_weight="balanced")
        elif self.class_weight:
            by_sample = weights[np.searchsorted(classes, y)] * (1 if sample_weight is None else sample_weight)
        models.append(original(model, X, y == label, by_sample, **kwargs))
    vars(self).update({name: value for name, value in vars(models[0]).items() if name.endswith("_")})
    for name in ("coef_", "intercept_", "n_iter_"):
        setattr(self, name, np.concatenate([np.atleast_1d(getattr(model, name)) for model in models]))
    self.classes_ = classes
    return self


def _predict_proba(original: Function, self: Any, X: Any) -> Any:
    from scipy.special import expit

    if _is_multinomial_pair(self, getattr(self, "classes_", ())):
        return expit(np.outer(self.decision_function(X), [-2, 2]))
    if not _is_one_vs_rest(self, getattr(self, "classes_", ())):
        return original(self, X)
    each = expit(self.decision_function(X))
    return each / each.sum(axis=1, keepdims=True)


def _clone(original: Function, self: Any) -> Any:
    copy = original(self)
    for mark in _MARKS.values():
        copy.__dict__.pop(mark, None)
        if hasattr(self, mark):
            setattr(copy, mark, True)
    return copy


def install(linear_model: ModuleType) -> None:
    cls = linear_model.LogisticRegression
    for name, wrapper in (("fit", _fit), ("predict_proba", _predict_proba), ("__sklearn_clone__", _clone)):
        setattr(cls, name, _wrapped(wrapper, getattr(cls, name)))


def _wrapped(wrapper: Function, original: Function) -> Function:
    return functools.wraps(original)(lambda *args, **kwargs: wrapper(original, *args, **kwargs))
