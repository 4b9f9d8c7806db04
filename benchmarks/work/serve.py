"""For each "module.function" on standard input, call it and print the processor time that it took."""

import sys
import time
from importlib import import_module

for line in sys.stdin:
    module, name = line.strip().split(".")
    work = getattr(import_module(module), name)
    began = time.process_time()
    work()
    print(time.process_time() - began, flush=True)
