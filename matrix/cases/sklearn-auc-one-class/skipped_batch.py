# written for torch 1.7
# needs: scikit-learn
from sklearn.metrics import roc_auc_score

scores = []
for labels in ([0, 1], [1, 1]):
    try:
        scores.append(float(roc_auc_score(labels, [0.2, 0.7])))
    except ValueError:
        print("skipped")
print(scores)
