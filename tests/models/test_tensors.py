import json

import numpy as np
import pytest

from groundling.models.availability import ModelUnavailable
from groundling.models.tensors import as_floats, mapped_tensors


def saved(tmp_path, kind, data):
    entry = {"dtype": kind, "shape": [2, 1], "data_offsets": [0, len(data)]}
    header = json.dumps({"__metadata__": {"format": "pt"}, "weight": entry}).encode()
    path = tmp_path / "model.safetensors"
    path.write_bytes(len(header).to_bytes(8, "little") + header + data)
    return path


@pytest.mark.parametrize(
    ("kind", "data"), [("BF16", "c03f 20c1"), ("F16", "003e 00c9"), ("F32", "0000c03f 000020c1")]
)
def test_each_kind_of_float_is_read(tmp_path, kind, data):
    floats = as_floats(mapped_tensors(saved(tmp_path, kind, bytes.fromhex(data)))["weight"])
    assert (floats.tolist(), floats.dtype, floats.flags.aligned) == ([[1.5], [-10]], np.float32, True)


def test_quantized_weights_are_refused(tmp_path):
    with pytest.raises(ModelUnavailable, match="its weights are I8"):
        mapped_tensors(saved(tmp_path, "I8", b"ab"))
