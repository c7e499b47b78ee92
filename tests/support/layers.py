"""Builds graphs of many independent layers, and computes what each should give with NumPy."""

import itertools
import math

import numpy as np

from builders.spelling import quoted, spelled_options
from builders.tosa_data import DTYPES, encode
from support.running import run_graph

# Input, weight, output and accumulator.
I8 = "i8", "i8", "i32", "i32"
I4 = "i8", "i4", "i32", "i32"
I16 = "i16", "i8", "i48", "i48"
F16 = "f16", "f16", "f16", "f32"
F32 = "f32", "f32", "f32", "f32"


def limits(element):
    most = 2 ** (int(element[1:]) - 1) - 1
    return (-7, 7) if element == "i4" else (-most - 1, most)


def wide(array):
    return array.astype(np.float64 if array.dtype.kind == "f" else np.int64)


def pad_sides(x, pad, fill=0):
    return np.pad(x, [(0, 0), *zip(pad[::2], pad[1::2], strict=True), (0, 0)], constant_values=fill)


def views(padded, kernel, stride, dilation):
    """For each tap, the pixel that it lies on for each output pixel."""
    for tap in itertools.product(*map(range, kernel)):
        axes = zip(tap, padded.shape[1:-1], kernel, stride, dilation, strict=True)
        cuts = [slice(t * d, size - (k - 1 - t) * d, s) for t, size, k, s, d in axes]
        yield tap, padded[:, *cuts]


def convolved(x, w, pad, stride, dilation):
    taps = views(pad_sides(x, pad), w.shape[1:-1], stride, dilation)
    return sum(view @ w[:, *tap].T for tap, view in taps)


def convolved_by_channel(x, w, pad, stride, dilation):
    taps = views(pad_sides(x, pad), w.shape[:2], stride, dilation)
    sums = sum(view[..., None] * w[tap] for tap, view in taps)
    return sums.reshape(*sums.shape[:3], -1)


