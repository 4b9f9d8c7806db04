# written for torch 1.0
from skimage.draw import circle

for rows, columns in (circle(2, 3, 1.5), circle(0, 0, 2, shape=(2, 2))):
    print(rows.tolist(), columns.tolist())
