"""The command, as a user or a script meets it."""

import json
import os
import subprocess

import pytest

from builders.schema import pack
from builders.text import build
from support.command import NNVET, ROOT, check, on_terminal, run, summaries
from support.golden_files import model_cases

VALID = "%y:f32[2] = ABS %x:f32[2]\n"
STALE = "%y:f32[3] = ABS %x:f32[2]\n"
INVALID = "%y:f32[2] = ADD %a:f32[2], %b:f32[3]\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in ("valid", VALID), ("stale", STALE), ("invalid", INVALID):
        (tmp_path / f"{name}.tflite").write_bytes(pack(build(text)))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def text_of(model, *flags):
    return run(*flags, "-", input=model.encode()).stdout.decode()


def files_checked(*paths):
    lines = run("--format", "json", *paths).stdout.splitlines()
    return [(report["file"], report["verdict"]) for report in map(json.loads, lines)]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("valid.tflite", 0),
        ("check valid.tflite stale.tflite", 0),
        ("--strict valid.tflite", 0),
        ("stale.tflite --strict", 1),
        ("--strict --ignore result-shape stale.tflite", 0),
        ("invalid.tflite valid.tflite", 1),
        ("--ignore ADD/broadcast invalid.tflite", 0),
        ("--ignore */broadcast invalid.tflite", 0),
        ("--ignore MUL/broadcast invalid.tflite", 1),
        ("invalid.tflite missing.tflite valid.tflite", 2),
        ("--ignore file/open missing.tflite", 2),
        ("show invalid.tflite", 0),
        ("show missing.tflite", 2),
        ("--format json needs valid.tflite", 0),
        ("--format yaml --format json valid.tflite", 0),
        ("--str stale.tflite", 1),
        ("fix --t tflm stale.tflite -o fixed.tflite", 0),
        ("--strict fix stale.tflite", 2),
        ("targets --format text", 0),
    ],
)
def test_exit_status(folder, arguments, status):
    assert run(*arguments.split()).returncode == status


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("", "no model given"),
        ("--frobnicate x", "unknown option '--frobnicate'"),
        ("-q x", "unknown option '-q'"),
        ("--strict -qh x", "unknown option '-q'"),
        ("--strict=1 x", "unknown option '--strict=1'"),
        ("--t tflm x", "unknown option '--t'"),
        ("fix --strict x", "unknown option '--strict'"),
        ("needs --strict x", "only check takes the option 'strict'; see nnvet --help"),
        ("needs --format sarif x", "'sarif'; use text or json"),
        ("rules --format json", "'json'; use text\n"),
        ("rules x", "unexpected argument 'x'"),
        ("explain", "no rule or operator given"),
        ("x --target", "a value must follow '--target'"),
        ("fix --arena-size=1 x", "unknown option '--arena-size=1'; see nnvet fix --help"),
        ("--target ort@9 x", "there are ort@1.0 to ort@1.32"),
        ("--target abacus x", "unknown target 'abacus'"),
        ("--format yaml x", "unsupported format 'yaml'"),
        ("--ignore ADD/nothing x", "unknown rule 'ADD/nothing'"),
        ("--ignore NOTHING/rank x", "unknown rule 'NOTHING/rank'"),
        ("explain nothing", "unknown rule or operator 'nothing'"),
        ("show a b", "unexpected argument 'b'"),
        ("show --strict a", "only check takes"),
        ("- -", "only once"),
    ],
)
def test_bad_usage_names_its_cause(arguments, complaint):
    process = run(*arguments.split())
    assert (process.returncode, process.stdout) == (2, b"")
    assert complaint in process.stderr.decode()


def test_json_has_the_documented_fields(folder):
    assert json.loads(run("--format", "json", "./stale.tflite").stdout) == {
        "file": "./stale.tflite",
        "format": "tflite",
        "target": "litert",
        "verdict": "valid",
        "oldest_release": None,
        "unchecked": 0,
        "blind": 0,
        "errors": 0,
        "unpredictable": 0,
        "warnings": 1,
        "complete": True,
        "conditions": [],
        "diagnostics": [
            {
                "rule": "ABS/result-shape",
                "severity": "warning",
                "graph": 0,
                "node": 0,
                "op": "ABS",
                "message": "output is [3], expected [2]",
                "value": None,
                "name": None,
                "line": None,
                "consequence": None,
                "help": "declare the shape that follows from the inputs, or convert the model "
                "again; some runtimes size their buffers by it",
                "member": None,
                "location": None,
                "fix": "safe",
                "kernel": "xnnpack",
                "declined": None,
            }
        ],
    }


