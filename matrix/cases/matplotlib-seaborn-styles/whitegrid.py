# written for torch 1.0
# needs: matplotlib
import matplotlib.style

with matplotlib.style.context(["seaborn", "ggplot"]):
    print(matplotlib.rcParams["axes.facecolor"])
matplotlib.style.use("seaborn-whitegrid")
print(matplotlib.rcParams["axes.grid"], matplotlib.rcParams["axes.facecolor"])
