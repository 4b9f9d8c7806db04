# written for torch 1.0
from torch.utils.data import DataLoader
from torch.utils.data.sampler import Sampler


class Backwards(Sampler):
    def __init__(self, source):
        super(Backwards, self).__init__(source)
        Sampler.__init__(self, data_source=source)
        self.size = len(source)

    def __iter__(self):
        return reversed(range(self.size))


class Inherits(Sampler):
    def __iter__(self):
        return iter([2, 0])


numbers = list(range(5))
for kind in (Backwards, Inherits):
    print([batch.tolist() for batch in DataLoader(numbers, batch_size=2, sampler=kind(numbers))])
