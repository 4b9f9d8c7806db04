# written for torch 1.0
import multiprocessing

multiprocessing.set_start_method("spawn", force=True)  # as on Windows and macOS
child = multiprocessing.Process(target=int)
child.start()
child.join()
assert child.exitcode == 0
