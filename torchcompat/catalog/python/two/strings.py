"""Python 2's `str`, which held text and bytes alike."""

import ast
import re
from typing import TYPE_CHECKING

from torchcompat.catalog._conditions import MAYBE
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Translated

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_PICKLES = ("pickle", "cPickle", "six.moves.cPickle", "builtins.pickle", "builtins.cPickle")  # or by a star import
_TAKE_BYTES = r"md5|sha\d+|crc32|\w*b64encode|compress|send(all)?|communicate|pack|put|fromstring|frombuffer"
_MAY_TAKE_BYTES = {"get": ("txn", "cursor"), "update": ("md5", "sha", "hash")}


def _is_given_as_bytes(site: "Site") -> bool:
    """Whether the result of this call goes to a function that takes nothing but bytes."""
    users = (use.parent for use in site.at(site.call or site.node).uses())
    called = ((user.func, site.at(user.func).spelling) for user in users if isinstance(user, ast.Call))
    return any(
        re.fullmatch(_TAKE_BYTES, name) or site.mentions(node, *_MAY_TAKE_BYTES.get(name, ())) for node, name in called
    )


def may_be_of_a_string(site: "Site") -> object:
    if not site.call or site.names.of(site.node).startswith("codecs."):
        return False
    if site.spelling == "translate":
        return len(site.call.args) == 2 and MAYBE
    is_named = isinstance(site.constant("encoding", 0), str) or site.mentions(site.argument("encoding", 0), "encoding")
    if site.spelling == "decode":
        return (is_named or not site.call.args) and MAYBE
    return site.spelling == "encode" and is_named and not _is_given_as_bytes(site)


def is_opened_as_text(site: "Site") -> object:
    opened = site.inference.definition(site.argument("file", 0))
    is_open = isinstance(opened, ast.Call) and site.names.of(opened.func) == "builtins.open"
    return (is_open and "b" not in str(site.at(getattr(opened, "func", site.node)).constant("mode", 1))) or MAYBE


RECORDS = (
    Break(
        id="python2-strings",
        kind=Kind.SILENT,
        since="3.0",
        summary="Python 2's `str` held text and bytes alike",
        explanation="It had `decode`, any file took and gave it whatever its mode, and an encoded word was equal to "
        "the plain one. Now `b'a' == 'a'` is false. The shim takes `str` for UTF-8 text, so a length or an index "
        "counts characters where it counted bytes.",
        before='words = "a b".decode("utf8").split()',
        after='words = "a b".split()',
        rules=(
            Translated("Attribute", ":text", when=may_be_of_a_string, on_receiver=True),
            Translated("builtins.open", ":open", when=lambda site: MAYBE),
            Translated("os.fdopen", ":opening", when=lambda site: MAYBE),
        ),
        errors=(
            r"'str' object has no attribute 'decode'",
            r"\.write(lines)?\(.*\n[\s\S]{0,200}a bytes-like object is required, not 'str'",
            r"can't have unbuffered text I/O",
            r"iterator should return strings, not bytes",
        ),
    ),
    Break(
        id="python2-pickles",
        kind=Kind.LOUD,
        since="3.0",
        summary="`pickle.load` cannot decode the bytes in a pickle from Python 2",
        explanation="Python 2 pickled the contents of numpy arrays as `str`, and Python 3 takes that for ASCII. Nor "
        "can it read a pickle from a file that is open as text.",
        before="names = pickle.loads(b'(l.')",
        after="import pickle\nnames = pickle.loads(b'(l.', encoding='latin1')",
        rules=tuple(
            Translated(f"{module}.{name}", ":unpickling", when=is_opened_as_text)
            for module in _PICKLES
            for name in ("load", "loads")
        ),
        errors=(r"(?i)pickle\.loads?\([\s\S]{0,300}(codec can't decode byte|a bytes-like object is required)",),
    ),
)
