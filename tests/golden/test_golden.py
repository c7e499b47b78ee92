"""Each golden case gives exactly its findings, and the real runtime agrees with its verdict."""

import pytest

import nnvet
from builders import tosa
from judges import tosa_reference
from judges.judge import is_installed, judge
from support.command import errors, is_silent_fault, summaries, summary
from support.golden_files import (
    GOLDEN_FILES,
    binary,
    binary_cases,
    check_cases,
    read_cases,
    target_of,
)


def each_of(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: f"{target_of(path)}-{path.stem}")


each_file = each_of(GOLDEN_FILES)

# A case's flags, and those that ask the same of TOSA's reference model.
REFERENCE_FLAGS = {(): (), ("--tosa-level", "8k"): ("--tosa_level", "EIGHTK")}


def annotate(case, report):
    """Returns the case's text with the findings that were really made."""
    lines = case.model_lines
    findings = {}
    for finding in report["diagnostics"]:
        line = min(finding["line"] or len(lines), len(lines))
        findings.setdefault(line, []).append(f"#> {summary(finding)}")
    return "\n".join(
        text for number, line in enumerate(lines, 1) for text in [line, *findings.get(number, [])]
    )


@each_file
def test_findings(path, tmp_path, request):
    cases = read_cases(path)
    reports = check_cases(tmp_path, cases, [case.model for case in cases])
    texts = [
        case.text if case.is_comment else annotate(case, report)
        for case, report in zip(cases, reports, strict=True)
    ]
    actual = "\n\n".join(texts) + "\n"
    if request.config.option.update:
        path.write_text(actual, encoding="utf-8")
    assert actual == path.read_text(encoding="utf-8")
    assert "/internal:" not in actual
    assert "a derived value" not in actual
    helps = {finding["help"] or "" for report in reports for finding in report["diagnostics"]}
    assert [text for text in helps if "OPERATOR" in text] == []


@each_of([path for path in GOLDEN_FILES if is_installed(target_of(path))])
def test_runtime_agrees(path, tmp_path):
    cases = [case for case in binary_cases(path) if not case.own_flags]
    models = [binary(case) for case in cases]
    disagreements = []
    for case, model, report in zip(
        cases, models, check_cases(tmp_path, cases, models), strict=True
    ):
        if case.is_excused:
            continue
        ruling = judge(model, runtime=case.target)
        refusals = [finding for finding in errors(report) if not is_silent_fault(finding)]
        if refusals if ruling.runs else not errors(report):
            disagreements.append(f"{path.name}:{case.line}: {ruling}; {summaries(report)}")
    assert not disagreements, "\n".join(disagreements)


@pytest.mark.skipif(not tosa_reference.PROGRAM, reason="tosa-tools is not installed")
@each_of([path for path in GOLDEN_FILES if target_of(path) == "tosa"])
def test_reference_model_agrees(path, tmp_path):
    # It refuses 0.80, and knows nothing of profiles and extensions.
    cases = [
        case
        for case in binary_cases(path)
        if "tosa 0.80" not in case.model and case.own_flags in REFERENCE_FLAGS
    ]
    reports = check_cases(tmp_path, cases, [binary(case) for case in cases])
    disagreements = []
    for case, report in zip(cases, reports, strict=True):
        model = tosa.build(case.model)
        if case.is_excused or report["unchecked"] or not tosa_reference.is_small(model):
            continue
        ruling = tosa_reference.judge(model, *REFERENCE_FLAGS[case.own_flags])
        if not ruling.allows(report["verdict"]):
            disagreements.append(f"{path.name}:{case.line}: {ruling}; {summaries(report)}")
    assert not disagreements, "\n".join(disagreements)


@each_file
def test_binary_and_shown_forms_give_the_same_rules(path, tmp_path):
    cases = binary_cases(path)
    models = [binary(case) for case in cases]
    shown = [nnvet.show(model) for model in models]
    for form in models, shown:
        for case, report in zip(cases, check_cases(tmp_path, cases, form), strict=True):
            rules = [finding["rule"] for finding in report["diagnostics"]]
            assert sorted(rules) == sorted(case.expected_rules), f"{path.name}:{case.line}"
