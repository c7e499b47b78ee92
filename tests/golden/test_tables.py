"""Properties of the rule and operator tables as a whole."""

import random
import re
import subprocess

from ai_edge_litert import schema_py_generated as fb

from builders.schema import members, pack
from builders.text import build
from differential.generators import load_generators
from judges.runtimes.litert import construct
from support.command import ROOT, check_all, run
from support.golden_files import GOLDEN_FILES, LISTINGS, check_cases, model_cases

BUILTINS = [name for name in members(fb.BuiltinOperator) if name != "CUSTOM"]
HOSTILE_NUMBERS = ["0", "-1", "1", "2", "7", "33", "65536", "2147483647", "-2147483648", "?"]


def listed_rules():
    return [line.split()[0] for line in run("rules").stdout.decode().splitlines()]


def loads(content):
    try:
        construct(content)
    except ValueError:
        return False
    return True


def test_every_rule_fires_in_a_golden_case():
    texts = [path.read_text(encoding="utf-8") for path in [*GOLDEN_FILES, *LISTINGS]]
    fired = set(re.findall(r"^#> \w+ (\S+):", "\n".join(texts), re.MULTILINE))
    rules = set(listed_rules())
    shared = {"*/" + rule.split("/")[1] for rule in fired - rules}
    # No model can make nnvet's tables disagree with its code.
    assert rules - fired - shared == {"*/internal"}
    assert shared <= rules


def test_every_rule_is_listed_once_and_explained():
    rules = listed_rules()
    # Targets may each have a rule of one name, and are then named in brackets.
    names = re.findall(r"^(\S+) +\w+ +(\[\w+\])?", run("rules").stdout.decode(), re.MULTILINE)
    assert len(names) == len(set(names)) == len(rules)
    for rule in rules:
        assert re.fullmatch(r"[\w.*-]+/[a-z0-9-]+", rule)
    for rule in rules[::10]:
        # A name with a * also matches each operator's own rule, and those may come first.
        lines = run("explain", rule).stdout.decode().splitlines()
        assert any(line.startswith(f"{rule} (") for line in lines), rule


def test_operators_and_versions_are_those_that_litert_registers(tmp_path):
    codes = [f"{name}@{version}" for name in BUILTINS for version in range(20)]
    models = [pack(build(f"opcode {code}\ngraph")) for code in codes]
    reports = check_all(tmp_path, models)
    ours = {
        code for code, report in zip(codes, reports, strict=True) if report["verdict"] == "valid"
    }
    theirs = {code for code, model in zip(codes, models, strict=True) if loads(model)}
    assert ours == theirs
    assert {code.split("@")[0] for code in theirs} <= load_generators().keys()


def test_the_documented_operator_table_is_the_printed_one(request):
    path = ROOT / "docs" / "operators.md"
    text = path.read_text(encoding="utf-8")
    actual = text[: text.index("| Operator |")] + run("operators").stdout.decode()
    if request.config.option.update:
        path.write_text(actual, encoding="utf-8")
    assert actual == path.read_text(encoding="utf-8")


def test_hostile_numbers_in_golden_cases_raise_no_internal_error(tmp_path):
    rng = random.Random(0)
    number = re.compile(r"(?<=[\[,=])-?\d+(?![\d.e])")

    def changed(case):
        chance = 2 / (len(number.findall(case.model)) + 1)
        return number.sub(
            lambda m: rng.choice(HOSTILE_NUMBERS) if rng.random() < chance else m[0], case.model
        )

    cases = [case for path in GOLDEN_FILES for case in model_cases(path)]
    for _ in range(2):
        models = [changed(case) for case in cases]
        for model, report in zip(models, check_cases(tmp_path, cases, models), strict=True):
            for finding in report["diagnostics"]:
                assert not finding["rule"].endswith("/internal"), model
                assert "a derived value" not in finding["message"], model


def test_the_core_is_freestanding(tmp_path):
    source = ROOT / "src"
    folders = ["base", "graph", "ops", "findings", "check", "shapes", "dialects", "targets"]
    folders += ["formats", "analyses", "rewrite/document"]
    hosted = source / "formats" / "text", source / "formats" / "npy", source / "analyses/needs.c"
    files = [path for folder in folders for path in (source / folder).rglob("*.c")]
    files = [path for path in files if not any(map(path.is_relative_to, hosted))]
    core = tmp_path / "core.o"
    flags = ["-std=c11", "-ffreestanding", "-fno-pic", "-fno-stack-protector", "-nostdlib", "-r"]
    subprocess.run(
        ["gcc", *flags, "-I", source, "-I", ROOT / "include", *files, "-o", core], check=True
    )
    symbols = [
        line.split()[-2:] for line in subprocess.check_output(["nm", core], text=True).splitlines()
    ]
    needed = {name for kind, name in symbols if kind == "U"}
    assert needed <= {"memcmp", "memcpy", "memmove", "memset", "strchr", "strcmp", "strlen"}
    assert [name for kind, name in symbols if kind in "bBC"] == []
