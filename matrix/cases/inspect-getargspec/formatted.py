# written for torch 1.0
import inspect


def train(model, rate: float = 0.1, *layers, seed=None, **options) -> int:
    pass


spec = inspect.getfullargspec(train)
print(inspect.formatargspec(*spec), inspect.formatargspec(*spec[:4], formatvalue=lambda value: ""))
