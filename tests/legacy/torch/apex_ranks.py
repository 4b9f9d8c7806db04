"""apex's data parallelism and batch norm in two gloo ranks over loopback. Prints the ranks' exit codes."""

import multiprocessing
import os
import sys
from pathlib import Path

import torch
from torch import nn

from torchcompat.legacy.torch.apex.normalization import convert_syncbn_model
from torchcompat.legacy.torch.apex.parallel import DistributedDataParallel, Reducer, create_syncbn_process_group


def network(seed):
    torch.manual_seed(seed)
    model = nn.Sequential(nn.Conv1d(2, 3, 1, bias=False), nn.BatchNorm1d(3), nn.Tanh())
    model.unused = nn.Parameter(torch.ones(1))
    return model


def train(rank):
    torch.distributed.init_process_group("gloo", init_method=Path("store").resolve().as_uri(), rank=rank, world_size=2)
    inputs, whole = torch.arange(30.0).view(5, 2, 3).sin(), network(0)
    shared = DistributedDataParallel(convert_syncbn_model(network(rank), create_syncbn_process_group(2)), 10**7)
    for _ in range(2):
        (whole(inputs).pow(3).sum() / 2).backward()
        shared(inputs.split([2, 3])[rank]).pow(3).sum().backward()
    grads = ([each.grad for each in model.parameters() if each.grad is not None] for model in (whole, shared))
    pairs = [*zip(*grads), *zip(whole.buffers(), shared.buffers())]
    assert [torch.allclose(one.float(), other.float(), atol=1e-4) for one, other in pairs] == [True] * 6, pairs
    mine = torch.tensor([float(rank)])
    Reducer([mine]).reduce()
    assert mine.item() == 0.5
    torch.distributed.barrier()


if __name__ == "__main__":
    os.environ["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    ranks = [multiprocessing.get_context("fork").Process(target=train, args=(rank,), daemon=True) for rank in range(2)]
    for process in ranks:
        process.start()
    for process in ranks:
        process.join(90)
    print([process.exitcode for process in ranks])
