"""Splits the golden files into cases.

A case is a model in text form between blank lines. After a line, each `#>` line gives one finding
expected on it. A `#!` line says why LiteRT's verdict on the case is not nnvet's.
"""

from dataclasses import dataclass

from command import ROOT

GOLDEN_FILES = sorted((ROOT / "tests" / "golden").glob("*.nnvet"))
FILE_FINDINGS = ROOT / "tests" / "golden" / "files.txt"


@dataclass
class Case:
    line: int
    text: str

    @property
    def model_lines(self):
        return [line for line in self.text.splitlines() if not line.startswith("#>")]

    @property
    def model(self):
        return "\n".join(self.model_lines) + "\n"

    @property
    def is_comment(self):
        return all(line.startswith("#") for line in self.text.splitlines())

    @property
    def expected_rules(self):
        lines = self.text.splitlines()
        return [line.split()[2].rstrip(":") for line in lines if line.startswith("#>")]


def read_cases(path):
    cases = []
    line = 1
    for text in path.read_text(encoding="utf-8").rstrip("\n").split("\n\n"):
        cases.append(Case(line, text))
        line += text.count("\n") + 2
    return cases


def model_cases(path):
    return [case for case in read_cases(path) if not case.is_comment]
