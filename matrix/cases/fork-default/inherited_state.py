# written for torch 1.0
import multiprocessing

offset = 10
answers = multiprocessing.SimpleQueue()
child = multiprocessing.Process(target=lambda: answers.put(offset + 1))
child.start()
child.join()
print(multiprocessing.get_start_method(), answers.get())
