# written for torch 1.7
import torch
import torch.nn.functional as F

torch.manual_seed(0)
images = torch.ones(8, 16, 2, 2)
for y in (torch.nn.Dropout3d()(images), F.dropout3d(images), F.dropout3d(images.clone(), inplace=True)):
    kept = y[:, :, 0, 0] > 0
    print(
        tuple(y.shape),
        "whole channels:",
        y.equal(y[:, :, :1, :1].expand_as(y)),
        "whole samples:",
        kept.all(1).equal(kept.any(1)),
    )
print(F.dropout3d(images, training=False).equal(images))
