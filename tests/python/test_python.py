"""The Python package, from build/site-packages, says what the command says."""

import copy
import dataclasses
import json
import os
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import nnvet
from builders import onnx_models
from nnvet import _library
from support import outsized
from support.command import ROOT, run
from support.firmware import code_of
from support.odd_names import NAMES, Page, onnx_model, tflite, tosa
from support.packages import package
from support.rewriting import binary
from support.running import ENDLESS

STALE = """input %x:f32[?=1,3]{name="x"}
%a:f32[9]{name="a"} = ABS %x
%b:f32[?=1,3]{name="b"} = TANH %a
%y:f32[?=1,3]{name="y"} = NEG %b
output %y
"""
DOUBLE = """nnvet 1 tosa 1.0
input %x:i32[2,2]{name="x"}
%y:i32[2,2]{name="y"} = ADD %x, %x
output %y
"""
TOTAL = b"""nnvet 1 tosa 1.0
input %x:f32[]{name="x"}
%v:f32[]{variable name="total" data=[5]} = VARIABLE
%before:f32[] = VARIABLE_READ %v
%y:f32[]{name="y"} = ADD %before, %x
%v = VARIABLE_WRITE %y
output %y
"""
SQUARE = np.array([[1, 2], [3, 4]], np.int32)


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    contents = {
        "faulty.tflite": binary((ROOT / "examples" / "faulty.nnvet").read_text()),
        "stale.tflite": binary(STALE),
        "stale.circle": binary(f"nnvet 1 circle\n{STALE}"),
        "double.tosa": binary(DOUBLE),
        "classifier.onnx": onnx_models.classifier(),
        "cut.tflite": binary(STALE)[:100],
        "empty.onnx": b"",
        "resolver.cc": b"resolver.AddAbs();",
    }
    for name, content in contents.items():
        Path(name).write_bytes(content)


def command_json(*arguments):
    return json.loads(run(*arguments, "--format=json").stdout)


def command_text(*arguments):
    return run(*arguments).stdout.decode()


def as_flags(options):
    flags = {f"--{name.replace('_', '-')}": value for name, value in options.items()}
    return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


def python(*arguments):
    environment = os.environ | {"PYTHONPATH": str(Path(nnvet.__file__).parent.parent)}
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize(
    ("path", "options", "verdict"),
    [
        ("faulty.tflite", {}, "invalid"),
        ("faulty.tflite", {"target": "litert@2.14", "ignore": "bias-length"}, "invalid"),
        ("stale.tflite", {}, "valid"),
        ("faulty.tflite", {"no_delegates": True}, "invalid"),
        ("stale.tflite", {"strict": True}, "invalid"),
        ("stale.tflite", {"resolver": "resolver.cc", "arena_size": 8}, "invalid"),
        ("stale.tflite", {"target": "ort"}, "unreadable"),
        ("stale.circle", {"target": "luci", "lenient": True, "ignore": "result-shape"}, "valid"),
        ("double.tosa", {"tosa_extension": "none", "tosa_level": "8K"}, "valid"),
        ("classifier.onnx", {"target": "ort"}, "valid"),
        ("cut.tflite", {}, "invalid"),
        ("empty.onnx", {}, "unreadable"),
        ("missing.onnx", {}, "unreadable"),
    ],
)
def test_a_report_has_every_field_of_the_json(path, options, verdict):
    report = nnvet.check(path, **options)
    assert report.verdict == verdict
    assert bool(report) == report.valid == (verdict == "valid")
    fields = dataclasses.asdict(report)
    fields["diagnostics"] = list(fields.pop("findings"))
    fields["conditions"] = list(fields["conditions"])
    assert [fields.pop(name) for name in ["project", "baseline", "known"]] == [None, None, ()]
    assert command_text(path, *as_flags(options)).startswith(fields.pop("text"))
    assert fields == command_json(path, *as_flags(options))


def test_a_tensor_has_every_field_of_the_json():
    model = b"""nnvet 1 onnx
        %y:?[*] = Add %x:f32[n,?,2], %c:f32[]{data=[1]}
        %z:?[*] = custom "a" "B" %y
        output %y
    """
    printed = json.loads(run("shapes", "--format=json", "-", input=model).stdout)["values"]
    tensors = [dataclasses.asdict(tensor) for tensor in nnvet.shapes(model).values]
    assert json.loads(json.dumps(tensors)) == printed
    assert {tensor["shape"] for tensor in tensors} >= {(), None}


