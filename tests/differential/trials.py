"""Generated models and their mutants, for any runtime to judge."""

import copy
import random

from ai_edge_litert import schema_py_generated as fb

from builders.schema import members, pack
from builders.text import build
from differential.mistakes import Mutant, make_mistake
from judges.judge import judge
from support.command import run, summaries

BUILTIN_NAMES = {number: name for name, number in members(fb.BuiltinOperator).items()}
EXAMPLES_SHOWN = 3
# Models for each operator, and mistakes on each model, unless the command line says otherwise.
EFFORT = 2, 5


def with_shapes(model, shapes):
    """Returns a copy whose computed outputs are declared with these shapes."""
    model = copy.deepcopy(model)
    graph = model.subgraphs[0]
    results = {index for operator in graph.operators for index in operator.outputs}
    for index in results & shapes.keys():
        graph.tensors[index].shape = shapes[index]
        graph.tensors[index].shapeSignature = None
    return model


def with_computed_shapes(model, feeds=None):
    """Returns a copy whose results are all declared as LiteRT computes them, if it runs."""
    exposed = copy.deepcopy(model)
    graph = exposed.subgraphs[0]
    graph.outputs = [index for node in graph.operators for index in node.outputs if index >= 0]
    return with_shapes(model, judge(pack(exposed), feeds).output_shapes)


def node_of(model, operator):
    """Returns the index of the main graph's last node with this operator, or else its last."""
    codes = [model.operatorCodes[node.opcodeIndex] for node in model.subgraphs[0].operators]
    names = [
        code.customCode.decode() if code.customCode else BUILTIN_NAMES.get(code.builtinCode)
        for code in codes
    ]
    return max((i for i, name in enumerate(names) if name == operator), default=len(names) - 1)


def make_trials(write, operator, settings, try_out, prepare, effort=EFFORT):
    """Yields `try_out` of each model, and of its mutants if the trial's `ruling` says it runs."""
    rng = random.Random(f"{settings.seed} {operator}")
    rounds = settings.rounds or effort[0]
    mutants = effort[1] if settings.mutants is None else settings.mutants
    for _ in range(rounds):
        model = prepare(build(write(rng, operator)))
        node = node_of(model, operator)
        original = try_out(Mutant(model, node, rng))
        yield original
        for _ in range(mutants if original.ruling.runs else 0):
            yield try_out(make_mistake(model, node, rng))


def describe(problems):
    """Words a list of (problem, trial, report)."""
    groups = {}
    for problem, trial, report in problems:
        groups.setdefault((problem, trial.mutant.kind), []).append((trial, report))
    lines = []
    for (problem, kind), cases in groups.items():
        lines.append(f"\n== {problem}, after {kind}: {len(cases)} times")
        for trial, report in cases[:EXAMPLES_SHOWN]:
            shapes = list(trial.ruling.output_shapes.values())
            lines.append(f"{trial.mutant.change} | {trial.ruling} {shapes} | {summaries(report)}")
        lines += run("show", "-", input=cases[0][0].content).stdout.decode().splitlines()[3:]
    return "\n".join(lines)
