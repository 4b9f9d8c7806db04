"""Seeded pickles that combine all that a file may name in any way that the format allows."""

import pickle

PROJECT = "tests.legacy._safe_pickle.trapped"
NAMES = {
    PROJECT: "Wary WaryDict WaryLayer WaryRecurrent WaryDescent Shape Options Hashes",
    "torch.nn.modules.container": "Sequential ParameterDict",
    "torch.nn.modules.rnn": "GRU",
    "torch.optim.adam": "Adam",
    "torch.nn.utils.weight_norm": "WeightNorm",
    "torch.nn.functional": "relu",
}
PLAIN = {
    "builtins": "list tuple dict set frozenset str int bool bytes object slice range",
    "copyreg": "_reconstructor",
    "_codecs": "encode",
    "collections": "OrderedDict defaultdict deque Counter",
    "argparse": "Namespace",
    "pathlib": "Path",
    "fractions": "Fraction",
    "numpy": "dtype float32",
    "torch": "Tensor Size device",
    "torch.nn.parameter": "Parameter",
    "torch._utils": "_rebuild_tensor _rebuild_parameter _rebuild_parameter_with_state",
    "torch._tensor": "_rebuild_from_type_v2",
}
FORBIDDEN = {PROJECT: "trap Restores Finalizes Function RAN.append torch.load"}
KEYS = "a _modules _parameters _forward_hooks _all_weights defaults param_groups state forward dtype __class__ __dict__"


def named(module, name):
    return f"c{module}\n{name}\n".encode()


def generate(random):
    def one_of(table):
        return named(*random.choice([(module, name) for module in table for name in table[module].split()]))

    def several(depth):
        return b"".join(value(depth - 1) for _ in range(random.randrange(4)))

    def items(depth):
        return b"".join(key() + value(depth - 1) for _ in range(random.randrange(4)))

    def key():
        return f"V{random.choice(KEYS.split())}\n".encode()

    def blank():
        return one_of(NAMES) + b")\x81"

    def value(depth):
        leaves = [blank, blank, key, lambda: b"K\2", lambda: b"N", lambda: b"h\0", lambda: one_of(table())]
        branches = [
            lambda: blank() + b"}(" + items(depth) + b"ub",
            lambda: one_of(PLAIN) + b"(" + several(depth) + b"tR",
            lambda: one_of(table()) + b"(" + several(depth) + b"t" + random.choice([b"R", b"\x81"]),
            lambda: b"(" + one_of(table()) + several(depth) + b"o",
            lambda: b"(" + several(depth) + random.choice([b"l", b"t"]),
            lambda: b"}(" + items(depth) + b"u",
            lambda: value(depth - 1) + b"(" + random.choice([several(depth) + b"e", items(depth) + b"u"]),
            lambda: value(depth - 1) + b"N}(" + items(depth) + b"u\x86b",
            lambda: value(depth - 1) + b"q\0",
        ]
        return random.choice(leaves + branches * 2 if depth > 0 else leaves)()

    def table():
        return random.choice([NAMES] * 4 + [PLAIN] * 4 + [FORBIDDEN])

    return b"\x80\4" + named(PROJECT, "Wary") + b")\x81q\0" + value(3) + b"\x86" + pickle.STOP
