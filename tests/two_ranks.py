"""Train on labelled and unlabelled batches in two gloo ranks over loopback. Writes rank0.json and rank1.json."""

import json
import multiprocessing
import os
import sys
from pathlib import Path

import torch
import torch.distributed

from torchcompat.tensors import concat_batches, split_batch
from torchcompat.versions import at_least

RANKS = 2


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.stem, self.head = torch.nn.Linear(3, 4), torch.nn.Linear(4, 2)

    def forward(self, inputs, classify=True):
        features = self.stem(inputs)
        return {"scores": self.head(features) if classify else None, "levels": [features]}


def batches(rank):
    return torch.arange(15.0).view(5, 3).add(rank).sin().split([2, 3])


def loss_of(labelled, unlabelled):
    unlabelled["levels"][0] /= 0.5
    return labelled["scores"].pow(2).mean() + unlabelled["levels"][0].pow(2).mean()


def loss_of_two_passes(model, rank):
    # DDP takes the head for unused, since the last pass skips it, and then it gets a gradient after all.
    labelled, unlabelled = batches(rank)
    first, second = model(labelled), model(unlabelled, classify=False)
    return loss_of(first, {"levels": [second["levels"][0].clone()]})  # 1.10 refuses edits of DDP's own outputs


def gradients(model):
    return [value for parameter in model.parameters() for value in parameter.grad.view(-1).tolist()]


def in_one_process():
    model = Net()
    for rank in range(RANKS):
        (loss_of_two_passes(model, rank) / RANKS).backward()
    return gradients(model)


def distribute(model):
    if at_least("torch", "1.2"):
        return torch.nn.parallel.DistributedDataParallel(model, find_unused_parameters=True)
    return torch.nn.parallel.DistributedDataParallelCPU(model)


def train(rank, finished):
    torch.distributed.init_process_group("gloo", init_method=Path("store").resolve().as_uri(), rank=rank, world_size=2)
    model = distribute(Net())
    for _ in range(2):  # DDP reports some faults only in the next step
        model.zero_grad()
        joined, sizes = concat_batches(*batches(rank))
        loss_of(*split_batch(model(joined), sizes)).backward()
    result = {"joined": gradients(model), "one process": in_one_process(), "error": None}
    model = distribute(Net())
    try:
        loss_of_two_passes(model, rank).backward()
    except RuntimeError as error:
        result["error"] = str(error)
    Path(f"rank{rank}.json").write_text(json.dumps(result))
    finished.wait(60)
    os._exit(0)  # after that error the process group can't be shut down in order


if __name__ == "__main__":
    os.environ["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    context = multiprocessing.get_context("fork")
    barrier = context.Barrier(RANKS)
    ranks = [context.Process(target=train, args=(rank, barrier), daemon=True) for rank in range(RANKS)]
    for process in ranks:
        process.start()
    for process in ranks:
        process.join(90)
