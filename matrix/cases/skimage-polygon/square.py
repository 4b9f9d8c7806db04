# written for torch 1.0
# needs: skimage
from skimage.draw import polygon

print(len(polygon([1, 1, 4, 4], [1, 4, 4, 1])[0]))
