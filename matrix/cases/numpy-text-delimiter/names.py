# written for torch 1.7
import numpy as np

with open("names.txt", "w") as file:
    file.write("tench, Tinca\n\ngoldfish # a comment\n")
print(np.loadtxt("names.txt", str, delimiter="\n").tolist())
print(np.loadtxt(["1::2::3", "4::5::6"], int, "#", "::", usecols=(0, 2)).tolist(), np.loadtxt(["1,2"], delimiter=","))
