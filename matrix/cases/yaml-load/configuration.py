# written for torch 1.0
import argparse
import collections

import numpy as np
import yaml

print(yaml.load("size: !!python/tuple [3, 4]\nrate: 1.0e-3\nname: !!python/unicode net"))
print(list(yaml.load_all("a: 1\n---\nb: 2")))

yaml.add_constructor("!join", lambda loader, node: "/".join(loader.construct_sequence(node)))
print(yaml.load("!join [data, train]"))

saved = [argparse.Namespace(depth=2), collections.OrderedDict(b=1, a=2), np.float64(0.25), np.arange(2.0)]
options, ordered, best, mean = yaml.load(yaml.dump(saved))
print(options.depth, list(ordered.items()), type(best).__name__, float(best), mean.tolist())
