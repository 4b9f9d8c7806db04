"""Joining batches for one forward pass, and splitting the outputs again."""

import itertools
import operator
import sys
from typing import Any, Dict, Iterable, List, Mapping, Sequence, Set, Tuple, Union

import torch

from torchcompat.tensors.nesting import children, map_tensors, rebuild

Name = Union[str, int]
Names = Union[Name, Iterable[Name]]

_NAME_IT = ". Name any list that has one item a sample in per_sample"


def concat_batches(*batches: Any, per_sample: Names = ()) -> Tuple[Any, Tuple[int, ...]]:
    """Join batches of the same structure along their first dimension. Returns the joined batch and their sizes.

    Dicts, tuples, named tuples and lists are followed. `per_sample` names, by paths such as "targets.boxes", the lists
    that hold one item a sample: those are joined end to end. The path "" is the batch itself.
    """
    if not batches:
        raise ValueError("concat_batches needs at least one batch")
    join = _Join(per_sample)
    joined = join.visit(batches, "")
    join.check_names()
    if not join.sizes:
        raise ValueError("the batches hold no tensor, so their sizes are unknown")
    return joined, join.sizes


def split_batch(outputs: Any, sizes: Iterable[int], *, per_sample: Names = ()) -> Tuple[Any, ...]:
    """Cut `outputs` into one part for each size, each with the structure of the whole.

    The parts are copies through which gradients flow, so a loss may edit them in place. `per_sample` is as in
    `concat_batches`.
    """
    lengths = [operator.index(size) for size in sizes]
    if not lengths or min(lengths) < 0:
        raise ValueError(f"sizes must be one or more counts of samples, not {lengths}")
    split = _Split(per_sample, lengths)
    parts = split.visit(outputs, "")
    split.check_names()
    return tuple(parts)


class _Walk:
    def __init__(self, per_sample: Names) -> None:
        self.named = {str(name) for name in ([per_sample] if isinstance(per_sample, (str, int)) else per_sample)}
        self.found: Set[str] = set()

    def is_per_sample(self, value: Any, path: str) -> bool:
        if path not in self.named:
            return False
        if not (value is None or _is_array(value) or isinstance(value, (list, tuple))):
            raise _error(path, f"per_sample names it, but it is a {type(value).__name__}, not a list")
        self.found.add(path)
        return isinstance(value, (list, tuple))

    def check_names(self) -> None:
        if self.named - self.found:
            raise ValueError(f"per_sample names paths that do not exist: {sorted(self.named - self.found)}")

    def check_items(self, container: Any, items: Dict[Any, Any], path: str) -> None:
        """Refuse a list of file names or the like, which would pass for constants and stay as it is."""
        if isinstance(container, Mapping) or hasattr(container, "_fields"):
            return
        for key, item in items.items():
            if not (item is None or _is_array(item) or children(item) is not None):
                raise _error(_below(path, key), f"this {type(item).__name__} has no batch dimension", _NAME_IT)


class _Join(_Walk):
    sizes: Tuple[int, ...] = ()
    sizes_from = ""

    def visit(self, values: Sequence[Any], path: str) -> Any:
        first = values[0]
        if len({_kind(value) for value in values}) > 1:
            raise _error(path, f"the batches hold different things: {[type(value).__name__ for value in values]}")
        if self.is_per_sample(first, path):
            self._count(values, path)
            return type(first)(itertools.chain(*values))
        if _is_array(first):
            return self._concatenate(values, path)
        if children(first) is not None:
            return self._descend(values, path)
        if any(value != first for value in values[1:]):
            raise _error(path, f"values without a batch dimension must be equal, but they are {list(values)}")
        return first

    def _descend(self, containers: Sequence[Any], path: str) -> Any:
        items = [children(container) or {} for container in containers]
        if any(each.keys() != items[0].keys() for each in items):
            if isinstance(containers[0], Mapping):
                raise _error(path, f"the batches have different keys: {[list(each) for each in items]}")
            raise _error(path, f"the batches have {[len(each) for each in items]} items", _NAME_IT)
        self.check_items(containers[0], items[0], path)
        joined = {key: self.visit([each[key] for each in items], _below(path, key)) for key in items[0]}
        return rebuild(containers[0], joined)

    def _concatenate(self, arrays: Sequence[Any], path: str) -> Any:
        shapes = [tuple(array.shape) for array in arrays]
        if not all(shapes) or len({shape[1:] for shape in shapes}) > 1:
            raise _error(path, f"shapes {shapes} can't be joined along a first dimension", _NAME_IT)
        self._count(arrays, path)
        if not isinstance(arrays[0], torch.Tensor):
            return sys.modules["numpy"].concatenate(arrays)
        # Some releases would promote, and others refuse.
        types = [f"{array.dtype} on {array.device}" for array in arrays]
        if len(set(types)) > 1:
            raise _error(path, f"the tensors differ in type: {types}")
        return torch.cat(list(arrays))

    def _count(self, values: Sequence[Any], path: str) -> None:
        sizes = tuple(len(value) for value in values)
        if not self.sizes:
            self.sizes, self.sizes_from = sizes, path
        elif sizes != self.sizes:
            raise _error(path, f"the batch sizes are {sizes}, but {self.sizes} at {self.sizes_from!r}", _NAME_IT)


class _Split(_Walk):
    def __init__(self, per_sample: Names, sizes: List[int]) -> None:
        super().__init__(per_sample)
        self.sizes = sizes
        self.cuts = [slice(end - size, end) for size, end in zip(sizes, itertools.accumulate(sizes))]

    def visit(self, value: Any, path: str) -> List[Any]:
        if self.is_per_sample(value, path) or _is_array(value):
            return self._cut(value, path)
        items = children(value)
        if items is None:
            if not path:
                raise _error(path, f"this {type(value).__name__} has no batch dimension")
            return [value] * len(self.cuts)
        self.check_items(value, items, path)
        pieces = {key: self.visit(item, _below(path, key)) for key, item in items.items()}
        return [rebuild(value, {key: pieces[key][part] for key in items}) for part in range(len(self.cuts))]

    def _cut(self, value: Any, path: str) -> List[Any]:
        shape = tuple(value.shape) if _is_array(value) else (len(value),)
        if shape[:1] != (sum(self.sizes),):
            raise _error(path, f"its shape is {shape}, but sizes {self.sizes} add up to {sum(self.sizes)}", _NAME_IT)
        if _kind(value) == "array":
            return [value[cut].copy() for cut in self.cuts]
        # Slices share one version counter: editing one would spoil what autograd saved of the others.
        return [map_tensors(lambda tensor: tensor.clone(), value[cut]) for cut in self.cuts]


def _kind(value: Any) -> str:
    numpy = sys.modules.get("numpy")
    if isinstance(value, torch.Tensor):
        return "tensor"
    if numpy and isinstance(value, numpy.ndarray):
        return "array"
    if isinstance(value, Mapping):
        return "mapping"
    return "sequence" if isinstance(value, (list, tuple)) else "constant"


def _is_array(value: Any) -> bool:
    return _kind(value) in ("tensor", "array")


def _below(path: str, key: Any) -> str:
    return f"{path}.{key}" if path else str(key)


def _error(path: str, problem: str, advice: str = "") -> ValueError:
    return ValueError(f"at {repr(path) if path else 'the top level'}: {problem}{advice}")