def test_a_profile_narrows_tosa():
    assert nnvet.check(TOTAL, tosa_profile=["PRO-INT", "PRO-FP"], tosa_extension="EXT-VARIABLE")
    report = nnvet.check(TOTAL, tosa_profile="PRO-INT", tosa_extension="all")
    assert "ADD/profile" in [finding.rule for finding in report.findings]


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_a_model_may_be_bytes(kind):
    report = nnvet.check(kind(Path("faulty.tflite").read_bytes()))
    assert report.findings == nnvet.check(Path("faulty.tflite")).findings
    assert len(report.findings) == 3
    assert nnvet.check(kind(b"")).verdict == "unreadable"


def test_reports_and_errors_can_pass_between_processes():
    report = nnvet.check("faulty.tflite")
    assert pickle.loads(pickle.dumps(report)) == copy.deepcopy(report) == report
    with pytest.raises(nnvet.ModelError, match="bias has 16 elements") as caught:
        report.require_valid()
    assert pickle.loads(pickle.dumps(caught.value)).report == report


@pytest.mark.parametrize(
    ("options", "error", "complaint"),
    [
        ({"target": "tflite"}, nnvet.OptionError, "unknown target 'tflite'; there are litert"),
        ({"target": "all"}, nnvet.OptionError, "one target"),
        ({"target": "tflm\0x"}, nnvet.OptionError, "NUL"),
        ({"target": ["tflm"]}, TypeError, "must be a str"),
        ({"ignore": ["rank", "rnak"]}, nnvet.OptionError, "unknown rule 'rnak'"),
        ({"arena_size": -1}, nnvet.OptionError, "arena_size is -1"),
        ({"arena_size": 2**64}, nnvet.OptionError, "arena_size is"),
        ({"pointer_bits": 16}, nnvet.OptionError, "expected 32 or 64"),
        ({"npu": "ethos-u99"}, nnvet.OptionError, "ethos-u99"),
        ({"npu": "ethos-u55-128", "target": "litert"}, nnvet.OptionError, "npu needs the target"),
        ({"arena_size": "64K"}, TypeError, "must be an int"),
        ({"tosa_level": "9K"}, nnvet.OptionError, "unknown TOSA level"),
        ({"resolver": "missing.cc"}, FileNotFoundError, "missing.cc"),
        ({"resolver": "empty.onnx"}, nnvet.OptionError, "no operator is registered"),
        ({"resolver": "resolver.cc", "target": "litert"}, nnvet.OptionError, "needs the target"),
        ({"model": "stale.tflite\0x"}, nnvet.OptionError, "NUL"),
        ({"model": 3}, TypeError, "a path or bytes, not int"),
    ],
)
def test_a_wrong_argument_is_named(options, error, complaint):
    with pytest.raises(error, match=complaint):
        nnvet.check(**{"model": "stale.tflite"} | options)


@pytest.mark.parametrize("path", ["stale.tflite", "double.tosa", "classifier.onnx"])
def test_needs_show_and_draw(path):
    fields = dataclasses.asdict(nnvet.needs(path))
    assert fields.pop("text") == command_text("needs", path)
    assert json.loads(json.dumps(fields)) == command_json("needs", path)
    assert nnvet.show(path) == command_text("show", path)
    assert nnvet.draw(path) == command_text("show", path, "--format=html")
    target = nnvet.targets(path)[-1]
    drawn = command_text("show", path, "--format=dot", "--target", target)
    assert nnvet.draw(path, target, format="dot") == drawn


@pytest.mark.parametrize("call", [nnvet.needs, nnvet.show, nnvet.draw, nnvet.targets, nnvet.run])
def test_a_call_that_needs_a_graph_says_why_there_is_none(call):
    with pytest.raises(nnvet.ModelError) as caught:
        call("empty.onnx")
    assert [finding.rule for finding in caught.value.report.findings] == ["file/empty"]


def test_explain():
    assert nnvet.explain("CONV_2D/bias-length") == command_text("explain", "CONV_2D/bias-length")
    with pytest.raises(nnvet.OptionError, match="unknown rule"):
        nnvet.explain("CONV_2D/bias")


def test_a_folder_gives_what_the_command_checks(tmp_path):
    package(tmp_path / "deep" / "package")
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    (tmp_path / "deep" / ".hidden.tflite").touch()
    lines = run("--format=json", tmp_path).stdout.splitlines()
    found = [str(path) for path in nnvet.find_models(tmp_path)]
    assert found == [json.loads(line)["file"] for line in lines]
    assert len(found) == 9


