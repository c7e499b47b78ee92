"""The pools, at the edges of what they allow. test_run_tuned.py has random ones."""

import numpy as np

from layers import Layers

MOST = 2**31 - 1


def add_mean(layers, numbers, expected):
    operands = [layers.given("i16", np.reshape(numbers, (1, 1, -1, 1)))]
    operands += [layers.constant("i16", 0), layers.constant("i16", 0)]
    window = {"kernel": [1, len(numbers)], "stride": [1, 1], "pad": [0] * 4}
    layers.add("AVG_POOL2D", operands, "i16", [[[[expected]]]], acc_type="i32", **window)


def test_a_partial_sum_may_reach_its_limit_and_no_further(tmp_path):
    inside, outside = Layers(), Layers()
    add_mean(inside, [-32768] * 65536 + [0, 32767], -32767)
    add_mean(outside, [-32768] * 65536 + [-1, 32767], -32767)
    inside.check(tmp_path)
    assert outside.run(tmp_path).findings == [
        "unpredictable AVG_POOL2D/overflow: input[0,0,65536,0] is -1, "
        f"so the sum for output[0,0,0,0] reaches {-MOST - 2}, which does not fit i32"
    ]


def test_a_huge_kernel_costs_no_more_than_the_input_under_it(tmp_path):
    layers = Layers()
    window = {"kernel": [MOST] * 2, "stride": [MOST] * 2, "pad": [MOST - 1] * 4}
    for element in "i8", "i16", "f32":
        x = np.reshape([1, 2, -3, 4], (1, 2, 2, 1))
        zeros = [layers.constant(element, 0) for _ in range(2)]
        operands = [layers.given(element, x), *zeros]
        layers.add("AVG_POOL2D", operands, element, x, acc_type=f"{element[0]}32", **window)
        layers.add(
            "MAX_POOL2D", [layers.given(element, x)], element, x, nan_mode="IGNORE", **window
        )
    layers.check(tmp_path)
    layers.check(tmp_path, "--plain")
