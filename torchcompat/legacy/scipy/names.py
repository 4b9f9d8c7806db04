"""Attributes that scipy's classes lost."""

from typing import Any, List, Optional

from torchcompat import effects
from torchcompat._typing import Function

NO_PATH: List[str] = []

dense = property(lambda matrix: matrix.toarray())
conjugate_transpose = property(lambda matrix: matrix.conj().T)


def update(self: Any, data: Any) -> None:
    for place, value in dict(data).items():
        self[place] = value


def as_dcm(_: Optional[Function], self: Any) -> Any:
    effects.note("scipy-rotation-dcm")
    return self.as_matrix()


def from_dcm(_: Optional[Function], dcm: Any) -> Any:
    from scipy.spatial.transform import Rotation

    effects.note("scipy-rotation-dcm")
    return Rotation.from_matrix(dcm)
