"""Whatever a model or a path is called, the name stays text in every output."""

import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import onnx
import pytest

from command import on_terminal, run
from rewriting import binary
from test_package import package

# Short enough that no picture cuts them.
NAMES = {
    "markup": (b"Q\"'><i a=&lt;>", "<i a=&lt;>"),
    "controls": (b"Q\x1b[2J\nQ\r\x07", r"\x1b[2J\x0aQ\x0d\x07"),
    "encoding": ("Q\x9b\u202eé".encode() + b"\xff", r"\x9b\xe2\x80\xaeé\xff"),
    "formats": (b"Q%n{0}[a](b)\\N\\", "%n"),
    "log commands": (b"::a::##[b]##vso[c]Q", "[c]Q"),
}
# What GitHub Actions, Azure Pipelines and TeamCity obey in a log.
LOG_COMMAND = re.compile(rb"##\w*\[|^\s*::", re.MULTILINE)
TAGS = {"html", "head", "meta", "style", "title", "body", "h1", "h2", "h3", "p", "span", "small"}
TAGS |= {"a", "b", "code", "ul", "li", "div", "section", "details", "summary", "figure"}
TAGS |= {"svg", "g", "rect", "path", "text"}

# NAME stands wherever the format has room for a string.
TFLITE = """graph "NAME"
input %x:f32[?=1,2]{name="NAME"}
%y:f32[3]{name="NAME1"} = ABS %x
%dead:f32[?=1,2]{name="NAME2"} = NEG %x
%z:f32[2]{name="NAME3"} = custom "NAME" %y
output %z
signature "NAME" input "NAME"=%x input "NAME"=%x output "NAME"=%z
"""
TOSA = """nnvet 1 tosa 1.0
input %x:i32[2]{name="NAME"}
%y:i32[2]{name="NAME1"} = ADD %x, %x at "NAME"
output %y
"""
PLACEHOLDER = "@" * 24


def tflite(name):
    return binary(TFLITE.replace("NAME", "".join(f"\\x{byte:02x}" for byte in name)))


def tosa(name, faulty=False):
    text = TOSA.replace("%y:i32[2]", "%y:i32[3]") if faulty else TOSA
    return binary(text.replace("NAME", "".join(f"\\x{byte:02x}" for byte in name)))


def onnx_model(name):
    """Protobuf's Python refuses invalid UTF-8, so the name is put in afterwards."""
    mark = PLACEHOLDER[: len(name)]
    make = onnx.helper
    nodes = [
        make.make_node("Relu", [mark], [mark + "1"], mark, **{mark: 1}),
        make.make_node("Relu", [mark], [mark + "2"], mark + "2"),
        make.make_node("DepthToSpace", [mark], [mark + "3"], blocksize=1, mode=mark),
        make.make_node(mark, [mark + "1", mark + "3", mark + "4"], [mark + "5"], domain=mark),
    ]
    weights = onnx.TensorProto(name=mark + "4", data_type=1, dims=[999], data_location=1)
    weights.external_data.add(key="location", value=mark)
    ports = [make.make_tensor_value_info(mark + end, 1, [mark, 1, 1, 1]) for end in ("", "5")]
    graph = make.make_graph(nodes, mark, ports[:1], ports[1:], [weights])
    imports = [make.make_opsetid("", 17), make.make_opsetid(mark, 1)]
    model = make.make_model(graph, opset_imports=imports, producer_name=mark)
    return model.SerializeToString().replace(mark.encode(), name)


def strings_of(data):
    if isinstance(data, dict):
        data = [*data, *data.values()]
    if isinstance(data, list):
        return [text for item in data for text in strings_of(item)]
    return [data] if isinstance(data, str) else []


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.texts = []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        assert tag in TAGS
        assert not any("Q" in value for name, value in attributes if value and name != "content")

    def handle_data(self, data):
        self.texts.append(data)


def drawn_texts(source):
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    process = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, check=True)
    assert process.stderr == b""
    return [text.text for text in ElementTree.fromstring(process.stdout).findall(".//{*}text")]


def shown(output, form):
    assert not LOG_COMMAND.search(output)
    """Returns what a reader sees, once it is sure that no name has broken out of its place."""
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
