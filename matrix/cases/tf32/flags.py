# written for torch 1.0
# Only the flags can be seen without a GPU. A release that lacks one never used TF32.
import torch

model = torch.nn.Conv2d(1, 1, 1)
model.to(torch.device("cuda" if torch.cuda.is_available() else "cpu"))
cudnn, matmul = torch.backends.cudnn, getattr(torch.backends.cuda, "matmul", None)
print(getattr(cudnn, "allow_tf32", False), getattr(matmul, "allow_tf32", False))
with torch.backends.cudnn.flags(enabled=True):
    print(getattr(cudnn, "allow_tf32", False))
