"""Files that describe very much get a clear answer within little memory and time."""

import json
import re
import resource
import subprocess

import pytest

import outsized
from command import ROOT

# AddressSanitizer cannot start under a limit on the address space.
PROGRAM = ROOT / "build" / "nnvet"
ADDRESS_SPACE = 1 << 30
# Work that grew with the square of these files would take minutes.
SECONDS = 60

FIRST_RULES = {
    None: """shared_name shared_scales shared_indices shared_buffer_tables shared_signatures
        shared_metadata shared_tosa_location shared_tosa_data doubling_tflite deep_onnx_types
        colliding_onnx_names""",
    "file/limit": """shared_graphs shared_strings shared_option_list shared_operator_codes
        deep_tflite deep_tosa deep_tflite_from_inside deep_tosa_from_inside deep_onnx_graphs
        deep_onnx_functions doubling_onnx_functions""",
    "operator/custom": "shared_custom_options long_operator_name",
    "tensor/dimension": "vast_tflite vast_tosa vast_onnx vast_sum_of_sizes",
}
MILLION_FAULTS = {
    "million_bad_indices": "file/index",
    "million_faults_in_many_graphs": "graph/output-not-written",
    "million_unknown_onnx_nodes": "operator/undefined",
}
OTHER_COMMANDS = [
    ["--target", "all"],
    ["needs"],
    ["show"],
    ["show", "--format", "html"],
    ["fix", "-o", "fixed"],
    ["extract", "--node", "0", "-o", "excerpt"],
]


def confined(folder, *arguments):
    def confine():
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))

    command = [PROGRAM, *arguments, "model"]
    process = subprocess.run(
        command, cwd=folder, preexec_fn=confine, capture_output=True, timeout=SECONDS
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
