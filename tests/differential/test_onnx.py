"""nnvet's verdicts and result shapes agree with those of onnx's checker and of ONNX Runtime."""

import random
import re
from dataclasses import dataclass

import onnx
import pytest
from onnx import helper

from builders.onnx_probes import element_number
from differential.onnx_trials.excuses import NEED_FIXED_SIZES, excuse_for
from differential.onnx_trials.mistakes import make_mistake
from differential.onnx_trials.seeds import OPERATORS, schemas_of, seeds_of
from differential.onnx_trials.variants import in_runtime_opset, in_version, loosened, schema_of
from judges.onnx_feeds import feeds_for
from support.command import check_all, errors, run, summaries
from support.onnx_verdicts import MISSED, STRICTER, hear_both

# Models for each operator, and mistakes on each model, unless the command line says otherwise.
ROUNDS = 2
MUTANTS = 4
# An output is declared with its index in front of these.
IMPOSSIBLE_SIZES = [1] * 30


@dataclass
class Trial:
    mistake: str
    model: onnx.ModelProto
    feeds: dict
    is_loose: bool = False


def make_trials(operator, settings):
    """Yields each model and each of its mutants twice: as it is, and with less declared."""
    rng = random.Random(f"{settings.seed} {operator}")
    seeds = seeds_of(operator)
    for round_number in range(settings.rounds or ROUNDS):
        original = in_runtime_opset(rng.choice(seeds))
        if round_number % 3 == 2:
            original = in_version(original, schema_of(original), rng.choice(schemas_of(operator)))
        count = MUTANTS if settings.mutants is None else settings.mutants
        mutants = [make_mistake(original, rng) for _ in range(count)]
        for mistake, model in [("none", original), *mutants]:
            feeds = feeds_for(model)
            yield Trial(mistake, model, feeds)
            yield Trial(mistake, *loosened(model, feeds, rng), is_loose=True)


def outcome_of(operator, trial, hearing, running, fixed_twin):
    if any(finding["rule"].endswith("/internal") for finding in errors(hearing.report)):
        return "internal error"
    if hearing.outcome == STRICTER and (fixed_twin.answer.shows_fault or fixed_twin.is_confirmed):
        return "confirmed with fixed sizes"
    if hearing.outcome == MISSED and trial.is_loose and hearing.answer.stage in ("run", "crash"):
        return "fails on what is fed"
    if hearing.outcome == MISSED and errors(fixed_twin.report) and operator in NEED_FIXED_SIZES:
        return "excused (nnvet finds it only with fixed sizes)"
    if hearing.outcome not in (MISSED, STRICTER):
        return hearing.outcome
    has_kernel = running.answer.stage != "unsupported"
    reason = excuse_for(operator, hearing, has_kernel)
    if not reason and hearing.outcome == fixed_twin.outcome == STRICTER:
        reason = excuse_for(operator, fixed_twin, has_kernel)
    return f"excused ({reason})" if reason else hearing.outcome


def sound_runs(operator, trials, pairs):
    """Yields the models that run, unless a judge finds a fault in their fixed form."""
    for index, trial in enumerate(trials):
        (_, hearing), (checked, twin) = pairs[index], pairs[index - trial.is_loose]
        # nnvet believes the shapes that a body declares, which these mistakes leave stale.
        is_stale = operator == "Loop" and trial.mistake in ("size", "rank")
        outcomes = {hearing.outcome, twin.outcome, checked.outcome}
        if outcomes == {"both accept"} and not is_stale:
            yield hearing


def declared_wrongly(hearing):
    """Declares each output with its real type and with a shape that draws a finding."""
    model = onnx.load_from_string(hearing.question.model)
    for index, output in enumerate(hearing.answer.outputs):
        info = model.graph.output[index]
        shape = [index, *IMPOSSIBLE_SIZES]
        tensor = helper.make_tensor_type_proto(element_number(output.type), shape)
        if output.type.startswith("tensor"):
            info.type.CopyFrom(tensor)
        elif output.type.startswith("seq(tensor"):
            info.type.CopyFrom(helper.make_sequence_type_proto(tensor))
    return model


def fits(sizes, shape):
    numbers = [re.fullmatch(r"[nm]?(\d+)", size) for size in sizes]
    return len(sizes) == len(shape) and all(
        not number or int(number[1]) == real for number, real in zip(numbers, shape, strict=True)
    )


def outcome_of_shape(sizes, shapes, hearing):
    if all(fits(sizes, shape) for shape in shapes):
        return "right shape"
    if any(
        finding["rule"].endswith("/dilated-padding") for finding in hearing.report["diagnostics"]
    ):
        return "excused (the runtime pads wrongly, as a warning says)"
    if "axes" in hearing.question.feeds and set(sizes) <= {"?"} and len(shapes[0]) > len(sizes):
        return "excused (the axes that are fed repeat)"
    return "wrong shape"


def compare_results(hearings, folder):
    """Yields an outcome for each shape that nnvet infers, and for each type that is wrong."""
    models = [declared_wrongly(hearing).SerializeToString() for hearing in hearings]
    for hearing, report in zip(hearings, check_all(folder, models, "--target", "ort"), strict=True):
        for finding in report["diagnostics"]:
            if finding["rule"].endswith("/result-type"):
                yield "wrong type", hearing, finding
            elif match := re.search(r"is \[(\d+)(,1){30}\], expected \[(.*)\]", finding["message"]):
                # A call such as max(a, b) has a space after its comma.
                sizes = re.split(r",(?! )", match[3]) if match[3] else []
                shapes = hearing.answer.outputs[int(match[1])].shapes
                yield outcome_of_shape(sizes, shapes, hearing), hearing, finding


def describe(problem, hearing, details):
    text = run("show", "-", input=hearing.question.model).stdout.decode()
    shapes = [output.shapes for output in hearing.answer.outputs]
    return f"== {hearing.target}: {problem}\n{hearing.answer} {shapes}\n{details}\n{text}"


def test_every_operator_with_rules_has_seeds():
    listing = run("operators").stdout.decode().partition("| Operator | onnx opsets")[2]
    with_rules = re.findall(r"^\| ([\w.]+) \| (?!not standard)", listing, re.MULTILINE)
    assert sorted(with_rules) == OPERATORS
    assert [operator for operator in OPERATORS if not seeds_of(operator)] == []


@pytest.mark.parametrize("operator", OPERATORS)
def test_agrees_with_the_checker_and_the_runtime(operator, tmp_path, request):
    trials = list(make_trials(operator, request.config.option))
    pairs = hear_both([t.model for t in trials], [t.feeds for t in trials], tmp_path)
    problems = []
    for index, (trial, pair) in enumerate(zip(trials, pairs, strict=True)):
        for hearing, twin in zip(pair, pairs[index - trial.is_loose], strict=True):
            outcome = outcome_of(operator, trial, hearing, pair[1], twin)
            request.node.user_properties.append((hearing.target, outcome))
            if outcome in (MISSED, STRICTER, "internal error"):
                problem = f"{outcome} after {trial.mistake}"
                problems.append(describe(problem, hearing, summaries(hearing.report)))
    running = list(sound_runs(operator, trials, pairs))
    for outcome, hearing, finding in compare_results(running, tmp_path) if running else []:
        request.node.user_properties.append(("ort's results", outcome))
        if outcome.startswith("wrong"):
            problems.append(describe(outcome, hearing, finding["message"]))
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)
    assert "both accept" in [checked.outcome for checked, _ in pairs], "no model was sound"
