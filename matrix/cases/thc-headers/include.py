# written for torch 1.1
import os

import torch

# What a compiler looks for, without the compiler.
os.stat(os.path.join(os.path.dirname(torch.__file__), "include", "THC/THC.h"))
