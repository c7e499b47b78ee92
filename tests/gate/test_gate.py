"""The firmware gate agrees with the command, on the host and on a Cortex-M4."""

import json
import random
import re
import subprocess

import pytest

from builders.person_detector import person_detector, person_detector_text
from builders.schema import named, pack
from builders.tangles import tangle
from builders.text import build
from support import firmware
from support.command import ROOT, check_all, errors, run
from support.firmware import Board, Host, code_of, registration_for
from support.golden_files import GOLDEN_FILES, binary, binary_cases, expect_findings, target_of

DETECTOR = person_detector()
# The gate has no more to say of these than that the firmware cannot run them.
WITHOUT_READING = {code_of("operator/unregistered"), code_of("file/limit")}
BEYOND_LIMITS = re.compile(r"block|sparse|axes=|:\w+\[(\d+,){8}")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    firmware.generate(folder)
    return folder


@pytest.fixture(scope="module")
def host(sources):
    return Host(sources)


def detector_with(old, new):
    text = person_detector_text()
    assert old in text
    return pack(build(text.replace(old, new, 1)))


FAULTS = {
    "CONV_2D/bias-length": detector_with("%b28:i32[2]", "%b28:i32[3]"),
    "DEPTHWISE_CONV_2D/attr": detector_with("stride_w=2", "stride_w=0"),
    "RESHAPE/element-count": detector_with("%flat:i8[1,2]", "%flat:i8[1,3]"),
    "operator/unregistered": detector_with("AVERAGE_POOL_2D", "MAX_POOL_2D"),
    "gate/input": detector_with("%t0:i8[1,96,96,1]", "%t0:i8[1,95,95,1]"),
    "gate/output": detector_with("output %scores", "output %scores %flat"),
    "file/format": b"<html>404 Not Found</html>",
    "file/truncated": DETECTOR[: len(DETECTOR) // 2],
}


def damaged_detectors(count):
    """Each is cut short, or has a byte changed that is no weight."""
    chance = random.Random(0)
    places = [index for index, byte in enumerate(DETECTOR) if byte]
    for _ in range(count):
        place = chance.choice(places)
        rest = bytes([chance.randrange(256)]) + DETECTOR[place + 1 :]
        yield DETECTOR[:place] + (rest if chance.random() < 0.9 else b"")


def explained(code):
    return run("explain", "--", str(code)).stdout.decode()


def test_golden_cases_get_the_verdict_of_the_command(sources, host, tmp_path):
    paths = [path for path in GOLDEN_FILES if target_of(path) in ("litert", "tflm")]
    cases = [case for path in paths for case in binary_cases(path) if "circle" not in case.model]
    models = [binary(case) for case in cases]
    host.register(firmware.registration_of_everything(sources))
    reports = check_all(tmp_path, models, "--target", "tflm")
    for case, found, report in zip(cases, host.judge(models), reports, strict=True):
        codes = {code_of(finding["rule"]) for finding in errors(report)}
        allowed = codes | WITHOUT_READING if codes else {0}
        if BEYOND_LIMITS.search(case.model):
            allowed.add(code_of("file/limit"))
        assert found.code in allowed, (case.model, found)


def test_the_board_gives_the_findings_of_the_host_in_little_room(sources, host):
    registration = registration_for(DETECTOR)
    host.register(registration)
    board = Board(sources, registration)
    models = [DETECTOR, *FAULTS.values(), *damaged_detectors(40)]
    findings = board.judge(models)
    assert [each.code for each in findings[: 1 + len(FAULTS)]] == [0, *map(code_of, FAULTS)]
    assert [(each.code, each.node) for each in findings] == [
        (each.code, each.node) for each in host.judge(models)
    ]
    assert findings[1].node == 28
    assert not board.symbols() & {"malloc", "_malloc_r", "_sbrk", "_write", "nnvet_gate_Add"}
    stack = max(each.stack for each in findings)
    flash = board.flash()
    board.register(firmware.registration_of_everything(sources))
    whole = board.flash()
    scratch = findings[0].scratch
    print(f"flash {flash}, with every operator {whole}; stack {stack}; scratch {scratch}")
    assert flash <= 51_500
    assert whole <= 144_000
    assert stack <= 2048
    assert scratch <= 9 * 1024


def test_each_line_is_the_one_that_its_marker_names(sources):
    def plain(line):
        line = re.sub(r"^(// )?(static )?|PROSE|SUMMARY\b|name_", "", line)
        return re.sub(r"[\W_]", "", line)

    files = re.split(r'(?m)^#line (\d+) "(.+)"\n', (sources / "nnvet_gate.c").read_text())[1:-3]
    assert len(files) > 3 * 100
    for first, name, text in zip(files[::3], files[1::3], files[2::3], strict=True):
        original = (ROOT / name).read_text().splitlines()[int(first) - 1 :]
        for number, pair in enumerate(zip(text.splitlines(), original, strict=False), int(first)):
            assert plain(pair[0]) == plain(pair[1]), f"{name}:{number}"


def test_only_the_names_of_the_header_reach_the_firmware(sources, host):
    listing = subprocess.check_output(["nm", "-g", "--defined-only", sources / "host.o"], text=True)
    names = {line.split()[-1] for line in listing.splitlines() if "asan" not in line}
    header = (sources / "nnvet_gate.h").read_text()
    assert names == {"nnvet_gate", *re.findall(r"extern const nnvet_gate_operator (\w+)", header)}


def test_the_manual_registers_the_detector(sources):
    example = re.search(r"```c\n(.*?)```", (ROOT / "docs" / "firmware.md").read_text(), re.S)[1]
    main = """#include <stdio.h>
    int main(void) {
      static uint64_t model[1 << 16], arena[1 << 12];
      return vet_download(model, fread(model, 1, sizeof model, stdin), arena, sizeof arena) != 0;
    }"""
    program = sources / "example"
    command = ["cc", *firmware.WARNINGS, "-I", sources, sources / "nnvet_gate.c", "-o", program]
    subprocess.run([*command, "-xc", "-"], input=(example + main).encode(), check=True)
    assert subprocess.run([program], input=DETECTOR).returncode == 0
    assert subprocess.run([program], input=FAULTS["gate/input"]).returncode == 1


def test_too_little_scratch_space_is_never_a_pass(host):
    host.register(registration_for(DETECTOR))
    (roomy,) = host.judge([DETECTOR])
    assert host.judge([DETECTOR], roomy.scratch)[0].code == 0
    for scratch in [1, *range(roomy.scratch - 16, 0, -1500)]:
        assert host.judge([DETECTOR], scratch)[0].code == code_of("gate/scratch")


def narrow_dense_layers(count):
    """Each tensor has a scale of its own, and the runtime keeps little for it."""
    lines = ["input %t0:i8[1,2]{scale=1 zero=0}"]
    for i in range(count):
        width, scale = 2 + (i + 1) % 2, 1 + i
        lines.append(
            f"%t{i + 1}:i8[1,{width}]{{scale={scale + 1} zero=0}} = FULLY_CONNECTED %t{i},"
            f" %w{i}:i8[{width},{2 + i % 2}]{{const scale={scale} zero=0}},"
            f" %b{i}:i32[{width}]{{const scale={scale * scale} zero=0}}"
        )
    return "\n".join(lines)


def test_a_models_own_arena_is_enough_scratch_space(sources, host):
    paths = [path for path in GOLDEN_FILES if target_of(path) == "tflm"]
    models = [binary(case) for path in paths for case in binary_cases(path)]
    texts = [narrow_dense_layers(100), *(tangle(random.Random(seed)) for seed in range(20))]
    generated = [DETECTOR, *(pack(named(build(text))) for text in texts)]
    host.register(firmware.registration_of_everything(sources))
    assert {each.code for each in host.judge(generated)} == {0}
    for model, found in zip(models + generated, host.judge(models + generated), strict=True):
        if found.code == 0:
            needs = json.loads(run("needs", "--format", "json", "-", input=model).stdout)
            assert found.scratch <= needs["memory"]["arena_bytes_64"], run("show", "-", input=model)


def test_more_operands_than_the_gate_counts_are_a_limit(sources, host):
    host.register(firmware.registration_of_everything(sources))
    texts = [f"%y:f32[1] = ADD_N %x:f32[1]{', %x' * (count - 1)}" for count in (2**16 - 1, 2**16)]
    findings = host.judge([pack(build(text)) for text in texts])
    assert [each.code for each in findings] == [0, code_of("file/limit")]


def test_firmware_may_insist_on_quantization_or_accept_any_size(host):
    registration = registration_for(DETECTOR)
    expected = "{1, ANY, ANY, 1}, 0.03125f, -128".replace("ANY", "NNVET_GATE_ANY")
    host.register(registration.replace("{1, 96, 96, 1}, 0, 0", expected))
    shifted = detector_with("zero=-128", "zero=-127")
    findings = host.judge([DETECTOR, FAULTS["gate/input"], shifted])
    assert [each.code for each in findings] == [0, 0, code_of("gate/input")]


def test_a_custom_operator_must_be_named_and_its_name_stays_text(host):
    ours = pack(build(r'%y:f32[2] = custom "a\"};\x0a#error */ ??/\\\xff" %x:f32[2]'))
    other = pack(build('%y:f32[2] = custom "b" %x:f32[2]'))
    host.register(registration_for(ours))
    codes = [each.code for each in host.judge([ours, other])]
    assert codes == [0, code_of("operator/unregistered")]


def test_a_code_is_explained_with_the_text_that_the_gate_gives(host, request):
    host.register(registration_for(DETECTOR))
    findings = host.judge(FAULTS.values()) + host.judge([DETECTOR], 100)
    listing = {}
    for rule, finding in zip([*FAULTS, "gate/scratch"], findings, strict=True):
        explanation = explained(finding.code)
        assert explanation.startswith(f"{rule} (")
        assert finding.text in " ".join(explanation.split())
        if rule.startswith("gate/"):
            listing[finding.code] = [f"error {rule}: {finding.text}"]
    expect_findings("gate.txt", listing, request)


def test_a_code_may_be_written_in_any_way_that_firmware_prints_it():
    code = code_of("gate/input")
    assert explained(code) == explained(hex(code)) == explained(f"0x{code:08X}") != ""
    high = next(code for code in map(code_of, FAULTS) if code >= 2**31)
    assert explained(high) == explained(high - 2**32)
    assert "accepts" in explained(0)
    assert run("explain", "12345").returncode == 2


def test_no_two_rules_share_a_code():
    listing = run("rules").stdout.decode()
    rules = set(re.findall(r"(?m)^(\S+/\S+) +\w+ +(?! |\[(?:onnx|ort|tosa)\])", listing))
    operators = {rule.split("/")[0] for rule in rules if rule[0].isupper()}
    rules |= {op + rule[1:] for op in operators for rule in rules if rule[0] == "*"}
    assert len(set(map(code_of, rules))) == len(rules) > 1000
