"""Makes mistakes in ONNX networks, and asks onnx's checker and ONNX Runtime about each."""

import contextlib
import copy
import tempfile
from pathlib import Path

from onnx import ValueInfoProto, shape_inference

from differential.onnx_trials.excuses import excuse_for
from differential.onnx_trials.mistakes import make_mistake
from differential.onnx_trials.variants import replace
from judges.comparison import BOTH_ACCEPT, BOTH_REFUSE, FALSE_ALARM, MISSED
from judges.onnx_feeds import feeds_for
from judges.onnx_judges import Question, ask, unoptimized_runtime
from soundness.data_sizes import fails_at_onnx_size
from soundness.onnx_networks import network
from soundness.outcomes import (
    DATA_SIZED,
    DOCUMENTED,
    FED_FAULT,
    KNOWN_MISS,
    OPTIMIZED_AWAY,
    OPTIMIZER_FAILS,
    WARNED,
    Result,
    is_forewarned,
)
from support.command import errors
from support.onnx_verdicts import STRICTER, hear_both, with_results_exposed

NETWORKS_AT_ONCE = 32
MUTANTS = 10

# A kernel refuses these numbers, which an earlier node has computed from what is fed.
DATA_FAULTS = [
    "Unknown Category and zeros = 0",
    "roi_batch_id < batch_size",
    " is NaN",
    "Integer modulo by zero",
]
# After these, it depends on what a judge infers or rewrites whether it fails.
WARNINGS = (
    "/result-shape",
    "/computed-shape",
    "/disputed-flag",
    "/replaced-kernel",
    "/possible-signed-pair",
)


def move_node(model, old, new):
    nodes = list(map(copy.deepcopy, model.graph.node))
    nodes.insert(new, nodes.pop(old))
    replace(model.graph.node, nodes)


def mutant_of(original, rng):
    model = copy.deepcopy(original)
    index = rng.randrange(len(model.graph.node))
    node = model.graph.node[index]
    place = f"in node {index}, {node.op_type}"
    if index and node.input and rng.random() < 0.15:
        earlier = [name for before in model.graph.node[:index] for name in before.output if name]
        node.input[rng.randrange(len(node.input))] = rng.choice(earlier)
        return f"rewired {place}", model
    # The mistakes go to a model's first node.
    move_node(model, index, 0)
    mistake, model = make_mistake(model, rng)
    move_node(model, 0, index)
    return f"{mistake} {place}", model


def declared(model):
    """Returns a copy with the types and shapes that onnx infers, as an exporter leaves them."""
    model = with_results_exposed(model)
    with contextlib.suppress(shape_inference.InferenceError, ValueError):
        model = shape_inference.infer_shapes(model, data_prop=True)
    # The checker wants a shape of each output.
    outputs = [info for info in model.graph.output if info.type.tensor_type.HasField("shape")]
    replace(model.graph.output, map(copy.deepcopy, outputs))
    return model


def refusal_outcome(hearing, plain):
    """The standard's rules hold for a node that the optimizer drops. A kernel's limits do not."""
    breaks_standard = any("unsupported" not in f["rule"] for f in errors(hearing.report))
    if not (plain.shows_fault and breaks_standard):
        return FALSE_ALARM
    return OPTIMIZED_AWAY if hearing.target == "ort" else DOCUMENTED


def contradicts(info, shape):
    sizes = info.type.tensor_type.shape.dim
    return len(sizes) != len(shape) or any(
        dim.HasField("dim_value") and dim.dim_value != size
        for dim, size in zip(sizes, shape, strict=True)
    )


def is_declared_wrongly(model, hearing):
    """The checker infers nothing for some operators, so a run shows the shapes instead."""
    if {finding["rule"].split("/")[-1] for finding in errors(hearing.report)} != {"result-shape"}:
        return False
    infos = [*model.graph.output, *model.graph.value_info]
    infos = [info for info in infos if info.type.tensor_type.HasField("shape")]
    bare = copy.deepcopy(model)
    replace(bare.graph.value_info, [])
    replace(bare.graph.output, [ValueInfoProto(name=info.name) for info in infos])
    (run,) = ask(unoptimized_runtime, [Question(bare.SerializeToString(), hearing.question.feeds)])
    return any(
        contradicts(info, output.shapes[0])
        for info, output in zip(infos, run.outputs, strict=False)
    )


def outcome_of(model, hearing, running):
    if hearing.outcome in (BOTH_ACCEPT, BOTH_REFUSE):
        return hearing.outcome
    if hearing.outcome not in (MISSED, STRICTER):
        return DOCUMENTED
    answer = hearing.answer
    if answer.stage == "run" and any(words in answer.message for words in DATA_FAULTS):
        return FED_FAULT
    # An excuse holds only for the operator that the judge names.
    operators = {node.op_type for node in model.graph.node}
    named = {operator for operator in operators if operator in answer.message} or operators
    has_kernel = running.answer.stage != "unsupported"
    if any(excuse_for(operator, hearing, has_kernel) for operator in named):
        return KNOWN_MISS if hearing.outcome == MISSED else DOCUMENTED
    if hearing is not running and is_declared_wrongly(model, hearing):
        return DOCUMENTED
    (plain,) = ask(unoptimized_runtime, [running.question])
    if hearing.outcome == STRICTER:
        return refusal_outcome(hearing, plain)
    if is_forewarned(hearing.report, *WARNINGS):
        return WARNED
    if fails_at_onnx_size(model, answer):
        return DATA_SIZED
    return OPTIMIZER_FAILS if hearing is running and plain.accepts else MISSED


def hear(trials, folder):
    """Returns a result for `onnx` and one for `ort` for each (mistake, model)."""
    models = [model for _, model in trials]
    # Some file systems wait for the disk when a file is written over.
    with tempfile.TemporaryDirectory(dir=folder) as fresh:
        pairs = hear_both(models, list(map(feeds_for, models)), Path(fresh)) if models else []
    return [
        [
            Result(
                h.target,
                outcome_of(model, h, pair[1]),
                h.question.model,
                mistake,
                str(h.answer),
                h.report,
            )
            for h in pair
        ]
        for (mistake, model), pair in zip(trials, pairs, strict=True)
    ]


def results(rng, folder):
    while True:
        models = [network(rng) for _ in range(NETWORKS_AT_ONCE)]
        models = [declared(m) if rng.random() < 0.4 else m for m in models if len(m.graph.node) > 1]
        mutants = []
        for model, pair in zip(models, hear([("none", m) for m in models], folder), strict=True):
            yield from pair
            if pair[1].outcome == BOTH_ACCEPT:
                mutants += [mutant_of(model, rng) for _ in range(MUTANTS)]
        for pair in hear(mutants, folder):
            yield from pair
