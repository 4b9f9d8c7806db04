"""The ways in which a break can be found in source and undone at run time.

`use` names an implementation as "module:attribute", so that reading the catalog imports no torch; ":attribute" is in
the file's twin in `legacy`. It is a *stand-in*, which takes the old thing's place, or a *wrapper*, called as
``wrapper(original, *args, **kwargs)``. The wrappers of several breaks can stack on one name, by their records' `depth`;
each calls `original` to reach the next, and in the end the library.

`when` and `edit` serve `check` and `fix`. They never limit `run`, whose wrappers look at the real values. Without
`when`, `check` reports each use of a name that is gone or replaced, and leaves the rest to a run. Without `edit`,
`fix` sends the place through `torchcompat.old`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, Callable, Optional, Tuple, cast

if TYPE_CHECKING:
    from torchcompat.source.site import Site

When = Callable[["Site"], object]  # true if the source shows that the break is likely at this place


class Edit:
    """Plain code that gives exactly the old result, on old and new releases alike, wherever `when` holds."""

    def __init__(self, text: str, *, when: Optional[When] = None) -> None:
        self.text = text
        self.when = when


class Rename(Edit):
    """The name's new dotted name, such as "collections.abc.Iterable" or "builtins.int"; or a method's new name."""


class AddArgument(Edit):
    """One more argument for the call, such as "align_corners=True"."""


class Template(Edit):
    """What replaces ``x.name()`` or ``x.name[0]``, with {} for `x`: "next({})"."""


class _NotInSnapshot:
    """A field that is code. A rule from the snapshot imports its record's module when it is first asked for one."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, rule: Any, owner: type) -> Any:
        module, record, position = rule.origin
        value = vars(rule)[self._name] = vars(import_module(module).RECORDS[record].rules[position])[self._name]
        return value


class Rule:
    origin: Tuple[str, int, int]  # the module that defines it, the record's position there, and its own in the record
    when: Optional[When] = cast(Any, _NotInSnapshot())
    edit: Optional[Edit] = cast(Any, _NotInSnapshot())

    def __init__(
        self,
        target: str,
        use: str = "",
        *,
        when: Optional[When] = None,
        edit: Optional[Edit] = None,
        given: Tuple[Any, ...] = (),
    ) -> None:
        self.target = target
        self.use = use
        self.when = when
        self.edit = edit
        self.given = given  # if there are any, `use` names a function that makes the implementation from these

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.target!r})"


class Missing(Rule):
    """A name gone from its module, such as "numpy.int". The stand-in is process-wide and never overwrites."""


class MissingModule(Rule):
    """A module that is gone. It comes back with its `Missing` names, and with those of the module `use`, if any."""


class StandIn(MissingModule):
    """A package that is not installed, which only the project and its old libraries can import.

    `use` gives its names, from the version that the project pins; a dict among them is an inner module. Without `use`
    it has every name, and none can be called.

    Code that has a fallback does not find one that `is_last_resort`. `is_real` names a function beside `use`, which
    says whether the folder of an installed package of that name is the real thing.
    """

    def __init__(self, target: str, use: str = "", *, is_last_resort: bool = False, is_real: str = "") -> None:
        super().__init__(target, use)
        self.is_last_resort = is_last_resort or not use
        self.is_real = is_real


class MissingAttribute(Rule):
    """A method or property gone from a class that is written in Python, such as "h5py.Dataset.value".

    `use` is a function or a `property`. It goes on the class when its library is imported, so it costs nothing before,
    and only the project sees it.
    """


class Replaced(Rule):
    """A module's name that changed or is gone, such as "torch.solve". The project's files get the stand-in."""


class Wrapped(Rule):
    """A module's function that changed, such as "torch.load". The project's files get it inside the wrapper."""


class RewrittenMethod(Rule):
    """A method that changed or is gone, such as "torch.Tensor.view".

    Where the project's files use it, they get ``wrapper(original, self, ...)``; `original` is None if it is gone.
    A subclass that overrides the method is left alone, up to its call of ``super()``. Every use of that name in the
    project pays for the check, so prefer `MissingAttribute` or a direct `PatchedMethod` where a class allows them.
    """


class PatchedMethod(Rule):
    """A method that the project calls without naming it, such as "torch.nn.BCELoss.forward" or an `__init__`.

    A stand-in class would break `isinstance` and enter pickles, so the real class gets the wrapper, which acts only
    when the first frame outside torch, torchvision, the standard library and the class's own library is the project's.
    A frame that only iterates, such as a progress bar's, does not count. A module can take the class's place, for a
    function that its own library calls: "torchvision.transforms.functional.resize".

    With `direct` it is a method that the project does name, and acts only if the project itself makes the call.
    """

    def __init__(self, target: str, use: str = "", *, direct: bool = False, **options: Any) -> None:
        super().__init__(target, use, **options)
        self.direct = direct


class Setting(Rule):
    """A default of the whole process that changed. `use` is called with the module `target` once that is imported."""


class OnOperands(Rule):
    """A rule whose wrapper is called only if an operand is an instance of one of the classes `on`."""

    def __init__(self, target: str, use: str = "", *, on: Tuple[str, ...] = ("torch.Tensor",), **options: Any) -> None:
        super().__init__(target, use, **options)
        self.on = on


class Operator(OnOperands):
    """An operator that changed, such as "/", "/=", "~" or "<"; unary minus is "neg".

    The wrapper gets the function from `operator`, such as `truediv`, and the operands.
    """


class Syntax(OnOperands):
    """One of `source.forms`. The wrapper gets the operand, and returns what the form is to work on in its place."""


class Pattern(Rule):
    """Source that only `check` looks for: a dotted name, a ".method", or a class of `ast` such as "Compare"."""


class Translated(Pattern):
    """A place whose meaning was another in Python 2. Here `when` limits `run` too, which acts unless it is false.

    `use` stands in for a builtin or a `/`, decorates a class, and is otherwise called with the place's value; with
    `on_receiver`, with the `x` of ``x.name``. Without `use` the place is only reported.
    """

    def __init__(self, target: str, use: str = "", *, on_receiver: bool = False, **options: Any) -> None:
        super().__init__(target, use, **options)
        self.on_receiver = on_receiver

    @property
    def helper(self) -> str:
        """The attribute of a file's `Old` that gives `use`."""
        return self.use.rpartition(":")[2]

    @property
    def is_builtin(self) -> bool:
        return self.target == f"builtins.{self.helper}"


class CppPattern(Rule):
    """What `check` looks for in C++ and CUDA files: a regular expression, matched outside comments."""
