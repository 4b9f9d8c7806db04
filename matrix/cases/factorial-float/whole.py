# written for torch 1.0
import math

print(math.factorial(10 / 2), math.factorial(3))
