"""For ONNX Runtime's own operators, verdicts, types and shapes agree with the runtime.

The working golden cases of one node are the seeds, and each gets one mistake at a time.
"""

import random
import re
from collections import defaultdict

import onnx
import onnxruntime
import pytest

import nnvet
from builders.onnx_probes import element_name
from differential.onnx_trials.mistakes import make_mistake
from differential.onnx_trials.own_excuses import excuse_for
from differential.onnx_trials.variants import loosened
from judges.onnx_feeds import feeds_for
from judges.onnx_judges import runtime
from judges.sizes import evaluate
from support.command import errors, run, summaries
from support.golden_files import GOLDEN, model_cases
from support.onnx_cases import written
from support.onnx_verdicts import MISSED, STRICTER, hear, with_results_exposed

MUTANTS = 7
# The test also runs under the Python of an older release.
TARGET = "ort@" + ".".join(onnxruntime.__version__.split(".")[:2])
OLD_IR_VERSION = 8
SEEDS = defaultdict(list)
for each in (case for path in sorted(GOLDEN.glob("ort/own_*")) for case in model_cases(path)):
    if not each.expected_rules and not each.is_excused:
        SEEDS[re.search(r"= ([\w.]+)", each.model)[1]].append(each)


def trials_of(operator, settings, folder):
    """Yields each model and its feeds twice: as it is, and with less declared."""
    rng = random.Random(f"{settings.seed} {operator}")
    for seed in map(onnx.load_from_string, written(SEEDS[operator], folder)):
        del seed.graph.output[:]
        seed.ir_version = OLD_IR_VERSION
        count = MUTANTS if settings.mutants is None else settings.mutants
        for model in [seed, *(make_mistake(seed, rng)[1] for _ in range(count))]:
            model = with_results_exposed(model)
            yield model, feeds_for(model)
            yield loosened(model, feeds_for(model), rng)


def wrong_results(hearing):
    """A name such as n3 tells its size."""
    listing = nnvet.shapes(hearing.question.model, "ort")
    outputs = onnx.load_from_string(hearing.question.model).graph.output
    for info, real in zip(outputs, hearing.answer.outputs, strict=True):
        value = listing[info.name]
        sizes = [
            evaluate(re.sub(r"\b[nm](\d+)", r"\1", str(s)), {}) if s is not None else s
            for s in value.shape or []
        ]
        (shape,) = real.shapes
        fits = len(sizes) == len(shape) and all(
            s in (None, n) for s, n in zip(sizes, shape, strict=True)
        )
        if value.type not in (None, element_name(real.type)) or not (fits or value.shape is None):
            yield f"{info.name} is {real.type}{shape}, not {value.type}{value.shape}"


def outcome_of(operator, hearing, fixed_twin):
    if any(finding["rule"].endswith("/internal") for finding in errors(hearing.report)):
        return "internal error"
    if hearing is not fixed_twin and hearing.outcome == MISSED:
        return "fails on what is fed"
    if hearing.outcome == STRICTER and fixed_twin.answer.shows_fault:
        return "confirmed with fixed sizes"
    reason = hearing.outcome in (MISSED, STRICTER) and excuse_for(operator, hearing)
    return f"excused ({reason})" if reason else hearing.outcome


@pytest.mark.parametrize("operator", sorted(SEEDS))
def test_agrees_with_the_runtime(operator, tmp_path, request):
    models, feeds = zip(*trials_of(operator, request.config.option, tmp_path), strict=True)
    hearings = hear(TARGET, runtime, models, feeds, tmp_path)
    problems = []
    for index, hearing in enumerate(hearings):
        fixed_twin = hearings[index - index % 2]
        outcome = outcome_of(operator, hearing, fixed_twin)
        request.node.user_properties.append(("ort's own operators", outcome))
        is_sound = hearing.outcome == fixed_twin.outcome == "both accept"
        faults = list(wrong_results(hearing)) if is_sound else []
        if faults or outcome in (MISSED, STRICTER, "internal error"):
            text = run("show", "-", input=hearing.question.model).stdout.decode()
            words = faults or summaries({"diagnostics": errors(hearing.report)})
            problems.append(f"== {operator}: {outcome}\n{hearing.answer}\n{words}\n{text}")
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)
