"""`show` draws a model and its findings, for a browser and for Graphviz."""

import base64
import hashlib
import json
import re
import shutil
import subprocess

import pytest

from builders import large, onnx_models
from support.browser import Browser
from support.command import ROOT, run
from support.rewriting import binary

FAULTY = binary((ROOT / "examples" / "faulty.nnvet").read_text())
VALID = binary((ROOT / "examples" / "keyword_spotter.nnvet").read_text())
LONG_NAME = "漢字" * 40 + "W" * 3000
AWKWARD = {
    "cycle": "value %b:f32[2]\n%a:f32[2] = ABS %b\n%b = NEG %a\noutput %b",
    "own input": "value %a:f32[2]\n%a = ABS %a\noutput %a",
    "no nodes": "input %x:f32[2]\noutput %x",
    "index out of range": "%y:f32[2] = ADD %x:f32[2], !",
    "wide": "%y:f32[1] = CONCATENATION " + " ".join(f"%x{n}:f32[{n},2]" for n in range(1, 60)),
    "long name": f'%y:f32[3]{{name="{LONG_NAME}"}} = custom "{LONG_NAME}" %x:f32[2]',
    "calls": (ROOT / "examples" / "sequence_loop.nnvet").read_text(),
    "tosa": "nnvet 1 tosa 1.0\n%y:i32[2] = ADD %a:i32[2], %b:i32[3]",
}
MODELS = {
    "faulty": FAULTY,
    "valid": VALID,
    "onnx": onnx_models.classifier(),
    "folded": large.chain(500),
    **{name: text.encode() for name, text in AWKWARD.items()},
}

FLAWS_OF_LAYOUT = """
[...document.querySelectorAll('svg.diagram')].flatMap(picture => {
  const edges = element => element.getBoundingClientRect();
  const holds = (a, b) => a.left <= b.left + 1 && b.right <= a.right + 1
                       && a.top <= b.top + 1 && b.bottom <= a.bottom + 1;
  const meet = (a, b) => a.left < b.right && b.left < a.right
                      && a.top < b.bottom && b.top < a.bottom;
  const boxes = [...picture.querySelectorAll('rect')];
  return boxes.filter(box =>
    !holds(edges(picture), edges(box))
    || boxes.some(other => other != box && meet(edges(box), edges(other)))
    || [...box.parentNode.querySelectorAll('text')].some(text => !holds(edges(box), edges(text)))
  ).map(box => box.parentNode.textContent);
})
"""

needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def show(form, model, *flags):
    return run("show", "--format", form, *flags, "-", input=model).stdout


def laid_out(source):
    process = subprocess.run(["dot", "-Tjson0"], input=source, capture_output=True, check=True)
    assert process.stderr == b""
    return json.loads(process.stdout)


def test_the_policy_allows_the_style_sheet():
    page = show("html", VALID)
    sheet = re.search(rb"<style>(.*)</style>", page, re.DOTALL)[1]
    digest = base64.b64encode(hashlib.sha256(sheet).digest())
    assert digest in page, f"set STYLE_HASH to {digest.decode()}"


# One test, so that a run on several cores still starts one browser.
@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_pages_in_a_browser(tmp_path, request):
    browser = Browser(tmp_path)
    request.addfinalizer(browser.close)

    browser.open(show("html", FAULTY, "--target", "litert", "--target", "tflm"))
    assert browser.texts(".verdicts li") == [
        "invalid for litert3 errors",
        "invalid for tflm2 errors",
    ]
    assert browser.texts("h3") == [
        "error CONV_2D/bias-length",
        "error CONCATENATION/same-quantization",
        "error RESHAPE/open-sizes",
    ]
    first = ".finding:first-of-type"
    assert browser.texts(f"{first} g.node.error .title") == ["CONV_2D #0"]
    assert browser.texts(f"{first} g.constant.error .title") == ["i32[16]"]
    assert "Remedy: give the bias one element for each output channel" in browser.texts("li")
    strokes = browser.evaluate(
        f"[...document.querySelectorAll('{first} .edge')].map(e => getComputedStyle(e).stroke)"
    )
    assert strokes.count("rgb(207, 34, 46)") == 1 < len(strokes)
    assert browser.texts("#memory") == []

    browser.open(show("html", VALID, "--target", "litert"))
    assert browser.texts("h2") == ["Memory over time", "Outline"]
    peak = json.loads(run("needs", "--format=json", "-", input=VALID).stdout)["memory"]
    assert browser.texts(".peak")[0] == f"CONV_2D #0: {peak['peak_bytes']} bytes"
    assert len(browser.texts(".bar")) == len(browser.texts("g.node")) == 6

    for name, model in MODELS.items():
        browser.open(show("html", model))
        assert browser.texts("svg.diagram rect"), name
        assert browser.evaluate(FLAWS_OF_LAYOUT) == [], name
        assert browser.evaluate("document.body.scrollWidth <= innerWidth"), name


@needs_graphviz
def test_graphviz_marks_the_faulty_edges():
    graph = laid_out(show("dot", FAULTY, "--target", "litert"))
    labels = [part["label"].split("\\n")[0] for part in graph["objects"]]
    marked = [edge for edge in graph["edges"] if edge.get("penwidth") == "3"]
    assert [(labels[edge["tail"]], labels[edge["head"]]) for edge in marked] == [
        ("bias: %2", "CONV_2D #0"),
        ("input 1: %0 (graph input)", "CONCATENATION #1"),
        ("shape: %6", "RESHAPE #2"),
    ]
    assert "invalid for litert: 3 errors" in labels[0]


@needs_graphviz
@pytest.mark.parametrize("name", MODELS)
def test_graphviz_lays_out_any_model(name):
    assert any(
        "graph 0" in part["label"] for part in laid_out(show("dot", MODELS[name]))["objects"]
    )


@pytest.mark.parametrize("form", ["html", "dot"])
@pytest.mark.parametrize("node", ["%y:f32[2] = ABS %y\n", "%y:f32[2] = ADD %y, %z:f32[3]\n"])
def test_a_picture_does_not_grow_with_the_model(form, node):
    small, big = (show(form, f"input %y:f32[2]\n{node * count}".encode()) for count in (500, 2500))
    assert len(big) < 1.2 * len(small)


@pytest.mark.parametrize("form", ["html", "dot"])
def test_what_is_not_drawn_is_counted(form):
    model = b"%y:f32[2] = ADD %a:f32[2], %b:f32[3]\n" * 50
    assert b"nd 44 more" in show(form, model, "--target", "litert")


@pytest.mark.parametrize("form", ["html", "dot"])
def test_a_verdict_has_its_conditions(form):
    model = (
        b'nnvet 1 onnx\nimport "" 18\n%y:? = Reshape %x:f32[n], %s:i64[2]{data=[2,-1]}\noutput %y'
    )
    assert b" for ort if n is a multiple of 2" in show(form, model)


@pytest.mark.parametrize("form", ["html", "dot"])
def test_a_file_with_no_graph_gets_its_reason_in_both_places(form):
    process = run("show", "--format", form, "-", input=FAULTY[:100])
    assert process.returncode == 1
    assert b"file/" in process.stdout
    assert b"error[file/" in process.stderr
