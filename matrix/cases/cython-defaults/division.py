# written for torch 1.0
# needs: Cython
import os
import subprocess
import sys
import sysconfig

import numpy
from Cython.Compiler.Main import compile

compile(os.path.join(os.path.dirname(os.path.abspath(__file__)), "sizes.pyx"), output_file=os.path.abspath("sizes.c"))
folders = ["-I" + sysconfig.get_path("include"), "-I" + numpy.get_include()]
subprocess.check_call(["cc", "-shared", "-fPIC", "-w", *folders, "sizes.c", "-o", "sizes.so"])
sys.path.insert(0, os.getcwd())
print(__import__("sizes").halve(7))
