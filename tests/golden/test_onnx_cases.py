"""onnx's checker and ONNX Runtime agree with the verdicts on the ONNX golden cases."""

import functools
import re
import tempfile
from pathlib import Path

import onnx
import pytest

from differential.onnx_trials.own_excuses import excuse_for
from judges.onnx_feeds import feeds_for
from judges.onnx_judges import NEWEST_RUNTIME_OPSET
from support.command import summaries
from support.golden_files import GOLDEN_FILES, check_cases, model_cases, target_of
from support.onnx_cases import is_onnx, written
from support.onnx_verdicts import MISSED, STRICTER, hear_both


def each_of(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: f"{target_of(path)}-{path.stem}")


@functools.cache
def cases_and_files(path):
    cases = list(filter(is_onnx, model_cases(path)))
    with tempfile.TemporaryDirectory() as folder:
        return cases, written(cases, Path(folder))


def for_the_runtime(case, content):
    """A case that names no opset gets the newest, which would be all that the runtime refuses."""
    model = onnx.load_from_string(content)
    if not re.search(r'import ""|@\d', case.model):
        for entry in [e for owner in (model, *model.functions) for e in owner.opset_import]:
            entry.version = min(entry.version, NEWEST_RUNTIME_OPSET)
    return model


@each_of([path for path in GOLDEN_FILES if any(map(is_onnx, model_cases(path)))])
def test_the_file_gives_the_same_rules(path, tmp_path):
    cases, contents = cases_and_files(path)
    differences = []
    for case, report in zip(cases, check_cases(tmp_path, cases, contents), strict=True):
        rules = [finding["rule"] for finding in report["diagnostics"]]
        if sorted(rules) != sorted(case.expected_rules):
            differences.append(f"{path.name}:{case.line}: {summaries(report)}")
    assert not differences, "\n".join(differences)


def disagrees(case, hearing):
    """Some of ONNX Runtime's own operators depend on the processor, so no case can say it."""
    own = re.search(r"= (com\.microsoft\.[\w.]+)", case.model)
    differs = hearing.outcome in (MISSED, STRICTER)
    return differs and not (own and hearing.target == "ort" and excuse_for(own[1], hearing))


@each_of([path for path in GOLDEN_FILES if target_of(path) in ("onnx", "ort")])
def test_both_judges_agree(path, tmp_path, request):
    cases, contents = cases_and_files(path)
    models = list(map(for_the_runtime, cases, contents))
    pairs = hear_both(models, list(map(feeds_for, models)), tmp_path)
    problems = []
    for case, pair in zip(cases, pairs, strict=True):
        for hearing in pair:
            is_excused = hearing.target in case.excused_targets
            outcome = "excused" if is_excused else hearing.outcome
            request.node.user_properties.append((f"golden, {hearing.target}", outcome))
            if is_excused != disagrees(case, hearing):
                problem = "stale excuse" if is_excused else hearing.outcome
                problems.append(
                    f"{path.name}:{case.line}: {hearing.target}: {problem}; {hearing.answer}; "
                    f"{summaries(hearing.report)}"
                )
    assert not problems, "\n".join(problems)
