"""Runs the program under test, which NNVET names."""

import contextlib
import json
import os
import pty
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NNVET = Path(os.environ.get("NNVET", ROOT / "build" / "nnvet")).resolve()


def run(*arguments, **options):
    """Returns the finished process, with its output as bytes."""
    process = subprocess.run([NNVET, *arguments], capture_output=True, timeout=120, **options)
    assert 0 <= process.returncode <= 3, process.stderr.decode(errors="replace")
    assert b"Sanitizer" not in process.stderr, process.stderr.decode(errors="replace")
    assert b"runtime error" not in process.stderr, process.stderr.decode(errors="replace")
    return process


def on_terminal(*arguments, **environment):
    ours, theirs = pty.openpty()
    variables = {"TERM": "xterm", **environment}
    process = subprocess.Popen([NNVET, *arguments], stdout=theirs, stderr=theirs, env=variables)
    os.close(theirs)
    output = b""
    # Linux reports the end of a terminal's output as an error.
    with contextlib.suppress(OSError):
        while chunk := os.read(ours, 4096):
            output += chunk
    os.close(ours)
    process.wait()
    return output


def check_all(folder, contents, *flags):
    """Checks models given as bytes or text in one process, and returns the JSON for each."""
    names = [f"{index}.model" for index in range(len(contents))]
    for name, content in zip(names, contents, strict=True):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    output = run("--format", "json", *flags, *names, cwd=folder).stdout
    reports = [json.loads(line) for line in output.splitlines()]
    assert [report["file"] for report in reports] == names
    return reports


def check(content, *flags):
    """Checks one model from standard input, and returns its JSON."""
    content = content.encode() if isinstance(content, str) else content
    return json.loads(run("--format", "json", *flags, "-", input=content).stdout)


def text_of(model, *flags):
    return run(*flags, "-", input=model.encode()).stdout.decode()


def files_checked(*paths):
    lines = run("--format", "json", *paths).stdout.splitlines()
    return [(report["file"], report["verdict"]) for report in map(json.loads, lines)]


def summary(finding):
    return f"{finding['severity']} {finding['rule']}: {finding['message']}"


def summaries(report):
    return [summary(finding) for finding in report["diagnostics"]]


def errors(report):
    return [finding for finding in report["diagnostics"] if finding["severity"] == "error"]


def is_silent_fault(finding):
    """Whether the rule is documented as one that the runtime breaks without a word."""
    return (finding["consequence"] or "").endswith("with no error")