def test_each_target_gets_a_line(folder):
    flags = ["--target", "litert", "--target", "tflm"]
    assert files_checked(*flags, "valid.tflite") == [("valid.tflite", "valid")] * 2


def test_text_marks_the_operand_and_folds_repeats():
    node = '%y:f32[]{{name="up"}} = DEPTH_TO_SPACE %x:f32[1,2,3,{}] block_size=2\n'
    model = 'graph "main"\n' + node.format(6) * 12 + node.format(7) + 'custom "Mine" %x\n'
    assert text_of(model, "--target", "litert", "--ignore", "operator/custom").splitlines() == [
        "error[DEPTH_TO_SPACE/depth]: input[3] is 6, expected a multiple of 4",
        '  --> -:2, graph 0 "main", node 0 "up" on XNNPACK, and 11 more nodes',
        "   |  %y:f32[] = DEPTH_TO_SPACE %x:f32[1,2,3,6]",
        "   |                            ^^^^^^^^^^^^^^^",
        "   = also node 12: input[3] is 7, expected a multiple of 4",
        "   = litert refuses this model when it allocates tensors",
        "   = help: change block_size, or the channels before it",
        "",
        "-: invalid for litert: 13 errors of 1 kind, 1 node unchecked",
    ]


def test_a_finding_names_the_kernel_unless_there_is_only_one():
    model = "%y:i8[3]{scale=1} = SOFTMAX %x:i8[3]{scale=1} beta=1"
    (finding,) = check(model)["diagnostics"]
    assert finding["kernel"] == "plain"
    assert finding["declined"] == "input has a type that XNNPACK does not take here"
    assert "node 0 on the plain kernel\n" in text_of(model)
    for flags in ["--no-delegates"], ["--target", "litert@2.19"]:
        finding = check(model, *flags)["diagnostics"][0]
        assert (finding["kernel"], finding["declined"]) == ("plain", None)
    finding = check(model, "--target", "tflm")["diagnostics"][0]
    assert (finding["kernel"], finding["declined"]) == (None, None)
    assert "node 0\n" in text_of(model, "--target", "tflm")


def test_explain_says_where_xnnpack_differs():
    page = run("explain", "CONV_2D/bias-length").stdout.decode()
    assert "  litert: error; it refuses this model when it allocates tensors\n" in page
    assert "  litert with XNNPACK: error; it can read or write out of bounds" in page
    assert b"XNNPACK" not in run("explain", "CONV_3D/bias-length").stdout


def test_rules_of_one_target_have_its_severities():
    def listed(*flags):
        return {
            tuple(line.split()[:2]) for line in run("rules", *flags).stdout.decode().splitlines()
        }

    assert ("graph/order", "warning") in listed("--target=ort") - listed("--target=onnx")
    assert ("plan/count", "error") in listed("--target=tflm") - listed("--target=litert")
    assert not any(name.startswith("CONV_2D/") for name, _ in listed("--target=ort"))


def test_needs_says_if_the_resolver_is_no_use():
    assert b"cannot run" in run("needs", "-", input=b"%y:f32[2] = GELU %x:f32[2]").stdout
    assert b"cannot run" not in run("needs", "-", input=b"%y:f32[2] = ABS %x:f32[2]").stdout


def test_fix_for_a_device_ends_with_the_placement(tmp_path):
    model = b"%y:f32[2] = ABS %x:f32[2]\noutput %y"
    process = run("fix", "--for=xnnpack", "-", "-o", "out.tflite", input=model, cwd=tmp_path)
    assert process.stdout.endswith(b"out.tflite: 1 of 1 node on xnnpack\n")


