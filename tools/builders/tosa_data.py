"""Encodes the contents of TOSA tensors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import ml_dtypes
import numpy as np

# Of the block-scaled types.
BLOCK_SIZE = 32

_FLOATS: dict[str, Any] = {
    "f32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f8e4m3": ml_dtypes.float8_e4m3fn,
    "f8e5m2": ml_dtypes.float8_e5m2,
    "f8e8m0": ml_dtypes.float8_e8m0fnu,
}
# What holds one item in an array.
DTYPES: dict[str, Any] = _FLOATS | {
    "bool": np.bool_,
    "i4": np.int8,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i48": np.int64,
    "shape": np.int64,
}
_INTEGER_BYTES = {"bool": 1, "i8": 1, "u8": 1, "mxint8": 1, "i16": 2, "u16": 2, "i32": 4, "i48": 6}
_INTEGER_BYTES |= {"i64": 8, "shape": 8}
_PACKED_BITS = {"i4": 4, "f4e2m1": 4, "f6e2m3": 6, "f6e3m2": 6}


def encode(element: str, items: Sequence[Any]) -> bytes:
    """A packed float is given by its bits."""
    if element in _FLOATS:
        return np.array(items, np.float32).astype(_FLOATS[element]).tobytes()
    if element in _PACKED_BITS:
        bits = _PACKED_BITS[element]
        number = sum(item % (1 << bits) << bits * index for index, item in enumerate(items))
        return int(number).to_bytes(math.ceil(bits * len(items) / 8), "little")
    width = _INTEGER_BYTES[element]
    return b"".join((int(item) % 256**width).to_bytes(width, "little") for item in items)


def filled(element: str, shape: Sequence[int], item: int) -> bytes:
    count = max(math.prod(shape), 0)
    if element in _PACKED_BITS:
        return encode(element, [item] * count)
    return encode(element, [item]) * count
