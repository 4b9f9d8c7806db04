import pytest
import torch

from torchcompat.trace.probe import nudge, nudge_result


@pytest.mark.parametrize("units", [32, -32])
def test_a_nudged_result_stays_within_its_bounds(units):
    result = torch.linspace(-20, 20, 99).requires_grad_().sigmoid()
    before = result.detach().clone()
    nudge_result(result, units)
    assert (result <= before).all() and (result < before).any() and (result >= before * (1 - 1e-5)).all()
    result.sum().backward()


def test_data_and_parameters_that_a_model_returns_stay_as_they_are():
    data, parameter = torch.rand(50), torch.nn.Parameter(torch.rand(50))
    for result in (data, parameter, parameter[:40], (parameter * 2).expand(2, 50)):
        before = result.tolist()
        nudge_result(result, 32)
        assert result.tolist() == before


@pytest.mark.parametrize(("drawn_in", "unit"), [(torch.float32, 2.0**-23), (torch.float64, 2.0**-52)])
def test_a_double_weight_moves_by_a_unit_of_the_precision_that_it_was_made_in(drawn_in, unit):
    before = torch.tensor([0.1, 0.3, 0.7], dtype=drawn_in).double()
    weight = before.clone()
    nudge(weight, 1)
    assert unit / 2 <= ((weight - before) / before).abs().max().item() <= 2 * unit
