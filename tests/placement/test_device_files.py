"""A device file means what the manual says, and a faulty one is refused with its line and cause."""

import json
import math
import random
import re

import pytest

import nnvet
from support.command import ROOT, run
from support.placing import device_file, place

CONV = """%y:i8[1,2,3,4]{scale=0.5 zero=3} = CONV_2D %x:i8[1,6,6,2]{scale=0.25}, \
%w:i8[4,3,1,2]{const scale=[1,2,3,4]}, _ stride_w=2 stride_h=3"""
LENIENT = {"refuses_faults": []}


def reasons(folder, require, **row):
    device = device_file(folder, ["CONV_2D"], {"rule": "r", "require": require, **row}, **LENIENT)
    [node] = place(CONV, device)["nodes"]
    return [reason["message"] for reason in node["reasons"]]


@pytest.mark.parametrize(
    ("require", "message"),
    [
        ("stride_h <= 2", "stride_h is 3, expected at most 2"),
        ("4 <= stride_h <= 8", "stride_h is 3, expected at least 4"),
        ("stride_w == stride_h", "stride_w is 2, expected 3 (stride_h)"),
        ("inputs[1].shape[-3] < 3", "filter.shape[-3] is 3, expected below 3"),
        ("len(inputs[1].scales) == 1", "len(filter.scales) is 4, expected 1"),
        ("input.type in (i16, u8, f32)", "input.type is i8, expected i16, u8 or f32"),
        ("padding == VALID", "padding is SAME, expected VALID"),
        ("output.shape[1:3] == [2, 2]", "output.shape[1:3] is [2,3], expected [2,2]"),
        ("filter.constant and input.constant", "input is not constant"),
        ("not filter.constant", "filter is constant"),
        ("bias.present", "bias is not present"),
        (
            "stride_w == 1 or output.zero_point == 0",
            "expected stride_w == 1 or output.zero_point == 0, but stride_w is 2, "
            "output.zero_point is 3",
        ),
    ],
)
def test_a_breach_gives_both_sides(require, message, tmp_path):
    assert reasons(tmp_path, require) == [message]


@pytest.mark.parametrize(
    "require", ["bias.rank == 9", "input.shape[7] == 9", "1 // 0 == 9", "not known(bias.type)"]
)
def test_what_is_unknown_breaks_no_row(require, tmp_path):
    assert reasons(tmp_path, require) == []


def test_a_row_for_each_tensor_names_each(tmp_path):
    found = reasons(
        tmp_path, "tensor.scale == 1", each="tensors", message="{tensor}: {tensor.scale}"
    )
    assert found == ["input: 0.25", "output: 0.5"]


def number(rng, depth):
    if depth == 0:
        return rng.choice(["stride_w", "stride_h", "1", "5", "-2", "7", "sizes[2]", "sizes[-1]"])
    a, b = number(rng, depth - 1), number(rng, rng.randrange(depth))
    forms = [f"{a} {sign} {b}" for sign in ["+", "-", "*", "//", "%"]]
    forms += [f"({a})", f"-{a}", f"abs({a})", f"max({a}, {b})", f"({a}) ** 2"]
    forms += [f"({a} if {flag(rng, depth - 1)} else {b})", f"len(sizes[{a}:] + [{b}])"]
    forms += [f"{name}(n for n in sizes[1:] + [{a}] if n != 2)" for name in ("sum", "min", "prod")]
    return rng.choice(forms)


def flag(rng, depth):
    a, b, c = (number(rng, depth) for _ in range(3))
    forms = [f"{a} {sign} {b}" for sign in ["==", "!=", "<", "<=", ">", ">="]]
    forms += [
        f"{a} < {b} <= {c}",
        f"{a} not in ({b}, {c})",
        f"not {a} > {b} or {b} > {c} and {a} > 0",
    ]
    return rng.choice(forms)


def test_expressions_mean_what_they_mean_in_python(tmp_path, request):
    rng = random.Random(request.config.option.seed)
    names = {"stride_w": 2, "stride_h": 3, "sizes": [1, 6, 6, 2], "prod": math.prod}
    expected = {}
    while len(expected) < 300:
        text = rng.choice([number, flag])(rng, 3)
        try:
            value = int(eval(text, names))
        except ZeroDivisionError:
            continue
        if abs(value) < 2**24:
            expected[text] = value
    rows = [{"rule": "r", "require": "False", "message": f"{{{text}}}"} for text in expected]
    device = device_file(tmp_path, ["CONV_2D"], *rows, define={"sizes": "input.shape"}, **LENIENT)
    [node] = place(CONV, device)["nodes"]
    found = [int(reason["message"]) for reason in node["reasons"]]
    assert dict(zip(expected, found, strict=True)) == expected


