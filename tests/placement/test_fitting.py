"""After `fix --for`, LiteRT's outputs are the same, and the real device takes more."""

import numpy
import pytest

import nnvet
from judges.devices import nodes_left
from judges.judge import judge
from support.command import run
from support.placing import device_file, left_on_cpu, place
from support.rewriting import binary, kinds, rewrite, save

FLATTEN = """input %x:T[?=1,2,3]Q
%a:T[?=1,2,3]Q = ADD %x, %x
%s:i32[3] = SHAPE %a out_type=i32
%n:i32[] = STRIDED_SLICE %s, %zero:i32[1]{data=[0]}, %one:i32[1]{data=[1]}, %one shrink_axis_mask=1
%p:i32[2] = PACK %n, %six:i32[]{data=[6]} values_count=2
%f:T[?=1,6]Q = RESHAPE %a, %p
%m:i32[2] = PACK %n, %three:i32[]{data=[3]} values_count=2
%y:T[?=1,3]Q = SLICE %f, %origin:i32[2]{data=[0,1]}, %m
output %y"""
MOVERS = [
    "%y:T[2,3]Q = SQUEEZE %x:T[2,1,3]Q",
    "%y:T[2,1,3]Q = EXPAND_DIMS %x:T[2,3]Q, %axis:i32[]{data=[1]}",
    "%y:T[2,3,4]Q = PACK %a:T[2,4]Q, %b:T[2,4]Q, %c:T[2,4]Q values_count=3 axis=-2",
    "%y:T[2,4]Q %z:T[2,4]Q %u:T[2,4]Q = UNPACK %x:T[2,3,4]Q num=3 axis=-2",
    "%y:T[2,1]Q %z:T[2,4]Q = SPLIT_V %x:T[2,5]Q, %sizes:i32[2]{data=[1,-1]}, "
    "%axis:i32[]{data=[-1]} num_splits=2",
    "%a:T[1,2]Q %b:T[1,2]Q %c:T[1,2]Q %d:T[1,2]Q %e:T[1,2]Q = SPLIT %axis:i32[]{data=[0]}, "
    "%x:T[5,2]Q num_splits=5",
    "%y:T[2,4]Q = GATHER %x:T[2,3,4]Q, %index:i32[]{data=[2]} axis=1",
    "%y:T[2,1,4]Q = GATHER %x:T[2,3,4]Q, %index:i64[1]{data=[1]} axis=1",
    "%y:T[3,2]Q = STRIDED_SLICE %x:T[3,4,5]Q, %b:i32[3]{data=[2,-1,-3]}, %e:i32[3]{data=[9,0,4]}, "
    "%s:i32[3]{data=[1,1,1]} shrink_axis_mask=2 begin_mask=1",
]
TYPES = {"f32": "", "i8": "{scale=0.5 zero=3}"}


def typed(text, element):
    return binary(text.replace(":T[", f":{element}[").replace("]Q", "]" + TYPES[element]))


def outputs_of(content):
    generator = numpy.random.default_rng(0)
    inputs = [tensor for tensor in nnvet.shapes(content).values if tensor.input]
    feeds = {}
    for tensor in inputs:
        shape = [size if isinstance(size, int) else 1 for size in tensor.shape]
        numbers = generator.integers(-99, 99, shape)
        feeds[tensor.value] = numbers.astype({"f32": "f", "i8": "b"}[tensor.type]).tobytes()
    ruling = judge(content, feeds, keep_outputs=True)
    assert ruling.runs, ruling
    return [(array.shape, array.tolist()) for array in ruling.outputs.values()]


def promise(path, device, *flags):
    """Returns the `fix:` line of `place`, or None."""
    lines = run("place", "--on", device, path, *flags).stdout.decode().splitlines()
    return next((line for line in lines if line.startswith("fix: ")), None)


