# written for torch 1.0
import argparse
import runpy
import socket
import sys

if sys.argv[1:]:
    parser = argparse.ArgumentParser()
    parser.add_argument("--local_rank", type=int, default=-1)
    parser.add_argument("--name")
    options = parser.parse_args()
    print(options.local_rank, options.name)
else:
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    sys.argv[1:] = ["--master_addr=127.0.0.1", "--master_port=%d" % port, __file__, "--name", "worker"]
    runpy.run_module("torch.distributed.launch", run_name="__main__")
