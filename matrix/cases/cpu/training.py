# written for torch 1.0
# run with: --cpu
# The numbers are exact on any device. They were worked out, not recorded on a GPU.
import torch
from torch import nn
from torch.nn.utils.rnn import pack_sequence

torch.cuda.set_device(0)
torch.cuda.manual_seed_all(0)
device = torch.device("cuda:0")
layer = nn.Linear(2, 1, bias=False)
nn.init.constant_(layer.weight, 1)
model = nn.DataParallel(layer.cuda(), device_ids=[0]).to(device)
optimizer = torch.optim.SGD(model.parameters(), lr=0.25)
with torch.cuda.device(torch.cuda.current_device()):
    x = torch.tensor([[1.0, 2.0]]).pin_memory().cuda(0, non_blocking=True)
model(x).sum().backward()
optimizer.step()
torch.cuda.synchronize()
torch.cuda.empty_cache()
print(layer.weight.tolist(), nn.parallel.data_parallel(layer, x, [0]).tolist())

made = [
    torch.ones(1, device="cuda"),
    torch.tensor([1], device=0),
    torch.ones_like(x[0, :1], device=device),
    x.new_ones(1, device=device),
    torch.cuda.LongTensor([1]),
    torch.ones(1).to("cuda", torch.float64),
    torch.ones(1).to(device=device),
    torch.ones(1).type(torch.cuda.IntTensor),
    torch.ones(1).type("torch.cuda.DoubleTensor"),
    pack_sequence([torch.ones(1)]).cuda().data,
]
print([tensor.tolist()[0] for tensor in made])

stream, start, end = torch.cuda.Stream(), torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
start.record()
with torch.cuda.stream(stream):
    x.record_stream(stream)
torch.cuda.current_stream().wait_stream(stream)
end.record()
end.synchronize()
print(start.elapsed_time(end) >= 0)

torch.set_default_tensor_type("torch.cuda.DoubleTensor")
print(torch.ones(1).dtype)
torch.set_default_tensor_type(torch.cuda.FloatTensor)
print(torch.ones(1).dtype)