SOUND = """{
  "nnvet_device": 1, "name": "npu",
  "summary": "It says \\"stride\\".",
  "tflite": {
    "operators": ["CONV_2D",
                  "ADD"],
    "constraints": [
      {"rule": "stride", "operators": ["CONV_2D"],
       "require": "stride_w <= 2"},
      {"rule": "type", "each": "inputs", "require": "tensor.type == i8"}
    ]
  }
}"""


def complaint(folder, content):
    (folder / "npu.json").write_bytes(content)
    process = run("place", "--on", "npu.json", "-", input=CONV.encode(), cwd=folder)
    assert (process.returncode, process.stdout) == (2, b"")
    return process.stderr.decode()


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"ADD"]', '"ADD",]', 6, "unexpected token"),
        ('"ADD"', '"AD"', 6, 'tflite has no operator "AD"'),
        ('device": 1', 'device": 2', 2, "version 1 only"),
        ('"npu"', '"My NPU"', 2, "small letters"),
        ('"each"', '"every"', 10, 'unknown key "every"'),
        ('"rule": "type", ', "", 10, 'lacks "rule"'),
        ('"inputs"', "7", 10, '"each" must be a string'),
        ("stride_w <=", "stride_x <=", 9, "at `stride_x`: it is no option or operand"),
        ("<= 2", "<= 2)", 9, "at `)`"),
        ("<= 2", "<=", 9, "at its end: a value is expected"),
        ("tensor.type", "tensor.kind", 10, "no such property"),
        ("stride_w", "(" * 999 + "1" + ")" * 999, 9, "nests too deeply"),
        ("stride_w", "1" + " + 1" * 999, 9, "nests too deeply"),
        ('"each"', '"effect": "ignore", "each"', 10, "expected one of cpu, refuse"),
        ('"each"', '"message": "{tensor", "each"', 10, "a { with no }"),
        ('"each"', '"rule": "again", "each"', 10, "duplicate"),
        ('"each": "inputs", ', "", 10, "at `tensor`: there is no `tensor` here"),
        ('"inputs"', '"inputs[0]"', 10, "a list is expected"),
        ('"constraints"', '"partitions": 0, "constraints"', 7, "leave it out for any number"),
        ('"constraints"', '"unread": "inputs[1]", "constraints"', 7, "a list of tensors"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_has_its_line_and_cause(old, new, line, cause, tmp_path):
    said = complaint(tmp_path, SOUND.replace(old, new).encode())
    assert f"line {line}: " in said
    assert cause in said


@pytest.mark.parametrize(
    ("require", "part", "cause"),
    [
        ("padding == VALD", "VALD", "it is no operator and no choice"),
        ("input.type == INT8", "INT8", "it is no operator and no choice"),
        ("input.producer != CONV2D", "CONV2D", "it is no operator and no choice"),
        ("input.type == 'int8'", "'int8'", "a type is expected"),
        ("input.type in (i8, 'int16')", "'int16'", "a type is expected"),
        ("padding == 0", "0", "a word is expected"),
        ("input.shape <= 64", "input.shape", "a number or a flag is expected"),
        ("input.shape == 64", "64", "a list of numbers"),
        ("input.type <= i8", "input.type", "a number or a flag is expected"),
        ("filter", "filter", "a number or a flag is expected"),
        ("not input.dynamic_axes", "input.dynamic_axes", "a number or a flag is expected"),
        ("inputs.rank == 4", "inputs", "a tensor is expected"),
        ("input[0] == 1", "input", "a list is expected"),
        ("stride_w in 2", "2", "a list is expected"),
        ("input.shape in (1, 2)", "1", "a list of numbers"),
        ("max(inputs) < 9", "inputs", "a list of numbers"),
        ("stride_w in range(1, 3)", "(1, 3)", "a number or a flag is expected"),
        ("is_small", "is_small", "there is no `tensor` here"),
    ],
)
def test_a_row_that_could_say_nothing_of_any_node_is_a_mistake(require, part, cause, tmp_path):
    row = {"rule": "r", "require": require}
    device = device_file(tmp_path, ["CONV_2D"], row, define={"is_small": "tensor.rank < 3"})
    assert f"at `{part}`: {cause}" in complaint(tmp_path, device.read_bytes())


@pytest.mark.parametrize(
    ("device", "source"),
    [("ethos-u55-32", "ethos-u55"), ("ethos-u85-128", "ethos-u85"), ("gpu", "gpu")],
)
def test_a_built_in_device_is_its_file(device, source):
    def read(name):
        return json.loads((ROOT / "src" / "devices" / "built_in" / f"{name}.json").read_bytes())

    expected = read(source) | {"name": device}
    for key, items in read("plain-kernels").items() if device == "gpu" else ():
        expected["tflite"][key] += items
    assert json.loads(str(nnvet.Device(device))) == expected


def test_any_of_several_rows_tolerates_a_fault(tmp_path):
    rows = [{"rule": "type", "effect": "tolerate", "when": f"input.rank == {n}"} for n in (1, 2)]
    device = device_file(tmp_path, ["ABS"], *rows)
    placed = [place(f"%y:bool{s} = ABS %x:bool{s}", device) for s in ("[2]", "[2,2]", "[2,2,2]")]
    found = [(each["refused"], each["check_errors"]) for each in placed]
    assert found == [(False, 1), (False, 1), (True, 0)]


def test_shared_definitions_and_lists_are_worded_at_once(tmp_path):
    wide = {"d0": "1"} | {f"d{i + 1}": f"[{f'd{i},' * 99}]" for i in range(20)}
    row = {"rule": "r", "require": "not (True or known(d20))"}
    device = device_file(tmp_path, ["CONV_2D"], row, define=wide, **LENIENT)
    assert place(CONV, device)["cpu_nodes"] == 1
    assert reasons(tmp_path, "False", message="{[[1], [[2]]]}") == ["[[1],[...]]"]


def test_a_file_as_an_editor_on_windows_saves_it_is_the_same(tmp_path):
    (tmp_path / "plain.json").write_text(SOUND)
    (tmp_path / "saved.json").write_bytes(SOUND.replace("\n", "\r\n").encode("utf-8-sig"))
    assert place(CONV, tmp_path / "saved.json") == place(CONV, tmp_path / "plain.json")


def test_a_wrong_name_lists_the_devices_and_a_vast_file_is_refused(tmp_path):
    assert "ethos-u85-2048" in run("place", "--on", "ethos", "-").stderr.decode()
    assert "at most 1048576 bytes" in complaint(tmp_path, SOUND.encode() + b" " * 2**20)


def test_rows_that_take_too_long_are_a_limit(tmp_path):
    doubling = {"d0": "tensor.rank"} | {f"d{i + 1}": " + ".join([f"d{i}"] * 4) for i in range(9)}
    row = {"rule": "r", "each": "inputs", "require": "sum(d9 for i in range(99)) > 0"}
    device = device_file(tmp_path, ["CONV_2D"], row, define=doubling)
    assert [error["rule"] for error in place(CONV, device)["errors"]] == ["file/limit"]


def test_a_definition_follows_the_node_its_marks_and_the_tensor(tmp_path):
    define = {"width": "input.shape[0]", "is_marked": "output.marked", "own": "tensor.shape[0]"}
    rows = [
        {"rule": "mark", "effect": "mark", "when": "not is_marked and width > 2"},
        {
            "rule": "r",
            "each": "tensors",
            "require": "False",
            "message": "{[width, is_marked, own]}",
        },
    ]
    device = device_file(tmp_path, ["ABS"], *rows, define=define, **LENIENT)
    model = "%a:f32[5] = ABS %x:f32[2]\n%b:f32[7] = ABS %y:f32[3]\n"
    said = [[own["message"] for own in node["reasons"]] for node in place(model, device)["nodes"]]
    assert said == [["[2,0,2]", "[2,0,5]"], ["[3,1,3]", "[3,1,7]"]]


def test_words_of_a_device_file_stay_text(tmp_path):
    row = {"rule": "r", "require": "'\x1b[2J' == ''", "help": "\x1b[2J", "message": "\x1b[2J"}
    device = device_file(tmp_path, ["CONV_2D"], row, {**row, "message": ""}, **LENIENT)
    for form in "text", "html":
        output = run("place", "--on", device, "--format", form, "-", input=CONV.encode()).stdout
        assert b"\\x1b[2J" in output
        assert b"\x1b" not in output


def test_version_1_opens_whole():
    path = ROOT / "tests" / "stored" / "device-1.json"
    assert json.loads(str(nnvet.Device(path))) == json.loads(path.read_text())
    model = "%a:f32[9] = ABS %x:f32[9]\n%s:i32[1] = SHAPE %a out_type=i32\n%d:f32[9] = NEG %x\n"
    nodes = place(model + "output %a %s", path)["nodes"]
    found = [(node["on"], node["message"]) for node in nodes]
    assert found == [("cpu", "input is 9 wide"), ("folded", None), ("folded", None)]


def test_the_manuals_example_works(tmp_path):
    manual = (ROOT / "docs" / "device-files.md").read_text(encoding="utf-8")
    (tmp_path / "npu.json").write_text(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])
    [node] = place(CONV, tmp_path / "npu.json")["nodes"]
    assert "CONV_2D/stride" in [reason["rule"] for reason in node["reasons"]]
