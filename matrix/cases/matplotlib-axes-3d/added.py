# written for torch 1.7
# needs: matplotlib
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d import Axes3D

first, second = Figure(), Figure()
axes = Axes3D(first)
second.add_subplot(111, projection="3d")
print(first.axes == [axes], len(second.axes))
