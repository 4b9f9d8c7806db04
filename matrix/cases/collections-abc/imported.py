# written for torch 1.0
import collections
from collections import Mapping, OrderedDict, Sequence


class Squares(collections.Sized):
    def __len__(self):
        return 2


print(isinstance(OrderedDict(), Mapping), isinstance("a", Sequence), len(Squares()), collections.Callable.__name__)
