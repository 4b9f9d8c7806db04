"""No shim makes a GPU wait, or mixes a tensor of its own with those on another device.

Every case of torch's records is run, and each call of a shim is repeated with fake tensors. See replay_on_gpu.py.
"""

import json
from pathlib import Path

import pytest

from tests.cases import cases_of
from tests.runtime.projects import printed
from torchcompat import versions
from torchcompat.catalog import RECORDS
from torchcompat.catalog.record import Kind

# Where the old operation itself gave the host a value, or a shape that depends on values.
WAITED_THEN_TOO = {
    "torch/tensor/indexing.py:scalar_as_list": "`loss.data[0]` was a Python number",
    "torch/tensor/factories.py:from_any_numbers.<locals>.call": "a constructor always read the tensors in its list",
    "torchvision/pixels.py:save_image": "the pixels always came to the host to be saved",
    "torchvision/pixels.py:normalize_grid.<locals>.call": "the range was always read",
    "torch/apex/__init__.py:_to_python_float": "that was its job",
    "torch/summaries/writers.py:DefaultLogger.log_value": "a value always came to the host to be logged",
    "torch/summaries/writers.py:scalar": "a value always came to the host to be logged",
    "torch/scatter.py:_gather_csr": "the last pointer always gave the length of the result",
    **dict.fromkeys(
        (
            f"torch/scatter.py:{name}"
            for name in ("_extreme", "_segment_coo", "scatter_log_softmax", "scatter_logsumexp", "scatter_softmax")
        ),
        "without `dim_size`, the largest index always gave the length of the result",
    ),
}
ON_THE_CPU_BY_RIGHT = {
    "torch/data/collate.py:with_plain_types": "the Python numbers of a batch always became a tensor there",
    "torch/nn/recurrent.py:packed_from_list": "torch wants the sizes of a packed batch there",
    "torch/tensor/scalars.py:without_dimensions": "it is only asked for its shape",
}

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not versions.at_least("torch", versions.NEWEST_TORCH), reason="needs every shim to be on"),
]


def cases_by_version():
    """A case with flags of its own is about files or the CPU, and one with workers would repeat their calls there."""
    groups = {}
    for record in RECORDS:
        if record.library in ("torch", "torchvision") and record.kind in (Kind.SILENT, Kind.LOUD):
            for case in cases_of(record.id):
                has_workers = any(word in case.script.read_text("utf-8") for word in ("num_workers", "distributed"))
                if len(case.flags) == 2 and not case.needs_gpu and not has_workers:
                    groups.setdefault(case.written_for, []).append(case.script)
    return groups


def test_no_shim_reads_a_value_off_the_cpu_or_mixes_devices(zygote, tmp_path):
    begun, finished, faults = set(), set(), set()
    for version, scripts in cases_by_version().items():
        run = zygote.python(Path(__file__).with_name("replay_on_gpu.py"), version, *scripts, cwd=tmp_path)
        result = json.loads(printed(run)[-1])
        begun.update(result["begun"])
        finished.update(result["finished"])
        faults.update(map(tuple, result["faults"]))
    print(f"{len(finished)} functions were repeated to their end, and these only in part:", *sorted(begun - finished))
    assert len(finished) > 100, "the calls are no longer being repeated"
    excused = {"reads a value": WAITED_THEN_TOO, "returns a tensor on the CPU": ON_THE_CPU_BY_RIGHT}
    unexpected = [fault for fault in faults if fault[0] not in excused.get(fault[1], ())]
    assert not unexpected, "\n".join(f"{name} {fault} ({place})" for name, fault, place in sorted(unexpected))
    assert {name for name, *_ in faults} >= set(WAITED_THEN_TOO), "a read that is known went unseen"