def transposed(x, w, out_pad, stride):
    spread_sizes = [(size - 1) * s + 1 for size, s in zip(x.shape[1:3], stride, strict=True)]
    spread = np.zeros((len(x), *spread_sizes, x.shape[3]), x.dtype)
    spread[:, :: stride[0], :: stride[1]] = x
    pad = [side + w.shape[1 + index // 2] - 1 for index, side in enumerate(out_pad)]
    return convolved(spread, w[:, ::-1, ::-1], pad, [1, 1], [1, 1])


def scaled(numbers, multiplier, shift, twice=False):
    nudge = np.where(twice & (shift > 31), np.where(numbers < 0, -(2**30), 2**30), 0)
    return (numbers * multiplier + (1 << (shift - 1)) + nudge) >> shift


CONVOLUTIONS = {
    "CONV2D": convolved,
    "CONV3D": convolved,
    "DEPTHWISE_CONV2D": convolved_by_channel,
    "TRANSPOSE_CONV2D": transposed,
}


class Layers:
    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self.lines = []
        self.inputs = {}
        self.expected = {}
        self.labels = (f"v{number}" for number in itertools.count())

    def between(self, least, most):
        return int(self.random.integers(least, most + 1))

    def numbers(self, element, shape):
        """Half of the integers are their type's extremes."""
        if element[0] == "f":
            return self.random.normal(size=shape).astype(DTYPES[element])
        anywhere = self.random.integers(*limits(element), shape, endpoint=True)
        extreme = self.random.choice(limits(element), shape)
        return np.where(self.random.random(shape) < 0.5, anywhere, extreme).astype(DTYPES[element])

    def zero_point(self, element):
        return int(self.numbers("i8", 1)[0]) if element == "i8" else 0

    def given(self, element, array):
        label = next(self.labels)
        self.inputs[label] = np.asarray(array, DTYPES[element])
        return f"%{label}:{element}{list(np.shape(array))}"

    def constant(self, element, *items):
        data = quoted(encode(element, [int(item) for item in items]))
        return f"%{next(self.labels)}:{element}[{len(items)}]{{data={data}}}"

    def add(self, op, operands, element, expected, **options):
        label = next(self.labels)
        self.expected[label] = np.asarray(expected)
        result = f"%{label}:{element}{list(np.shape(expected))}"
        self.lines.append(f"{result} = {op} {', '.join(operands)} {spelled_options(options)}")

    def convolution(self, op, types, x, w, bias, zeros=(0, 0), expected=None, **window):
        x, w, bias = map(np.asarray, (x, w, bias))
        if expected is None:
            expected = CONVOLUTIONS[op](wide(x) - zeros[0], wide(w) - zeros[1], **window) + bias
        operands = [*map(self.given, types, (x, w, bias)), *map(self.constant, types, zeros)]
        self.add(op, operands, types[2], expected, acc_type=types[3], **window)

    def matmul(self, element, result, a, b, zeros=(0, 0)):
        operands = [self.given(element, a), self.given(element, b)]
        operands += [self.constant(element, zero) for zero in zeros]
        self.add("MATMUL", operands, result, (wide(a) - zeros[0]) @ (wide(b) - zeros[1]))

    def average(self, element, x, kernel, stride, pad, zeros=(0, 0)):
        sums, counts = (
            sum(view for _, view in views(pad_sides(array, pad), kernel, stride, [1, 1]))
            for array in (wide(x) - zeros[0], np.ones(x.shape, np.int64))
        )
        means = sums / counts
        if element[0] == "i":
            bits = np.ceil(np.log2(counts)).astype(np.int64)
            means = scaled(sums, ((2**30 + 1) << bits) // counts, 30 + bits)
            means = np.clip(means + zeros[1], *limits(element))
        operands = [self.given(element, x), *(self.constant(element, zero) for zero in zeros)]
        window = {"kernel": kernel, "stride": stride, "pad": pad}
        self.add("AVG_POOL2D", operands, element, means, acc_type=f"{element[0]}32", **window)

    def maximum(self, element, x, kernel, stride, pad, nan_mode="PROPAGATE"):
        larger, fill = (np.fmax, np.nan) if nan_mode == "IGNORE" else (np.maximum, -np.inf)
        taps = views(pad_sides(x.astype(np.float64), pad, fill), kernel, stride, [1, 1])
        largest = larger.reduce([view for _, view in taps])
        window = {"kernel": kernel, "stride": stride, "pad": pad}
        self.add(
            "MAX_POOL2D", [self.given(element, x)], element, largest, nan_mode=nan_mode, **window
        )

    def random_axis(self, pools=False):
        """Returns a size, a kernel, a stride, a dilation and two pads that suit each other."""
        while True:
            size, kernel, stride = self.between(1, 7), self.between(1, 3), self.between(1, 3)
            dilation = 1 if pools else self.between(1, 3)
            pads = [self.between(0, kernel - 1 if pools else kernel) for _ in range(2)]
            slack = size + sum(pads) - (kernel - 1) * dilation - 1
            if slack >= 0 and slack % stride == 0:
                return size, kernel, stride, dilation, pads

    def random_window(self, rank=2, pools=False):
        *lists, pads = zip(*(self.random_axis(pools) for _ in range(rank)), strict=True)
        return *map(list, lists), [pad for pair in pads for pad in pair]

    def random_convolution(self, op, types):
        sizes, kernel, stride, dilation, pad = self.random_window(3 if op == "CONV3D" else 2)
        window = {"pad": pad, "stride": stride, "dilation": dilation}
        depth, channels = self.between(1, 5), self.between(1, 19)
        shape = [channels, *kernel, depth]
        if op == "DEPTHWISE_CONV2D":
            depth, copies = self.between(1, 37), self.between(1, 2)
            shape, channels = [*kernel, depth, copies], depth * copies
        if op == "TRANSPOSE_CONV2D":
            ends = [[self.between(1 - k, 2), self.between(0, 2)] for k in kernel]
            out_pad = [int(end) for pair in ends for end in self.random.permutation(pair)]
            window = {"out_pad": out_pad, "stride": stride}
        x = self.numbers(types[0], [self.between(1, 2), *sizes, depth])
        bias = self.numbers(
            "i16" if types[2][0] == "i" else types[2], self.random.choice([1, channels])
        )
        zeros = self.zero_point(types[0]), self.zero_point(types[1])
        self.convolution(op, types, x, self.numbers(types[1], shape), bias, zeros, **window)

    def random_matmul(self, element, result):
        batch, height, depth, width = (self.between(1, most) for most in (3, 30, 20, 40))
        a = self.numbers(element, [batch, height, depth])
        b = self.numbers(element, [batch, depth, width])
        self.matmul(element, result, a, b, (self.zero_point(element), self.zero_point(element)))

    def random_pools(self, element):
        sizes, kernel, stride, _, pad = self.random_window(pools=True)
        x = self.numbers(element, [self.between(1, 2), *sizes, self.between(1, 70)])
        zeros = self.zero_point(element), self.zero_point(element)
        self.average(element, x, kernel, stride, pad, zeros)
        if element[0] == "f":
            special = self.random.choice([np.nan, np.inf, -np.inf], x.shape)
            x = np.where(self.random.random(x.shape) < 0.3, special, x)
            self.maximum(element, x, kernel, stride, pad, "IGNORE")
        self.maximum(element, x, kernel, stride, pad)

    def line_of(self, label):
        return next(line for line in self.lines if line.startswith(f"%{label}:"))

    def run(self, folder, *flags):
        outputs = " ".join(f"%{label}" for label in self.expected)
        return run_graph(
            folder, "\n".join([*self.lines, f"output {outputs}"]), *flags, **self.inputs
        )

    def check(self, folder, *flags):
        """Returns the outputs, once they are as expected."""
        ran = self.run(folder, *flags)
        assert not ran.findings, ran.findings
        for label, expected in self.expected.items():
            line = self.line_of(label)
            found = ran.outputs[label]
            if found.dtype.kind == "f":
                tolerance = math.sqrt(np.finfo(found.dtype).eps) / 16
                np.testing.assert_allclose(found, expected, tolerance, tolerance, err_msg=line)
            else:
                np.testing.assert_array_equal(found, expected, line)
        return ran.outputs
