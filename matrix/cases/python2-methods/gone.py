# written for torch 1.0
# needs: fissix
import collections

table = collections.OrderedDict([("a", 1)])
print [list(table.iteritems()), list(table.iterkeys()), table.itervalues().next(), table.has_key("a"), {}.has_key(1)]


class Options(dict):
    __getattr__ = dict.get


class Batches(object):
    def __init__(self):
        self.left = 2

    def __iter__(self):
        return self

    def next(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return self.left

    def __nonzero__(self):
        return self.left

    def __div__(self, other):
        return "divided"


class Score(object):
    def __init__(self, value):
        self.value = value

    def __cmp__(self, other):
        return self.value - other.value


class Word(object):
    def __eq__(self, other):
        return True


batches = Batches()
print [list(Options(a=1).iteritems()), Batches().next(), bool(batches), list(batches), bool(batches), batches / 2]
print [Score(1) < Score(2), Score(1) == Score(1), len({Word(): 1})]
numbers = [1, 3, 2]
numbers.sort(lambda a, b: b - a)
best = None
for score in (-5, -7):
    if score > best:
        best = score
try:
    raise ValueError("why")
except ValueError as error:
    print [numbers, best, error.message, (lambda: 0).func_name]
