"""The types that a finding for `ort` suggests are ones that the runtime takes."""

import random
import re
import sys

import pytest
from onnx import parser

from builders.onnx_probes import allowed_types, ask, element_name, element_number
from differential.onnx_trials.history import retyped
from differential.onnx_trials.seeds import OPERATORS, seeds_of
from differential.onnx_trials.variants import in_runtime_opset, schema_of
from support.command import check, check_all, errors, summaries
from support.onnx_verdicts import with_results_exposed

SUGGESTION = re.compile(r" is (\w+), .*(?:takes|expected) ([\w|]+)")
LACKING = re.compile("NOT_IMPLEMENTED|not currently registered")
GROUPS = 8


def variants(operator, rng):
    """Yields a working model with each type for a variable, by the name of the type."""
    seed = with_results_exposed(in_runtime_opset(rng.choice(seeds_of(operator))))
    schema = schema_of(seed)
    for variable, names in allowed_types(schema).items():
        tensors = [name for name in names if name.startswith("tensor")]
        yield {element_name(n): retyped(seed, schema, variable, element_number(n)) for n in tensors}


def suggested_models(models, folder):
    """Leaves out a type for which nnvet then names another operand's."""
    contents = [model.SerializeToString() for model in models.values()]
    reports = dict(zip(models, check_all(folder, contents, "--target", "ort"), strict=True))
    suggested = set()
    for name, report in reports.items():
        for finding in errors(report):
            match = SUGGESTION.search(finding["message"])
            if finding["rule"].endswith("/unsupported-type") and match and match[1] == name:
                suggested |= set(match[2].split("|")) & models.keys()
    return {name: models[name] for name in suggested if not errors(reports[name])}


@pytest.mark.parametrize("group", range(GROUPS))
def test_a_suggested_type_has_a_kernel(group, tmp_path, request, record_property):
    rng = random.Random(request.config.option.seed)
    suggested = {
        (operator, index, name): model
        for operator in OPERATORS[group::GROUPS]
        for index, models in enumerate(variants(operator, rng))
        for name, model in (suggested_models(models, tmp_path) if models else {}).items()
    }
    answers = dict(zip(suggested, ask(list(suggested.values()), sys.executable), strict=True))
    for _ in answers:
        record_property("ort's suggested types", "tried")
    assert answers
    assert {key: answer for key, answer in answers.items() if LACKING.search(answer or "")} == {}


def normalizations(count, opset, start):
    """Layer normalizations in f16, written out as exporters do."""
    lines = [f"h0 = {start}"]
    for i in range(count):
        lines += [
            f"m{i} = ReduceMean<axes=[-1]>(h{i}) d{i} = Sub(h{i}, m{i}) p{i} = Pow(d{i}, two)",
            f"v{i} = ReduceMean<axes=[-1]>(p{i}) e{i} = Add(v{i}, eps) r{i} = Sqrt(e{i})",
            f"n{i} = Div(d{i}, r{i}) g{i} = Mul(n{i}, gain) h{i + 1} = Add(g{i}, shift)",
        ]
    header = f'<ir_version: 8, opset_import: ["": {opset}]>'
    ports = f"(float[1,3,2] x, float16[1,3,2] half) => (float16[1,3,2] h{count})"
    # The parser takes the bits of an f16.
    constants = "float16 two = {16384}, float16 eps = {1678}, "
    constants += "float16[2] gain = {16384, 16896}, float16[2] shift = {16896, 17408}"
    return parser.parse_model(f"{header} g {ports} <{constants}> {{ {' '.join(lines)} }}")


def reports(rule, model, target):
    return f"/{rule}:" in str(summaries(check(model.SerializeToString(), "--target", target)))


@pytest.mark.parametrize("opset", [13, 17])
@pytest.mark.parametrize("start", ["Cast<to=10>(x)", "Neg(half)"])
def test_a_fusion_is_refused_where_the_optimizer_fails(opset, start):
    model = normalizations(1, opset, start)
    [refusal] = ask([model], sys.executable)
    assert reports("fused-operands", model, "ort") == bool(refusal)
    assert bool(refusal) == (opset == 17 and "Cast" in start)


@pytest.mark.parametrize(
    ("release", "count", "warns"),
    [
        ("1.22", 2, False),
        ("1.23", 2, True),
        ("1.27", 3, True),
        ("1.28", 2, False),
        ("1.23", 1, False),
    ],
)
def test_some_releases_fail_on_a_second_normalization(release, count, warns):
    assert reports("fusion", normalizations(count, 13, "Neg(half)"), f"ort@{release}") == warns


@pytest.mark.parametrize(("results", "runs"), [("y", True), ("y, mean", False)])
def test_a_stash_type_that_is_no_type_matters_only_to_the_statistics(results, runs):
    model = parser.parse_model(
        '<ir_version: 8, opset_import: ["": 17]> g (float[2] x) => (float[2] y)'
        f"{{ {results} = LayerNormalization<stash_type=-1>(x, x) }}"
    )
    [refusal] = ask([model], sys.executable)
    assert (
        (not errors(check(model.SerializeToString(), "--target", "ort"))) == (not refusal) == runs
    )
