# written for torch 1.0
# needs: scikit-learn
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import jaccard_similarity_score
from sklearn.utils.extmath import logsumexp, pinvh
from sklearn.utils.linear_assignment_ import linear_assignment

square = np.array([[2.0, 1.0], [1.0, 3.0]])
print(pinvh(square).round(4).tolist(), logsumexp(square).round(4).tolist())
print(linear_assignment(np.array([[4, 1], [2, 0], [3, 9]])).tolist(), linear_assignment(np.zeros((0, 3))).shape)
sets = np.array([[1, 1, 0], [0, 0, 0]]), np.array([[1, 0, 0], [0, 0, 0]])
print(jaccard_similarity_score([0, 1, 1, 2], [0, 1, 2, 2]), jaccard_similarity_score(*sets, False, [2, 1]))
print(jaccard_similarity_score(*sets), TfidfVectorizer().fit(["the cat", "one dog"]).get_feature_names())
