"""How a verdict on a network can compare with what the runtime does."""

from dataclasses import dataclass

from judges.comparison import BOTH_ACCEPT, BOTH_REFUSE, FALSE_ALARM, MISSED, NO_TRUTH
from support.command import summaries

DOCUMENTED = "runs, refused for a stated reason"
FED_FAULT = "fails on its data"
DATA_SIZED = "fails at a size that its data decides"
KNOWN_MISS = "missed, as a list of limits says"
OTHER_NUMBERS = "passes and runs, with other numbers than LiteRT"
FORETOLD_NUMBERS = "the same, with a warning that says so"
OPTIMIZED_AWAY = "refused, and runs only since the optimizer drops the fault"
WARNED = "missed, with a warning"
OPTIMIZER_FAILS = "missed: it runs only without the optimizer"
INTERNAL = "internal error"

AGREEMENTS = [
    BOTH_ACCEPT,
    BOTH_REFUSE,
    DOCUMENTED,
    NO_TRUTH,
    OPTIMIZED_AWAY,
    FED_FAULT,
    DATA_SIZED,
    KNOWN_MISS,
    OTHER_NUMBERS,
    FORETOLD_NUMBERS,
]
# The models of these are kept too, since only a reader can tell whether nnvet is right.
DOUBTS = [NO_TRUTH, DATA_SIZED, KNOWN_MISS, OTHER_NUMBERS]
DISAGREEMENTS = [WARNED, OPTIMIZER_FAILS, MISSED, FALSE_ALARM, INTERNAL]


# Warnings that say that the runtime may fail.
FOREWARNINGS = "/fusion", "/signed-pair", "/pool-scale", "/dropped-window", "/variable-shape"


def is_forewarned(report, *more_rules):
    return any(f["rule"].endswith(FOREWARNINGS + more_rules) for f in report["diagnostics"])


@dataclass
class Result:
    target: str
    outcome: str
    content: bytes
    mistake: str
    answer: str
    report: dict

    def __post_init__(self):
        if any(finding["rule"].endswith("/internal") for finding in self.report["diagnostics"]):
            self.outcome = INTERNAL

    def __str__(self):
        lines = [f"{self.target}: {self.outcome}", self.mistake, self.answer]
        return "\n".join([*lines, *summaries(self.report)])