def test_a_folder_with_no_model_does_not_pass():
    Path("nothing").mkdir()
    with pytest.raises(nnvet.ModelError, match="no model file"):
        nnvet.find_models("nothing")


def test_draw_takes_options_and_only_targets_that_read_the_model():
    assert nnvet.draw("faulty.tflite", "all") == nnvet.draw("faulty.tflite")
    assert "bias-length" not in nnvet.draw("faulty.tflite", ignore="bias-length")
    with pytest.raises(nnvet.ModelError, match="ort"):
        nnvet.draw("faulty.tflite", "ort")
    process = run("show", "--format=html", "--target=ort", "faulty.tflite")
    assert process.returncode == 2
    assert b"ort" in process.stderr


def test_a_code_of_the_gate_is_explained():
    assert nnvet.explain(code_of("file/truncated")).startswith("file/truncated (error")


@pytest.mark.parametrize(
    ("call", "options", "flags"),
    [
        (nnvet.fix, {}, []),
        (nnvet.fix, {"input_shape": {"x": (4, 3)}}, ["--input-shape=x=4,3"]),
        (nnvet.fix, {"input_shape": (4, 5), "unsafe": True}, ["--input-shape=4,5", "--unsafe"]),
        (nnvet.extract, {"nodes": range(1, 3)}, ["--node=1-2"]),
        (nnvet.extract, {"nodes": 0, "strip_weights": True}, ["--node=0", "--strip-weights"]),
        (nnvet.extract, {"from_values": "a", "to_values": [2]}, ["--from=a", "--to=%2"]),
    ],
)
def test_a_rewrite_writes_the_same_file(call, options, flags):
    arguments = [call.__name__, "stale.tflite", "-o", "out.tflite", "--target=tflm", *flags]
    result = call("stale.tflite", "out.tflite", "tflm", **options)
    written = Path("out.tflite").read_bytes()
    Path("out.tflite").unlink()
    expected = command_json(*arguments)
    assert written == Path("out.tflite").read_bytes()
    assert [dataclasses.asdict(change) for change in result.changes] == expected["changes"]
    assert result.report.verdict == expected["verdict"]
    assert result.text == command_text(*arguments)


@pytest.mark.parametrize(
    ("call", "options", "error", "complaint"),
    [
        (nnvet.fix, {"output": "./stale.tflite"}, nnvet.RewriteError, "nothing was written"),
        (nnvet.fix, {"output": "no/out.tflite"}, nnvet.RewriteError, "No such file"),
        (nnvet.fix, {"input_shape": {"z": (1, 3)}}, nnvet.RewriteError, "cannot fix"),
        (nnvet.fix, {"input_shape": (-1, 3)}, nnvet.OptionError, "is -1"),
        (nnvet.extract, {}, nnvet.OptionError, "give either"),
        (nnvet.extract, {"nodes": 3}, nnvet.OptionError, "no node 3"),
        (nnvet.extract, {"nodes": 2**32}, nnvet.OptionError, "expected 0 to"),
        (nnvet.extract, {"nodes": 0, "graph": 1}, nnvet.OptionError, "no graph 1"),
        (nnvet.extract, {"to_values": "z"}, nnvet.OptionError, "no value 'z'"),
    ],
)
def test_a_refused_rewrite_writes_nothing(tmp_path, call, options, error, complaint):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(error, match=complaint):
        call("stale.tflite", **{"output": "out.tflite"} | options)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("array", [SQUARE, SQUARE.T, SQUARE[::-1], SQUARE.astype(">i4")])
def test_run_takes_any_layout(array):
    for inputs in array, {"x": array}:
        outputs = nnvet.run("double.tosa", inputs)
        assert outputs.keys() == {"y"}
        np.testing.assert_array_equal(outputs["y"], array * 2, strict=True)


@pytest.mark.parametrize(
    ("inputs", "error", "complaint"),
    [
        (SQUARE.astype(np.float32), nnvet.InputError, "cannot use the input 'x'"),
        (SQUARE.astype(object), nnvet.InputError, "cannot use the input 'x'"),
        (SQUARE.ravel(), nnvet.InputError, "cannot use the input 'x'"),
        ({"z": SQUARE}, nnvet.InputError, "no input 'z'"),
        (None, nnvet.ModelError, "run/"),
        (SQUARE << 28, nnvet.ModelError, r"ADD/overflow.*input1\[1,1\]"),
    ],
)
def test_a_runner_goes_on_after_a_fault(inputs, error, complaint):
    with nnvet.Runner("double.tosa") as runner:
        with pytest.raises(error, match=complaint):
            runner.run(inputs)
        assert runner.run(SQUARE)["y"].tolist() == [[2, 4], [6, 8]]
        assert runner.report.valid


