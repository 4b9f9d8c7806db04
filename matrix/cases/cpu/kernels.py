# written for torch 1.0
# run with: --cpu
# The GPU's lines follow the source of torch 1.0's CUDA kernels, and were not recorded on a GPU.
import torch
from torch.utils.data import DataLoader


def show(name, labels, votes):
    print(name, labels.unique().tolist(), votes.max(0)[1].tolist(), votes.max(1)[1].tolist(), votes.argmax(1).tolist())


class Samples:
    def __len__(self):
        return 1

    def __getitem__(self, index):
        show("dataset", labels + 0, votes + 0)
        return index


labels = torch.tensor([3, 1, 2, 1])
votes = torch.tensor([[1.0, 1, 0], [1, 1, 1], [0, 1, 1]])
show("before", labels + 0, votes + 0)
show("moved", labels.cuda(), votes.to("cuda"))
show("computed", labels.cuda() + 0, votes.cuda() + 0)
show("typed", torch.cuda.LongTensor(labels.tolist()), votes.type(torch.cuda.FloatTensor))
show("beside", labels.clone().to(votes.cuda().device), votes.type_as(votes.cuda()))
show("left behind", labels, votes)
show("moved back", labels.cuda().cpu(), (votes.cuda() + 0).cpu())
list(DataLoader(Samples()))

wide = torch.zeros(3, 40).cuda()
wide[0, [1, 17]] = wide[1, [3, 32]] = wide[2, [4, 24]] = 1
print(wide.max(1)[1].tolist())
