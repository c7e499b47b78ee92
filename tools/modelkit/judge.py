"""Asks the real LiteRT runtime about a model, in a child process that may crash."""

from __future__ import annotations

import faulthandler
import functools
import os
import pickle
import resource
import signal
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from modelkit.schema import pack
from modelkit.text import build

SECONDS_ALLOWED = 20
BYTES_ALLOWED = 8 << 30


@dataclass
class Ruling:
    """`stage` is "ok", or the one that failed: load, allocate, invoke or destroy."""

    stage: str
    message: str = ""
    crashed: bool = False
    output_shapes: dict[int, list[int]] = field(default_factory=dict)

    @property
    def runs(self) -> bool:
        return self.stage == "ok"

    def __str__(self) -> str:
        return f"{self.stage}: {self.message}" if self.message else self.stage


def construct(content: bytes) -> Any:
    """Returns an interpreter with the builtin kernels only, as the `litert` target models it."""
    return Interpreter(
        model_content=content,
        num_threads=1,
        experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    )


def _feed(interpreter: Any, feeds: Mapping[int, bytes]) -> None:
    for index in map(int, interpreter._interpreter.InputIndices()):
        try:
            dtype = np.dtype(interpreter._interpreter.TensorType(index, 0))
            shape = interpreter._interpreter.TensorSize(index, 0)
            value = np.ones(shape, dtype)
            if dtype.kind in "SO":
                value = np.full(shape, b"a b c")
            elif index in feeds and len(feeds[index]) == value.nbytes:
                value = np.frombuffer(feeds[index], dtype).reshape(shape)
            interpreter.set_tensor(index, value)
        except (ValueError, TypeError):
            # NumPy has no packed or resource types; such an input keeps what the arena holds.
            continue


def _run(content: bytes, feeds: Mapping[int, bytes], channel: BinaryIO) -> None:
    def announce(ruling: Ruling) -> Ruling:
        pickle.dump(ruling, channel)
        channel.flush()
        return ruling

    current = announce(Ruling("load"))
    try:
        interpreter = construct(content)
        current = announce(Ruling("allocate"))
        interpreter.allocate_tensors()
        current = announce(Ruling("invoke"))
        _feed(interpreter, feeds)
        interpreter.invoke()
        shapes = {
            int(index): [int(n) for n in interpreter._interpreter.TensorSize(int(index), 0)]
            for index in interpreter._interpreter.OutputIndices()
            if index >= 0
        }
        current = announce(Ruling("destroy"))
        del interpreter
        announce(Ruling("ok", output_shapes=shapes))
    except Exception as error:
        announce(Ruling(current.stage, " ".join(str(error).split()) or type(error).__name__))


@functools.cache
def _warm_up() -> None:
    """Does the runtime's one-time start-up work here, so that no child repeats it."""
    interpreter = construct(pack(build("%y:f32[1] = ABS %x:f32[1]")))
    interpreter.allocate_tensors()
    _feed(interpreter, {})


def judge(content: bytes, feeds: Mapping[int, bytes] | None = None) -> Ruling:
    """Loads, allocates, invokes and destroys. Inputs that `feeds` lacks are filled with ones."""
    _warm_up()
    with tempfile.TemporaryFile() as channel:
        child = os.fork()
        if child == 0:
            try:
                faulthandler.disable()
                os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
                resource.setrlimit(resource.RLIMIT_AS, (BYTES_ALLOWED, BYTES_ALLOWED))
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(SECONDS_ALLOWED)
                _run(content, feeds or {}, channel)
            finally:
                os._exit(0)
        _, status = os.waitpid(child, 0)
        end = channel.seek(0, os.SEEK_END)
        channel.seek(0)
        ruling = Ruling("load")
        while channel.tell() < end:
            ruling = pickle.load(channel)
    if os.WIFSIGNALED(status):
        return Ruling(ruling.stage, signal.Signals(os.WTERMSIG(status)).name, crashed=True)
    return ruling
