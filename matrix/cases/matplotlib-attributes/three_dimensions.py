# written for torch 1.7
# needs: matplotlib
import matplotlib

matplotlib.use("Agg")
import matplotlib.pyplot as plt

figure = plt.figure()
figure.canvas.set_window_title("points")
axes = figure.gca(projection="3d")
print(axes.name, plt.gca(projection="3d") is axes, plt.gca() is axes, axes.w_xaxis is axes.xaxis)
flat = plt.figure().gca()
flat.plot([1], label="loss")
tick = flat.xaxis.get_major_ticks()[0]
print(flat.name, len(flat.legend().legendHandles), tick.label is tick.label1)
