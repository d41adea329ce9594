"""Reading a safetensors file. The format's own library copies every tensor, and gives numpy no bfloat16."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundling.models.arrays import Floats
from groundling.models.availability import ModelUnavailable

# numpy has no bfloat16, so those are held as their bits.
_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2", "F64": "<f8", "I64": "<i8"}


def mapped_tensors(path: Path) -> dict[str, NDArray[Any]]:
    """Views of the file, so rows of the token table that no text needs take no memory."""
    file = np.asarray(np.memmap(path, np.uint8, "r"))
    start = 8 + int.from_bytes(file[:8].tobytes(), "little")
    if start > len(file):
        raise ValueError("the header is longer than the file")
    header = json.loads(file[8:start].tobytes())
    header.pop("__metadata__", None)
    if unknown := {entry["dtype"] for entry in header.values()} - _TYPES.keys():
        raise ModelUnavailable(f"its weights are {min(unknown)}, not floats of 16 or 32 bits")
    return {
        name: file[start:][slice(*entry["data_offsets"])].view(_TYPES[entry["dtype"]]).reshape(entry["shape"])
        for name, entry in header.items()
    }


def as_floats(tensor: NDArray[Any]) -> Floats:
    if tensor.dtype == np.uint16:
        # A bfloat16 is the upper half of a float32.
        widened: Floats = np.left_shift(tensor, 16, dtype=np.uint32).view(np.float32)
        return widened
    # BLAS takes only aligned arrays, and an older file's header may have any length.
    return np.require(tensor, np.float32, "A")
