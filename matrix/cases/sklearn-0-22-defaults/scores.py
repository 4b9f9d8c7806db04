# written for torch 1.0
# needs: scikit-learn
import numpy as np
from sklearn import ensemble, linear_model, metrics, model_selection, svm

draw = np.random.RandomState(0)
features = draw.randn(60, 3) * 2
labels = (features[:, 0] + draw.randn(60) > 0) * 1 + (features[:, 1] > 0.5)
clusters = features[:, 0] > 0
print(round(metrics.normalized_mutual_info_score(labels, clusters), 4))
print(round(metrics.adjusted_mutual_info_score(labels, clusters), 4))
print(round(metrics.normalized_mutual_info_score(labels, clusters, average_method="min"), 4))
for options in ({}, {"solver": "lbfgs"}, {"solver": "lbfgs", "multi_class": "multinomial"}):
    model = linear_model.LogisticRegression(tol=1e-8, **options)
    print(model.fit(features, labels).predict_proba(features[:1]).round(4).tolist())
    print(model_selection.cross_val_score(model, features, labels, scoring="neg_log_loss").round(4).tolist())
print(svm.SVC().fit(features, labels > 0).decision_function(features[:3] + 0.5).round(2).tolist())
print(len(ensemble.RandomForestClassifier().fit(features, labels)), ensemble.RandomForestClassifier(7).n_estimators)
