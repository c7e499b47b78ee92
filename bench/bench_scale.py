"""Gives the time and memory per node for each format, in graphs of three forms and three sizes."""

from __future__ import annotations

import argparse
import statistics
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import keep_to_one_core, time_nnvet

NODE_COUNTS = 10_000, 100_000, 1_000_000
ROUNDS = 5
TYPE = "f32[1,8]"


@dataclass
class Dialect:
    """The text form of what the graphs are made of."""

    header: str
    unary: str
    join: str
    most_joined: int
    branch: str
    branch_input: str = f"input %x:{TYPE}"


IF = "IF %p, {value} then_subgraph_index={first} else_subgraph_index={second}"
DIALECTS = {
    "tflite": Dialect("nnvet 1 tflite", "TANH", "CONCATENATION", NODE_COUNTS[-1], IF),
    "circle": Dialect("nnvet 1 circle", "TANH", "CONCATENATION", NODE_COUNTS[-1], IF),
    # The specification allows no longer list of tensors.
    "tosa": Dialect(
        "nnvet 1 tosa 1.0",
        "TANH",
        "CONCAT",
        256,
        "COND_IF %p, {value} then_graph={first} else_graph={second}",
    ),
    "onnx": Dialect(
        "nnvet 1 onnx",
        "Tanh",
        "Concat",
        NODE_COUNTS[-1],
        "If %p captures {value} then_branch={first} else_branch={second}",
        f"value %x:{TYPE}{{captured=1}}",
    ),
}


def chain(dialect: Dialect, nodes: int) -> Iterator[str]:
    for index in range(nodes):
        yield f"%v{index + 1}:{TYPE} = {dialect.unary} %v{index}"
    yield f"output %v{nodes}"


def fan_in(dialect: Dialect, nodes: int) -> Iterator[str]:
    """All nodes read the input, and as few as possible join their results."""
    for start in range(0, nodes, dialect.most_joined):
        parts = [f"%p{i}" for i in range(start, min(nodes, start + dialect.most_joined))]
        for part in parts:
            yield f"{part}:{TYPE} = {dialect.unary} %v0"
        yield f"%all:f32[{len(parts)},8] = {dialect.join} {' '.join(parts)} axis=0"
        yield "output %all"


def subgraphs(dialect: Dialect, nodes: int) -> Iterator[str]:
    """A chain of conditions, each with two branches of one node."""
    conditions = nodes // 3
    yield "input %p:bool[]"
    for index in range(conditions):
        node = dialect.branch.format(value=f"%v{index}", first=2 * index + 1, second=2 * index + 2)
        yield f"%v{index + 1}:{TYPE} = {node}"
    yield f"output %v{conditions}"
    for _ in range(2 * conditions):
        yield f"graph\n{dialect.branch_input}\n%y:{TYPE} = {dialect.unary} %x\noutput %y"


Form = Callable[[Dialect, int], Iterator[str]]


def generate(rewrite: Path, cache: Path, suffix: str, form: Form, nodes: int) -> Path:
    """nnvet's own writers make the file, since the makers' Python libraries take minutes."""
    dialect = DIALECTS[suffix]
    text = cache / "scale.nnvet"
    text.write_text("\n".join([dialect.header, f"input %v0:{TYPE}", *form(dialect, nodes), ""]))
    model = text.with_suffix(f".{suffix}")
    subprocess.run([rewrite, text, model], check=True)
    text.unlink()
    return model


def per_node(timer: Path, model: Path, nodes: int) -> str:
    rounds = [time_nnvet(timer, "file", model, 1) for _ in range(ROUNDS)]
    microseconds, kibibytes = map(statistics.median, zip(*rounds, strict=True))
    return f"{microseconds * 1e3 / nodes:9.0f} ns{kibibytes * 1024 / nodes:6.0f} B"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timer", type=Path, required=True, help="the program of timer.c")
    parser.add_argument("--rewrite", type=Path, required=True, help="the program of rewrite.c")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for generated models")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    keep_to_one_core()
    print(f"\n{'Per node':20}" + "".join(f"{nodes:20,}" for nodes in NODE_COUNTS))
    for suffix in DIALECTS:
        for form in chain, fan_in, subgraphs:
            print(f"{suffix:8}{form.__name__:12}", end="")
            for nodes in NODE_COUNTS:
                model = generate(arguments.rewrite, arguments.cache, suffix, form, nodes)
                print(per_node(arguments.timer, model, nodes), end="", flush=True)
                model.unlink()
            print()


if __name__ == "__main__":
    main()
