"""Where a kernel of LiteRT computes other numbers than NumPy, nnvet says so."""

import itertools
import random

import numpy as np
import pytest

from builders.schema import DTYPES, TYPE_NAMES, pack
from builders.tensors import data_of, set_data
from builders.text import build
from differential.generators import load_generators
from differential.references import REFERENCES, expected
from differential.trials import with_computed_shapes
from judges.judge import flags_for, judge
from support.command import check_all, is_silent_fault, run, summaries

GENERATORS = load_generators()
ROUNDS = 4
ROOTS = {"LOG", "SQRT", "RSQRT"}
COMPARED_TYPES = {"f16", "f32", "f64", "i4", "i8", "i16", "i32", "i64", "u8", "bool"}
# A hybrid kernel rounds its input to 8 bits.
RELATIVE_TOLERANCE = 0.04
STEPS_TOLERATED = 2


def parameters(tensor):
    """Returns the scales and zero points, shaped to broadcast."""
    given = tensor.quantization
    if not given or given.scale is None:
        return 1, 0
    axes = range(len(tensor.shape)) if len(given.scale) > 1 else []
    shape = [-1 if axis == given.quantizedDimension else 1 for axis in axes]
    return np.float32(given.scale).astype(float).reshape(shape), np.reshape(given.zeroPoint, shape)


def is_comparable(model):
    graph = model.subgraphs[0]
    return (
        len(graph.operators) == 1
        and len(graph.operators[0].outputs) == 1
        and all(
            TYPE_NAMES[tensor.type] in COMPARED_TYPES
            and not tensor.sparsity
            and not (tensor.quantization and tensor.quantization.details)
            and (TYPE_NAMES[tensor.type] != "i4" or tensor.buffer)
            for tensor in graph.tensors
        )
    )


def draw(rng, tensor, positive):
    """Returns stored numbers, none of which stands for 0, and their bytes."""
    name = TYPE_NAMES[tensor.type]
    signs = rng.choice([1] if positive else [-1, 1], tensor.shape)
    if name == "i4":
        numbers = signs * rng.integers(1, 8, tensor.shape)
        nibbles = np.append(numbers.ravel(), [0] * (numbers.size % 2)).astype(np.uint8) & 15
        return numbers, (nibbles[::2] | nibbles[1::2] << 4).tobytes()
    if name.startswith("f"):
        numbers = signs * rng.uniform(0.25, 2, tensor.shape)
    elif name == "bool":
        numbers = signs > 0
    elif name == "i16" and positive:
        # Their tables cannot follow these functions near 0, at any scale.
        numbers = rng.integers(2000, 30000, tensor.shape)
    else:
        scale, zero = parameters(tensor)
        numbers = signs * rng.integers(1, 4 if np.all(scale == 1) else 40, tensor.shape) + zero
        numbers = np.clip(numbers, np.iinfo(DTYPES[tensor.type]).min, 255 if name == "u8" else 127)
    numbers = np.asarray(numbers).astype(DTYPES[tensor.type])
    return numbers, numbers.tobytes()


def fill(model, rng, positive):
    """Varies the weights. Returns the feeds, and the real values of the node's inputs."""
    graph = model.subgraphs[0]
    feeds, values = {}, {-1: None}
    for index in set(graph.operators[0].inputs) - {-1}:
        tensor = graph.tensors[index]
        data = data_of(model, tensor)
        # A constant integer with no scale is an axis, an index or a size.
        if data is not None and TYPE_NAMES[tensor.type][0] == "i" and not tensor.quantization:
            stored = np.frombuffer(data, DTYPES[tensor.type]).reshape(tensor.shape)
        elif data is not None:
            stored, data = draw(rng, tensor, positive)
            set_data(model, tensor, data)
        else:
            stored, feeds[index] = draw(rng, tensor, positive)
        scale, zero = parameters(tensor)
        values[index] = (stored.astype(float) - zero) * scale
    return feeds, [values[index] for index in graph.operators[0].inputs]


def share_wrong(actual, truth, tensor):
    if actual.size != truth.size:
        return 1
    ours = actual.astype(float).reshape(truth.shape)
    slack = 0
    if actual.dtype.kind in "iu":
        scale, zero = parameters(tensor)
        limits = np.iinfo(actual.dtype)
        quantized = bool(tensor.quantization)
        truth = truth / scale + zero if quantized else np.trunc(truth)
        outside = (truth < limits.min) | (truth > limits.max)
        # Plain integers may wrap around.
        truth = (
            np.clip(truth, limits.min, limits.max)
            if quantized
            else np.where(outside, np.nan, truth)
        )
        ours, truth, slack = ours - zero, truth - zero, STEPS_TOLERATED * quantized
    defined = np.isfinite(truth)
    spread = np.abs(truth[defined]).max(initial=0)
    close = np.abs(ours - truth) <= slack + 0.01 + RELATIVE_TOLERANCE * spread
    return float(np.mean(defined & ~close)) if truth.size else 0


def make_case(operator, model, rng):
    feeds, operands = fill(model, np.random.default_rng(rng.getrandbits(32)), operator in ROOTS)
    truth = expected(operator, model.subgraphs[0].operators[0].builtinOptions, operands)
    return with_computed_shapes(model, feeds), feeds, truth


