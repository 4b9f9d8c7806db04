# written for torch 1.0
# needs: scikit-learn
from sklearn.datasets.samples_generator import make_blobs
from sklearn.externals import joblib
from sklearn.metrics.ranking import roc_auc_score

joblib.dump(make_blobs(4, random_state=0)[0].shape, "shape.pkl")
print(joblib.load("shape.pkl"), roc_auc_score([0, 1, 1], [0.5, 0.2, 0.9]))
