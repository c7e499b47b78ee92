"""Draws a number of results for each target."""

import itertools
import random

from judges import tosa_reference
from judges.judge import is_installed
from soundness import tflite_trials, tosa_trials

# "xnnpack" is litert as it comes, and "litert" its plain kernels. "onnx" brings ort with it.
SUBJECTS = [*tflite_trials.RUNTIMES, "tosa", "onnx"]


def is_available(subject):
    if subject == "tosa":
        return tosa_reference.PROGRAM is not None
    return subject == "onnx" or is_installed(subject)


def results_for(subject, seed, count, folder):
    rng = random.Random(f"{seed} {subject}")
    if subject == "tosa":
        return itertools.islice(tosa_trials.results(rng, folder), count)
    if subject != "onnx":
        return itertools.islice(tflite_trials.results(subject, rng, folder), count)
    # These libraries would slow down the fork for each TFLite model.
    from soundness import onnx_trials

    return itertools.islice(onnx_trials.results(rng, folder), 2 * count)
