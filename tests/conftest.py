import gc
import os
from collections import Counter

# Forking is only safe while NumPy and ONNX Runtime have started no threads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def pytest_addoption(parser):
    parser.addoption("--update", action="store_true", help="rewrite the golden files' findings")
    parser.addoption("--rounds", type=int, help="differential models per operator")
    parser.addoption("--mutants", type=int, help="mistakes tried on each of them")
    parser.addoption("--seed", default="0", help="seed of the differential test")
    parser.addoption("--encodings", type=int, default=3000, help="protobuf files per model")
    parser.addoption("--stricter", action="store_true", help="list allowed strictness as failures")


def pytest_collection_finish():
    """Keeps the collector off the imported modules, whose pages each forked judge would copy."""
    gc.freeze()


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
    outcomes = {}
    for report in reports:
        for runtime, outcome in report.user_properties:
            outcomes.setdefault(runtime, Counter())[outcome] += 1
    for runtime, trials in outcomes.items():
        counts = ", ".join(f"{outcome} {count}" for outcome, count in trials.most_common())
        terminalreporter.write_line(f"{runtime}: {trials.total()} models: {counts}")
