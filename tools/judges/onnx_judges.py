"""Asks onnx's checker, its reference evaluator and ONNX Runtime, in a child that may crash."""

from __future__ import annotations

import ctypes
import os
import pickle
import signal
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import numpy
import onnx
import onnx.reference.ops  # Each child would otherwise import them again.
import onnxruntime
from onnx import numpy_helper
from onnx.reference import ReferenceEvaluator

from judges.judge import SECONDS_ALLOWED, confine

LOG_FATAL_ONLY = 4
# The runtime never finishes loading some models.
CPU_SECONDS_ALLOWED = 2
NEWEST_RUNTIME_OPSET = 28
# ONNX Runtime's words for what it lacks. They say nothing of the model's soundness.
LACKS = "NOT_IMPLEMENTED", "is under development", "Unsupported model IR version", "locale"


@dataclass
class Question:
    model: bytes
    feeds: dict[str, Any] = field(default_factory=dict)


@dataclass
class Output:
    type: str  # as ONNX writes it, such as "seq(tensor(float))"
    shapes: list[list[int]]  # of each tensor in it
    integers: list[int] | None = None
    numbers: Any = None  # an array, from the judges that give one


@dataclass
class Answer:
    """`stage` is "ok", "unsupported", "crash", or the one that failed: check, load or run."""

    stage: str
    message: str = ""
    outputs: list[Output] = field(default_factory=list)

    @property
    def accepts(self) -> bool:
        return self.stage == "ok"

    @property
    def shows_fault(self) -> bool:
        return self.stage not in ("ok", "unsupported")

    def __str__(self) -> str:
        return f"{self.stage}: {self.message}" if self.message else self.stage


Judge = Callable[[Question], Answer]


def _refusal(stage: str, error: Exception) -> Answer:
    return Answer(stage, " ".join(str(error).split()) or type(error).__name__)


def checker(question: Question) -> Answer:
    try:
        onnx.checker.check_model(question.model, full_check=True)
    except Exception as error:
        return _refusal("check", error)
    return Answer("ok")


def reference(question: Question) -> Answer:
    warnings.simplefilter("ignore")
    try:
        ReferenceEvaluator(question.model).run(None, question.feeds)
    except NotImplementedError as error:
        return _refusal("unsupported", error)
    except Exception as error:
        return _refusal("run", error)
    return Answer("ok")


def _is_plain_tensor(value: Any) -> bool:
    return isinstance(value, numpy.ndarray) and value.dtype != object


def _runtime_value(array: Any) -> Any:
    """Copies the bytes, since the runtime takes no NumPy array of bf16 or of a narrower type."""
    tensor = numpy_helper.from_array(array)
    value = onnxruntime.OrtValue.ortvalue_from_shape_and_type(list(array.shape), tensor.data_type)
    if tensor.raw_data:
        ctypes.memmove(value.data_ptr(), tensor.raw_data, len(tensor.raw_data))
    return value


def _output(type_name: str, value: Any) -> Output:
    if isinstance(value, onnxruntime.OrtValue):
        integers = value.numpy().ravel().tolist() if type_name == "tensor(int64)" else None
        return Output(type_name, [value.shape()], integers)
    tensors = value if isinstance(value, list) else [value]
    return Output(type_name, [list(t.shape) for t in tensors if isinstance(t, numpy.ndarray)])


def _run(session: Any, feeds: dict[str, Any]) -> list[Output]:
    types = [output.type for output in session.get_outputs()]
    values = {name: _runtime_value(v) if _is_plain_tensor(v) else v for name, v in feeds.items()}
    # Only the first way returns every element type, and only the second takes containers.
    if all(map(_is_plain_tensor, feeds.values())) and all(t.startswith("tensor") for t in types):
        return list(map(_output, types, session.run_with_ort_values(None, values)))
    try:
        return list(map(_output, types, session.run(None, values)))
    except RuntimeError as error:
        # The model has run, but the second way cannot return an output of a narrow type.
        if "No corresponding Numpy type" not in str(error):
            raise
        return []


def _session(model: bytes, optimizes: bool = True) -> Any:
    onnxruntime.set_default_logger_severity(LOG_FATAL_ONLY)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if not optimizes:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(
        model, options, providers=["CPUExecutionProvider"], enable_fallback=False
    )


def runtime(question: Question, optimizes: bool = True) -> Answer:
    stage = "load"
    try:
        session = _session(question.model, optimizes)
        stage = "run"
        return Answer("ok", outputs=_run(session, question.feeds))
    except Exception as error:
        is_lacking = any(words in str(error) for words in LACKS)
        return _refusal("unsupported" if is_lacking else stage, error)


def unoptimized_runtime(question: Question) -> Answer:
    return runtime(question, optimizes=False)


def _with_numbers(compute: Callable[[], Any]) -> Answer:
    warnings.simplefilter("ignore")
    try:
        return Answer("ok", outputs=[Output("", [], numbers=result) for result in compute()])
    except Exception as error:
        return _refusal("run", error)


def reference_numbers(question: Question) -> Answer:
    return _with_numbers(lambda: ReferenceEvaluator(question.model).run(None, question.feeds))


def runtime_numbers(question: Question) -> Answer:
    return _with_numbers(lambda: _session(question.model).run(None, question.feeds))


def _answer_each(judge: Judge, questions: Sequence[Question], channel: BinaryIO) -> None:
    confine(Path(os.devnull))
    for question in questions:
        signal.alarm(SECONDS_ALLOWED)
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_ALLOWED)
        channel.write(pickle.dumps(judge(question)))
        channel.flush()


def _ask_one_child(judge: Judge, questions: Sequence[Question]) -> list[Answer]:
    """Returns the answers up to a crash."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            _answer_each(judge, questions, os.fdopen(writing, "wb"))
        finally:
            os._exit(0)
    os.close(writing)
    answers = []
    with open(reading, "rb") as channel:
        while channel.peek(1):
            answers.append(pickle.load(channel))
    _, status = os.waitpid(child, 0)
    # An earlier model may have damaged the heap, so only a child's first is blamed for its crash.
    return answers or [Answer("crash", signal.Signals(os.WTERMSIG(status)).name)]


def ask(judge: Judge, questions: Sequence[Question]) -> list[Answer]:
    answers: list[Answer] = []
    while len(answers) < len(questions):
        answers += _ask_one_child(judge, questions[len(answers) :])
    return answers
