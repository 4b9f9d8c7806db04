# written for torch 1.0
from math import *
from numpy import *

print([round(2.5), int(long(3))])
