# written for torch 0.3
import torch
import torch.nn.functional as F
from torch import nn
from torch.autograd import Variable

# The example in the documentation of nn.Upsample.
image = Variable(torch.FloatTensor([[[[1, 2], [3, 4]]]]))
for out in [nn.Upsample(scale_factor=2, mode="bilinear")(image), F.upsample(image, (4, 4), mode="bilinear")]:
    for row in out.data[0, 0].tolist():
        print(" ".join("%.4f" % v for v in row))
print(nn.Upsample(scale_factor=2)(image).data[0, 0, 0].tolist())
