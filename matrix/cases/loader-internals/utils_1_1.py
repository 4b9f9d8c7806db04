# written for torch 1.1
import torch.multiprocessing as mp
from torch.utils.data import _utils
from torch.utils.data._utils.collate import default_collate, error_msg_fmt, numpy_type_map
from torch.utils.data._utils.pin_memory import pin_memory_batch

print(numpy_type_map["uint8"]([1]).dtype, error_msg_fmt.format("this"), pin_memory_batch(["oak"]))

requests, answers, done = mp.Queue(), mp.Queue(), mp.Event()
job = ([1.5, 2.5], requests, answers, done, default_collate, 0, None, 0)
worker = mp.Process(target=_utils.worker._worker_loop, args=job, daemon=True)
worker.start()
requests.put((0, [1, 0]))
print(answers.get(timeout=60)[1].tolist())
requests.put((1, [2]))
failure = answers.get(timeout=60)[1]
print(isinstance(failure, _utils.ExceptionWrapper), failure.exc_type.__name__)
done.set()
requests.put(None)
worker.join()
