# written for torch 1.0
# needs: sklearn
from sklearn.metrics import roc_curve

print(roc_curve([0, 1, 1], [0.2, 0.4, 0.9])[2].tolist())
