# written for torch 1.0
# recorded with torch-scatter 1.1.2
import torch
import torch_scatter
from torch_scatter import scatter_add, scatter_max, scatter_mean, scatter_min, scatter_std, scatter_sub

index = torch.tensor([0, 2, 0, 2, 3])
weights = torch.arange(10.0).view(5, 2)
for function in (scatter_add, scatter_sub, scatter_mean, scatter_std, scatter_max, scatter_min):
    x = torch.tensor([[1.0, -2], [3, -1], [1, -5], [-4, 6], [-2, 7]], requires_grad=True)
    result = function(x, index, dim=0, dim_size=5)
    if function in (scatter_max, scatter_min):
        print(result[1].tolist())
        result = result[0]
    print(["%.4f" % (value + 0) for value in result.view(-1).tolist()])
    if function is not scatter_std:
        (result * weights).sum().backward()
        print(["%.4f" % (value + 0) for value in x.grad.view(-1).tolist()])
print([each.tolist() for each in torch_scatter.scatter_max(x, index, 0, None, None, -1e9)])
print(scatter_add(index, index, out=torch.ones(4).long()).tolist())
