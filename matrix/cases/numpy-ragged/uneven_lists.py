# written for torch 1.0
import numpy as np

sentences = [[1, 2, 3], [4], [5, 6]]
images = [np.zeros((2, 3)), np.ones((4, 5))]
for make in (np.array, np.asarray, np.asanyarray, np.ascontiguousarray, np.copy):
    print(make(sentences).dtype, make(sentences).tolist(), make(images).shape)
print(np.array([[[1], [2, 3]], [[4], [5]]]).shape, np.array([(images[0], 1), (images[1], 0)]).shape)
print(np.shape(sentences), np.ndim(images), np.size(images), np.delete(sentences, 1).tolist())
print(np.append(sentences, 7).tolist())
np.random.seed(0)
print(np.random.permutation(sentences).tolist(), np.random.choice(sentences, 2, p=[0.5, 0.25, 0.25]).tolist())

np.save("images.npy", images)
print([image.shape for image in np.load("images.npy", allow_pickle=True)])
with open("both.npz", "wb") as file:
    np.savez(file, [1, 2], sentences=sentences)
print(np.load("both.npz", allow_pickle=True)["sentences"].tolist())
try:
    np.array(sentences, dtype=float)
except ValueError:
    print("numbers must still be even")
