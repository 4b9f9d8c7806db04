"""Working through a list in a child process, since some calls crash or hang, on old releases above all."""

import mmap
import os
import pickle
import signal
import traceback

_BUG = 99


class Guard:
    """Knows, after a child has died, which call it was making."""

    def __init__(self):
        self._present = mmap.mmap(-1, 1 << 16)
        self._fatal = {}

    def make(self, call, observe, seconds):
        if call in self._fatal:
            return {"error": f"killed by signal {self._fatal[call]}"}
        self._present.seek(0)
        self._present.write(call.encode() + b"\0")
        signal.setitimer(signal.ITIMER_PROF, seconds)  # of processor time, so a busy machine changes nothing
        try:
            return observe()
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def map(self, function, jobs):
        """Like `map`. A job that kills its process is done again, without the call that did it."""
        done = 0
        while done < len(jobs):
            reading, writing = os.pipe()
            child = os.fork()
            if not child:
                os.close(reading)  # or it would wait for ever on a parent that has died
                _work(function, jobs[done:], os.fdopen(writing, "wb"))
            os.close(writing)
            with os.fdopen(reading, "rb") as results:
                while results.peek(1):
                    yield pickle.load(results)
                    done += 1
            status = os.waitpid(child, 0)[1]
            if status:
                call = self._present[: self._present.find(b"\0", 0)].decode()
                if not os.WIFSIGNALED(status) or call in self._fatal:
                    raise RuntimeError(f"the census itself failed, after the call {call}")
                self._fatal[call] = os.WTERMSIG(status)


def _work(function, jobs, results):
    try:
        for job in jobs:
            results.write(pickle.dumps(function(job), protocol=4))
            results.flush()
    except BaseException:
        traceback.print_exc()
        os._exit(_BUG)
    os._exit(0)
