"""Make one fault happen to one loader, and print as JSON how it ended. Linux only.

    python matrix/loaders/faults.py LOADER FAULT

The loader runs in a forked process with a session of its own, so that whatever it leaves behind can be found.
"""

import contextlib
import ctypes
import itertools
import json
import mmap
import os
import re
import resource
import shutil
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path

import torch

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
import torchcompat.dataloader  # noqa: F401 (once, before the fork)
from matrix.loaders import LOADERS, change_imports, make_loader

BATCHES = 40
FAULTY = 5  # the sample at which a worker misbehaves
SECONDS_BEFORE_A_HANG = 60


class Numbers:
    train = True

    def __init__(self, misbehave=None, field=lambda: torch.ones(3)):
        self.misbehave, self.field = misbehave, field

    def __len__(self):
        return BATCHES

    def __getitem__(self, index):
        return index, self.misbehave() if self.misbehave and index == FAULTY else self.field()


def loader_of(name, dataset, **options):
    return make_loader(name, dataset, collate_fn=lambda samples: list(samples[0]), **options)


def consume(batches):
    kept = []
    for batch in batches:
        print(batch[0], flush=True)
        kept.append(batch)


def in_worker(misbehave, **options):
    return lambda name: consume(loader_of(name, Numbers(misbehave), **options))


def in_main(interrupt):
    def scenario(name):
        batches = iter(loader_of(name, Numbers(lambda: time.sleep(3600))))
        consume([next(batches)])
        threading.Timer(0.05, interrupt).start()
        consume(batches)

    return scenario


def send_self(number):
    return lambda: os.kill(os.getpid(), number)


def raise_local_error():
    class LocalError(Exception):
        pass

    raise LocalError("no such image")


class TwoPartError(Exception):
    def __init__(self, what, why):
        super().__init__(f"{what} is {why}")


def raise_two_part_error():
    raise TwoPartError("image 5", "cut short")


class Unreadable:
    def __reduce__(self):
        return int, ("unreadable",)


def touch_missing_page():
    """What happens to a process whose shared memory can't be backed."""
    with tempfile.TemporaryFile() as file:
        file.truncate(4096)
        memory = mmap.mmap(file.fileno(), 4096)
        file.truncate(0)
        memory[0] = 1


def limit_shared_memory():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 16, 1 << 16))
    return torch.ones(1 << 18)


def limit_descriptors(spare):
    highest = max(map(int, os.listdir("/proc/self/fd")))
    resource.setrlimit(resource.RLIMIT_NOFILE, (highest + spare, highest + spare))


def shared_tensors():
    """Each takes a descriptor in the worker and another in the main process."""
    return [torch.ones(1).share_memory_() for _ in range(4)]


def leak_descriptors():
    limit_descriptors(4)
    return [os.dup(0) for _ in range(1000)]


def hoard_batches(name):
    batches = iter(loader_of(name, Numbers(field=shared_tensors)))
    limit_descriptors(12)
    consume(batches)


def die_while_writing(name):
    batches = iter(loader_of(name, Numbers(field=lambda: bytes(1 << 20))))
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # torch's handler would tell first, but only in the main thread
    batches.data_queue._reader.poll(None)  # nobody reads yet, and the pipe takes only the start of a batch
    for worker in batches.workers:
        worker.kill()
    consume(batches)


def drop_half_way(name):
    loader = loader_of(name, Numbers(field=lambda: bytes(1 << 20)))
    batches = iter(loader)
    next(batches)
    workers = batches.workers
    del batches
    assert [worker.exitcode for worker in workers] == [0, 0]
    consume(loader)


