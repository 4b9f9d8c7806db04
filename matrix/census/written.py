"""Calls that no signature describes: operators, index forms, constructors, conversions and helpers."""

import itertools

_TENSORS = (
    *(f"{kind}(4)" for kind in ("floats", "doubles", "edges", "longs", "ints", "octets", "flags", "masks")),
    *(f"{kind}()" for kind in ("floats", "doubles", "longs", "masks")),
)
_OTHERS = ("2", "2.5", "-1.5", "1", "300", "-1", "True", "np.float64(2.5)", "np.int64(2)", "array('float32', 4)")
_ARITHMETIC = dict(
    zip(
        ["+", "-", "*", "/", "//", "%", "**", "@", "&", "|", "^", "<<", ">>"],
        ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor", "lshift", "rshift"],
    )
)
_COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
_INDICES = """
    1 | -1 | 1:3 | ::2 | None | ... | :, 1 | ..., None | 1, 2 | 5: | True | () | [] | [0, 2] | [0, 0] |
    [[0, 1], [1, 2]] | [0, 1], [1, 2] | :, [1, 1] | range(2) | [True, False, True, False] | [slice(0, 2), slice(1, 3)] |
    [0, slice(None)] | np.int64(1) | array('int64', 3) | array('int32', 3) | array('int64', 2, 2) |
    array('int64', 1, 3) | array('int64', 32, 2) | array('int64', 2, 2, 2) | array('int64', 2, 2), |
    :, array('int64', 2, 2) | array('float32', 4) > 2 | array('float32', 4, 4) > 2 | array('float32', 3) |
    (array('float32', 4) > 2).astype('uint8') | [array('int64', 2), array('int64', 2)] | indices() | indices(1) |
    indices(3) | indices(2, 2) | indices(0) | indices(3), indices(3) | [indices(3), indices(3)] |
    [indices(), indices()] | indices():4 | indices(1):4 | indices(3).int() | masks() | masks(4) | masks(4, 4) |
    :, masks(4) | masks(4), 1 | flags() | flags(4) | flags(4, 4) | :, flags(4) | flags(4), 1 | [flags(4)] | octets(4) |
    1 - masks(4) | ~masks(4) | masks(4) + masks(4) | masks(4) * masks(4) | masks(4).nonzero() | 1.0 | floats().abs() |
    [0.0, 1.0]
"""
_ASSIGNED = (
    "2",
    "2.5",
    "floats()",
    "floats(1)",
    "floats(4)",
    "longs(4)",
    "masks(4)",
    "floats(1, 1, 4)",
    "np.float32(2)",
)
_SHIFTS = """
    x[:-1] = x[1:] | x[1:] = x[:-1] | x[:, :-1] = x[:, 1:] | x[:, 1:] = x[:, :-1] | x[:-1].copy_(x[1:]) | x[:] = x[0] |
    x[:-1] += x[1:] | x[1:] += x[:-1] | x[1:] -= x[:-1] | x += x[0] | x -= x[:, :1] | x /= x[0, 0] | x += x.t() |
    x.copy_(x.t()) | x[[1, 0, 3, 2]] = x | x[:-1].add_(x[1:]) | x[0].expand(4, 4).fill_(1) | x[0].expand(4, 4).mul_(2) |
    x[0], x[1] = x[1], x[0] | x[x > 0] = x[0, 0] | x[x > 0] = x[x > 0] * 2
"""
_CONVERSIONS = """
    float(X) | int(X) | bool(X) | len(X) | list(X) | -X | +X | ~X | abs(X) | 1 in X | sum(X) | max(X) | sorted(X) |
    reversed(X) | '{:.2f}'.format(X) | '%d' % X | [5, 6, 7, 8][X] | list(range(X)) | copy.deepcopy(X) | copy.copy(X) |
    pickle.loads(pickle.dumps(X)) | np.array(X) | np.asarray(X, dtype=float) | np.array([X, X]) | np.mean([X, X]) |
    np.array([X, X], dtype=float) | np.sum([X, X]) | np.stack([X, X]) | np.exp(X) | np.argmax(X) | np.float32(X) |
    np.arange(5)[X] | torch.Tensor([X, X]) | torch.LongTensor([X, X]) | torch.zeros(X) | torch.arange(X) |
    torch.autograd.Variable(X) | nn.Parameter(X) | X.type(torch.FloatTensor) | X.type('torch.LongTensor') |
    X.to(torch.uint8) | X.to('cpu') | X.new(2).zero_() | X.new([1, 2]) | X.new(X) | X.view(-1, 1) | X.repeat(2, 1) |
    X.size(0) | X.size(-1) | isinstance(X, torch.ByteTensor) | torch.ByteTensor(X) | torch.Tensor(X)
"""
_CONVERTED = ("floats(4)", "floats()", "floats(1)", "indices(4)", "indices()", "indices(1)", "masks(4)", "masks()")
_CONTENTS = """
    [1, 2] | [[1.5], [2.5]] | [True, False] | [] | [-1, 300] | range(3) | array('float64', 3) | array('int32', 3) |
    array('bool', 3) | array('uint8', 3) | [array('float32', 2)] * 2 | [np.int64(1), np.float32(2)] | np.float32(2.5)
"""
_PACKED = "x = nn.utils.rnn.pack_padded_sequence(floats(4, 3, 4), [4, 2, 1])"
_TRAINED = "m = nn.Linear(4, 4); m(floats(4, 4)).pow(2).sum().backward()"
_HELPERS = {
    "torch.nn.utils.rnn": f"""
        {_PACKED}; x.data, x.batch_sizes | {_PACKED}; nn.utils.rnn.pad_packed_sequence(x, True, 2.0, 5) |
        {_PACKED}; y, state = nn.LSTM(4, 2, 2, dropout=0.5)(x); y.data, state |
        nn.utils.rnn.pack_padded_sequence(floats(3, 4, 2), torch.tensor([4.0, 2, 1]), True).data |
        nn.utils.rnn.pack_padded_sequence(floats(3, 4, 2), np.array([4, 2, 1]), True).data |
        nn.utils.rnn.pad_sequence([longs(3), longs(1)], True, -1) | nn.utils.rnn.pad_sequence([masks(3), masks(1)]) |
        nn.utils.rnn.pack_sequence([floats(3), floats(1)]).data | nn.GRU(4, 2, 2, dropout=0.5)(floats(4, 3, 4))""",
    "torch.nn.utils": f"""
        {_TRAINED}; float(nn.utils.clip_grad_norm_(m.parameters(), 0.5)), m.weight.grad |
        {_TRAINED}; nn.utils.clip_grad_norm_(m.parameters(), 0.5, 'inf') |
        {_TRAINED}; nn.utils.clip_grad_norm(m.parameters(), 0.5, 1) |
        {_TRAINED}; nn.utils.clip_grad_value_(m.parameters(), 0.5), m.weight.grad |
        {_TRAINED}; nn.utils.parameters_to_vector(m.parameters()) |
        {_TRAINED}; nn.utils.vector_to_parameters(floats(20), m.parameters()), m |
        with_gradients(); m = nn.utils.weight_norm(nn.Conv1d(4, 4, 2)); m(floats(4, 4, 4)), m |
        with_gradients(); m = nn.utils.spectral_norm(nn.Conv1d(4, 4, 2)); m(floats(4, 4, 4)), m |
        m = nn.utils.spectral_norm(nn.ConvTranspose1d(4, 2, 2)); m(floats(4, 4, 4)), m.eval()(floats(4, 4, 4))""",
    "torch.autograd": """
        with_gradients(); x = floats(4); torch.autograd.grad(x.pow(3).sum(), x, create_graph=True) |
        with_gradients(); x = floats(4); torch.autograd.grad(x.sum(), x, torch.ones(1)) |
        with_gradients(); x = floats(4); torch.autograd.grad(x.sum().view(1), x, torch.tensor(1.0)) |
        with_gradients(); x = floats(4); torch.autograd.grad(x * 2, x, doubles(4)) |
        with_gradients(); x = floats(4); torch.autograd.grad(x * 2, x, floats(2, 4))""",
    "torch.sparse": """
        torch.sparse.FloatTensor(indices(2, 3), floats(3), torch.Size([4, 4])) |
        torch.sparse_coo_tensor(indices(2, 3), floats(3)).coalesce()._values() |
        x = torch.sparse.FloatTensor(indices(2, 3), floats(3), torch.Size([4, 4])); torch.spmm(x, floats(4, 2)), x.t() |
        x = floats(4, 4).to_sparse(); torch.sparse.mm(x, floats(4, 2)), torch.sparse.sum(x, 1), x * 2, x + x""",
    "torch.optim.SparseAdam": """
        m = nn.Embedding(4, 2, sparse=True); m(indices(3)).sum().backward();
        optim.SparseAdam(m.parameters()).step(); m""",
    "torch.utils.data": """
        [list(part) for part in torch.utils.data.random_split(range(9), [4, 5])] |
        list(torch.utils.data.RandomSampler(range(9))) | list(torch.utils.data.RandomSampler(range(9), True, 40)) |
        list(torch.utils.data.SubsetRandomSampler(range(9))) |
        list(torch.utils.data.WeightedRandomSampler(units(9), 5)) |
        list(torch.utils.data.WeightedRandomSampler(units(9), 5, False)) |
        list(torch.utils.data.distributed.DistributedSampler(range(9), 2, 1)) |
        list(torch.utils.data.DataLoader([(1, 2.5, 'a', np.float32(1), array('uint8', 2))] * 3, 2)) |
        list(torch.utils.data.DataLoader(range(9), 4, True))""",
}


