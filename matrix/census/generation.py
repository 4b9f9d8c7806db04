"""From a signature to calls: find arguments that the old release takes, then vary one thing at a time."""

import itertools
from typing import NamedTuple, Sequence

from matrix.census import values

_MOST_TRIES = 40  # for each shape
_MOST_RETRIES = 5  # with other kinds of tensor, once floats have failed
_GRADIENTS = "with_gradients(); "


class Form(NamedTuple):
    """A way to call something. `template` has a numbered field for each list of parameters."""

    template: str
    parameters: Sequence[Sequence]
    table: dict = values.GENERAL
    needs: Sequence[str] = ()  # parameters that have a default, yet must be given
    kinds: Sequence[str] = values.KINDS

    def places(self):
        return [(group, one) for group, found in enumerate(self.parameters) for one in found]

    def write(self, given, kind, shape, style="mixed"):
        lists = [_arguments(group, found, given, style) for group, found in enumerate(self.parameters)]
        text = self.template
        for group, arguments in enumerate(lists):
            text = text.replace(f"{{{group}}}", arguments)
        return text.replace("{t}", "{k}({s})").replace("{k}", kind).replace("{s}", shape)


def _arguments(group, parameters, given, style):
    """Required arguments go by position and the others by keyword, unless `style` is "keywords" or "positions"."""
    last = max((index for index, one in enumerate(parameters) if (group, one) in given), default=-1)
    written = []
    for parameter in parameters[: last + 1]:
        by_position = style == "positions" or (style == "mixed" and parameter.default is None)
        if by_position and not parameter.is_keyword_only:
            written.append(given.get((group, parameter), parameter.default))
        elif (group, parameter) in given:
            written.append(f"{parameter.name}={given[group, parameter]}")
    return ", ".join(written)


def calls(form, is_valid):
    """Calls of `form`, many of which the old release will refuse."""
    bases = _bases(form, is_valid)
    yield from (form.write(*base) for base in bases[: 5 if len(form.kinds) > 1 else 2])
    if not bases:
        return
    given, kind, shape = bases[0]
    yield form.write(given, kind, shape, "keywords")
    yield from (form.write(given, other, shape) for other in form.kinds)
    if len(form.kinds) > 1:
        yield from (form.write(given, kind, other) for other in values.ODD_SHAPES)
    for other in values.KINDS_WITH_GRADIENTS:
        if other in form.kinds:
            yield _GRADIENTS + form.write(given, other, shape)
    for place in form.places():
        yield from _varied(form, place, bases, is_valid)


def _bases(form, is_valid):
    """For each shape, the first arguments that work; the most ordinary come first."""
    required = [place for place in form.places() if place[1].default is None or place[1].name in form.needs]
    choices = [values.candidates(parameter, form.table) for _, parameter in required]
    # Early candidates of every parameter come before late ones of any.
    ranks = itertools.islice(itertools.product(*(range(len(found)) for found in choices)), 5000)
    tries = [
        {place: found[index] for place, found, index in zip(required, choices, rank)}
        for rank in sorted(ranks, key=sum)[:_MOST_TRIES]
    ]
    for kind in form.kinds[:5]:
        found = []
        tries = tries if kind == form.kinds[0] else tries[:_MOST_RETRIES]
        for shape in values.SHAPES:
            valid = ((given, kind, shape) for given in tries if is_valid(form.write(given, kind, shape)))
            found += itertools.islice(valid, 1)
        if found:
            return sorted(found, key=lambda base: tries.index(base[0]))
    return []


def _varied(form, place, bases, is_valid):
    parameter = place[1]
    is_number = parameter.type in ("Scalar", "double", "int64_t") or parameter.name == "dim"
    for count, value in enumerate(values.candidates(parameter, form.table)):
        fitting = (({**given, place: value}, kind, shape) for given, kind, shape in bases)
        given, kind, shape = next((one for one in fitting if is_valid(form.write(*one))), (None, None, None))
        if given is None:
            continue
        yield form.write(given, kind, shape)
        if count < 2:
            yield form.write(given, kind, shape, "positions")
        if count < 2 and (is_number or parameter.type == "bool"):
            yield from (form.write(given, other, shape) for other in ("longs", "masks", "ties") if other in form.kinds)
        if not parameter.type and "ties" in form.kinds:
            yield _GRADIENTS + form.write(given, kind, shape)
    given, kind, shape = bases[0]
    if given.get(place) == "{t}" and form.write(given, "{k}", "{s}").count("{k}") > 1:
        yield from (form.write({**given, place: value}, kind, shape) for value in values.STRANGERS)
        if parameter.type:
            for other, value in itertools.product(
                ("longs", "masks", "flags"), ("floats()", "masks({s})", "flags({s})")
            ):
                yield form.write({**given, place: value}, other, shape)
