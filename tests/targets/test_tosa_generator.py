"""nnvet agrees with a sample of Arm's tests for 1.0 and the 1.1 draft.

`make test-tosa` draws many more.
"""

import subprocess

import pytest

from judges import tosa_reference
from support.command import NNVET, ROOT

pytestmark = pytest.mark.skipif(not tosa_reference.PROGRAM, reason="tosa-tools is not installed")


# It has no tests of CUSTOM, or of the three operators on variables.
@pytest.mark.parametrize(("suite", "operators", "pairs"), [("1.0", 71, 354), ("1.1", 97, 541)])
def test_every_operator_and_kind_of_error_agrees(request, suite, operators, pairs):
    seed = request.config.option.seed
    command = [tosa_reference.PYTHON, "-m", "compare.tosa", NNVET, suite, "--seed", seed]
    process = subprocess.run(command, cwd=ROOT / "tools", capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
    assert f" {operators}  operators\n" in process.stdout
    assert f" {pairs}  pairs\n" in process.stdout
