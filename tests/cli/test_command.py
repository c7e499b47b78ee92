"""The command on one file, as a user or a script meets it."""

import json
import subprocess

import pytest

from support.command import NNVET, ROOT, check, files_checked, run, summaries, text_of
from support.small_models import VALID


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


def test_standard_input_may_be_a_file(folder):
    with (folder / "invalid.tflite").open("rb") as stream:
        assert run("-", stdin=stream).returncode == 1


def test_a_full_disk_is_an_error(folder):
    with open("/dev/full", "wb") as full:
        process = subprocess.run([NNVET, "valid.tflite"], stdout=full, stderr=subprocess.PIPE)
    assert process.returncode == 2
    assert b"cannot write" in process.stderr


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
