# written for torch 1.0
import numpy as np
import scipy.misc
from PIL import Image
from scipy.misc import comb, imread, imsave, logsumexp
from scipy.misc.pilutil import imresize
from scipy.ndimage import imread as read

colours = np.arange(12).reshape(2, 2, 3) / 20.0
imsave("colour.png", colours)
imsave("grey", colours[..., 0], format="png")
print(imread("colour.png").tolist(), imread("grey").tolist(), read("grey", mode="RGB").shape)
print(imread("colour.png", flatten=True).tolist(), imread("colour.png", mode="YCbCr").tolist())

scipy.misc.toimage(np.array([[0, 1]]), cmin=0, cmax=255, pal=[[9, 8, 7], [1, 2, 3]], mode="P").save("labels.png")
print(imread("labels.png").tolist(), imread("labels.png", mode="P").tolist())
Image.new("1", (2, 1), 1).save("mask.png")
Image.frombytes("I;16", (2, 1), b"\x01\x02\xff\xff").save("depth.png")
for name in ("mask.png", "depth.png"):
    print(imread(name).dtype, imread(name).tolist())
print(imresize(colours, 0.5).tolist(), comb(5, 2), round(float(logsumexp([0, 1])), 4))
for bad in (np.zeros(3), np.zeros((5, 5, 1)), np.zeros((2, 2), complex)):
    try:
        imsave("bad.png", bad)
    except ValueError:
        print("refused", bad.shape)
