"""Times a check with dynamic sizes beside a fixed-size one, and beside two other inferences."""

from __future__ import annotations

import argparse
import contextlib
import logging
import statistics
from collections.abc import Callable
from pathlib import Path

import onnx
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference
from timing import keep_to_one_core, spread_of, time_call, time_nnvet

import nnvet
from builders.dynamic import decoder, u_net, with_fixed_sizes
from judges.sizes import symbols_of, working_sizes

ROUNDS = 3
SECONDS_PER_ROUND = 0.03
Inference = Callable[[onnx.ModelProto], onnx.ModelProto]
PEERS: dict[str, Inference] = {
    "symbolic": lambda model: SymbolicShapeInference.infer_shapes(model, auto_merge=True),
    "onnx": lambda model: onnx.shape_inference.infer_shapes(model, data_prop=True),
}
Shapes = dict[str, tuple[int | str | None, ...]]


def without_declarations(path: Path) -> onnx.ModelProto:
    model = onnx.load(path)
    del model.graph.value_info[:]
    return model


def shapes_in(model: onnx.ModelProto) -> Shapes:
    return {
        info.name: tuple(
            size.dim_value if size.HasField("dim_value") else size.dim_param or None
            for size in info.type.tensor_type.shape.dim
        )
        for info in model.graph.value_info
    }


def resolved(shapes: Shapes, ranks: dict[str, int], names: list[str]) -> int:
    """Counts the sizes that are numbers, or expressions of the inputs' sizes alone."""
    functions = {"min", "max", "Min", "Max", "floor", "ceiling", "Mod"}

    def is_resolved(size: int | str | None) -> bool:
        try:
            return (
                size is not None
                and {*compile(str(size), "", "eval").co_names} <= {*names} | functions
            )
        except SyntaxError:
            return size in names

    return sum(sum(map(is_resolved, shapes.get(name, ()))) for name in ranks)


def compare(timer: Path, source: Path, cache: Path) -> dict[str, float]:
    model = without_declarations(source)
    content = model.SerializeToString()
    answer = nnvet.shapes(content, "ort")
    sizes = working_sizes(answer)
    (cache / "open.onnx").write_bytes(content)
    (cache / "fixed.onnx").write_bytes(with_fixed_sizes(content, sizes))
    runs = max(3, int(SECONDS_PER_ROUND * 1e6 / len(model.graph.node)))
    rounds = [
        [time_nnvet(timer, "bytes", cache / f"{form}.onnx", runs)[0] for form in ("open", "fixed")]
        for _ in range(ROUNDS)
    ]
    ours, fixed = map(statistics.median, zip(*rounds, strict=True))
    inner = {name for node in model.graph.node for name in node.output}
    inner -= {info.name for info in model.graph.output}
    shapes = {t.name: t.shape or () for t in answer.values if t.graph == 0 and t.name in inner}
    ranks = {name: len(shape) for name, shape in shapes.items()}
    declared = [
        size.dim_param for info in model.graph.input for size in info.type.tensor_type.shape.dim
    ]
    row = {"nodes": len(model.graph.node), "nnvet us": ours, "over fixed": ours / fixed}
    row |= {"sizes": sum(ranks.values()), "nnvet has": resolved(shapes, ranks, symbols_of(answer))}
    for name, infer in PEERS.items():
        row[f"{name} has"] = 0
        # A peer that gives up has resolved nothing, and has no time.
        with contextlib.suppress(Exception):
            row[f"{name} has"] = resolved(shapes_in(infer(model)), ranks, declared)
            row[f"{name} ratio"] = time_inference(infer, content) / ours
    return row


def time_inference(infer: Inference, content: bytes) -> float:
    return time_call(lambda: infer(onnx.load_from_string(content)), ROUNDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="*", help="valid .onnx files with dynamic sizes")
    parser.add_argument("--timer", type=Path, required=True, help="the program of timer.c")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for generated models")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    keep_to_one_core()
    logging.disable()
    generated = {"u-net": u_net(4)} | {f"decoder-{n}": decoder(n) for n in (1, 10, 100, 1000)}
    for name, content in generated.items():
        (arguments.cache / f"{name}.onnx").write_bytes(content)
    paths = arguments.models or [arguments.cache / f"{name}.onnx" for name in generated]
    counts = ["nodes", "sizes", "nnvet has", *(f"{name} has" for name in PEERS)]
    times = ["nnvet us", "over fixed", *(f"{name} ratio" for name in PEERS)]
    print(f"\n{'Dynamic sizes':30}" + "".join(f"{title:>15}" for title in counts + times))
    rows = [compare(arguments.timer, path, arguments.cache) for path in paths]
    total = {key: sum(row[key] for row in rows) for key in counts}
    total |= {
        key: statistics.geometric_mean(row[key] for row in rows if key in row) for key in times
    }
    labelled = [(path.stem, row) for path, row in zip(paths, rows, strict=True)]
    shown = spread_of(labelled, key=lambda each: each[1]["over fixed"])
    for label, row in [*shown, (f"sum, geometric mean of {len(rows)}", total)]:
        cells = [f"{row[key]:15}" for key in counts]
        cells += [f"{row[key]:15.1f}" if key in row else f"{'fails':>15}" for key in times]
        print(f"{label[:29]:30}" + "".join(cells))


if __name__ == "__main__":
    main()
