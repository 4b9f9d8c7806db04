# written for torch 1.7
import matplotlib
from cycler import cycler

cycle = matplotlib.rcParams["axes.prop_cycle"]
print(cycle.by_key()["color"][:2], next(iter(cycle)))
print(cycler(color=[(1, 0, 0), "k"]).by_key(), list(cycler(lw=[1])))
