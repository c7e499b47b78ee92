"""Grows TFLite networks node by node, makes mistakes in them, and asks a runtime about each."""

from dataclasses import dataclass, replace

from ai_edge_litert import schema_py_generated as fb

from builders.schema import named, pack
from builders.text import build
from differential import xnnpack
from differential.excuses import is_undecidable, may_be_stricter
from differential.generators import Generator, load_generators
from differential.mistakes import MISTAKES, Mutant, make_mistake
from differential.targets import onert, tflm
from differential.trials import BUILTIN_NAMES, with_computed_shapes
from judges import comparison
from judges.comparison import BOTH_ACCEPT, BOTH_REFUSE, FALSE_ALARM, MISSED, NO_TRUTH, Comparison
from judges.judge import flags_for, judge
from soundness.data_sizes import fails_at_tflite_size
from soundness.grafting import grafted, results_of
from soundness.outcomes import (
    DATA_SIZED,
    DOCUMENTED,
    FED_FAULT,
    FORETOLD_NUMBERS,
    KNOWN_MISS,
    OTHER_NUMBERS,
    WARNED,
    Result,
    is_forewarned,
)
from soundness.wiring import HARMLESS, WIRING_MISTAKES
from support.command import check_all, errors, is_silent_fault

GENERATORS = load_generators()
NO_GENERATOR = Generator(None, False, {}, {})
OTHER_RUNTIMES = {"tflm": tflm, "onert": onert}
RUNTIMES = ["litert", "xnnpack", *OTHER_RUNTIMES]
MOST_STEPS = 10
MOST_GRAFTS_TRIED = 200
MUTANTS_FOR_EACH_NODE = 3

# A kernel refuses these numbers, which an earlier node has computed from what is fed.
DATA_FAULTS = ["Division by 0"]
VARIABLE_USES = fb.BuiltinOperator.READ_VARIABLE, fb.BuiltinOperator.ASSIGN_VARIABLE
VARIABLE_FAULTS = "variable != nullptr", "variable_tensor->type", "non-existent resource variable"


@dataclass
class Trial:
    mutant: Mutant
    content: bytes
    compared: Comparison

    @property
    def ruling(self):
        return self.compared.ruling


def caller_in(model):
    """Only a network's first piece has subgraphs, and so the first operator code."""
    return BUILTIN_NAMES[model.operatorCodes[0].builtinCode]


def is_excused(runtime, mutant, finding, is_retyped):
    # The reasons about a called graph are with the operator that calls it.
    operator = caller_in(mutant.model) if finding["graph"] else finding["op"]
    generator = GENERATORS.get(operator, NO_GENERATOR)
    if runtime == "xnnpack":
        generator = replace(generator, stricter=generator.stricter | xnnpack.STRICTER)
    # What one node has in all its operands, its neighbours have in one.
    in_main_graph = finding["graph"] == 0 and finding["node"] is not None
    is_own = in_main_graph and mutant.node is mutant.graph.operators[finding["node"]]
    kind = mutant.kind if is_own and not is_retyped else "flowed"
    return may_be_stricter(generator, kind, finding)


def fails_on_data(ruling):
    listed = any(is_undecidable(generator, ruling) for generator in GENERATORS.values())
    return ruling.stage == "invoke" and (listed or any(w in ruling.message for w in DATA_FAULTS))


def fails_on_numbered_variable(trial):
    """A handle of int32 is data, so the file does not say which variable a node means."""
    graph = trial.mutant.model.subgraphs[0]
    codes = trial.mutant.model.operatorCodes
    users = [
        node for node in graph.operators if codes[node.opcodeIndex].builtinCode in VARIABLE_USES
    ]
    handles = [graph.tensors[index] for node in users for index in node.inputs[:1]]
    is_numbered = any(handle.type == fb.TensorType.INT32 for handle in handles)
    return is_numbered and any(words in trial.ruling.message for words in VARIABLE_FAULTS)


def outcome_on_litert(runtime, trial, report):
    found = errors(report)
    if not trial.ruling.runs:
        if found:
            return BOTH_REFUSE
        if fails_on_data(trial.ruling) or fails_on_numbered_variable(trial):
            return FED_FAULT
        if fails_at_tflite_size(trial.mutant.model, trial.ruling):
            return DATA_SIZED
        return WARNED if is_forewarned(report) else MISSED
    if not found:
        return BOTH_ACCEPT
    is_retyped = any(f["rule"].endswith("/result-type") for f in report["diagnostics"])
    is_fault = any(is_excused(runtime, trial.mutant, f, is_retyped) for f in found)
    return DOCUMENTED if is_fault else FALSE_ALARM


