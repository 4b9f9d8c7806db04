# written for torch 1.7
# needs: scikit-learn
from sklearn.manifold import TSNE

print(TSNE().init.replace("warn", "random"), TSNE(init="pca").init, TSNE().learning_rate in (200.0, "warn"))
