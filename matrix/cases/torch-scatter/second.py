# written for torch 1.7
# recorded with torch-scatter 2.0.5
import torch
from torch_scatter import gather_csr, scatter, scatter_logsumexp, scatter_max, scatter_min, segment_coo, segment_csr
from torch_scatter.composite import scatter_log_softmax, scatter_softmax


def show(values):
    print(["%.4f" % (value + 0) for value in values.reshape(-1).tolist()])


index, bounds = torch.tensor([0, 0, 2, 2, 3]), torch.tensor([0, 2, 2, 4, 5])
for reduce in ("sum", "mean", "max", "min"):
    x = torch.tensor([[1.0, -2], [1, -1], [3, -5], [-4, 6], [-2, 7]], requires_grad=True)
    result = scatter(x, index, 0, dim_size=5, reduce=reduce)
    (result * torch.arange(10.0).view(5, 2)).sum().backward()
    for values in (result, x.grad, segment_csr(x, bounds, reduce=reduce), segment_coo(x, index, reduce=reduce)):
        show(values)
print(scatter_max(x, index, dim=0)[1].tolist(), scatter_min(x.t(), index)[1].tolist())
print([each.tolist() for each in scatter_max(x.detach(), index, 0, torch.ones(4, 2))])
print([each.tolist() for each in scatter_min(index - 1, index)])
for function in (scatter_softmax, scatter_log_softmax, scatter_logsumexp):
    show(function(x.detach(), index, dim=0))
show(gather_csr(x[:4], bounds))
