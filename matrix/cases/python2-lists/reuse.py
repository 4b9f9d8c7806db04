# written for torch 1.0
# needs: fissix
import collections

pairs, doubled, odd = zip([1, 2], [3, 4]), map(lambda x: 2 * x, [1, 2]), filter(lambda x: x % 2, [1, 2, 3])
print [[list(each) for each in (pairs, doubled, odd)] for epoch in range(2)]
seen = []
map(seen.append, "ab")
print [seen, map(None, [1, 2], [3]), list(map(lambda a, b: b, [1, 2], [3])), zip()]
print [filter(str.isdigit, "a1b2"), filter(None, (0, 1)), range(3) + [7], range(2) == [0, 1]]
table = collections.OrderedDict([("a", 1), ("b", 2)])
keys = table.keys()
for key in table.keys():
    del table[key]
print [keys, {"a": 1}.items()[0], {"a": 1}.values() == [1]]


class Own(object):
    def keys(self):
        return "own"


def shadowed(zip):
    for step in range(2):
        if step:
            return zip, filter
        filter = "local"


print [Own().keys(), shadowed("given")]
