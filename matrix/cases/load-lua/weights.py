# written for torch 0.3
import struct

from torch.utils.serialization import load_lua

indices = iter(range(1, 100))


def text(value):
    return struct.pack("<i", len(value)) + value.encode()


def instance(name, body):
    return struct.pack("<2i", 4, next(indices)) + text("V 1") + text(name) + body


def encoded(value):
    if isinstance(value, list):
        value = dict(enumerate(value, 1))
    if isinstance(value, dict):
        items = b"".join(encoded(key) + encoded(item) for key, item in value.items())
        return struct.pack("<3i", 3, next(indices), len(value)) + items
    if isinstance(value, bool):
        return struct.pack("<2i", 5, value)
    if isinstance(value, str):
        return struct.pack("<i", 2) + text(value)
    return value if isinstance(value, bytes) else struct.pack("<id", 1, value)


def tensor(shape, strides, first):
    storage = instance("torch.DoubleStorage", struct.pack("<q7d", 7, *range(7)))
    layout = struct.pack("<i%dq" % (2 * len(shape) + 1), len(shape), *shape, *strides, first)
    return instance("torch.DoubleTensor", layout + storage)


def layer(name, **fields):
    return instance("nn." + name, encoded(fields))


weight, bias = tensor([2, 3], [1, 2], 2), tensor([2], [1], 1)
linear = layer("Linear", weight=weight, bias=bias)
tied = layer("Linear", weight=weight[:8])  # its kind and index alone refer to an earlier value
other = instance("own.Thing", encoded({"a": 1}))
net = layer("Sequential", modules=[linear, layer("JoinTable", dimension=2), tied])
with open("net.t7", "wb") as file:
    file.write(encoded({"net": net, "rates": [1, 0.5], "done": True, "other": other}))

saved = load_lua("net.t7", unknown_classes=True)
print(saved.rates, saved["done"], saved.absent, saved.other.a, saved.other.torch_typename())
net = saved.net
print([type(each).__name__ for each in net.modules], net.size(), net.get(1).dimension, net.get(2).bias)
print([each.tolist() for each in net.parameters()[0]], net.get(0).weight.type(), net.float().get(0).weight.type())
