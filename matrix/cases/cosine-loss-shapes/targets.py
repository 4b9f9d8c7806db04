# written for torch 1.7
import torch
import torch.nn.functional as F

torch.manual_seed(0)
a, b = torch.randn(2, 3, 4)
results = [
    F.cosine_embedding_loss(a, b, torch.tensor([[1.0], [-1.0], [1.0]]), reduction="none"),
    torch.nn.CosineEmbeddingLoss(margin=-0.5)(a, b, torch.tensor(-1.0)),
    F.cosine_embedding_loss(torch.randn(2, 3, 4), torch.randn(2, 3, 4), torch.ones(1), 0, False),
    F.cosine_embedding_loss(a, b, torch.ones(3)),
]
for result in results:
    print(tuple(result.shape), round(result.sum().item(), 4))