def _items(text):
    return " ".join(text.split()).split(" | ")


def calls():
    pairs = [*itertools.product(_TENSORS, _TENSORS + _OTHERS), *itertools.product(_OTHERS, _TENSORS)]
    for sign, name in {**_ARITHMETIC, **_COMPARISONS}.items():
        yield f"operator.{name}", [f"({left}) {sign} {right}" for left, right in pairs]
        yield f"operator.{name}", [f"with_gradients(); {left} {sign} ties(4)" for left in ("ties(4)", "2", "0")]
    for sign, name in _ARITHMETIC.items():
        yield f"operator.i{name}", [f"x = {left}; x {sign}= {right}; x" for left, right in pairs]
    for index in _items(_INDICES):
        yield "index.read", [f"{kind}(4, 4)[{index}]" for kind in ("floats", "masks", "with_gradients(); floats")]
        for kind, value in itertools.product(("floats", "longs", "masks"), _ASSIGNED):
            yield "index.assign", [f"x = {kind}(4, 4); x[{index}] = {value}; x"]
        yield "index.update", [f"x = {kind}(4, 4); x[{index}] += 1; x" for kind in ("floats", "longs", "masks")]
    for statement, shape in itertools.product(_items(_SHIFTS), ("4, 4", "40, 40", "9")):
        yield "index.overlap", [f"x = floats({shape}); {statement}; x"]
    for use, tensor in itertools.product(_items(_CONVERSIONS), _CONVERTED):
        yield "conversion", [f"{start}{use.replace('X', tensor)}" for start in ("", "with_gradients(); ")]
    for kind in ("", "Float", "Double", "Long", "Int", "Short", "Char", "Byte", "Bool"):
        yield f"torch.{kind}Tensor", [f"torch.{kind}Tensor({content})" for content in _items(_CONTENTS)]
    for function in ("tensor", "as_tensor", "from_numpy"):
        yield f"torch.{function}", [f"torch.{function}({content})" for content in _items(_CONTENTS)]
    for name, text in _HELPERS.items():
        yield name, _items(text)
