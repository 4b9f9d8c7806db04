# written for torch 1.0
# coding: utf-8
# needs: fissix
# The fixtures are `cPickle.dump` of Python 2.7 and numpy 1.16, with protocols 0 and 2.
import os
import pickle

folder = os.path.join(os.path.dirname(os.path.abspath(__file__)), "fixtures")
for name, mode in (("protocol0.pickle", "r"), ("protocol2.pickle", "rb")):
    with open(os.path.join(folder, name), mode) as file:
        data = pickle.load(file)
    print [data["vectors"].tolist(), data["bytes"].tolist(), float(data["scale"]), data["words"]["café"]]
    print [data["pairs"][0][0] == "thé", data["text"] == u"é", data["options"].name == "thé"]
with open(os.path.join(folder, name), "rb") as file:
    print(pickle.loads(file.read())["vectors"].tolist())
with open("own.pickle", "w") as file:
    pickle.dump([1, "a"], file)
print(pickle.load(open("own.pickle")))
