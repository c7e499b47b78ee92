"""nnvet's verdicts and result shapes agree with LiteRT's, on generated models and their mutants.

Each operator is tried on the plain kernels, and those that XNNPACK has on LiteRT as it comes.
"""

from dataclasses import dataclass, replace

import pytest

from builders.schema import pack
from differential import xnnpack
from differential.excuses import is_undecidable, may_be_stricter
from differential.generators import Generator, golden_generators, load_generators
from differential.mistakes import Mutant
from differential.trials import describe, make_trials, with_shapes
from judges.judge import Ruling, flags_for, judge
from support.command import check_all, errors

GENERATORS = load_generators()

# By whether LiteRT runs the model, and whether nnvet accepts it.
OUTCOMES = {
    (True, True): "both accept",
    (False, False): "both refuse",
    (True, False): "only nnvet refuses",
    (False, True): "only LiteRT refuses",
}


@dataclass
class Trial:
    mutant: Mutant
    content: bytes
    ruling: Ruling


def refused_by_xnnpack(report):
    return any(finding["kernel"] == "xnnpack" for finding in errors(report))


def compare_verdicts(generator, trial, report, list_stricter):
    """Returns what is wrong, or None."""
    found = errors(report)
    if report["unchecked"] or any(finding["rule"].endswith("/internal") for finding in found):
        return "unchecked or internal error"
    if not trial.ruling.runs:
        if trial.mutant.kind == "none" and not refused_by_xnnpack(report):
            return "the generated model does not run"
        return None if found or is_undecidable(generator, trial.ruling) else "missed"
    if not all(may_be_stricter(generator, trial.mutant.kind, finding) for finding in found):
        return f"false alarm by {found[0]['rule']}"
    return f"stricter by {found[0]['rule']}" if found and list_stricter else None


def is_stale(trial, report):
    """Whether an output of the main graph is reported as stale."""
    graph = trial.mutant.model.subgraphs[0]
    return any(
        set(graph.operators[finding["node"]].outputs) & set(graph.outputs)
        for finding in report["diagnostics"]
        if finding["rule"].endswith("/result-shape") and finding["graph"] == 0
    )


def compare_shapes(generator, trials, folder, flags):
    """Declares the runtime's shapes, which must pass, and then larger ones, which must not."""
    exact = [pack(with_shapes(t.mutant.model, t.ruling.output_shapes)) for t in trials]
    enlarged = [
        (trial, pack(with_shapes(trial.mutant.model, {index: [n + 1 for n in shape] or [2]})))
        for trial in trials
        if trial.mutant.kind == "none" and not generator.dynamic
        for index, shape in trial.ruling.output_shapes.items()
    ]
    reports = check_all(folder, exact + [content for _, content in enlarged], *flags)
    for trial, report in zip(trials, reports, strict=False):
        if is_stale(trial, report):
            yield "inferred another shape than the runtime", trial, report
    for (trial, _), report in zip(enlarged, reports[len(exact) :], strict=True):
        if not is_stale(trial, report) and not errors(report):
            yield "did not infer the shape", trial, report


def compare_with_litert(generator, operator, tmp_path, request, runtime="litert"):
    def try_out(mutant):
        content = pack(mutant.model)
        return Trial(mutant, content, judge(content, mutant.feeds, runtime))

    def with_output_shapes(model):
        plain = judge(pack(model))
        ruling = plain if plain.runs else judge(pack(model), runtime=runtime)
        return with_shapes(model, ruling.output_shapes)

    flags = flags_for(runtime)
    settings = request.config.option
    trials = list(make_trials(generator.write, operator, settings, try_out, with_output_shapes))
    reports = check_all(tmp_path, [trial.content for trial in trials], *flags)
    problems = []
    accepted = []
    for trial, report in zip(trials, reports, strict=True):
        problem = compare_verdicts(generator, trial, report, settings.stricter)
        request.node.user_properties.append(
            (runtime, OUTCOMES[trial.ruling.runs, not errors(report)])
        )
        if problem:
            problems.append((problem, trial, report))
        elif trial.ruling.runs and not errors(report):
            accepted.append(trial)
    problems += compare_shapes(generator, accepted, tmp_path, flags) if accepted else []
    if problems:
        pytest.fail(describe(problems), pytrace=False)


@pytest.mark.parametrize("operator", GENERATORS)
def test_agrees_with_litert(operator, tmp_path, request):
    compare_with_litert(GENERATORS[operator], operator, tmp_path, request)


@pytest.mark.parametrize("operator", xnnpack.OPERATORS)
def test_agrees_with_xnnpack(operator, tmp_path, request):
    generator = GENERATORS[operator]
    generator = replace(generator, stricter=generator.stricter | xnnpack.STRICTER)
    compare_with_litert(generator, operator, tmp_path, request, "xnnpack")


@pytest.mark.parametrize("subject", xnnpack.GENERATORS)
def test_agrees_with_xnnpack_where_the_plain_kernels_differ(subject, tmp_path, request):
    generator = Generator(xnnpack.GENERATORS[subject], False, xnnpack.STRICTER, {})
    compare_with_litert(generator, subject, tmp_path, request, "xnnpack")


def test_golden_cases_stand_in_for_a_generator(tmp_path, request):
    operator = "TRANSPOSE"
    generator = replace(golden_generators()[operator], stricter=GENERATORS[operator].stricter)
    compare_with_litert(generator, operator, tmp_path, request)
