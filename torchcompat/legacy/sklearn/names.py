"""scikit-learn's functions that are gone."""

from typing import Any, List

import numpy as np


def linear_assignment(X: Any) -> Any:
    from scipy.optimize import linear_sum_assignment

    return np.column_stack(linear_sum_assignment(np.atleast_2d(X))).astype(int)


def logsumexp(arr: Any, axis: int = 0) -> Any:
    from scipy import special

    return special.logsumexp(arr, axis)


def jaccard_similarity_score(y_true: Any, y_pred: Any, normalize: bool = True, sample_weight: Any = None) -> Any:
    from sklearn.metrics import accuracy_score
    from sklearn.utils.multiclass import type_of_target

    if type_of_target(y_true) != "multilabel-indicator":
        return accuracy_score(y_true, y_pred, normalize=normalize, sample_weight=sample_weight)
    true, predicted = (np.asarray(y.toarray() if hasattr(y, "toarray") else y) != 0 for y in (y_true, y_pred))
    both, either = (true & predicted).sum(1), (true | predicted).sum(1)
    scores = np.where(either, both / np.maximum(either, 1), 1.0)
    if normalize:
        return np.average(scores, weights=sample_weight)
    return scores.sum() if sample_weight is None else scores.dot(sample_weight)


def get_feature_names(self: Any) -> List[str]:
    return list(self.get_feature_names_out())
