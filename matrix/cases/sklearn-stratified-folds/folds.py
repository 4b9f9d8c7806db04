# written for torch 1.0
# needs: scikit-learn
import numpy as np
from sklearn.model_selection import StratifiedKFold

labels = np.array([2, 0, 1, 1, 0, 2, 2, 1, 0, 0, 0, 2, 1, 0, 3, 3])
for folds in (StratifiedKFold(3), StratifiedKFold(3, shuffle=True, random_state=1)):
    print([test.tolist() for _, test in folds.split(labels, labels)])
np.random.seed(0)
print([test.tolist() for _, test in StratifiedKFold(2, shuffle=True).split(labels, labels)], np.random.randint(1000))
