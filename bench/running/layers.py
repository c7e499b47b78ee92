"""The layers of a network in TOSA, in a float type or quantized as converters write them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from running.graph import SUM_TYPES, Graph, Tensor, is_integer, most_of, quoted_number

# The largest activation that is kept.
REACH = 8
# The steps in which quantized tensors are added.
FINE_STEP = 2.0**-20

Function = Callable[[NDArray[Any]], NDArray[Any]]


class Layers(Graph):
    def __init__(self, element: str) -> None:
        super().__init__()
        self.element = element
        self.quantized = is_integer(element)

    def source(self, shape: list[int]) -> Tensor:
        x = self.random_input(self.element, shape)
        return replace(x, step=2 / most_of(self.element)) if self.quantized else x

    def _narrow(self, x: Tensor, step: Any, reach: float = REACH) -> Tensor:
        """`step` is that of `x`, or of each of its channels."""
        if not self.quantized:
            return x
        own = reach / most_of(self.element)
        return replace(self.rescale(x, self.element, step / own), step=own)

    def _widen(self, x: Tensor, step: float) -> Tensor:
        return self.rescale(x, "i32", x.step / step) if self.quantized else x

    def _sum_or_difference(self, op: str, a: Tensor, b: Tensor) -> Tensor:
        a, b = self._widen(a, FINE_STEP), self._widen(b, FINE_STEP)
        return self._narrow(self.node(op, a.element, a.shape, a, b), FINE_STEP)

    def _multiply(self, a: Tensor, b: Tensor, reach: float = REACH) -> Tensor:
        left, right = self._widen(a, a.step), self._widen(b, b.step)
        product = self.node("MUL", left.element, a.shape, left, right, self.constant("i8", [0]))
        return self._narrow(product, a.step * b.step, reach)

    def _number(self, x: Tensor, value: float) -> Tensor:
        return self.constant(self.element, np.full([1] * len(x.shape), value))

    def _total(self, x: Tensor, factor: float, reach: float) -> Tensor:
        wide = self._widen(x, x.step)
        shape = [*x.shape[:-1], 1]
        total = self.node("REDUCE_SUM", wide.element, shape, wide, axis=len(shape) - 1)
        if self.quantized:
            return self._narrow(total, x.step * factor, reach)
        return total if factor == 1 else self._multiply(total, self._number(x, factor))

    def _function(self, op: str, function: Function, x: Tensor, reach: float) -> Tensor:
        if not self.quantized:
            return self.node(op, self.element, x.shape, x)
        most = most_of(self.element)
        is_byte = self.element == "i8"
        inputs = np.arange(-128, 128) - 3 if is_byte else np.arange(-256, 257) * 128
        entries = np.clip(function(inputs * x.step) / reach, -0.9, 0.9) * most + 3 * is_byte
        table = self.constant(self.element, entries)
        y = self.node("TABLE", "i8" if is_byte else "i32", x.shape, x, table)
        return replace(y, step=reach / most) if is_byte else self._narrow(y, reach / most / 128)

    def _relu6(self, x: Tensor) -> Tensor:
        low = 3 if self.element == "i8" else 0
        limits = quoted_number(self.element, low), quoted_number(self.element, low + 6 / x.step)
        options = {"min_val": limits[0], "max_val": limits[1], "nan_mode": "PROPAGATE"}
        return replace(self.node("CLAMP", self.element, x.shape, x, **options), step=x.step)

    def convolve(
        self, x: Tensor, channels: int, kernel: int, stride: int, depthwise: bool, relu6: bool
    ) -> Tensor:
        weight_type, result, accumulator = SUM_TYPES[self.element]
        terms = kernel * kernel * (1 if depthwise else x.shape[3])
        # This spread keeps the size of the activations from layer to layer.
        weight = self.random.normal(0, math.sqrt((2 if relu6 else 1) / terms), (channels, terms))
        bias = self.random.normal(0, 0.1, channels)
        steps = np.abs(weight).max(axis=1) / 127
        if self.quantized:
            weight = np.round(weight / steps[:, None])
            bias = np.round(bias / steps / x.step)
        if depthwise:
            weight = weight.T.reshape(kernel, kernel, channels, 1)
        else:
            weight = weight.reshape(channels, kernel, kernel, x.shape[3])
        padding = max(kernel - stride, 0)
        sums = self.node(
            "DEPTHWISE_CONV2D" if depthwise else "CONV2D",
            result,
            [1, x.shape[1] // stride, x.shape[2] // stride, channels],
            *(x, self.constant(weight_type, weight), self.constant(result, bias)),
            *(self.zero_point(self.element), self.constant(weight_type, [0])),
            pad=[padding // 2, padding - padding // 2] * 2,
            stride=[stride] * 2,
            dilation=[1, 1],
            acc_type=accumulator,
        )
        y = self._narrow(sums, steps * x.step)
        return self._relu6(y) if relu6 else y

    def add(self, a: Tensor, b: Tensor) -> Tensor:
        return self._sum_or_difference("ADD", a, b)

    def average(self, x: Tensor) -> Tensor:
        mean = self.node(
            *("AVG_POOL2D", self.element, [1, 1, 1, x.shape[3]], x),
            *(self.zero_point(self.element), self.zero_point(self.element)),
            kernel=x.shape[1:3],
            stride=[1, 1],
            pad=[0] * 4,
            acc_type="i32" if self.quantized else "f32",
        )
        return replace(mean, step=x.step)

    def reshape(self, x: Tensor, shape: list[int]) -> Tensor:
        y = self.node("RESHAPE", x.element, shape, x, self.constant("shape", shape))
        return replace(y, step=x.step)

    def transpose(self, x: Tensor, order: list[int]) -> Tensor:
        y = self.node("TRANSPOSE", x.element, [x.shape[axis] for axis in order], x, perms=order)
        return replace(y, step=x.step)

    def linear(self, x: Tensor, width: int) -> Tensor:
        y = self.convolve(self.reshape(x, [1, *x.shape]), width, 1, 1, False, False)
        return self.reshape(y, y.shape[1:])

    def matmul(self, a: Tensor, b: Tensor, factor: float) -> Tensor:
        result = SUM_TYPES[self.element][1] if self.quantized else "f32"
        zeros = self.zero_point(self.element), self.zero_point(self.element)
        y = self.node("MATMUL", result, [*a.shape[:2], b.shape[2]], a, b, *zeros)
        if self.quantized:
            return self._narrow(y, a.step * b.step * factor)
        y = y if result == self.element else self.node("CAST", self.element, y.shape, y)
        return y if factor == 1 else self._multiply(y, self._number(y, factor))

    def softmax(self, x: Tensor) -> Tensor:
        options = {"axis": len(x.shape) - 1, "nan_mode": "PROPAGATE"}
        largest = self.node("REDUCE_MAX", self.element, [*x.shape[:-1], 1], x, **options)
        lowered = self._sum_or_difference("SUB", x, replace(largest, step=x.step))
        powers = self._function("EXP", np.exp, lowered, 1.2)
        total = self._total(powers, 1, x.shape[-1] / 2)
        share = self._function("RECIPROCAL", lambda v: 1 / np.maximum(v, 1), total, 1.2)
        return self._multiply(powers, share, 0.25)

    def normalize(self, x: Tensor) -> Tensor:
        centred = self._sum_or_difference("SUB", x, self._total(x, 1 / x.shape[-1], REACH))
        squares = self._multiply(centred, centred, 2 * REACH)
        variance = self._total(squares, 1 / x.shape[-1], REACH)
        factor = self._function("RSQRT", lambda v: np.maximum(v, 0.1) ** -0.5, variance, 4)
        return self._multiply(centred, factor)

    def gelu(self, x: Tensor) -> Tensor:
        if self.quantized:
            return self._function("", lambda v: v / (1 + np.exp(-1.7 * v)), x, REACH)
        scaled = self._multiply(x, self._number(x, math.sqrt(0.5)))
        gate = self.add(self.node("ERF", self.element, x.shape, scaled), self._number(x, 1))
        return self._multiply(self._multiply(x, gate), self._number(x, 0.5))
