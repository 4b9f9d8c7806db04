# written for torch 1.0
import torch
from torch._six import PY2, PY3, FileNotFoundError, exec_, imap, inf, nan, raise_from, with_metaclass


class Registered(type):
    names = ()

    def __init__(cls, name, bases, body):
        Registered.names += (name,)


class Table(with_metaclass(Registered, dict)):
    def size(self):
        return super().__len__()


print(Registered.names, [base.__name__ for base in Table.__mro__], Table(a=1).size())
print(PY2, PY3, inf, nan, list(imap(abs, [-1])), FileNotFoundError.__name__, torch._six.string_classes)
exec_("made = 4")
print(globals()["made"])
try:
    raise_from(ValueError("outer"), KeyError("inner"))
except ValueError as error:
    print(error, error.__cause__)
