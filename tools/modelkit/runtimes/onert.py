"""ONE's runtime, with its cpu backend."""

from __future__ import annotations

import contextlib

from onert.native import libnnfw_api_pybind as nnfw

from modelkit.run import Run


def execute(run: Run) -> None:
    path = run.folder / ("model.circle" if run.content[4:8] == b"CIR0" else "model.tflite")
    path.write_bytes(run.content)
    session = nnfw.infer.nnfw_session(str(path), "cpu")
    run.enter("prepare")
    inputs = [run.input(index, value.dtype, value.shape) for index, value in run.stored_inputs()]
    for position, value in enumerate(inputs):
        # The wheel's Python layer has fewer types than the runtime.
        with contextlib.suppress(RuntimeError):
            info = session.input_tensorinfo(position)
            if -1 in info.dims:
                info.dims = list(value.shape)
                session.set_input_tensorinfo(position, info)
    session.set_prepare_config(nnfw.prepare_config.ENABLE_INTERNAL_OUTPUT_ALLOC)
    session.prepare()
    run.enter("invoke")
    for position, value in enumerate(inputs):
        session.set_input(position, value)
    session.run()
    for position in range(run.output_count() if run.keeps_outputs else 0):
        with contextlib.suppress(RuntimeError):
            run.outputs[position] = session.get_output(position)
    run.enter("destroy")
