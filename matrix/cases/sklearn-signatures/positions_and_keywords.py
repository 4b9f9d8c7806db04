# written for torch 1.7
# needs: scikit-learn
import numpy as np
from sklearn import cluster, manifold, metrics, model_selection, preprocessing
from sklearn.base import clone
from sklearn.utils.class_weight import compute_class_weight

true, guessed = np.array([0, 1, 1, 2]), np.array([0, 1, 2, 2])
print(
    metrics.confusion_matrix(true, guessed, [2, 1]).tolist(),
    round(metrics.fbeta_score(true, guessed, 2, None, 1, "macro"), 4),
)
print(compute_class_weight("balanced", np.unique(true), true).round(4).tolist(), metrics.accuracy_score(true, guessed))
print(metrics.mean_squared_error(true, guessed, squared=False), metrics.mean_squared_error(true, guessed))
for folds in (model_selection.KFold(2, random_state=1), model_selection.KFold(2, True, 1)):
    print([test.tolist() for _, test in folds.split(true)])
print(clone(cluster.KMeans(2, "random", n_jobs=2)).init, type(manifold.TSNE(2, 5, n_iter=250)).__name__)
print(preprocessing.OneHotEncoder(sparse=False).fit_transform(true[:2, None]).tolist())
