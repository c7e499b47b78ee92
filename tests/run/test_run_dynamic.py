"""A graph with dynamic sizes runs, is checked and is made static at the sizes of its inputs."""

import numpy as np
import pytest

import nnvet
from builders import tosa
from builders.tosa_schema import pack
from support.command import ROOT
from support.running import ramp, run_graph

HEADER = "nnvet 1 tosa 1.0\n"
# Each graph takes %x:f32[?,?], and is given beside what it computes.
GRAPHS = {
    "broadcast": (
        "%m:f32[?,1] = REDUCE_SUM %x:f32[?,?] axis=1\n%y:f32[?,?] = SUB %x, %m\noutput %y",
        lambda x: x - x.sum(1, keepdims=True),
    ),
    "one -1 for two sizes": (
        "%a:f32[?] = RESHAPE %x:f32[?,?], %all:shape[1]{data=[-1]}\n"
        "%twice:f32[?,?] = CONCAT %x, %x axis=0\n%b:f32[?] = RESHAPE %twice, %all\n"
        "%y:f32[?] = CONCAT %a, %b axis=0\noutput %y",
        lambda x: np.tile(x.ravel(), 3),
    ),
    "the rest of an axis": (
        "%y:f32[?,?] = SLICE %x:f32[?,?], %at:shape[2]{data=[1,0]}, %n:shape[2]{data=[-1,-1]}\n"
        "output %y",
        lambda x: x[1:],
    ),
    "branch": (
        '%y:f32[?,?] = COND_IF %c:bool[]{data=[1]}, %x:f32[?,?]{name="x"} then_graph=1 '
        "else_graph=1\n"
        'output %y\ngraph 1\n%sum:f32[?,?] = ADD %p:f32[?,?], %x:f32[?,?]{name="x" captured}\n'
        "%t:f32[?,?] = TRANSPOSE %sum perms=[1,0]\noutput %t",
        lambda x: 2 * x.T,
    ),
    "loop": (
        "%y:f32[?,?], %j:i32[] = WHILE_LOOP %x:f32[?,?], %i:i32[]{data=[0]} cond_graph=1 "
        "body_graph=2\noutput %y\n"
        "graph 1\ninput %p:f32[?,?], %n:i32[]\n%go:bool[] = GREATER %end:i32[]{data=[3]}, %n\n"
        "output %go\n"
        "graph 2\ninput %p:f32[?,?], %n:i32[]\n%q:f32[?,?] = ADD %p, %p\n"
        "%m:i32[] = ADD %n, %one:i32[]{data=[1]}\noutput %q, %m",
        lambda x: 8 * x,
    ),
}
SUM = HEADER + "%y:i32[?] = ADD %a:i32[?], %b:i32[?]\n%z:i32[?] = ABS %y\noutput %z"


def binary(name):
    return pack(tosa.build(HEADER + GRAPHS[name][0]))


@pytest.mark.parametrize("name", GRAPHS)
def test_the_command_runs_it(tmp_path, name):
    text, compute = GRAPHS[name]
    ran = run_graph(tmp_path, text, x=ramp(3, 2))
    assert (ran.status, ran.findings) == (0, [])
    np.testing.assert_array_equal(ran.outputs["y"], compute(ramp(3, 2)), strict=True)


@pytest.mark.parametrize("name", GRAPHS)
def test_a_runner_follows_the_sizes_that_it_is_fed(name):
    with nnvet.Runner(binary(name)) as runner:
        assert runner.inputs[0].shape == (-1, -1)
        for x in ramp(2, 3), ramp(2, 3) + 1, ramp(70, 9), ramp(3, 2):
            np.testing.assert_array_equal(runner.run(x)["y"], GRAPHS[name][1](x), strict=True)


@pytest.mark.parametrize("name", GRAPHS)
def test_fix_makes_it_static(tmp_path, name):
    assert nnvet.check(binary(name)).verdict == "unpredictable"
    assert nnvet.check(binary(name), input_shape=[4, 3]).verdict == "valid"
    nnvet.fix(binary(name), tmp_path / "static.tosa", input_shape=[4, 3])
    assert nnvet.check(tmp_path / "static.tosa", strict=True).verdict == "valid"
    result = nnvet.run(tmp_path / "static.tosa", ramp(4, 3))["y"]
    np.testing.assert_array_equal(result, GRAPHS[name][1](ramp(4, 3)), strict=True)


# As ExecuTorch writes a symbolic size.
COMPUTED = """nnvet 1 tosa 1.1
%rows:shape[1] = DIM %x:f32[?,?] axis=0
%columns:shape[1] = DIM %x axis=1
ASSERT_EQUAL_SHAPE %columns, %four:shape[1]{data=[4]}
%doubled:shape[1] = MUL_SHAPE %rows, %two:shape[1]{data=[2]}
%to:shape[2] = CONCAT_SHAPE %doubled, %two
%pairs:f32[?,2] = RESHAPE %x, %to
%y:f32[?,2] = ABS %pairs
output %y
"""


