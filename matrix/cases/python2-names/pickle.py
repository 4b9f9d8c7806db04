# written for torch 0.3
import cPickle

print(cPickle.__name__)
