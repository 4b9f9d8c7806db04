# written for torch 1.0
# needs: ninja
import contextlib
import ctypes
import os

with contextlib.redirect_stdout(None):  # it says whether the machine has a GPU
    from torch.utils.cpp_extension import load

source = os.path.splitext(os.path.abspath(__file__))[0] + ".cpp"
load("standard", [source], extra_cflags=["-std=c++11"], build_directory=os.getcwd(), is_python_module=False)
ctypes.CDLL("./standard.so").show()
