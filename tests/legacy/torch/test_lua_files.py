import struct

import pytest

from torchcompat.legacy.torch import lua_files


def header(index, name):
    return struct.pack("<3i", 4, index, len(name)) + name


def vector(length):
    storage = header(2, b"torch.CudaStorage") + struct.pack("<q2f", 2, 1, 2)
    return header(1, b"torch.CudaTensor") + struct.pack("<i3q", 1, length, 1, 1) + storage


def load(data, tmp_path):
    (tmp_path / "a.t7").write_bytes(data)
    return lua_files.load_lua(tmp_path / "a.t7")


def test_a_tensor_from_a_gpu_loads(tmp_path):
    assert load(vector(2), tmp_path).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("data", "reason"), [(vector(2)[:-1], "ends too soon"), (vector(3), "beyond its storage"), (b"4\n1\n3\n", "kind")]
)
def test_a_faulty_file_is_named(data, reason, tmp_path):
    with pytest.raises(ValueError, match=rf"a\.t7 .*{reason}"):
        load(data, tmp_path)


def test_a_layer_says_that_it_cannot_run(tmp_path):
    with pytest.raises(NotImplementedError, match="Lua's ReLU"):
        load(header(1, b"nn.ReLU") + struct.pack("<3i", 3, 2, 0), tmp_path).forward(1)
