# written for torch 1.0
# needs: fissix
"""A docstring."""
import sys

first = sys._getframe().f_lineno
print "epoch", 1
print
print "no", "end",
print "yet"
print "line\n",
print("a", 1)
print ("%d apples") % 3
print (1), (2)
print >> sys.stdout, "to", \
    "a file"
print >>sys.stdout
if 1 <> 2: print `1 + 1`, `1, 2`, 10L + 0xFL, 0755, 00, 0.5, len(ur"\d\u0041"), len("C:\users\Name")
print [x for x in 1, 2], __doc__
scope = {}
exec "y = 2" in scope
exec "z = 3"
print scope["y"], z
try:
    raise ValueError, "bad"
except (KeyError, ValueError), error:
    print error
try:
    raise KeyError, (1, 2), None
except KeyError,(one, two):
    print one, two


def area((width, (height, depth)), scale=2):
    """Of a box."""
    return width * height * depth * scale


def larger((a, b)):
    # A compound statement.
    if a > b:
        return a
    return b

print area((1, (2, 3))), area.__doc__, larger([1, 2]), sorted([(1, 9), (2, 3)], key=lambda(k, v): v)


def tabs():
	if True:
	    text = """a
	b"""
        return repr(text), sys._getframe().f_lineno - first


print tabs()
