"""Edits of parameters that autograd is not told of, and whether a backward pass goes on to use them."""

import itertools
from typing import Any, Callable, Dict, Iterable, List, Tuple

import torch

from torchcompat.versions import at_least

CAN_HIDE = at_least("torch", "2.0")
_CAN_DATE_NODES = at_least("torch", "2.1")
_EARLY_PASSES = 8

# For each optimizer or module, by id: the number that the next node of a graph got, and the ids of what it edited.
_edits: Dict[int, Tuple[int, List[int]]] = {}
_MOST_EDITORS = 64  # meta-learning makes an optimizer for each task
_passes = itertools.count()


def hide(editor: Any, tensors: List[Any], edit: Callable[[], Any]) -> Any:
    """Call `edit`, and put the tensors' counts of edits back as they were."""
    tensors = [tensor for tensor in tensors if not tensor.is_inference()]
    versions = [tensor._version for tensor in tensors]
    result = edit()
    edited = [tensor for tensor, version in zip(tensors, versions) if tensor._version != version]
    if edited:
        _set_versions(tensors, versions)
        record(editor, edited)
    return result


def _set_versions(tensors: List[Any], versions: List[int]) -> None:
    set_counter = torch._C._autograd._unsafe_set_version_counter
    try:
        set_counter([], [])  # not with the tensors, which the error would read and print
    except TypeError:  # earlier releases take one at a time
        for tensor, version in zip(tensors, versions):
            set_counter(tensor, version)
    else:
        set_counter(tensors, versions)


def record(editor: Any, edited: Iterable[Any]) -> None:
    if len(_edits) > _MOST_EDITORS:
        _edits.clear()
    _edits[id(editor)] = (torch._C._autograd._get_sequence_nr() if _CAN_DATE_NODES else 0, list(map(id, edited)))


def are_needed_by(outputs: Iterable[Any]) -> bool:
    """Whether the graph of `outputs` took in a parameter before an edit of it. True where torch cannot tell."""
    if not _edits or not _CAN_DATE_NODES:
        return bool(_edits)
    nodes = [output.grad_fn for output in outputs if getattr(output, "grad_fn", None) is not None]
    edits = list(_edits.values())
    latest = max(when for when, _ in edits)
    # A newer loss can have older parts. That is looked for only in the first passes, since a search takes time.
    if next(_passes) >= _EARLY_PASSES and all(node._sequence_nr() >= latest for node in nodes):
        return False
    edited_at = {tensor: when for when, tensors in sorted(edits) for tensor in tensors}
    seen = set(nodes)
    for node in nodes:  # it grows meanwhile
        for source, _ in node.next_functions:
            if hasattr(source, "variable"):
                if node._sequence_nr() < edited_at.get(id(source.variable), 0):
                    return True
            elif source is not None and source not in seen:
                seen.add(source)
                nodes.append(source)
    return False
