"""What onert's loader makes of parts of a file that the text form cannot show."""

import pytest
from ai_edge_litert import schema_py_generated as fb

from command import check, errors, is_silent_fault, summaries
from golden_files import expect_findings
from modelkit.judge import is_installed, judge
from modelkit.schema import named, pack
from modelkit.text import build

NEGATION = "%y:f32[2] = NEG %x:f32[2]"


def edited(part, text=NEGATION, **fields):
    model = named(build(text))
    graph = model.subgraphs[0]
    parts = {
        "model": model,
        "graph": graph,
        "code": model.operatorCodes[0],
        "buffer 0": model.buffers[0],
        "input": graph.tensors[graph.inputs[0]],
    }
    vars(parts[part]).update(fields)
    return pack(model)


FILES = {
    "unnamed tensor": edited("input", name=None),
    "wide operator code only": edited("code", deprecatedBuiltinCode=0),
    "metadata without data": edited("model", metadata=[fb.MetadataT("note", 0)]),
    "empty list in buffer 0": edited("buffer 0", data=[]),
    "variable in such a buffer": edited(
        "buffer 0", "input %x:f32[2]{variable}\noutput %x\nopcode NEG", data=[]
    ),
    "i16 without a table": edited(
        "input", "%y:f32[2] = DEQUANTIZE %x:i16[2]{scale=0.5}", quantization=None
    ),
    "another shape signature": edited("input", shapeSignature=[1]),
    "no list of outputs": edited("graph", outputs=None),
    "absent output": edited("graph", outputs=[0, -1]),
}


def test_findings(request):
    cases = {name: summaries(check(file, "--target", "onert")) for name, file in FILES.items()}
    assert all(len(findings) == 1 for findings in cases.values())
    expect_findings("onert.txt", cases, request)


@pytest.mark.skipif(not is_installed("onert"), reason="onert has no wheel for this machine")
@pytest.mark.parametrize("name", FILES)
def test_runtime_agrees(name):
    found = errors(check(FILES[name], "--target", "onert"))
    if judge(FILES[name], runtime="onert").runs:
        assert all(map(is_silent_fault, found))
    else:
        assert found
