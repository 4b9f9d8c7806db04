# written for torch 1.7
import torch
import torch.nn.functional as F

torch.manual_seed(0)
a, b = torch.rand(2, 3, requires_grad=True), torch.rand(2, 3)
for y in (
    F.cosine_similarity(a * 1e-5, b * 1e-5),
    F.cosine_similarity(a * 1e-4, b * 100, eps=1e-3),
    torch.nn.CosineSimilarity(0, eps=1e-3)(a * 0.02, b[:1] * 0.02 + torch.zeros(2, 1)),
    F.cosine_similarity(a, b),
):
    (gradient,) = torch.autograd.grad(y.sum(), a)
    print([round(value, 4) for value in y.tolist() + gradient[0].tolist()])
