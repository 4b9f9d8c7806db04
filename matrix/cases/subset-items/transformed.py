# written for torch 1.4
from torch.utils.data import DataLoader, Subset


class Doubled(Subset):
    def __getitem__(self, index):
        return 2 * super().__getitem__(index)


class Negated:
    def __init__(self, data):
        self.data = data

    def __getattr__(self, name):
        return getattr(self.data, name)

    def __len__(self):
        return len(self.data)

    def __getitem__(self, index):
        return -self.data[index]


plain = Subset([1, 2, 3], [2, 0])
for data in (plain, Negated(plain), Doubled([1, 2, 3], [2, 0]), Subset(Negated(plain), [1])):
    print([batch.tolist() for batch in DataLoader(data, 2)])
print([batch.tolist() for batch in DataLoader(Negated(plain), 2, num_workers=1)])
