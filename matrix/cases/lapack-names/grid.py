# written for torch 1.0
import numpy as np
import torch

random = np.random.RandomState(0)


def draw(*shape):
    return torch.from_numpy(random.randn(*shape)).to(dtype)


def show(label, *tensors):
    """Shapes, types, and sums with weights that tell every position apart."""
    for tensor in tensors:
        flat = tensor.detach().double().reshape(-1).numpy()
        sums = ["%.4f" % flat.dot(wave(np.arange(1, len(flat) + 1))) for wave in (np.sin, np.cos)]
        label += " %s %s %s" % (list(tensor.shape), str(tensor.dtype)[6:], " ".join(sums))
    print(label)


def gradients(output, *inputs):
    return torch.autograd.grad((output * draw(*output.shape)).sum(), inputs)


for dtype, n in [(torch.float32, 1), (torch.float32, 3), (torch.float64, 6)]:
    A, b = (draw(n, n) + 3 * torch.eye(n, dtype=dtype)).requires_grad_(), draw(n, 2).requires_grad_()
    x, lu = torch.gesv(b, A)
    show("gesv", x, lu, *gradients(x, A, b))
    show("batched", *draw(n, n, 2).gesv(A.detach()))
    positive = (A @ A.t()).detach().requires_grad_()
    show("defaults", positive.potrf(), positive.potrf().potri(), b.potrs(positive.potrf()), b.trtrs(A)[0])
    for upper in (True, False):
        factor = torch.potrf(positive, upper)
        show("potrf", factor, *gradients(factor, positive))
        factor = factor.detach()
        show("potri, potrs", torch.potri(factor, upper), torch.potrs(draw(n), factor, upper=upper))
        show("pstrf", *torch.pstrf(positive.detach(), upper))
        for transpose, unit in [(False, False), (True, False), (True, True)]:
            x, copy = torch.trtrs(b, A, upper, transpose, unitriangular=unit)
            show("trtrs", x, copy, *gradients(x, b))
    show("vector", torch.trtrs(draw(n), A)[0])
    batch = draw(2, n, n) + torch.eye(n, dtype=dtype)
    factors = torch.btrifact(batch)
    show("btrifact", *factors, *batch.btrifact_with_info())
    show("btrisolve", torch.btrisolve(draw(2, n), *factors), draw(2, n, 3).btrisolve(*factors))
    show("btriunpack", *torch.btriunpack(*factors))
    print(torch.btriunpack(*factors, unpack_data=False)[1:])
    out = torch.empty(0, dtype=dtype), torch.empty(0, dtype=dtype)
    torch.gesv(b.detach(), A.detach(), out=out)
    show("out", *out, torch.potrf(positive.detach(), out=torch.empty(n, n, dtype=dtype)))

for singular in (lambda: torch.gesv(b, A * 0), lambda: torch.btrifact(batch * 0), lambda: torch.potrf(-positive)):
    try:
        singular()
    except RuntimeError:
        print("refused")