def test_a_sound_file_is_not_called_unreadable():
    model = b"%y:f32[2] = ABS %x:f32[2]"
    assert run("--target=ort", "-", input=model).stdout.endswith(b"-: not checked\n")
    assert run("run", "-", input=model).stdout.endswith(b"-: not run\n")


def test_text_lists_many_missing_operators_with_their_layers():
    model = "".join(
        f'%y:f32[]{{name="layer{n}"}} = custom "FlexOp{n}" %x:f32[]\n' for n in range(30)
    )
    text = text_of(model, "--target", "litert")
    for n in range(1, 30):
        assert f'also node {n} "layer{n}": "FlexOp{n}" is a TensorFlow operator' in text


def test_findings_past_the_limit_are_counted():
    report = check("value %x:f32[-1]\n" * 100_005)
    assert (report["errors"], len(report["diagnostics"])) == (100_005, 100_000)


def test_calls_may_nest_64_deep():
    def nested(depth):
        node = (
            '%y:f32[2] = STABLEHLO_COMPOSITE %x:f32[2] name="" composite_attributes=""'
            " decomposition_subgraph_index={}"
        )
        lines = [node.format(level + 1) for level in range(depth)] + [VALID]
        return "".join(f"graph\n{line}\noutput %y\n" for line in lines)

    assert summaries(check(nested(64))) == []
    assert check(nested(65))["verdict"] == "unreadable"


def test_a_folder_gives_its_models_in_order(folder):
    (folder / "deep" / ".git").mkdir(parents=True)
    (folder / "deep" / "model.bin").write_bytes(pack(build(VALID)))
    (folder / "deep" / "EMPTY.TFLITE").touch()
    (folder / "deep" / ".git" / "hidden.tflite").touch()
    (folder / "deep" / "loop").symlink_to(folder)
    (folder / "deep" / "gone.tflite").symlink_to("nowhere")
    (folder / "notes.txt").write_text("not a model")
    os.mkfifo(folder / "pipe.tflite")
    assert files_checked("./") == [
        ("./deep/EMPTY.TFLITE", "unreadable"),
        ("./deep/gone.tflite", "unreadable"),
        ("./deep/model.bin", "valid"),
        ("./invalid.tflite", "invalid"),
        ("./stale.tflite", "valid"),
        ("./valid.tflite", "valid"),
    ]
    assert run(".").stdout.endswith(b"6 files: 3 valid, 1 invalid, 2 unreadable\n")


def test_a_batch_ends_with_its_rules_gravest_and_most_widespread_first(folder):
    (folder / "twice.nnvet").write_text(STALE * 2)
    (folder / "wrong.nnvet").write_text("%y:f32[2] = MUL %a:f32[2], %b:f32[3]\n")
    (folder / "wrong2.nnvet").write_text("%y:f32[2] = MUL %a:f32[2], %b:f32[3]\n" + STALE)
    assert run(".").stdout.decode().splitlines()[-6:] == [
        " files  findings  rule                       first in",
        "     2         2  error[MUL/broadcast]       ./wrong.nnvet",
        "     1         1  error[ADD/broadcast]       ./invalid.tflite",
        "     3         4  warning[ABS/result-shape]  ./stale.tflite",
        "",
        "6 files: 3 valid, 3 invalid, 0 unreadable",
    ]


def test_the_summary_counts_a_file_once_for_all_targets(folder):
    flags = ["--target", "litert", "--target", "tflm"]
    rows = run(*flags, "invalid.tflite", "valid.tflite").stdout.decode().splitlines()
    assert rows[-3].split() == ["1", "2", "error[ADD/broadcast]", "invalid.tflite"]


@pytest.mark.parametrize(
    "arguments",
    [
        "invalid.tflite",
        "valid.tflite valid.tflite",
        "--ignore result-shape valid.tflite stale.tflite",
        "--format json .",
    ],
)
def test_the_summary_is_for_the_findings_of_several_files_in_text(folder, arguments):
    assert b"first in" not in run(*arguments.split()).stdout


