# written for torch 1.0
# run with: --as-gpu
# The numbers are exact on any device. They were worked out, not recorded on a GPU.
import torch
from torch import nn
from torch.nn.parallel._functions import Broadcast, Gather, ReduceAddCoalesced, Scatter
from torch.nn.parallel.scatter_gather import scatter_kwargs

assert torch.cuda.is_available(), "CUDA is not available"
card = torch.cuda.get_device_properties(0)
print(torch.cuda.device_count(), card.total_memory > 0, (card.major, card.minor) == torch.cuda.get_device_capability(0))

state = torch.cuda.get_rng_state()
first = torch.rand(3, device="cuda")
torch.cuda.set_rng_state(state)
print(torch.equal(first, torch.rand(3, device="cuda")), len(torch.cuda.get_rng_state_all()), first.get_device())

layer = nn.Linear(2, 1, bias=False).cuda()
nn.init.constant_(layer.weight, 1)
x = torch.tensor([[1.0, 2.0], [3.0, 4.0]]).cuda()
replicas = nn.parallel.replicate(layer, [0])
outputs = nn.parallel.parallel_apply(replicas, nn.parallel.scatter(x, [0]))
total = nn.parallel.gather([{"sum": output.sum()} for output in outputs], 0)["sum"]
total.backward(torch.ones(1).cuda())
print(total.tolist(), layer.weight.grad.tolist(), scatter_kwargs((1,), {"a": 2}, [0]))

(part,) = Scatter.apply([0], None, 0, x)
(copy,) = Broadcast.apply([0], part)
print(Gather.apply(0, 0, *ReduceAddCoalesced.apply(0, 1, copy)).tolist())


class OneBatchForEachDevice(nn.DataParallel):
    def scatter(self, inputs, kwargs, device_ids):
        return [(batch.cuda(device),) for batch, device in zip(inputs[0], device_ids)], [kwargs]


model = nn.DataParallel(layer, device_ids=[0])
print(model(x).tolist(), model.device_ids, OneBatchForEachDevice(layer, device_ids=[0])([x]).tolist())
