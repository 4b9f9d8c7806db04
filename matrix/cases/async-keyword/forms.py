# written for torch 0.3
import torch


class Batch(object):
    def cuda(self, device=None, async=False):
        return async


def send(batch, async=False):
    return batch.cuda(0, async=async)


print(send(Batch(), async=True), send(Batch(), **{"async": 5}), torch.zeros(2).copy_(torch.ones(2), async=True).tolist())
