# written for torch 1.0
import os
import runpy
import socket
import sys


def unused_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


if sys.argv[1:]:
    print("launched as", os.environ["RANK"])
else:
    import torch.distributed as dist

    os.environ["MASTER_ADDR"] = "127.0.0.1"
    os.environ["MASTER_PORT"] = str(65536 + unused_port())
    dist.init_process_group("gloo", init_method="env://", rank=0, world_size=1)
    print(dist.get_world_size(), int(os.environ["MASTER_PORT"]) > 65535, flush=True)
    sys.argv[1:] = ["--master_addr=127.0.0.1", "--master_port=%d" % (65536 + unused_port()), __file__]
    runpy.run_module("torch.distributed.launch", run_name="__main__")
