# written for torch 1.0
# needs: matplotlib
from matplotlib import cm, colors

for colours in (cm.get_cmap("jet", 4), cm.get_cmap(), cm.get_cmap(cm.plasma, 2)):
    print(colours.N, [round(float(part), 4) for part in colours(1)])
cm.register_cmap(cmap=colors.ListedColormap(["red", "blue"], "own"))
print(cm.get_cmap("own").N)