def outcomes(cases, runtime, folder):
    """Yields the share of wrong elements and nnvet's report, for each case that runs."""
    contents = [pack(model) for model, _, _ in cases]
    reports = check_all(folder, contents, *flags_for(runtime))
    for (model, feeds, truth), content, report in zip(cases, contents, reports, strict=True):
        ruling = judge(content, feeds, runtime, keep_outputs=True)
        if 0 in ruling.outputs:
            graph = model.subgraphs[0]
            wrong = share_wrong(ruling.outputs[0], truth, graph.tensors[graph.outputs[0]])
            yield wrong, report, content


def tells_of_wrong_numbers(report):
    return any(map(is_silent_fault, report["diagnostics"]))


@pytest.mark.parametrize("operator", REFERENCES)
def test_wrong_numbers_are_reported(operator, tmp_path, request):
    settings = request.config.option
    rng = random.Random(f"{settings.seed} {operator}")
    wanted = settings.rounds or ROUNDS
    texts = (GENERATORS[operator].write(rng, operator) for _ in range(20 * wanted))
    models = itertools.islice(filter(is_comparable, map(build, texts)), wanted)
    cases = [make_case(operator, model, rng) for model in models]
    problems = []
    for runtime in "litert", "xnnpack":
        results = list(outcomes(cases, runtime, tmp_path))
        assert results
        for wrong, report, content in results:
            said = tells_of_wrong_numbers(report)
            outcome = "right" if not wrong else "wrong and said" if said else "wrong and not said"
            request.node.user_properties.append((f"{runtime} against NumPy", outcome))
            if not said and (wrong or report["verdict"] != "valid"):
                text = run("show", "-", input=content).stdout.decode().split("\n", 3)[3]
                problems.append(f"{runtime}: {wrong:.0%} wrong; {summaries(report)}\n{text}")
    if problems:
        pytest.fail("\n".join([f"{len(problems)} disagreements", *problems[:3]]), pytrace=False)


def hybrid_product(lhs, rhs, asymmetric):
    operands = f"%a:f32{[*lhs, 4, 8]}, %b:i8{[*rhs, 8, 4]}{{const scale=0.02}}"
    return f"%y:f32[] = BATCH_MATMUL {operands} asymmetric_quantize_inputs={asymmetric}"


@pytest.mark.parametrize("asymmetric", ["false", "true"])
def test_a_hybrid_product_is_refused_exactly_where_it_is_wrong(asymmetric, tmp_path):
    rng = random.Random(0)
    batches = [*itertools.product([1, 2], repeat=3), (), (2, 2)]
    cases = []
    for lhs, rhs in itertools.product(batches, repeat=2):
        model = build(hybrid_product(lhs, rhs, asymmetric))
        _, feeds, _ = make_case("BATCH_MATMUL", model, rng)
        # Rows of unlike ranges show a scale that is taken from another row.
        ((index, data),) = feeds.items()
        rows = np.frombuffer(data, np.float32).reshape(-1, 8)
        rows = (rows + 1) * np.float32([rng.uniform(0.2, 2) for _ in rows])[:, None]
        weights = np.frombuffer(data_of(model, model.subgraphs[0].tensors[-1]), np.int8)
        truth = rows.reshape(*lhs, 4, 8) @ (0.02 * weights.reshape(*rhs, 8, 4))
        cases.append((with_computed_shapes(model), {index: rows.tobytes()}, truth))
    plain = [(w > 0, r["verdict"]) for w, r, _ in outcomes(cases, "litert", tmp_path)]
    assert set(plain) == {(True, "invalid"), (False, "valid")}
    delegated = [(w, r["verdict"]) for w, r, _ in outcomes(cases, "xnnpack", tmp_path)]
    assert delegated == [(0, "valid")] * len(cases)


# TensorFlow Lite 2.19 refuses these, or aborts on them.
@pytest.mark.parametrize(
    ("operator", "text"),
    [
        ("LESS", "%y:bool[] = LESS %a:i8[2,1,2,2,3]{scale=0.1}, %b:i8[3]{scale=0.07 zero=2}"),
        ("EQUAL", "%y:bool[] = EQUAL %a:u8[2,2,2,2,2,9]{scale=0.5}, %b:u8[9]{scale=0.5}"),
        ("NEG", "%y:i8[]{scale=0.1 zero=-3} = NEG %x:i8[9]{scale=0.1 zero=3}"),
        ("NEG", "%y:i8[] = NEG %x:i8[9]"),
        (
            "UNSORTED_SEGMENT_SUM",
            "%y:f32[] = UNSORTED_SEGMENT_SUM %x:f32[3], %i:i32[]{data=[1]}, %n:i32[]{data=[2]}",
        ),
    ],
)
def test_what_older_kernels_lack_is_computed_right(operator, text, tmp_path):
    case = make_case(operator, build(text), random.Random(0))
    ((wrong, report, _),) = outcomes([case], "litert", tmp_path)
    assert (wrong, summaries(report)) == (0, [])
