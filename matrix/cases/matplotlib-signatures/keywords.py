# written for torch 1.0
# needs: matplotlib
import matplotlib

matplotlib.use("Agg", warn=False)
import matplotlib.pyplot as plt
from matplotlib.patches import Polygon

figure = plt.figure(figsize=(1, 1), dpi=20)
axes = plt.subplot("121")
print(plt.hist([1, 1, 3], 2, normed=True)[0].round(4).tolist(), axes.hist([1, 1, 3], 2)[0].tolist())
print(axes.annotate(s="here", xy=(0, 0)).get_text(), Polygon([(0, 0), (1, 0), (1, 1)], False).get_xy().shape)
plt.grid(b=True)
axes.set_yscale("log", basey=2)
print(axes.yaxis.get_transform().base == 2, figure.add_subplot(2 / 2, 2, 2) in figure.axes)
plt.savefig("plot.png", frameon=True, papertype=None)
print(plt.imread("plot.png").shape)