def two_at_once(name):
    loader = loader_of(name, Numbers())
    first = iter(loader)
    ahead = [next(first)]
    second = list(zip(loader, [*ahead, *(next(first) for _ in range(BATCHES // 2))]))
    assert all(one[0] == other[0] for one, other in second)
    consume([*(batch for _, batch in second), *first])


def exit_half_way(name):
    sys.left_alive = iter(loader_of(name, Numbers()))
    consume([next(sys.left_alive)])
    sys.exit("leaving early")


def is_interrupted(batches, place):
    """Take a batch, and raise at the call or return with this number, if it has that many."""
    places = itertools.count()

    def interrupt(frame, event, _):
        if event != "c_call" and frame.f_code is not is_interrupted.__code__ and next(places) == place:
            raise KeyboardInterrupt

    with contextlib.suppress(KeyboardInterrupt):
        sys.setprofile(interrupt)
        next(batches)
        sys.setprofile(None)
    return next(places) > place


def interrupt_everywhere(name):
    """A signal's handler may raise at any moment, as torch's does when a worker dies."""
    loader = loader_of(name, Numbers(), workers=1)
    for place in itertools.count():
        batches = iter(loader)
        next(batches)
        was_interrupted = is_interrupted(batches, place)
        batches._shutdown_workers()
        if not was_interrupted:
            sys.exit(f"shut down after each of {place} interruptions")


# Each fault's scenario, and how it must end: a pattern for standard error, or None for success.
FAULTS = {
    "killed": (in_worker(send_self(signal.SIGKILL)), r"killed by signal: (SIGKILL|Killed)"),
    "segfault": (in_worker(lambda: ctypes.string_at(1)), r"killed by signal: (SIGSEGV|Segmentation)"),
    "exits": (in_worker(lambda: os._exit(3)), r"exited unexpectedly with exit code 3"),
    "exits-quietly": (in_worker(lambda: os._exit(0)), r"exited unexpectedly with exit code 0"),
    "stuck": (in_worker(lambda: time.sleep(3600), timeout=0.2), r"timed out after 0.2 seconds"),
    "frozen": (in_worker(send_self(signal.SIGSTOP), timeout=0.2), r"timed out after 0.2 seconds"),
    "dies-writing": (die_while_writing, r"killed by signal: SIGKILL"),
    "unpicklable-batch": (in_worker(threading.Lock), r"(?s)pickle.*lock.*could not send its batch"),
    "unreadable-batch": (in_worker(Unreadable), r"(?s)could not receive a batch.*'unreadable'"),
    "unpicklable-error": (in_worker(raise_local_error), r"(?s)in raise_local_error.*LocalError: no such image"),
    "two-part-error": (in_worker(raise_two_part_error), r"(?s)in raise_two_part_error.*image 5 is cut short"),
    "stop-iteration": (in_worker(lambda: next(iter(()))), r"RuntimeError: Caught StopIteration"),
    "bus-error": (in_worker(touch_missing_page), r"Bus error|SIGBUS; shared memory"),
    "no-shared-memory": (in_worker(limit_shared_memory), r"shared memory, which may have run out"),
    "no-descriptors-in-worker": (in_worker(leak_descriptors), r"Too many open files"),
    "no-descriptors-in-main": (hoard_batches, r"too many open files \(see `ulimit -n`\)"),
    "ctrl-c": (in_main(lambda: os.killpg(0, signal.SIGINT)), r"KeyboardInterrupt"),
    "sigterm": (in_main(send_self(signal.SIGTERM)), r"ended by SIGTERM"),
    "parent-killed": (in_main(send_self(signal.SIGKILL)), r"ended by SIGKILL"),
    "exit-half-way": (exit_half_way, r"^leaving early\n$"),
    "dropped": (drop_half_way, None),
    "two-at-once": (two_at_once, None),
    "interrupted-anywhere": (interrupt_everywhere, r"after each of \d{2,} interruptions"),
}
# torch 0.3.0 had no time-out.
PAIRS = [(name, fault) for name in LOADERS for fault in FAULTS if name != "0.3.0" or fault not in ("stuck", "frozen")]


def complaints(fault, outcome):
    """What is wrong with the way that a fault ended."""
    cause = FAULTS[fault][1]
    batches = outcome["batches"]
    checks = {
        "batches were lost or repeated": batches == list(range(len(batches) if cause else BATCHES)),
        "the exit status is wrong": bool(outcome["status"]) == bool(cause),
        "the cause is not named": re.search(cause or r"\A\Z", outcome["stderr"]),
        "processes were left": not outcome["left"],
    }
    return [complaint for complaint, holds in checks.items() if not holds]


def living(session):
    pids = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, _, its_session = file.read_text().rpartition(")")[2].split()[:4]
            if int(its_session) == session and state != "Z":
                pids.append(int(file.parent.name))
    return pids


def supervise(victim, out, err):
    started = time.monotonic()
    watchdog = threading.Timer(SECONDS_BEFORE_A_HANG, os.killpg, (victim, signal.SIGABRT))
    watchdog.start()
    status = os.waitpid(victim, 0)[1]
    watchdog.cancel()
    ended = time.monotonic()
    while living(victim) and time.monotonic() < ended + 10:
        time.sleep(0.02)
    left = living(victim)
    for pid in left:
        os.kill(pid, signal.SIGKILL)
    out.seek(0)
    err.seek(0)
    ending = f"ended by {signal.Signals(os.WTERMSIG(status)).name}" if os.WIFSIGNALED(status) else ""
    return {
        "status": status,
        "batches": [int(line) for line in out],
        "stderr": err.read() + ending,
        "left": left,
        "seconds": time.monotonic() - started,
    }


def main(name, fault):
    folder = tempfile.mkdtemp()
    change_imports(folder)
    with open(os.path.join(folder, "out"), "a+") as out, open(os.path.join(folder, "err"), "a+") as err:
        victim = os.fork()
        if victim:
            print(json.dumps(supervise(victim, out, err)))
            shutil.rmtree(folder)
            return
        os.dup2(out.fileno(), 1)
        os.dup2(err.fileno(), 2)
    os.setsid()
    tempfile.tempdir = folder  # for what a killed process can't remove
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    torch.multiprocessing.set_start_method("fork", force=True)  # the scenarios are closures
    FAULTS[fault][0](name)


if __name__ == "__main__":
    main(*sys.argv[1:])
