"""Builds the firmware gate for the host or for a Cortex-M4, and runs it on models."""

import json
import re
import struct
import subprocess
import sys
from dataclasses import dataclass

from support.command import ROOT, run

HARNESS = ROOT / "tests" / "gate"
WARNINGS = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
NOT_REGISTERED = "nnvet_gate_operator", "nnvet_gate_EthosU"
# The flags that the manual gives.
CORTEX_M4 = [
    "-mcpu=cortex-m4",
    "-mthumb",
    "-Os",
    "-fconserve-stack",
    "-fmerge-all-constants",
    "-ffunction-sections",
    "-fdata-sections",
]


@dataclass
class Finding:
    code: int
    node: int | None
    scratch: int
    stack: int
    text: str


def code_of(rule):
    """FNV-1a, as the manual defines it."""
    code = 2166136261
    for byte in rule.encode():
        code = (code ^ byte) * 16777619 % 2**32
    return code


def generate(folder):
    subprocess.run([sys.executable, "-m", "gate", folder], cwd=ROOT / "tools", check=True)


def registration_for(model):
    return json.loads(run("needs", "--format", "json", "-", input=model).stdout)["gate"]


def registration_of_everything(folder):
    """But for the Ethos-U, which the command too accepts only from a resolver."""
    names = re.findall(r"nnvet_gate_operator (\w+);", (folder / "nnvet_gate.h").read_text())
    listed = "".join(f"&{name}, " for name in names if name not in NOT_REGISTERED)
    return (
        f"static const nnvet_gate_operator *const operators[] = {{{listed}NULL}};\n"
        "static const nnvet_gate_firmware firmware = {operators, NULL, 0, NULL, 0, NULL};\n"
    )


def _write_registration(folder, registration):
    path = folder / "registration.c"
    path.write_text(
        f'#include "nnvet_gate.h"\n{registration}'
        "const nnvet_gate_firmware *const registration = &firmware;\n"
    )
    return path


def _bundle(models):
    parts = (struct.pack("<I", len(each)) + each + bytes(-len(each) % 4) for each in models)
    return b"".join(parts) + b"\xff" * 4


def _findings(output):
    findings = []
    for line in output.decode().splitlines():
        code, node, scratch, stack, *words = line.split()
        place = None if int(node) == 2**32 - 1 else int(node)
        findings.append(Finding(int(code), place, int(scratch), int(stack), " ".join(words)))
    return findings


class Host:
    """The gate with its text, under sanitizers."""

    def __init__(self, folder):
        self.folder = folder
        self.compile = ["gcc", *WARNINGS, *SANITIZERS, "-I", folder]
        source = ["-DNNVET_GATE_TEXT", "-c", folder / "nnvet_gate.c"]
        subprocess.run([*self.compile, *source, "-o", folder / "host.o"], check=True)

    def register(self, registration):
        sources = [_write_registration(self.folder, registration), HARNESS / "host.c"]
        output = [self.folder / "host.o", "-o", self.folder / "host"]
        subprocess.run([*self.compile, *sources, *output], check=True)

    def judge(self, models, scratch=1 << 20):
        command = [self.folder / "host", str(scratch)]
        return _findings(subprocess.check_output(command, input=_bundle(models), timeout=300))


class Board:
    """QEMU's mps2-an386."""

    def __init__(self, folder, registration, *flags):
        self.folder = folder
        self.image = folder / "board.elf"
        self.compile = ["arm-none-eabi-gcc", *WARNINGS, *CORTEX_M4, *flags, "-I", folder]
        source = ["-c", folder / "nnvet_gate.c", "-o", folder / "board.o"]
        subprocess.run([*self.compile, *source], check=True)
        self.register(registration)

    def register(self, registration):
        sources = [self.folder / "board.o", _write_registration(self.folder, registration)]
        link = ["-nostartfiles", "--specs=nano.specs", "-Wl,--gc-sections", "-T", "board.ld"]
        command = [*self.compile, *link, *sources, "board.c", "-o", self.image]
        subprocess.run(command, cwd=HARNESS, check=True)

    def flash(self):
        return int(subprocess.check_output(["arm-none-eabi-size", self.image]).split()[6])

    def symbols(self):
        listing = subprocess.check_output(["arm-none-eabi-nm", self.image], text=True)
        return {line.split()[-1] for line in listing.splitlines()}

    def judge(self, models):
        (self.folder / "bundle").write_bytes(_bundle(models))
        machine = [
            "qemu-system-arm",
            "-M",
            "mps2-an386",
            "-display",
            "none",
            "-nic",
            "none",
            "-semihosting",
        ]
        loader = ["-device", "loader,file=bundle,addr=0x21000000"]
        process = subprocess.run(
            [*machine, "-kernel", self.image, *loader],
            cwd=self.folder,
            capture_output=True,
            check=True,
            timeout=300,
        )
        return _findings(re.sub(rb"(?m)^qemu.*\n", b"", process.stderr))
