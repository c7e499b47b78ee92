"""Whatever a model or a path is called, the name stays text in every output."""

import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from support.command import on_terminal, run
from support.odd_names import NAMES, Page, onnx_model, tflite, tosa
from support.packages import package

# What GitHub Actions, Azure Pipelines and TeamCity obey in a log.
LOG_COMMAND = re.compile(rb"##\w*\[|^\s*::", re.MULTILINE)


def strings_of(data):
    if isinstance(data, dict):
        data = [*data, *data.values()]
    if isinstance(data, list):
        return [text for item in data for text in strings_of(item)]
    return [data] if isinstance(data, str) else []


def drawn_texts(source):
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    process = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, check=True)
    assert process.stderr == b""
    return [text.text for text in ElementTree.fromstring(process.stdout).findall(".//{*}text")]


def shown(output, form):
    """Returns what a reader sees, once it is sure that no name has broken out of its place."""
    assert not LOG_COMMAND.search(output)
    text = output.decode("utf-8")
    if form == "json":
        assert text.replace("\n", "").isprintable()
        reports = [json.loads(line) for line in text.splitlines()]
        # A script gets each path back as it gave it, and must quote it like any other.
        for report in reports:
            for key in report.keys() & {"file", "source"}:
                report[key] = re.sub(r"[\0-\x1f]", lambda c: f"\\x{ord(c[0]):02x}", report[key])
        text = "\n".join(strings_of(reports))
    elif form == "sarif":
        log = json.loads(text)
        for result in log["runs"][0]["results"]:
            assert not re.search(r"\]\(|(?<!\{)\{0", result["message"]["text"])
        text = "\n".join(strings_of(log))
    elif form == "html":
        text = "\n".join(Page(text).texts)
    elif form == "dot":
        text = "\n".join(drawn_texts(output)).replace("\N{NO-BREAK SPACE}", " ")
    assert [line for line in text.split("\n") if not line.isprintable()] == []
    assert "[2J\n" not in text
    return text


@pytest.fixture(params=NAMES)
def hostile(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return NAMES[request.param]


def commands(name):
    target = os.fsdecode(name) + ".out"
    for form in "text", "json", "sarif":
        yield form, ["check", "--target=all", "."]
    for model in "a.tflite", "a.tosa", "a.onnx":
        for form in "text", "html", "dot":
            yield form, ["show", model]
        for form in "text", "json":
            yield form, ["fix", model, "-o", target]
            yield form, ["extract", model, "--node=0", "-o", target]
    for form in "text", "json":
        yield form, ["needs", "a.tflite"]
        yield form, ["needs", "a.onnx"]
        yield form, ["needs", "valid.tosa"]
        yield form, ["run", "valid.tosa", "--input=large.npy"]
    yield "text", ["run", "valid.tosa", "--input=small.npy", "-o", "results"]


def test_names_in_a_model(hostile, tmp_path):
    name, expected = hostile
    for path, content in [
        ("a.tflite", tflite(name)),
        ("a.tosa", tosa(name, faulty=True)),
        ("valid.tosa", tosa(name)),
        ("a.onnx", onnx_model(name)),
    ]:
        (tmp_path / path).write_bytes(content)
    np.save("large.npy", np.full(2, 2**31 - 1, np.int32))
    np.save("small.npy", np.ones(2, np.int32))
    for form, arguments in commands(name):
        process = run(*arguments, f"--format={form}")
        seen = shown(process.stdout, form) + shown(process.stderr, "text")
        assert expected in seen, (form, arguments)


def test_names_in_paths_manifests_and_complaints(hostile, tmp_path):
    name, expected = hostile
    word = os.fsdecode(name)
    (tmp_path / word).write_bytes(tflite(b"x"))
    (tmp_path / "a.tosa").write_bytes(tosa(name))
    (tmp_path / "a.nnvet").write_bytes(b"%y:f32[2] = " + name)
    decoded = name.decode(errors="ignore")
    package(tmp_path / "package", models=[decoded, "b.circle"], pkg_inputs=[decoded])
    for form, arguments in [
        *((form, ["check", word, word + "?"]) for form in ("text", "json")),
        *((form, ["show", word]) for form in ("html", "dot")),
        *((form, ["needs", word]) for form in ("text", "json")),
        ("text", ["fix", word, "-o", word]),
        ("text", ["fix", word, "-o", "out", f"--input-shape={word}=1"]),
        ("text", ["extract", "a.tosa", "-o", "out", f"--to={word}?"]),
        ("text", ["run", "a.tosa"]),
        ("text", ["run", "a.tosa", f"--input={word}"]),
        ("text", ["check", f"--target={word}", "a.tosa"]),
        ("text", ["check", f"--resolver={word}?", "a.tosa"]),
    ]:
        process = run(*arguments, f"--format={form}")
        seen = shown(process.stdout, form) + shown(process.stderr, "text")
        assert expected in seen, (form, arguments)
    assert expected in shown(run("explain", word).stderr, "text")
    for form in "text", "json", "sarif":
        shown(run(f"--format={form}", "package", "a.nnvet", word).stdout, form)
    coloured = on_terminal(word).replace(b"\r\n", b"\n")
    assert expected in shown(re.sub(rb"\x1b\[[\d;]+m", b"", coloured), "text")


def test_the_text_form_gives_a_name_back_unchanged(hostile):
    name, _ = hostile
    text = run("show", "-", input=tflite(name)).stdout
    assert run("show", "-", input=text).stdout == text
