"""nnvet's verdicts for tflm and onert agree with those runtimes, on right and wrong models."""

import importlib
import pkgutil
from dataclasses import dataclass

import pytest

from builders.schema import named, pack
from differential import targets
from differential.generators import load_generators
from differential.mistakes import Mutant
from differential.trials import EFFORT, describe, make_trials, with_computed_shapes
from judges import comparison
from judges.judge import is_installed
from support.command import check_all, errors

TARGETS = {
    module.name: importlib.import_module(f"differential.targets.{module.name}")
    for module in pkgutil.iter_modules(targets.__path__)
}
SHARED = {name: generator.write for name, generator in load_generators().items()}
CASES = [(name, operator) for name in TARGETS for operator in SHARED | TARGETS[name].GENERATORS]
DISAGREEMENTS = {comparison.MISSED, comparison.FALSE_ALARM, comparison.WRONG_AND_MISSED}


@dataclass
class Trial:
    mutant: Mutant
    content: bytes
    compared: comparison.Comparison

    @property
    def ruling(self):
        return self.compared.ruling


def has_no_truth(outcome, operator, trial):
    """LiteRT's L2_NORMALIZATION takes no zero point from a list."""
    has_list = operator == "L2_NORMALIZATION" and trial.mutant.kind == "channels"
    return outcome == comparison.WRONG_AND_MISSED and has_list


@pytest.mark.parametrize(("target", "operator"), CASES)
def test_agrees_with_runtime(target, operator, tmp_path, request):
    if not is_installed(target):
        pytest.skip(f"{target} has no wheel for this machine")
    settings = request.config.option

    def try_out(mutant):
        # Most mistakes also leave a stale result shape, which would hide them.
        if mutant.kind != "none" and mutant.rng.random() < 0.5:
            mutant.model = with_computed_shapes(mutant.model, mutant.feeds)
        content = pack(mutant.model)
        return Trial(mutant, content, comparison.compare(content, mutant.feeds, target))

    write = (SHARED | TARGETS[target].GENERATORS)[operator]
    effort = getattr(TARGETS[target], "EFFORT", EFFORT)
    trials = list(
        make_trials(
            write, operator, settings, try_out, lambda m: named(with_computed_shapes(m)), effort
        )
    )
    contents = [trial.content for trial in trials]
    reports = check_all(tmp_path, contents, "--target", target)
    for_litert = check_all(tmp_path, contents, "--no-delegates")
    problems = []
    for trial, report, plain in zip(trials, reports, for_litert, strict=True):
        outcome = trial.compared.outcome(not errors(report), plain["verdict"] == "valid")
        if has_no_truth(outcome, operator, trial):
            continue
        request.node.user_properties.append((target, outcome))
        listed = outcome in DISAGREEMENTS or (settings.stricter and outcome == comparison.NO_TRUTH)
        if any(finding["rule"].endswith("/internal") for finding in errors(report)):
            problems.append(("internal error", trial, report))
        elif listed and not TARGETS[target].excuse(outcome, trial, report):
            problems.append((outcome, trial, report))
    if problems:
        pytest.fail(describe(problems), pytrace=False)