def test_a_runner_keeps_its_variables_and_threads_take_turns():
    with nnvet.Runner(bytearray(TOTAL), precise=True) as runner, ThreadPoolExecutor(4) as pool:
        assert [(port.name, port.shape) for port in runner.variables] == [("total", ())]
        totals = pool.map(lambda _: float(runner.run(np.float32(1))["y"]), range(100))
        assert sorted(totals) == list(range(6, 106))
        np.testing.assert_array_equal(runner.variable("total"), np.float64(105), strict=True)
    with pytest.raises(nnvet.Error, match="closed"):
        runner.run()


def test_a_run_has_limits():
    with pytest.raises(nnvet.ModelError, match="iteration"):
        nnvet.run(ENDLESS.encode(), max_iterations=10)
    with pytest.raises(nnvet.ModelError, match="memory"):
        nnvet.run(TOTAL, np.float32(1), max_memory=4)


def test_other_threads_run_while_the_library_works():
    # The library waits for a pipe that only Python can fill, so with the GIL held it would hang.
    os.mkfifo("pipe")
    script = """if True:
        import pathlib, threading, nnvet
        model = pathlib.Path("stale.tflite").read_bytes()
        threading.Thread(target=pathlib.Path("pipe").write_bytes, args=[model]).start()
        print(nnvet.check("pipe").verdict)
    """
    assert python("-c", script).stdout == "valid\n"


def test_the_module_is_the_command_and_needs_no_numpy():
    process = python("-m", "nnvet", "faulty.tflite")
    assert (process.returncode, process.stdout) == (1, command_text("faulty.tflite"))
    script = "import sys, nnvet; sys.modules['numpy'] = None; nnvet.run('double.tosa')"
    assert "needs NumPy: pip install numpy" in python("-c", script).stderr


class Cell(Page):
    def handle_starttag(self, tag, attributes):
        assert tag in {"div", "p", "b", "pre", "table", "tr", "td", "code", "br", "small"}
        assert not any("Q" in value for _, value in attributes)


@pytest.mark.parametrize("kind", NAMES)
def test_names_stay_text_in_a_notebook(kind):
    name, expected = NAMES[kind]
    odd_path = Path(os.fsdecode(name))
    odd_path.write_bytes(binary(STALE))
    results = [nnvet.check(odd_path), nnvet.needs(odd_path)]
    results += [nnvet.check(model) for model in (tflite(name), tosa(name, True), onnx_model(name))]
    results += [nnvet.needs(tflite(name)), nnvet.fix(tflite(name), "out")]
    for result in results:
        for text in "\n".join(Cell(result._repr_html_()).texts), str(result):
            assert expected in text
            assert text.replace("\n", "").isprintable()
        assert repr(result).isprintable()
    port = name.decode(errors="surrogateescape")
    assert nnvet.run(tosa(name), {port: SQUARE[0]})[port + "1"].tolist() == [2, 4]


def test_a_notebook_folds_the_findings_of_a_rule():
    report = nnvet.check(b"%y:f32[3] = ABS %x:f32[2]\n" * 50, "tflm")
    texts = Cell(report._repr_html_()).texts
    assert texts.count("ABS/result-shape") == 5
    assert "and 45 more of ABS/result-shape" in texts


def test_the_prototypes_have_as_many_parameters_as_the_headers():
    headers = "".join(path.read_text() for path in (ROOT / "include" / "nnvet").iterdir())
    declared = dict(re.findall(r"(nnvet_\w+)\(([^)]*)\);", re.sub("//.*", "", headers)))
    for name, (_, *parameters) in _library._PROTOTYPES.items():
        if name.startswith("nnvet_"):
            count = 0 if declared[name] == "void" else declared[name].count(",") + 1
            assert len(parameters) == count, name


def test_a_limit_is_not_taken_for_want_of_memory():
    with pytest.raises(nnvet.Error, match="limits"):
        nnvet.needs(outsized.doubling_onnx_functions())
    with pytest.raises(nnvet.Error, match="limits"):
        nnvet.show(outsized.shared_name())
