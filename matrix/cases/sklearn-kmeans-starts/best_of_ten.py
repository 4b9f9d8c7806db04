# written for torch 1.7
# needs: scikit-learn
from sklearn.cluster import KMeans, MiniBatchKMeans

# 1.2 and 1.3 say "warn" for the old number.
print(KMeans(3).n_init in (10, "warn"), MiniBatchKMeans(3).n_init in (3, "warn"), KMeans(3, n_init=2).n_init)
