"""Many independent TOSA nodes in one graph, so that one run of the program tests them all."""

import numpy as np

from builders.spelling import quoted
from builders.tosa_data import DTYPES
from support.running import run_graph


def typed(element, values):
    """Integers wrap around, and floats are rounded."""
    with np.errstate(all="ignore"):
        return np.asarray(values).astype(DTYPES[element])


def noise(rng, element, shape):
    if element == "bool":
        return rng.random(shape) < 0.5
    if element.startswith("i"):
        reach = 2 ** (int(element[1:]) - 1)
        return typed(element, rng.integers(-reach, reach, shape))
    return typed(element, rng.normal(0, 4, shape))


def every_value(element):
    size = np.dtype(DTYPES[element]).itemsize
    return np.arange(256**size, dtype=f"u{size}").view(DTYPES[element])


def assert_same(actual, expected, line):
    """Zeros must have the same sign, but all NaNs are alike."""
    assert actual.shape == expected.shape, line
    if expected.dtype.kind not in "bi":
        actual, expected = typed_as_double(actual), typed_as_double(expected)
        numbers = ~np.isnan(expected)
        assert np.array_equal(np.signbit(actual[numbers]), np.signbit(expected[numbers])), line
    np.testing.assert_array_equal(actual, expected, line)


def typed_as_double(array):
    with np.errstate(invalid="ignore"):
        return array.astype(np.float64)


class Batch:
    def __init__(self):
        self.lines = []
        self.inputs = {}
        self.expected = []

    def given(self, element, values):
        """An operand that arrives in the run."""
        label = f"x{len(self.inputs)}"
        self.inputs[label] = typed(element, values)
        return f"%{label}:{element}{list(self.inputs[label].shape)}"

    def add(self, op, operands, element, expected, options=""):
        expected = typed(element, expected)
        result = f"%y{len(self.lines)}:{element}{list(expected.shape)}"
        self.lines.append(f"{result} = {op} {', '.join(operands)} {options}")
        self.expected.append(expected)

    def run(self, folder, *flags):
        outputs = ", ".join(f"%y{index}" for index in range(len(self.lines)))
        text = "\n".join([*self.lines, f"output {outputs}"])
        return run_graph(folder, text, *flags, **self.inputs)

    def results(self, folder, *flags):
        ran = self.run(folder, *flags)
        assert ran.status == 0, ran.findings
        return [ran.outputs[f"y{index}"] for index in range(len(self.lines))]

    def check(self, folder, *flags):
        for line, actual, expected in zip(
            self.lines, self.results(folder, *flags), self.expected, strict=True
        ):
            assert_same(actual.view(expected.dtype), expected, line)


def constant(element, values):
    array = typed(element, values)
    data = array.ravel().tolist() if element in ("i48", "shape") else quoted(array.tobytes())
    return f"%c:{element}{list(array.shape)}{{data={data}}}"
