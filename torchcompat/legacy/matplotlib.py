"""matplotlib's names, parameters and colours."""

import operator
import re
from typing import Any, Iterator

import matplotlib
import numpy as np

from torchcompat import effects
from torchcompat._typing import Function


def tostring_rgb(self: Any) -> bytes:
    return bytes(np.asarray(self.buffer_rgba())[..., :3].tobytes())


def get_cmap(name: Any = None, lut: Any = None) -> Any:
    if isinstance(name, matplotlib.colors.Colormap):
        return name
    colours = matplotlib.colormaps.get_cmap(name)
    return colours if lut is None else colours.resampled(lut)


def register_cmap(name: Any = None, cmap: Any = None) -> None:
    matplotlib.colormaps.register(cmap, name=name, force=True)


def _as_text(colour: Any) -> Any:
    if not isinstance(colour, tuple) or colour not in matplotlib.color_sequences["tab10"]:
        return colour
    effects.note("matplotlib-colour-cycle")
    return matplotlib.colors.to_hex(colour)


def by_key(original: Function, self: Any) -> Any:
    columns = original(self)
    return {key: list(map(_as_text, values)) if key == "color" else values for key, values in columns.items()}


def iterate(original: Function, self: Any) -> Iterator[Any]:
    return ({**row, "color": _as_text(row["color"])} if "color" in row else row for row in original(self))


def savefig(original: Function, *args: Any, **kwargs: Any) -> Any:
    while True:
        try:
            return original(*args, **kwargs)
        except TypeError as error:
            unknown = re.search(r"unexpected keyword argument '(\w+)'", str(error))
            if not unknown or unknown[1] not in kwargs:
                raise
        effects.note("matplotlib-signatures")
        del kwargs[unknown[1]]


def subplot(original: Function, *args: Any, **kwargs: Any) -> Any:
    if any(isinstance(each, (str, float)) for each in args):
        effects.note("matplotlib-signatures")
        args = tuple(int(each) if isinstance(each, (str, float)) else each for each in args)
    return original(*args, **kwargs)


def gca(original: Function, self: Any, **kwargs: Any) -> Any:
    if not kwargs:
        return original(self)
    effects.note("matplotlib-attributes")
    projection = "polar" if kwargs.get("polar") else kwargs.get("projection") or "rectilinear"
    return original(self) if self.axes and original(self).name == projection else self.add_subplot(**kwargs)


def current_gca(original: Function, **kwargs: Any) -> Any:
    from matplotlib import pyplot

    return gca(lambda _: original(), pyplot.gcf(), **kwargs)


def alias(name: str) -> property:
    return property(operator.attrgetter(name))


def axes_3d(original: Function, self: Any, fig: Any, *args: Any, **kwargs: Any) -> None:
    """matplotlib's own `add_subplot` passes a place, and adds the axes itself."""
    original(self, fig, *args, **kwargs)
    if not args and "auto_add_to_figure" not in kwargs:
        effects.note("matplotlib-axes-3d")
        fig.add_axes(self)


def style(original: Function, style: Any, *args: Any, **kwargs: Any) -> Any:
    return original(list(map(_renamed, style)) if isinstance(style, list) else _renamed(style), *args, **kwargs)


def _renamed(style: Any) -> Any:
    if not (isinstance(style, str) and re.fullmatch(r"seaborn(-[a-z]+)*", style)):
        return style
    effects.note("matplotlib-seaborn-styles")
    return style.replace("seaborn", "seaborn-v0_8")
