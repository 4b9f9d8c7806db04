# written for torch 1.0
# needs: fissix
import cPickle as pickle
import ConfigParser, Queue
import string
import sys
import urllib
import urllib2
from cStringIO import StringIO
from itertools import izip, izip_longest
from sets import Set

reload(sys)
sys.setdefaultencoding("utf-8")
print [list(xrange(2)), reduce(max, [1, 2]), cmp(1, 2), apply(pow, (2, 3)), int(long("7")), unichr(97) == "a"]
print [isinstance("a", basestring), isinstance(u"a", unicode), type(u"a") == unicode, isinstance(1, (int, long))]
print [unicode("a", "utf-8") == "a", unicode(1) == "1", sys.maxint > 2**31, string.lowercase[:2]]
print [list(izip("a", "b")), list(izip_longest("a", "")), "ab".translate(string.maketrans("a", "c"))]
print [sorted([1, 3, 2], cmp=lambda a, b: b - a), sorted(["bb", "a"], cmp, len), sorted(Set([1]))]
text = StringIO()
text.write("a\nb")
print [text.getvalue(), list(StringIO("a\nb")), pickle.loads(pickle.dumps(1)), Queue.Queue().empty()]
print [urllib.quote("a b"), callable(urllib2.urlopen), ConfigParser.ConfigParser().sections()]
with file("made.py", "w") as made:
    made.write("value = 5\n")
execfile("made.py")
sys.stdin = StringIO("1 + 1\n1 + 1\n")
print [value, raw_input(), input()]
