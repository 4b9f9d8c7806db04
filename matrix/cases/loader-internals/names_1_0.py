# written for torch 1.0
import torch
from torch._C import _error_if_any_worker_fails, _remove_worker_pids, _update_worker_pids
from torch.utils.data import dataloader
from torch.utils.data.dataloader import DataLoader, _DataLoaderIter, _worker_loop, default_collate, numpy_type_map

_update_worker_pids(1, ())
_error_if_any_worker_fails()
_remove_worker_pids(1)
print(numpy_type_map["int16"]([1, 2]).dtype, dataloader._use_shared_memory, dataloader.MP_STATUS_CHECK_INTERVAL)
print(dataloader.pin_memory_batch({"name": ("oak", 3)}), dataloader.ManagerWatchdog().is_alive())
print(isinstance("oak", dataloader.string_classes), isinstance(3, dataloader.int_classes))


class Doubling(_DataLoaderIter):
    def _process_next_batch(self, batch):
        return super(Doubling, self)._process_next_batch(batch) * 2


print([batch.tolist() for batch in Doubling(DataLoader(list(range(7)), batch_size=2, num_workers=2))])

requests, answers, done = torch.multiprocessing.Queue(), torch.multiprocessing.Queue(), torch.multiprocessing.Event()
job = ([1.5, 2.5], requests, answers, done, default_collate, 0, None, 0)
worker = torch.multiprocessing.Process(target=_worker_loop, args=job, daemon=True)
worker.start()
requests.put((5, [1, 0]))
number, batch = answers.get(timeout=60)
done.set()
requests.put(None)
worker.join()
print(number, batch.tolist(), worker.exitcode)
