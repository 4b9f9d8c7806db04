# written for torch 1.7
def build(name):
    exec("size = len('" + name + "')")
    return locals()["size"]


print(build("resnet"))
