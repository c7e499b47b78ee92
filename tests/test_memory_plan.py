"""TFLite Micro's OfflineMemoryAllocation metadata, which the text form cannot show."""

import struct

import pytest
from ai_edge_litert import schema_py_generated as fb

from command import check_all, errors, is_silent_fault, summaries
from golden_files import expect_findings
from modelkit.judge import is_installed, judge
from modelkit.schema import pack
from modelkit.text import build

# A version, a graph index and a count, then the offsets.
PLANS = {
    "a plan for both tensors": [0, 0, 2, 0, 16],
    "one tensor left to the runtime": [0, 0, 2, -1, 0],
    "a plan from before a tensor was removed": [0, 0, 3, 0, 16, 32],
    "an offset is missing": [0, 0, 2, 0],
    "an offset before the arena": [0, 0, 2, 0, -16],
}


def planned(words):
    model = build("%y:f32[4] = ABS %x:f32[4]\noutput %y")
    model.buffers.append(fb.BufferT(data=list(struct.pack(f"<{len(words)}i", *words))))
    model.metadata = [fb.MetadataT(name="OfflineMemoryAllocation", buffer=len(model.buffers) - 1)]
    return pack(model)


@pytest.fixture
def reports(tmp_path):
    contents = [planned(words) for words in PLANS.values()]
    return dict(zip(PLANS, check_all(tmp_path, contents, "--target", "tflm"), strict=True))


def test_findings(reports, request):
    found = {case: summaries(report) for case, report in reports.items()}
    expect_findings("memory_plan.txt", found, request)


@pytest.mark.skipif(not is_installed("tflm"), reason="tflm has no wheel for this machine")
def test_runtime_agrees(reports):
    for case, report in reports.items():
        if not any(map(is_silent_fault, errors(report))):
            assert judge(planned(PLANS[case]), runtime="tflm").runs == (not errors(report)), case