def test_a_dynamic_graph_computes_its_shapes():
    with nnvet.Runner(pack(tosa.build(COMPUTED))) as runner:
        for rows in 3, 5:
            found = runner.run(-ramp(rows, 4))["y"]
            np.testing.assert_array_equal(found, ramp(2 * rows, 2), strict=True)
        with pytest.raises(nnvet.ModelError, match="ASSERT_EQUAL_SHAPE/sizes"):
            runner.run(ramp(3, 6))


def test_fix_leaves_no_computed_shape(tmp_path):
    static = tmp_path / "static.tosa"
    nnvet.fix(pack(tosa.build(COMPUTED)), static, input_shape=[3, 4])
    assert nnvet.check(static, tosa_extension="none").verdict == "valid"
    np.testing.assert_array_equal(nnvet.run(static, -ramp(3, 4))["y"], ramp(6, 2), strict=True)


def test_fix_keeps_an_assertion_that_fails(tmp_path):
    model = pack(tosa.build(COMPUTED.replace("data=[4]", "data=[5]")))
    fixed = nnvet.fix(model, tmp_path / "static.tosa", input_shape=[3, 4])
    assert [finding.op for finding in fixed.report.findings] == ["ASSERT_EQUAL_SHAPE"]


def test_shapes_and_needs_see_through_a_minus_one():
    model = binary("one -1 for two sizes")
    shapes = nnvet.shapes(model, x_0=2, x_1=5)
    assert shapes["y"].shape == (30,)
    assert str(shapes).count(" all ") == 1
    assert "Peak activation memory: unknown" not in str(nnvet.needs(model, input_shape=[2, 5]))


def test_sizes_that_do_not_work_give_one_finding_and_leave_the_runner_usable():
    with nnvet.Runner(SUM.encode()) as runner:
        assert runner.run({"a": np.int32([1, 2]), "b": np.int32([-5])})["z"].tolist() == [4, 3]
        with pytest.raises(nnvet.ModelError) as raised:
            runner.run({"b": np.int32([1, 2, 3])})
        assert [finding.rule for finding in raised.value.report.findings] == ["ADD/broadcast"]
        assert runner.run({"a": np.int32([10])})["z"].tolist() == [11, 12, 13]


def test_a_variable_outlasts_a_change_of_size():
    text = (
        "%s:i32[1] = REDUCE_SUM %x:i32[?] axis=0\n"
        "%y:i32[1] = ADD %v:i32[1]{variable data=[5]}, %s\n"
        "%v = IDENTITY %y\noutput %y"
    )
    with nnvet.Runner((HEADER + text).encode()) as runner:
        assert [runner.run(np.ones(size, np.int32))["y"][0] for size in (1, 4, 2)] == [6, 10, 12]


def test_an_input_of_no_rank_takes_any():
    model = tosa.build(HEADER + "%y:f32[1] = ABS %x:f32[1]\noutput %y")
    for tensor in model.main.tensors:
        tensor.unranked = True
    with nnvet.Runner(pack(model)) as runner:
        assert runner.inputs[0].shape is None
        for x in ramp(2, 3), np.float32(4), ramp(5):
            np.testing.assert_array_equal(runner.run(-x)["y"], x, strict=True)


@pytest.mark.parametrize("shape", [(2, 3), (2,), (0, 2)])
def test_an_array_must_have_the_fixed_sizes(shape):
    with pytest.raises(nnvet.InputError, match=r"expected \[\?,2\], where each \? is at least 1"):
        nnvet.run(ROOT / "tests/unit/models/dynamic.nnvet", np.zeros(shape, np.float32))


@pytest.mark.parametrize(
    ("text", "flags", "status", "rule"),
    [
        ("%y:f32[?,4] = RESHAPE %x:f32[?], %s:shape[2]{data=[-1,4]}", [], 1, "element-count"),
        (
            "%y:f32[?] = SLICE %x:f32[?], %a:shape[1]{data=[6]}, %n:shape[1]{data=[-1]}",
            [],
            1,
            "bounds",
        ),
        ("%y:f32[5] = ABS %x:f32[?]", [], 1, "result-shape"),
        ("%y:f32[?] = TILE %x:f32[?], %n:shape[1]{data=[99]}", ["--max-memory=99"], 2, "memory"),
        ("%y:f32[?] = ADD %x:f32[?], %b:f32[?]", [], 2, "no-contents"),
        ("%y:f32[?] = ADD %x:f32[?], %k:f32[?]{data=[1]}", [], 3, "dimension"),
    ],
)
def test_the_real_cause_is_named(tmp_path, text, flags, status, rule):
    ran = run_graph(tmp_path, text + "\noutput %y", *flags, x=ramp(6))
    assert (ran.status, ran.outputs) == (status, {})
    assert {finding.split(":")[0].split("/")[1] for finding in ran.findings} == {rule}