def test_a_long_summary_is_cut(folder):
    goldens = ROOT / "tests" / "golden" / "litert"
    for index, case in enumerate(model_cases(goldens / "convolution.nnvet")):
        (folder / f"{index}.nnvet").write_text(case.model)
    summary = run(".").stdout.decode().split("first in\n")[1].splitlines()
    assert summary[40].endswith("more, which --format json lists")


def test_a_folder_with_no_model_does_not_pass(tmp_path):
    assert files_checked(str(tmp_path)) == [(str(tmp_path), "unreadable")]


def test_a_batch_keeps_its_order_whatever_each_file_costs(folder):
    (folder / "slow.nnvet").write_text(VALID * 5000)
    names = ["slow.nnvet", "missing", *["valid.tflite", "invalid.tflite"] * 50] * 3
    assert [name for name, _ in files_checked(*names)] == names


def test_standard_input_may_be_a_file(folder):
    with (folder / "invalid.tflite").open("rb") as stream:
        assert run("-", stdin=stream).returncode == 1


def test_colour_and_progress_are_for_terminals_only(folder):
    red, progress = b"\x1b[1;31merror[", b"checked 3 of 3 files"
    assert red in on_terminal("invalid.tflite")
    assert progress in on_terminal(".")
    assert b"\x1b" not in on_terminal("invalid.tflite", NO_COLOR="1")
    assert b"\x1b" not in on_terminal(".", TERM="dumb")
    piped = run(".")
    assert b"\x1b" not in piped.stdout
    assert piped.stderr == b""


def test_a_full_disk_is_an_error(folder):
    with open("/dev/full", "wb") as full:
        process = subprocess.run([NNVET, "valid.tflite"], stdout=full, stderr=subprocess.PIPE)
    assert process.returncode == 2
    assert b"cannot write" in process.stderr


def test_explain_gives_the_rule_the_runtimes_words_and_the_row():
    page = run("explain", "DEPTH_TO_SPACE/depth").stdout.decode()
    assert page.startswith("DEPTH_TO_SPACE/depth (error for litert)")
    assert "input_channels != output_channels * block_size * block_size" in page
    row, *kernels = run("explain", "DEPTH_TO_SPACE").stdout.decode().split("\n\n")
    assert page.endswith(row + "\n")
    assert kernels[0].startswith("litert with XNNPACK has it")
    assert kernels[1].startswith("tflm has it, with AddDepthToSpace()")
    assert "input: T, rank 4" in page
    assert "block_size: at least 1" in page
    assert run("explain", "ABS/result-shape").stdout.startswith(b"ABS/result-shape (warning")


@pytest.mark.parametrize(
    ("model", "subject"),
    [
        ("%y:f32[2] = ABS %x:i8[2]{scale=1}", "ABS"),
        ("nnvet 1 tosa 1.0\n%y:i8[2] = ADD %x:i8[2], %x", "ADD"),
        ("nnvet 1 onnx\n%y:bool[2] = Relu@13 %x:bool[2]", "Relu@13"),
    ],
)
def test_a_remedy_names_a_command_that_works(model, subject):
    assert f"`nnvet explain {subject}`" in check(model)["diagnostics"][0]["help"]
    assert run("explain", subject).returncode == 0


@pytest.mark.parametrize(
    ("node", "later"),
    [
        ("%y:? = Unsqueeze@12 %x:f32[2], %axes:i64[1]{data=[0]}", 13),
        ("%y:? = ReduceMean@13 %x:f32[2], %axes:i64[1]{data=[0]}", 18),
        ("%y:? = Relu@13 %x:i32[2]", 14),
        ("%y:? = Unsqueeze@12 %x:f32[2], %axes:f32[1]{data=[0]}", None),
        ("%y:? = Unsqueeze@12 %x:f32[2], %axes:i64[1]{data=[0]} axes=[0]", None),
        ("%y:? = Unsqueeze@12 %x:f32[2]", None),
        ("%y:? = Add@13 %a:i8[2], %b:u8[2]", None),
        ("%y:? = Add@13 %a:f32[2], %b:f32[3]", None),
    ],
)
def test_a_remedy_names_the_later_opset_that_a_node_fits(node, later):
    found = check(f"nnvet 1 onnx\n{node}")["diagnostics"]
    helps = [finding["help"] for finding in found if finding["severity"] == "error"]
    named = {text.split(",")[0] if "the node fits" in text else None for text in helps}
    assert named == {later and f"the node fits opset {later}"}


