# written for torch 1.0
import time
from time import clock

start = time.clock()
print(type(start).__name__, clock() >= start)
