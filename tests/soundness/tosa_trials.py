"""Grows TOSA networks, makes mistakes in them, and asks Arm's reference model about each."""

import re

from builders.tosa_schema import pack
from judges import tosa_reference
from judges.comparison import BOTH_ACCEPT, BOTH_REFUSE, FALSE_ALARM, MISSED, NO_TRUTH
from soundness.outcomes import DOCUMENTED, FED_FAULT, WARNED, Result, is_forewarned
from soundness.tosa_mistakes import MISTAKES, VARIATIONS, make_mistake
from soundness.tosa_networks import grafted, pieces
from support.command import check_all, errors

MOST_STEPS = 8
DRAWS = 40
MUTANTS_FOR_EACH_STEP = 4

# What the specification forbids and the reference model runs, as the summary of each rule says.
TOLERATED = (
    "/parameter-length",
    "MUL/type",
    "ASSERT_EQUAL_SHAPE/lengths",
    "MATMUL_T_BLOCK_SCALED/scale-shape",
    "REDUCE_SUM/result-shape",
    "TABLE/result-shape",
    "ROW_GATHER/result-shape",
    "CAST_TO_BLOCK_SCALED/result-shape",
    "graph/cycle",
)
# An earlier node has computed these numbers from what is fed.
DATA_FAULTS = "divisor must be non-zero", "Shift: shift value", "value should stay within"


def is_tolerated(finding):
    names_parameter = any(name in finding["message"] for name in ("_zp", "table", "multiplier"))
    is_parameter = names_parameter or finding["op"] == "SLICE_SHAPE"
    has_lax_rank = finding["rule"].endswith("/rank") and is_parameter
    return has_lax_rank or finding["rule"].endswith(TOLERATED)


def fails_on_computed_index(ruling, mistake):
    return "valid range" in ruling.message and not re.search("GATHER|SCATTER", mistake)


def outcome_of(ruling, report, mistake):
    passes = report["verdict"] == "valid"
    # It complains of packed data that is too short, and then runs without it.
    lacks_data = "must >= target size" in ruling.message
    if ruling.verdict != "valid" or not ruling.is_complete or lacks_data:
        if not passes:
            return BOTH_REFUSE
        is_fed = any(words in ruling.message for words in DATA_FAULTS)
        if is_fed or fails_on_computed_index(ruling, mistake):
            return FED_FAULT
        return WARNED if is_forewarned(report, "graph/unused-tensor") else MISSED
    if passes:
        return BOTH_ACCEPT
    # The specification lets an implementation do anything with an unpredictable graph.
    if report["verdict"] == "unpredictable" or any(map(is_tolerated, errors(report))):
        return DOCUMENTED
    # The program looks at a branch or a body only when the data leads into it.
    return NO_TRUTH if all(finding["graph"] for finding in errors(report)) else FALSE_ALARM


def hear(folder, mutants):
    contents = [pack(model) for model, _ in mutants]
    reports = check_all(folder, contents)
    for (model, mistake), content, report in zip(mutants, contents, reports, strict=True):
        ruling = tosa_reference.judge(model)
        yield Result(
            "tosa", outcome_of(ruling, report, mistake), content, mistake, str(ruling), report
        )


def larger(model, rng):
    for _ in range(DRAWS if rng.random() < 0.7 else 0):
        if joined := grafted(model, rng):
            return joined, "graft"
    return make_mistake(model, rng, VARIATIONS)


def results_of_network(rng, folder):
    """Yields those of each step of its growth, and then of its mutants."""
    model = None
    while not model:
        model = grafted(rng.choice(pieces()), rng)
    steps = 0
    for _ in range(rng.randint(2, MOST_STEPS)):
        mutant = larger(model, rng)
        (result,) = hear(folder, [mutant])
        yield result
        if result.outcome == BOTH_ACCEPT:
            model, steps = mutant[0], steps + 1
    count = MUTANTS_FOR_EACH_STEP * steps
    if count:
        yield from hear(folder, [make_mistake(model, rng, MISTAKES) for _ in range(count)])


def results(rng, folder):
    while True:
        yield from results_of_network(rng, folder)
