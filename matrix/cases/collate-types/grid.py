# written for torch 1.0
import collections

import numpy as np
import torch
from torch.utils.data import DataLoader
from torch.utils.data.dataloader import default_collate

Box = collections.namedtuple("Box", "width tag")


def show(value):
    if torch.is_tensor(value):
        return str(value.dtype), value.tolist()
    if isinstance(value, dict):
        return type(value).__name__, [(key, show(value[key])) for key in value]
    if isinstance(value, (list, tuple)):
        return type(value).__name__, [show(item) for item in value]
    return value


for batch in (
    [True, False],
    [1, 2],
    [1, 2.5],
    [1.5, 2],
    ["oak", "elm"],
    [b"oak", b"elm"],
    [np.float32(1.5), np.float64(2)],
    [np.float64(1.5), np.float64(2)],
    [np.uint8(3), np.uint8(4)],
    [np.int32(3), 4],
    [np.arange(2, dtype="int16"), np.arange(2, dtype="int16")],
    [torch.ones(2), torch.zeros(2)],
    [Box(1.5, "oak"), Box(2.5, "elm")],
    [(1, [True, 2]), (3, [False, 4])],
    [range(2), range(2, 4)],
    [collections.OrderedDict(hard=True, name="oak"), collections.OrderedDict(hard=False, name="elm")],
    [{"boxes": [1, 2, 3]}, {"boxes": [4, 5]}],
):
    print(show(default_collate(batch)), show(next(iter(DataLoader(batch, batch_size=2)))))
print([show(batch) for batch in DataLoader([(torch.ones(1), True)] * 2, batch_size=2, num_workers=1)])