def test_a_remedy_names_what_replaces_an_operator_that_tflm_lacks(tmp_path):
    gelu = "%y:f32[2] = GELU %x:f32[2]"
    [finding] = check(gelu, "--target=tflm")["diagnostics"]
    assert "--resolver. For GELU, x * LOGISTIC(" in finding["help"]
    (tmp_path / "ops.cc").write_text("r.AddBuiltin(BuiltinOperator_GELU, Register_GELU());")
    assert check(gelu, "--target=tflm", f"--resolver={tmp_path}/ops.cc")["verdict"] == "valid"


def test_help_version_and_targets():
    assert b"nnvet [check]" in run("--help").stdout
    assert run("--version").stdout.startswith(b"nnvet 0.")
    assert run("targets").stdout.startswith(b"litert ")


HYBRID = "%y:f32[1,4] = FULLY_CONNECTED %x:f32[1,8], %w:i8[4,8]{const scale=0.5}, _\n"


def targets_checked(model, *flags):
    lines = run("--format", "json", *flags, "-", input=model.encode()).stdout.splitlines()
    return [json.loads(line)["target"] for line in lines]


def test_all_means_every_target_that_reads_the_format():
    assert targets_checked(VALID, "--target", "all") == ["litert", "tflm", "onert", "glow"]
    circle = "nnvet 1 circle\n" + VALID
    assert targets_checked(circle, "--target", "all") == ["circle", "luci", "onert"]
    assert targets_checked(VALID, "--target", "onert", "--target", "all") == [
        "onert",
        "litert",
        "tflm",
        "glow",
    ]
    assert targets_checked("", "--target", "all") == [None]


def test_the_other_targets_verdict_says_if_it_has_conditions():
    last = run(ROOT / "examples/onnx/upsampler.nnvet").stdout.splitlines()[-1]
    assert last == b"other targets: valid for ort at some sizes"


def test_one_file_with_no_target_mentions_the_others(folder):
    process = run("-", input=HYBRID.encode())
    assert process.returncode == 0
    assert process.stdout.decode().splitlines() == [
        "-: valid for litert",
        "other targets: invalid for tflm (FULLY_CONNECTED/hybrid), valid for onert",
    ]
    assert b"other targets" not in run("--target", "litert", "valid.tflite").stdout
    assert b"other targets" not in run("valid.tflite", "stale.tflite").stdout


@pytest.mark.parametrize(
    ("size", "status"),
    [("2048", 0), ("2047", 1), ("2K", 0), ("1kib", 1), ("1M", 0), ("0x800", 0), ("0", 1)]
    + [(size, 2) for size in ("", "-1", "2.5K", "1T", "K", "9" * 20, "9" * 19 + "M")],
)
def test_arena_sizes(size, status):
    model = b"%y:f32[256] = ABS %x:f32[256]"
    assert run("--arena-size", size, "-", input=model).returncode == status


@pytest.mark.parametrize(
    "model",
    [
        "%y:f32[4,1] = STRIDED_SLICE %x:f32[4], %b:i32[2]{data=[0,0]}, %b, %s:i32[2]{data=[1,1]} "
        "begin_mask=1 end_mask=1 new_axis_mask=2",
        "%y:i8[1,2]{scale=1} = FULLY_CONNECTED %x:i8[1,8]{scale=1}, "
        "%w:i4[2,8]{const scale=[0.5,0.25]}, _",
    ],
)
def test_a_refusal_by_a_micro_kernel_is_stated(model):
    text = run("--target", "tflm", "-", input=model.encode()).stdout
    assert b"= tflm refuses this model when it allocates tensors" in text


def test_only_the_first_sentence_of_a_rule_is_a_requirement():
    lines = run("explain", "package/unknown-type").stdout.decode().splitlines()
    assert lines[2:4] == [
        'Requires: A .tflite or .circle model is listed as "tflite" or "circle".',
        "Details: Any other type names a backend's loader.",
    ]
