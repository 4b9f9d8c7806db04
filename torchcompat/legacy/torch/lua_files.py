"""Lua Torch's .t7 files, read as data: tables, tensors, and layers that hold their weights but compute nothing."""

import functools
import re
import struct
import warnings
from typing import IO, Any, Dict, Iterator, List, NoReturn, Optional, Tuple

import torch

from torchcompat.legacy._safe_pickle import portable

_NIL, _NUMBER, _STRING, _TABLE, _OBJECT, _BOOLEAN, *_FUNCTIONS = range(9)
_ARRAY = re.compile(r"torch\.(Cuda)?(Double|Float|Half|Long|Int|Short|Char|Byte|)(Tensor|Storage)")
# Lua counts from 1. Negative ones count from the end in both.
_POSITIONS = ("dim", "dimension", "index", "inputDimension", "outputDimension")


class Table(dict):  # type: ignore[type-arg]
    """As in Lua, a key is an attribute too, an absent one is nil, and a table can be a key."""

    __getattr__ = dict.get
    __hash__ = object.__hash__  # type: ignore[assignment]


class TorchObject:
    """An object of a class that is no layer."""

    def __init__(self, typename: str) -> None:
        self._typename = typename
        self._obj: Any = Table()

    def __getattr__(self, name: str) -> Any:
        return vars(self).get("_obj", {}).get(name)

    __getitem__ = __getattr__

    def torch_typename(self) -> str:
        return self._typename


class Layer:
    """Each of Lua's classes has a subclass of its own name."""

    modules: List[Any]

    def get(self, index: int) -> Any:
        return self.modules[index]

    def size(self) -> int:
        return len(self.modules)

    def parameters(self) -> Optional[Tuple[List[Any], List[Any]]]:
        """The weights and biases, and their gradients. None for a layer that has none."""
        values, gradients = [], []
        for fields in _fields_within(self):
            for name in ("weight", "bias"):
                if fields.get(name) is not None:
                    values.append(fields[name])
                    gradients.append(fields.get(f"grad{name.title()}"))
        return (values, gradients) if values or "modules" in vars(self) else None

    def _convert(self, method: str) -> "Layer":
        for fields in _fields_within(self):
            for name, value in fields.items():
                if isinstance(value, torch.Tensor) and value.is_floating_point():
                    fields[name] = getattr(value, method)()
        return self

    float = functools.partialmethod(_convert, "float")
    double = functools.partialmethod(_convert, "double")

    def forward(self, *_: Any) -> NoReturn:
        raise NotImplementedError(
            f"torchcompat reads the weights of Lua's {type(self).__name__}, and cannot run it: "
            "copy them into layers of torch.nn"
        )


def _fields_within(layer: Any) -> Iterator[Dict[str, Any]]:
    """Of a layer and all that it holds. cuDNN's layers were of unknown classes."""
    fields = layer._obj if isinstance(layer, TorchObject) else vars(layer)
    yield fields
    for inner in fields.get("modules", ()):
        yield from _fields_within(inner)


@functools.lru_cache(maxsize=None)
def _layer_class(name: str) -> type:
    return type(name, (Layer,), {})


