"""IPython, as the first cell of a notebook uses it."""

from torchcompat.catalog._shorthand import moved

_DISPLAYING = ("display", "clear_output", "update_display", "publish_display_data", "DisplayHandle")
_INLINE = ("set_matplotlib_formats", "set_matplotlib_close")

RECORDS = (
    moved(
        "ipython-core-display",
        "9.0",
        *((f"IPython.core.display:{name}", f"IPython.display:{name}") for name in _DISPLAYING),
    ),
    moved(
        "ipython-matplotlib-formats",
        "9.0",
        *(
            (f"IPython.{module}:{name}", f"matplotlib_inline.backend_inline:{name}")
            for module in ("display", "core.display")
            for name in _INLINE
        ),
    ),
)
