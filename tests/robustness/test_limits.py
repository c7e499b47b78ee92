"""Files that describe very much get a clear answer within little memory and time."""

import json
import re
import resource
import subprocess

import pytest

from support import crowded, outsized
from support.command import ROOT, run

# AddressSanitizer cannot start under a limit on the address space.
PROGRAM = ROOT / "build" / "nnvet"
ADDRESS_SPACE = 1 << 30
# Of the processor's time. Work that grew with the square of these files would take far longer.
SECONDS = 10

FIRST_RULES = {
    None: """shared_name shared_scales shared_indices shared_buffer_tables shared_signatures
        shared_metadata shared_tosa_location shared_tosa_data doubling_tflite""",
    "graph/text-encoding": "colliding_onnx_names",
    "file/limit": """shared_graphs shared_strings shared_option_list shared_operator_codes
        deep_tflite deep_tosa deep_tflite_from_inside deep_tosa_from_inside
        deep_onnx_functions doubling_onnx_functions""",
    "file/damaged": "deep_onnx_types deep_onnx_graphs",
    "operator/custom": "shared_custom_options long_operator_name",
    "tensor/dimension": "vast_tflite vast_tosa vast_onnx vast_sum_of_sizes",
}
MILLION_FAULTS = {
    "million_bad_indices": "file/index",
    "million_faults_in_many_graphs": "graph/output-not-written",
    "million_unknown_onnx_nodes": "operator/undefined",
}
STRIP = "extract --strip-weights -o out"
OTHER_COMMANDS = [
    ["--target", "all"],
    ["needs"],
    ["show"],
    ["show", "--format", "html"],
    ["fix", "-o", "fixed"],
    ["extract", "--node", "0", "-o", "excerpt"],
]


def confined(folder, *arguments, space=ADDRESS_SPACE):
    def confine():
        resource.setrlimit(resource.RLIMIT_AS, (space, space))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    command = [PROGRAM, *arguments, "model"]
    process = subprocess.run(
        command, cwd=folder, preexec_fn=confine, capture_output=True, timeout=120
    )
    assert 0 <= process.returncode <= 3, arguments
    assert b"out of memory" not in process.stderr, arguments
    assert process.stdout or process.stderr, arguments
    return process.stdout


@pytest.mark.parametrize(
    ("name", "rule"),
    [(name, rule) for rule, names in FIRST_RULES.items() for name in names.split()],
)
def test_every_command_answers(name, rule, tmp_path):
    (tmp_path / "model").write_bytes(getattr(outsized, name)())
    findings = json.loads(confined(tmp_path, "--format", "json"))["diagnostics"]
    assert (findings[0]["rule"] if findings else None) == rule
    for arguments in OTHER_COMMANDS:
        confined(tmp_path, *arguments)


@pytest.mark.parametrize(("name", "rule"), MILLION_FAULTS.items())
def test_a_million_faults_fit_on_a_page(name, rule, tmp_path):
    (tmp_path / "model").write_bytes(getattr(outsized, name)())
    text = confined(tmp_path, "--target", "onnx" if "onnx" in name else "litert").decode()
    assert text.startswith(f"error[{rule}]")
    assert sum(map(int, re.findall(r"(\d+) \w+ of (?:at least )?1 kind", text))) == 1_000_000
    assert text.count("\n") < 60


@pytest.mark.parametrize(
    ("name", "count", "line", "answer"),
    [
        ("function_called_alike", 3000, "check", "valid for onnx"),
        ("long_size_name", 10_000, "check", "10000 errors"),
        ("deep_captures", 100_000, "check", "file/limit"),
        ("stale_results_of_wide_call", 200_000, "--target litert", "200000 warnings"),
        ("wide_source_of_shapes", 60_000, "--target glow", "60000 errors"),
        ("shared_weights", 200_000, "fix -o out", "dead-tensor"),
        ("repeated_input", 100_000, "fix --input-shape b=2 -o out", "input-shape"),
        ("dead_readers_of_wide_split", 120_000, "fix -o out", "dead-node"),
        ("backward_tosa_copies", 120_000, "fix -o out", "no-op"),
        ("clashing_weights", 40_000, "fix --unsafe -o out", "valid for onnx"),
        ("wide_vtable", 400_000, "fix -o out", "dead-tensor"),
        ("signature_on_result", 120_000, "fix -o out", "dead-node"),
        ("long_name_behind_copy", 20_000, "fix -o out", "nothing to change"),
        ("needed_constants_beside_wide_node", 400_000, f"{STRIP} --node 0-1000", "valid for onnx"),
        ("shared_name_in_excerpt", 80_000, f"{STRIP} --node 0", "valid for litert"),
        ("many_function_imports", 80_000, "extract --graph 1 --node 0 -o out", "valid for onnx"),
        ("late_tosa_operands", 60_000, "run", "valid for tosa"),
        ("dynamic_tosa_chain", 60_000, "--input-shape 3", "valid for tosa"),
        ("failed_tosa_branches", 150_000, "run", "1 unpredictable case"),
    ],
)
def test_work_does_not_multiply(name, count, line, answer, tmp_path):
    (tmp_path / "model").write_bytes(getattr(crowded, name)(count))
    assert answer in confined(tmp_path, *line.split()).decode()


def test_the_models_of_a_package_share_the_limit_on_findings(tmp_path):
    crowded.repeated_member(tmp_path / "model", 64)
    # Each member has blocks of its own, and the last of each is partly unused.
    answer = confined(tmp_path, "--target", "litert", space=ADDRESS_SPACE * 3 // 2)
    assert b"invalid for litert: 1280" in answer


def test_needs_gives_no_answer_past_a_limit():
    process = run("needs", "-", input=outsized.doubling_onnx_functions())
    assert (process.returncode, process.stdout) == (2, b"")
    assert b"passes a limit" in process.stderr