class _Reader:
    def __init__(self, file: IO[bytes], makes_lists: bool, makes_integers: bool, long_size: int) -> None:
        self._file, self._makes_lists, self._makes_integers = file, makes_lists, makes_integers
        self._long = "q" if long_size == 8 else "i"
        self._by_index: Dict[int, Any] = {}

    def value(self) -> Any:
        kind = self._number("i")
        if kind == _NIL:
            return None
        if kind == _NUMBER:
            number = self._number("d")
            return int(number) if self._makes_integers and number.is_integer() else number
        if kind == _STRING:
            return self._text()
        if kind == _BOOLEAN:
            return self._number("i") == 1
        if kind not in (_TABLE, _OBJECT, *_FUNCTIONS):
            self._fail(f"it has a value of the unknown kind {kind}")
        index = self._number("i")
        if index not in self._by_index:
            read = self._table if kind == _TABLE else self._object if kind == _OBJECT else self._function
            self._by_index[index] = read(index)
        return self._by_index[index]

    def _table(self, index: int) -> Any:
        table = self._by_index[index] = Table()  # it may hold itself
        for _ in range(self._number("i")):
            key = self.value()
            table[id(key) if isinstance(key, list) else key] = self.value()
        positions = range(1, len(table) + 1)
        is_list = self._makes_lists and all(position in table for position in positions)
        return [table[position] for position in positions] if is_list else table

    def _function(self, index: int) -> Any:
        """Its bytecode and its upvalues, which nothing here runs."""
        function = self._by_index[index] = Table(dumped=self._bytes(self._number("i")))
        function["upvalues"] = self.value()
        return function

    def _object(self, index: int) -> Any:
        name = self._text()
        if name.startswith("V "):  # the version of the class
            name = self._text()
        array = _ARRAY.fullmatch(name)
        if array:
            on_gpu, element, kind = array.groups()
            return (self._tensor if kind == "Tensor" else self._storage)(element or "Float", bool(on_gpu))
        if not name.startswith("nn."):
            other = self._by_index[index] = TorchObject(name)
            other._obj = self.value()
            return other
        layer = self._by_index[index] = _layer_class(name[3:])()
        vars(layer).update(_as_python_had_them(dict(self.value() or {})))
        return layer

    def _storage(self, element: str, on_gpu: bool) -> Any:
        storage_class = getattr(torch, f"{element}Storage")
        data = self._bytes(self._number(self._long) * getattr(torch, f"{element}Tensor")().element_size())
        storage = storage_class.from_buffer(data, "little") if data else storage_class()
        return storage.cuda() if on_gpu and portable.has_gpu() else storage

    def _tensor(self, element: str, on_gpu: bool) -> Any:
        dimensions = self._number("i")
        shape, strides = (tuple(self._number(self._long) for _ in range(dimensions)) for _ in range(2))
        offset, storage = self._number(self._long) - 1, self.value()
        if storage is None or not dimensions:
            return getattr(torch, f"{element}Tensor")()
        last = offset + sum((size - 1) * stride for size, stride in zip(shape, strides))
        if min(offset, *shape, *strides) < 0 or last >= len(storage):
            self._fail("a tensor reaches beyond its storage")
        return torch._utils._rebuild_tensor(storage, offset, shape, strides)

    def _text(self) -> str:
        return self._bytes(self._number("i")).decode("utf-8", "surrogateescape")

    def _number(self, code: str) -> Any:
        return struct.unpack(f"<{code}", self._bytes(struct.calcsize(f"<{code}")))[0]

    def _bytes(self, count: int) -> bytes:
        data = self._file.read(count) if 0 <= count < 2**36 else b""
        return data if len(data) == count else self._fail("it ends too soon")

    def _fail(self, reason: str) -> NoReturn:
        raise ValueError(f"{self._file.name} is no whole .t7 file in binary form, or needs another long_size: {reason}")


def _as_python_had_them(fields: Dict[str, Any]) -> Dict[str, Any]:
    for name in _POSITIONS:
        if isinstance(fields.get(name), int) and fields[name] > 0:
            fields[name] -= 1
    if "running_std" in fields and "running_var" not in fields:  # the inverse of the deviation, before 2016
        fields["running_var"] = fields.pop("running_std").pow(-2) - fields["eps"]
    has_weights = "weight" in fields or "running_mean" in fields
    return {**dict.fromkeys(("weight", "bias", "gradWeight", "gradBias") * has_weights), **fields}


def load_lua(
    filename: Any,
    list_heuristic: bool = True,
    int_heuristic: bool = True,
    unknown_classes: bool = False,
    long_size: Optional[int] = None,
) -> Any:
    """Unknown classes are read whatever `unknown_classes` says."""
    with open(filename, "rb") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "TypedStorage is deprecated")
        return _Reader(file, list_heuristic, int_heuristic, long_size or 8).value()