def outcome_elsewhere(runtime, trial, report, for_litert):
    outcome = trial.compared.outcome(not errors(report), for_litert["verdict"] == "valid")
    if outcome in (BOTH_ACCEPT, BOTH_REFUSE):
        return outcome
    if outcome == comparison.WRONG_AND_CAUGHT:
        return DOCUMENTED
    if outcome == comparison.WRONG_AND_MISSED:
        is_foretold = any(map(is_silent_fault, report["diagnostics"]))
        return FORETOLD_NUMBERS if is_foretold else OTHER_NUMBERS
    if outcome in (FALSE_ALARM, NO_TRUTH) and any(map(is_silent_fault, errors(report))):
        return DOCUMENTED
    if outcome == MISSED and fails_on_numbered_variable(trial):
        return FED_FAULT
    if outcome == MISSED and fails_at_tflite_size(trial.mutant.model, trial.ruling):
        return DATA_SIZED
    # These runtimes seldom say why a kernel has failed, and LiteRT does.
    is_late_miss = outcome == MISSED and trial.ruling.stage == "invoke"
    if is_late_miss and fails_on_data(judge(trial.content, trial.mutant.feeds, keep_outputs=True)):
        return FED_FAULT
    if OTHER_RUNTIMES[runtime].excuse(outcome, trial, report):
        return KNOWN_MISS if outcome == MISSED else DOCUMENTED
    return outcome


class Grower:
    def __init__(self, runtime, rng, folder):
        self.runtime = runtime
        self.rng = rng
        self.folder = folder
        self.writers = {name: generator.write for name, generator in GENERATORS.items()}
        if runtime == "xnnpack":
            self.writers |= {f"{name} form": write for name, write in xnnpack.GENERATORS.items()}
        # Real networks are mostly made of the operators that XNNPACK has.
        self.operators = [*self.writers, *xnnpack.OPERATORS * 3]

    def try_out(self, mutant):
        content = pack(named(mutant.model))
        if self.runtime in OTHER_RUNTIMES:
            return Trial(mutant, content, comparison.compare(content, mutant.feeds, self.runtime))
        return Trial(mutant, content, Comparison(judge(content, mutant.feeds, self.runtime), None))

    def hear(self, mutants):
        trials = list(map(self.try_out, mutants))
        contents = [trial.content for trial in trials]
        reports = check_all(self.folder, contents, *flags_for(self.runtime))
        if self.runtime in OTHER_RUNTIMES:
            plain = check_all(self.folder, contents, "--no-delegates")
            outcomes = map(outcome_elsewhere, [self.runtime] * len(trials), trials, reports, plain)
        else:
            outcomes = map(outcome_on_litert, [self.runtime] * len(trials), trials, reports)
        for trial, report, outcome in zip(trials, reports, outcomes, strict=True):
            mistake = f"{trial.mutant.kind}: {trial.mutant.change}"
            yield Result(self.runtime, outcome, trial.content, mistake, str(trial.ruling), report)

    def first_node(self):
        while True:
            operator = self.rng.choice(self.operators)
            text = onert.with_usual_types(self.writers[operator], self.rng, operator)
            if self.runtime != "onert" and self.rng.random() < 0.6:
                text = self.writers[operator](self.rng, operator)
            model = named(with_computed_shapes(build(text)))
            if results_of(model.subgraphs[0]) and judge(pack(model), runtime=self.runtime).runs:
                return model

    def mutant_of(self, model, mistakes):
        node = self.rng.randrange(len(model.subgraphs[0].operators))
        return make_mistake(model, node, self.rng, mistakes)

    def larger(self, model):
        """The new node may not fit, which is a mistake like any other."""
        # No generator may fit a result of an odd type.
        for _ in range(0 if self.rng.random() < 0.15 else MOST_GRAFTS_TRIED):
            operator = self.rng.choice(self.operators)
            if joined := grafted(model, self.writers[operator], operator, self.rng):
                mutant = Mutant(with_computed_shapes(joined), -1, self.rng)
                mutant.kind, mutant.change = "graft", operator
                return mutant
        return self.mutant_of(model, HARMLESS)

    def results(self):
        """Yields those of one network: of each step of its growth, and then of its mutants."""
        model = self.first_node()
        for _ in range(self.rng.randint(2, MOST_STEPS)):
            mutant = self.larger(model)
            if len(mutant.graph.operators) > 1:
                (result,) = self.hear([mutant])
                yield result
                model = mutant.model if result.outcome == BOTH_ACCEPT else model
        nodes = len(model.subgraphs[0].operators)
        if nodes == 1:
            return
        mistakes = MISTAKES + WIRING_MISTAKES
        mutants = [self.mutant_of(model, mistakes) for _ in range(MUTANTS_FOR_EACH_NODE * nodes)]
        # A converter would write the shapes that follow from its mistake, and an editor would not.
        for mutant in mutants[::3]:
            mutant.model = with_computed_shapes(mutant.model, mutant.feeds)
        yield from self.hear(mutants)


def results(runtime, rng, folder):
    grower = Grower(runtime, rng, folder)
    while True:
        yield from grower.results()
