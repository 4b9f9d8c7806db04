# written for torch 1.0
import inspect


def train(model, rate=0.1, *layers, **options):
    pass


print(inspect.getargspec(train), inspect.getargspec(train).keywords, len(inspect.ArgSpec._fields))
