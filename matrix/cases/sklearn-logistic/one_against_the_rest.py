# written for torch 1.7
# needs: scikit-learn
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score

draw = np.random.RandomState(0)
features = draw.randn(60, 3)
labels = (features[:, 0] + draw.randn(60) > 0) * 1 + (features[:, 1] > 0.5)
for model in (
    LogisticRegression(solver="lbfgs", multi_class="ovr", tol=1e-8, n_jobs=1),
    LogisticRegression(solver="lbfgs", multi_class="ovr", tol=1e-8, class_weight={0: 3}),
    LogisticRegression(solver="liblinear", class_weight="balanced", tol=1e-8),
    LogisticRegression(penalty="l1", C=2, solver="liblinear", tol=1e-8),
    LogisticRegression(multi_class="multinomial", tol=1e-8),
):
    model.fit(features, labels)
    print(model.predict_proba(features[:1]).round(4).tolist(), model.predict(features[:6]), model.coef_.shape)
    print(cross_val_score(model, features, labels, cv=KFold(2), scoring="neg_log_loss").round(4).tolist())
