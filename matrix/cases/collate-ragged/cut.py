# written for torch 1.1
import collections

from torch.utils.data import DataLoader
from torch.utils.data.dataloader import default_collate

Scene = collections.namedtuple("Scene", "number objects")
scenes = [Scene(0, {"widths": [1, 2, 3]}), Scene(1, {"widths": [4, 5]})]
batches = [default_collate(scenes)]
for workers in (0, 1):
    batches.extend(DataLoader(scenes, batch_size=2, num_workers=workers))
for batch in batches:
    print(batch.number.tolist(), [widths.tolist() for widths in batch.objects["widths"]])
