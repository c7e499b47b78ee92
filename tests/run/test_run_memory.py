"""A run that fits in --max-memory node by node, on one thread, fits in it in any other way."""

import numpy as np
import pytest

from builders.spelling import quoted
from support.node_batch import constant, noise, typed
from support.running import run_graph

COUNT = 1024
SIZE = 4 * COUNT  # of a tensor of floats


def check_limit(folder, text, limit, **inputs):
    """`limit` is the least that a plain run needs."""

    def run(*flags):
        return run_graph(folder, text, *flags, **inputs)

    assert run("--plain", f"--max-memory={limit - 1}").status == 2
    plain = run("--plain", f"--max-memory={limit}")
    assert plain.findings == []
    for more in 0, SIZE, 3 * SIZE:
        ran = run("--threads=5", f"--max-memory={limit + more}")
        assert ran.findings == []
        assert ran.outputs["y"].tobytes() == plain.outputs["y"].tobytes()


def halves(name):
    """A constant that takes room once it is read, since it is widened."""
    data = quoted(noise(np.random.default_rng(len(name)), "f16", COUNT).tobytes())
    return f"%{name}:f16[{COUNT}]{{data={data}}}"


def test_a_chain_of_constants(tmp_path):
    sums = [f"%t{i + 1}:f16[{COUNT}] = ADD %t{i}, {halves(f'c{i}')}" for i in range(6)]
    lines = [f"input %t0:f16[{COUNT}]", *sums, f"%y:f16[{COUNT}] = ABS %t6", "output %y"]
    check_limit(tmp_path, "\n".join(lines), 4 * SIZE, t0=typed("f16", np.arange(COUNT)))


@pytest.mark.parametrize("mode", ["NEAREST", "BILINEAR"])
def test_a_resize(tmp_path, mode):
    window = ", ".join(constant("shape", items) for items in ([1] * 4, [0] * 2, [0] * 2))
    text = f"%y:f32[1,40,2048,1] = RESIZE %x:f32[1,40,2048,1], {window} mode={mode}\noutput %y"
    x = noise(np.random.default_rng(3), "f32", [1, 40, 2048, 1])
    working_room = 9 * 2048 * 8
    check_limit(tmp_path, text, 2 * x.nbytes + working_room, x=x)
