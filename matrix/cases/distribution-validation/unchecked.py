# written for torch 1.7
import torch
from torch import distributions, tensor

scores = [
    distributions.Bernoulli(tensor([0.3, 0.8])).log_prob(tensor([0.25, 0.9])),
    distributions.Bernoulli(tensor([0.3])).expand((2,)).log_prob(tensor([0.25, 0.9])),
    distributions.Independent(distributions.Poisson(tensor([2.0])), 1).log_prob(tensor([1.5])),
    distributions.OneHotCategorical(tensor([0.2, 0.8])).log_prob(tensor([0.1, 0.9])),
    distributions.Normal(tensor([1.0]), tensor([0.0])).sample(),
    distributions.Normal(0.0, 1.0).log_prob(0.5),
    distributions.Uniform(0.0, 1.0).log_prob(tensor([2.0])).exp(),
    distributions.Categorical(torch.ones(3)).log_prob(tensor([1.0, 2.5])),
    distributions.LogNormal(tensor([0.0]), tensor([0.0])).sample(),
]
print([round(score.sum().item(), 4) for score in scores])


def is_refused(call):
    try:
        call()
    except ValueError:
        return True
    return False


# Checks that were asked for are still made.
print(is_refused(lambda: distributions.Normal(0.0, -1.0, validate_args=True)))
print(is_refused(lambda: distributions.Poisson(1.0, validate_args=True).expand((2,)).log_prob(tensor(-1.0))))
distributions.Distribution.set_default_validate_args(True)
print(is_refused(lambda: distributions.Normal(0.0, -1.0)))
