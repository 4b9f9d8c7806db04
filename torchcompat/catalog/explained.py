"""Breaks that are explained and never hidden."""

from torchcompat.catalog import conditions, patterns
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Method, Missing, MissingModule, Pattern

RECORDS = (
    Break(
        id="split-inplace",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.9",
        summary="the pieces of `split` or `chunk` can't be edited in place while they need gradients",
        explanation=(
            "Old torch allowed it, and gave wrong gradients once the whole tensor was used again. There is no right "
            "old number to give back."
        ),
        before="gate, value = x.chunk(2)\ngate.sigmoid_()",
        after="gate, value = x.chunk(2)\ngate = gate.sigmoid()",
        rules=patterns.writes_to(patterns.is_piece_with_gradient),
        errors=(r"Output \d+ of Split\w* is a view and (is being|its base .* has been) modified inplace",),
    ),
    Break(
        id="ddp-ready-twice",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.2",
        summary="DistributedDataParallel refuses a parameter that gets its gradient twice in one step",
        explanation=(
            "It happens when checkpointed parts share a parameter, or when a parameter is also used outside "
            "`forward`. Old torch gave the same error, or averaged a gradient that was not yet complete."
        ),
        before="y = checkpoint(block, checkpoint(block, x))",
        after="y = checkpoint(block, checkpoint(block, x, use_reentrant=False), use_reentrant=False)",
        errors=(r"Expected to mark a variable ready only once",),
    ),
    Break(
        id="step-before-backward",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.5",
        summary="an optimizer changed weights that a later `backward` still needs",
        explanation=(
            "Many GANs step one optimizer and then send the other loss back through the same graph. Old torch only "
            "lacked the check: it mixed new weights with old activations, and the result was the gradient of nothing. "
            "Run every `backward` before the first step, or run the forward pass again after it. "
            "Any other in-place edit of a saved tensor gives the same error, and did in old torch too."
        ),
        before="d_loss.backward(retain_graph=True)\nd_optimizer.step()\ng_loss.backward()",
        after="d_loss.backward(retain_graph=True)\nd_optimizer.step()\ncriterion(discriminator(fake), real).backward()",
        rules=(Pattern(".backward", when=patterns.follows_a_step),),
        errors=(r"needed for gradient computation has been modified by an inplace operation",),
    ),
    Break(
        id="expanded-write",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.1",
        summary="an expanded tensor can't be written to",
        explanation=(
            "Its elements share memory. Old torch only lacked the check: each write landed on the same place, so an "
            "addition was made many times and a copy kept whichever value came last."
        ),
        before="rows = row.expand(4, 3)\nrows += noise",
        after="rows = row.expand(4, 3).clone()\nrows += noise",
        rules=patterns.writes_to(patterns.is_expanded),
        errors=(r"more than one element of the written-to tensor refers to a single memory location",),
    ),
    Break(
        id="parameter-view-inplace",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.8",
        summary="a view of a parameter can't be edited in place outside `no_grad`",
        explanation=(
            "Old torch only lacked the check: the edit made the parameter a result of the graph, after which it "
            "got no gradient or `backward` failed."
        ),
        before="layer.bias[:4].fill_(1)",
        after="with torch.no_grad():\n    layer.bias[:4].fill_(1)",
        rules=patterns.writes_to(patterns.is_view_of_parameter),
        errors=(r"a view of a leaf Variable that requires grad is being used in an in-place operation",),
    ),
    Break(
        id="volatile",
        kind=Kind.EXPLAINED,
        library="torch",
        since="0.4",
        summary="`volatile=True` does nothing, so evaluation builds a graph and may run out of memory",
        explanation=(
            "The flag spread from a variable to all that was computed from it. `no_grad` covers a stretch of code "
            "instead, and only the author knows where that stretch ends. The numbers are the same."
        ),
        before="output = model(Variable(x, volatile=True))",
        after="with torch.no_grad():\n    output = model(x)",
        rules=(Pattern("torch.autograd.Variable", when=lambda site: site.constant("volatile") is True),),
        errors=(r"volatile was removed and now has no effect",),
        measured=False,
    ),
    Break(
        id="ffi-extensions",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.0",
        summary="C extensions built with `torch.utils.ffi` need a port",
        explanation=(
            "They were written against the TH libraries, which are gone. `torchvision.ops` has the usual ones: NMS, "
            "RoI pooling and alignment, and deformable convolution. Others must become C++ extensions."
        ),
        before="from torch.utils.ffi import create_extension",
        after="from torch.utils.cpp_extension import CppExtension",
        rules=(MissingModule("torch.utils.ffi"),),
        errors=(r"torch\.utils\.ffi is deprecated", r"No module named 'torch\.utils\.ffi'"),
        measured=False,
    ),
    Break(
        id="thc-headers",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.11",
        summary="extensions that include `THC/THC.h` need a port",
        explanation=(
            "The THC library is gone. Its macros and allocators have counterparts in ATen and c10, such as "
            "`C10_CUDA_CHECK` for `THCudaCheck` and `at::ceil_div` for `THCCeilDiv`."
        ),
        before="#include <THC/THC.h>",
        after="#include <ATen/cuda/CUDAContext.h>",
        errors=(r"No such file or directory.*THC/THC\w*\.h", r"THC/THC\w*\.h'?:? (No such file|file not found)"),
    ),
    Break(
        id="thnn",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.3",
        summary="`torch._thnn` and `torch.nn.backends` are gone",
        explanation=(
            "They gave direct access to kernels that no longer exist. Most have a counterpart in "
            "`torch.nn.functional`, such as `unfold` and `fold` for Im2Col and Col2Im."
        ),
        before="from torch._thnn import type2backend",
        after="import torch.nn.functional as F",
        rules=(MissingModule("torch._thnn"), MissingModule("torch.nn.backends")),
        errors=(r"No module named 'torch\.(_thnn|nn\.backends|nn\._functions)",),
    ),
    Break(
        id="lua-torch",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.0",
        summary="`torch.legacy` and `load_lua` are gone",
        explanation=(
            "They ran Lua Torch's layers and read its .t7 files. Convert the weights once, with torch 0.4 or a reader "
            "of .t7 files, and load them into `torch.nn` layers."
        ),
        before='model = load_lua("vgg.t7")',
        after='model.load_state_dict(torch.load("vgg.pth"))',
        rules=(
            MissingModule("torch.legacy"),
            MissingModule("torch.utils.serialization", when=patterns.reads_lua_files),
        ),
        errors=(r"No module named 'torch\.(legacy|utils\.serialization)'", r"cannot import name 'load_lua'"),
        measured=False,
    ),
    Break(
        id="named-tensors",
        kind=Kind.EXPLAINED,
        library="torch",
        since="2.13",
        summary="named tensors are gone",
        explanation="Every operator carried the names along, so no stand-in can. Use the dimensions' numbers.",
        before='images.refine_names("N", "C", "H", "W").sum("C")',
        after="images.sum(1)",
        rules=(
            Missing("torch.align_tensors"),
            *(
                Method(f"torch.Tensor.{name}", when=conditions.is_called)
                for name in ("align_as", "align_to", "has_names", "refine_names")
            ),
        ),
        errors=(r"'Tensor' object has no attribute '(align_as|align_to|has_names|names|refine_names|rename_?)'",),
    ),
    Break(
        id="version-as-float",
        kind=Kind.EXPLAINED,
        library="torchvision",
        since="0.10",
        summary="a version cut to three characters reads 0.29 as 0.2",
        explanation=(
            "The code takes today's torchvision for a very old one, and imports names that only old ones have. The "
            "test itself is the bug."
        ),
        before="if float(torchvision.__version__[:3]) < 0.7:",
        after='if packaging.version.parse(torchvision.__version__) < packaging.version.parse("0.7"):',
        rules=(*(Pattern(f"{name}.__version__", when=patterns.is_cut_to_float) for name in ("torch", "torchvision")),),
        errors=(r"cannot import name '(_new_empty_tensor|_output_size)' from 'torchvision\.ops",),
    ),
    Break(
        id="dotted-module-name",
        kind=Kind.EXPLAINED,
        library="torch",
        since="0.4",
        summary="a module's name can't contain a dot",
        explanation=(
            "Early DenseNets named their layers so. The names are also the keys of their checkpoints, so both must "
            "change together."
        ),
        before='self.add_module("norm.1", nn.BatchNorm2d(64))',
        after='self.add_module("norm1", nn.BatchNorm2d(64))  # and rename the keys of the checkpoint',
        rules=(Pattern(".add_module", when=patterns.names_with_a_dot),),
        errors=(r"module name can\\?'t contain \"\.\"",),
        measured=False,
    ),
    Break(
        id="instancenorm-checkpoint",
        kind=Kind.EXPLAINED,
        library="torch",
        since="0.4",
        summary="InstanceNorm no longer keeps the running statistics that old checkpoints hold",
        explanation=(
            "Whether to drop them or to use them depends on how the model was evaluated, so the checkpoint or the "
            "layer must change: delete the keys, or pass `track_running_stats=True`."
        ),
        before="model.load_state_dict(state)",
        after='model.load_state_dict({key: value for key, value in state.items() if ".running_" not in key})',
        errors=(r"Unexpected running stats buffer\(s\)",),
        measured=False,
    ),
    Break(
        id="index-device",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.13",
        summary="a CPU tensor can't be indexed by one on the GPU",
        explanation="The index was copied to the CPU unasked. Which of the two should move is the author's choice.",
        before="labels[keep]",
        after="labels[keep.cpu()]",
        errors=(r"indices should be either on cpu or on the same device as the indexed tensor",),
        measured=False,
    ),
    Break(
        id="cuda-default-shuffle",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.9",
        summary="a shuffling loader fails once the default tensor type is a CUDA one",
        explanation=(
            "The sampler's generator is on the CPU while its permutation is now made on the GPU. Whether to move the "
            "generator or to give up the default type is the author's choice."
        ),
        before='torch.set_default_tensor_type("torch.cuda.FloatTensor")\nDataLoader(data, shuffle=True)',
        after='DataLoader(data, shuffle=True, generator=torch.Generator(device="cuda"))',
        rules=(Pattern("torch.set_default_tensor_type", when=patterns.is_cuda_before_shuffling),),
        errors=(r"Expected a 'cuda' device type for generator but found 'cpu'",),
        measured=False,
    ),
    Break(
        id="numpy-scalar-overflow",
        kind=Kind.EXPLAINED,
        library="numpy",
        since="2.0",
        summary="a Python integer that does not fit an array's type is an error",
        explanation=(
            "numpy widened the array to fit the number. Now the array's type wins, and only the author knows which "
            "type the result should have."
        ),
        before="ids = pixels[..., 0] + pixels[..., 1] * 256",
        after="ids = pixels[..., 0] + pixels[..., 1].astype(np.uint16) * 256",
        errors=(r"Python integer -?\d+ out of bounds for u?int\d+",),
    ),
    Break(
        id="python2-syntax",
        kind=Kind.EXPLAINED,
        library="Python",
        since="3.0",
        summary="Python 2 source does not parse",
        explanation=(
            "It needs converting, and then reading: division, strings and iterators changed their meaning along with "
            "the syntax."
        ),
        before='print "epoch", epoch',
        after='print("epoch", epoch)',
        errors=(
            r"Missing parentheses in call to '(print|exec)'",
            r"multiple exception types must be parenthesized",
            r"inconsistent use of tabs and spaces",
        ),
        measured=False,
    ),
)
