"""Builds TOSA graphs with seeded inputs and weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from builders import tosa
from builders.spelling import quoted, spelled_options
from builders.tosa_data import DTYPES, encode
from builders.tosa_schema import Model

# For each input type: the weight, the result and the accumulator of a convolution.
SUM_TYPES = {
    "i8": ("i8", "i32", "i32"),
    "i16": ("i8", "i48", "i48"),
    "f32": ("f32", "f32", "f32"),
    "f16": ("f16", "f16", "f32"),
    "bf16": ("bf16", "bf16", "f32"),
    "f8e4m3": ("f8e4m3", "f16", "f16"),
}


def is_integer(element: str) -> bool:
    return element.startswith("i")


def most_of(element: str) -> int:
    return (1 << int(element[1:]) - 1) - 1


def quoted_number(element: str, number: float) -> str:
    return quoted(encode(element, [number]))


@dataclass(frozen=True)
class Tensor:
    label: str
    element: str
    shape: list[int]
    step: float = 1  # the real value of a quantized 1


class Graph:
    def __init__(self) -> None:
        self.random = np.random.default_rng(0)
        self.inputs: dict[str, NDArray[Any]] = {}
        self._contents: dict[bytes, bytes] = {}
        self._lines = ["nnvet 1 tosa 1.0"]

    def noise(self, element: str, shape: Sequence[int]) -> NDArray[Any]:
        """No sum or product of two integers overflows i32."""
        if element == "bool":
            return self.random.random(shape) < 0.5
        if is_integer(element):
            most = min(most_of(element), 2**15 - 1)
            return self.random.integers(-most, most, shape).astype(DTYPES[element])
        numbers: NDArray[Any] = self.random.standard_normal(shape, np.float32)
        return numbers.astype(DTYPES[element])

    def given(self, element: str, items: Any) -> Tensor:
        name = f"x{len(self.inputs)}"
        self.inputs[name] = np.asarray(items).astype(DTYPES[element])
        shape = list(self.inputs[name].shape)
        self._lines.append(f"input %{name}:{element}{shape}")
        return Tensor(f"%{name}", element, shape)

    def random_input(self, element: str, shape: Sequence[int]) -> Tensor:
        return self.given(element, self.noise(element, shape))

    def constant(self, element: str, items: Any) -> Tensor:
        array = np.asarray(items).astype(DTYPES[element])
        name = f"c{len(self._contents)}"
        is_packed = element in ("i4", "i48")
        contents = encode(element, array.ravel().tolist()) if is_packed else array.tobytes()
        self._contents[name.encode()] = contents
        self._lines.append(f"value %{name}:{element}{list(array.shape)}{{data=[0]}}")
        return Tensor(f"%{name}", element, list(array.shape))

    def zero_point(self, element: str) -> Tensor:
        return self.constant(element, [3 if element == "i8" else 0])

    def node(
        self, op: str, element: str, shape: Sequence[int], *operands: Tensor, **options: object
    ) -> Tensor:
        result = Tensor(f"%t{len(self._lines)}", element, list(shape))
        words = spelled_options(options)
        labels = ", ".join(operand.label for operand in operands)
        self.add_text(f"{result.label}:{element}{result.shape} = {op} {labels} {words}")
        return result

    def add_text(self, text: str) -> None:
        self._lines.append(text)

    def rescale(self, x: Tensor, element: str, scales: Any, rounding: str = "") -> Tensor:
        bits = 15 if x.element == "i48" else 31
        fractions, exponents = np.frexp(np.atleast_1d(scales))
        multipliers = self.constant(f"i{bits + 1}", np.floor(fractions * 2.0**bits))
        zeros = self.zero_point(x.element), self.zero_point(element)
        return self.node(
            *("RESCALE", element, x.shape, x, multipliers, self.constant("i8", bits - exponents)),
            *zeros,
            scale32=bits == 31,
            rounding_mode=rounding or ("DOUBLE_ROUND" if bits == 31 else "SINGLE_ROUND"),
            per_channel=len(fractions) > 1,
        )

    def repeat_last_node(self, times: int) -> None:
        """The copies come before it, and nothing reads them."""
        last = self._lines.pop()
        self._lines += [last.replace("%t", f"%copy{i}_", last.count(":")) for i in range(times - 1)]
        self._lines.append(last)

    def model(self, result: Tensor) -> Model:
        lines = [*self._lines, f"output {result.label}"]
        model = tosa.build("\n".join(lines))
        holders: list[Any] = [*model.main.tensors, *model.main.shapes]
        for holder in holders:
            holder.data = self._contents.get(holder.name or b"", holder.data)
        return model