def fitted(folder, content, device, *flags):
    """Also holds what `place` has promised against what comes of the fix."""
    path = save(folder, content)
    out, report = rewrite("fix", path, "--for", device, *flags)
    sites = [node["on"] for node in place(out.read_bytes(), device)["nodes"]]
    taken, running = sites.count("device"), len(sites) - sites.count("folded")
    expected = f"fix: `nnvet fix --for {device}`{' with the same sizes' * bool(flags)} puts "
    expected += f"{taken} of {running} node{'s' * (running != 1)} on the device"
    if not all(change["safe"] for change in report["changes"]):
        expected += ", but makes the batch static"
    assert promise(path, device, *flags) == (expected if report["changes"] else None)
    return out.read_bytes(), kinds(report)


@pytest.mark.parametrize("element", TYPES)
@pytest.mark.parametrize("text", MOVERS, ids=lambda text: text.split(" = ")[1].split()[0])
def test_a_node_that_moves_elements_is_respelled(text, element, tmp_path):
    before = typed(text, element)
    after, changes = fitted(tmp_path, before, "xnnpack")
    assert "plain-movement" in changes
    assert outputs_of(after) == outputs_of(before)
    assert (nodes_left(before, "xnnpack"), nodes_left(after, "xnnpack")) == (1, 0)
    assert fitted(tmp_path, after, "xnnpack") == (after, [])


@pytest.mark.parametrize(("device", "element"), [("xnnpack", "f32"), ("ethos-u55-128", "i8")])
def test_a_batch_becomes_static_and_its_shapes_fold(device, element, tmp_path):
    before = typed(FLATTEN, element)
    after, changes = fitted(tmp_path, before, device)
    assert {"input-shape", "folded"} <= set(changes)
    assert outputs_of(after) == outputs_of(before)
    assert nodes_left(before, device) > 0
    assert nodes_left(after, device) == left_on_cpu(place(after, device)) == 0


def test_a_batch_that_becomes_static_unasked_is_no_safe_change(tmp_path):
    def shape_changes(*flags):
        _, report = rewrite("fix", save(tmp_path, typed(FLATTEN, "f32")), "--for=xnnpack", *flags)
        return [(c["safe"], c["message"]) for c in report["changes"] if c["kind"] == "input-shape"]

    unasked = "%0 was [?,2,3], and is now [1,2,3], so a program can no longer resize it"
    assert shape_changes() == [(False, unasked)]
    assert shape_changes("--input-shape=4,2,3") == [(True, "%0 was [?,2,3], and is now [4,2,3]")]


def test_a_promise_is_for_the_given_sizes(tmp_path):
    assert "folded" in fitted(tmp_path, typed(FLATTEN, "f32"), "xnnpack", "--input-shape=4,2,3")[1]


@pytest.mark.parametrize(
    "text",
    [
        "%y:f32[?=1,3] = ABS %x:f32[?=1,3]",
        "%y:i32[2,3] = SQUEEZE %x:i32[2,1,3]",
        "%y:f32[2,4] = GATHER %x:f32[2,3,4], %index:i32[] axis=1",
        "%y:i8[2,3]{scale=0.5} = SQUEEZE %x:i8[2,1,3]{scale=0.25}",
    ],
)
def test_what_would_win_nothing_stays(text, tmp_path):
    assert fitted(tmp_path, binary(text), "xnnpack") == (binary(text), [])


def test_light_nodes_do_not_displace_the_work(tmp_path):
    text = """%a:f32[1,4] = FULLY_CONNECTED %x:f32[1,4], %w:f32[4,4], _
%b:f32[1,4] = NEG %a
%c:f32[1,4] = SIGN %b
%d:f32[4] = SQUEEZE %c
%e:f32[4] = NEG %d
%f:f32[4] = NEG %e
output %f"""
    operators = ["FULLY_CONNECTED", "NEG", "RESHAPE"]
    assert fitted(tmp_path, binary(text), device_file(tmp_path, operators, partitions=1))[1] == []
    assert "plain-movement" in fitted(tmp_path, binary(text), device_file(tmp_path, operators))[1]


def test_python_fits_too(tmp_path):
    done = nnvet.fix(typed(MOVERS[0], "f32"), tmp_path / "out.tflite", device="xnnpack")
    assert [change.kind for change in done.changes][:1] == ["plain-movement"]
