# written for torch 1.0
from torch.utils.data import DataLoader

stream = iter(DataLoader(list(range(4)), batch_size=2, num_workers=1))
advance = stream.next
print(advance().tolist(), stream.next().tolist())
try:
    stream.next()
except StopIteration:
    print("end")
