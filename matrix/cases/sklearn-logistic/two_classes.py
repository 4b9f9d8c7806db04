# written for torch 1.0
# needs: scikit-learn
import numpy as np
from sklearn.linear_model import LogisticRegression

features, labels = np.random.RandomState(0).randn(12, 3), [0, 1, 1] * 4
for options in ({"solver": "lbfgs"}, {"solver": "saga", "penalty": "l1", "C": 3.0, "random_state": 0}):
    model = LogisticRegression(multi_class="multinomial", tol=1e-9, max_iter=9999, **options).fit(features, labels)
    values = [*model.coef_[0], *model.intercept_, *model.predict_proba(features)[0]]
    print(" ".join("%.3f" % value for value in values))
