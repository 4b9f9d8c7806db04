# written for torch 0.4
import queue
import threading

from torch.utils.data.dataloader import _worker_manager_loop

incoming, outgoing = queue.Queue(), queue.Queue()
incoming.put((0, "batch"))
incoming.put(None)
_worker_manager_loop(incoming, outgoing, threading.Event(), False, None)
print(outgoing.get(), outgoing.empty())
