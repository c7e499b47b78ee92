"""A baseline hides what is known, and nothing else."""

import json
import shutil

import pytest

from support.command import ROOT, run
from support.projects import model, project, refusal, reports, write
from support.rewriting import binary

STORED = ROOT / "tests" / "stored" / "baseline-1.json"
LONG = "layer/" * 30


def adopt(folder, files, *flags):
    write(folder, {"nnvet.json": project(baseline="known.json"), **files})
    assert run("--update-baseline", *flags, ".", cwd=folder).returncode == 0


def entries(folder, *keys):
    listed = json.loads((folder / "known.json").read_text())["findings"]
    return [tuple(entry[key] for key in keys) for entry in listed]


def fresh_names(folder, *arguments):
    found = reports(folder, *arguments)
    return [finding["name"] for report in found for finding in report["diagnostics"]]


def test_it_survives_renumbered_nodes_and_a_moved_checkout(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/a.tflite").write_bytes(binary(model("p", "q")))
    adopt(tmp_path / "old", {})
    (tmp_path / "old").rename(tmp_path / "new")
    (tmp_path / "new/a.tflite").write_bytes(binary(model("q", "p", sound_nodes=3)))
    [report] = reports(tmp_path, "new")
    assert (report["verdict"], report["errors"], report["diagnostics"]) == ("valid", 0, [])
    assert [finding["node"] for finding in report["known"]] == [3, 4]
    assert report["baseline"] == {
        "file": "new/known.json",
        "known": 2,
        "verdict_without": "invalid",
    }
    assert fresh_names(tmp_path, "--no-baseline", "new") == ["q", "p"]


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        (["p"], ["p", "q"], 1),
        (["p"], ["q"], 1),
        (["p"], ["p", "p"], 2),
        ([""], ["", ""], 2),
        (["TANH_3"], ["TANH_3", "TANH_4"], 2),
        (["layer_1"], ["layer_2"], 1),
        (["TANH_1a"], ["TANH_2a"], 1),
        ([LONG + "p"], [LONG + "q"], 1),
    ],
)
def test_a_second_finding_of_the_same_kind_is_new(tmp_path, before, after, shown):
    adopt(tmp_path, {"a.nnvet": model(*before)})
    write(tmp_path, {"a.nnvet": model(*after)})
    [report] = reports(tmp_path, ".")
    assert (report["verdict"], report["errors"]) == ("invalid", shown)


@pytest.mark.parametrize("name", ["{}", "TANH_{}", "TANH__{}", "node_TANH_{}"])
def test_it_survives_names_that_only_number_the_nodes(tmp_path, name):
    adopt(tmp_path, {"a.nnvet": model(name.format(3), name.format(9))})
    write(tmp_path, {"a.nnvet": model(name.format(4), name.format(10))})
    assert fresh_names(tmp_path, ".") == []
    # A baseline may also spell such names out.
    known = json.loads((tmp_path / "known.json").read_text())
    [entry] = known["findings"]
    known["findings"] = [{**entry, "name": name.format(i), "count": 1} for i in (3, 9, 9)]
    write(tmp_path, {"known.json": known})
    assert fresh_names(tmp_path, ".") == []
    write(tmp_path, {"a.nnvet": model(*map(name.format, (3, 9, 11)))})
    assert len(fresh_names(tmp_path, ".")) == 3


def test_another_file_or_target_is_new(tmp_path):
    adopt(tmp_path, {"a.nnvet": model("p")})
    write(tmp_path, {"sub/a.nnvet": model("p")})
    assert [report["verdict"] for report in reports(tmp_path, ".")] == ["valid", "invalid"]
    assert run("--target", "tflm", "a.nnvet", cwd=tmp_path).returncode == 1
    assert (
        run("--baseline", "known.json", "-", input=model("p").encode(), cwd=tmp_path).returncode
        == 1
    )


@pytest.mark.parametrize(("size", "status"), [(0, 2), (60, 1)])
def test_a_model_with_no_graph_is_never_hidden_and_keeps_its_entries(tmp_path, size, status):
    (tmp_path / "a.tflite").write_bytes(binary(model("p")))
    adopt(tmp_path, {})
    before = (tmp_path / "known.json").read_bytes()
    (tmp_path / "a.tflite").write_bytes(binary(model("p"))[:size])
    for flags in [["--update-baseline"], []]:
        assert run(*flags, ".", cwd=tmp_path).returncode == status
    assert (tmp_path / "known.json").read_bytes() == before


def test_a_known_error_does_not_hide_an_unchecked_node_from_strict(tmp_path):
    adopt(tmp_path, {"a.nnvet": model("p")}, "--strict")
    assert run("--strict", ".", cwd=tmp_path).returncode == 0
    write(tmp_path, {"a.nnvet": model("p").replace("%z:f32[2] = TANH", '%z:f32[2] = custom "M"')})
    [report] = reports(tmp_path, "--strict", "--ignore", "operator/custom", ".")
    assert [finding["rule"] for finding in report["diagnostics"]] == ["operator/unaccepted"]
    assert report["verdict"] == "invalid"


def test_stale_entries_are_named_and_pruning_adds_none(tmp_path):
    adopt(
        tmp_path, {name: model("p") for name in ["a.nnvet", "b.nnvet", "é%41.nnvet", "gone.nnvet"]}
    )
    (tmp_path / "gone.nnvet").unlink()
    write(tmp_path, {"a.nnvet": model()})
    process = run("a.nnvet", cwd=tmp_path)
    assert process.returncode == 0
    assert b"known.json: 2 known findings are no longer reported" in process.stdout
    assert b" in gone.nnvet for litert, at p\n" in process.stdout
    assert b"no longer reported" in run("--format", "json", "a.nnvet", cwd=tmp_path).stderr
    write(tmp_path, {"a.nnvet": model("new")})
    assert run("--prune-baseline", "a.nnvet", cwd=tmp_path).returncode == 1
    assert entries(tmp_path, "file") == [("%C3%A9%2541.nnvet",), ("b.nnvet",)]


def test_a_target_keeps_its_entries_until_the_project_drops_it(tmp_path):
    adopt(tmp_path, {"a.nnvet": model("p")})
    run("--update-baseline", "--target", "tflm", ".", cwd=tmp_path)
    assert set(entries(tmp_path, "target")) == {("litert",), ("tflm",)}
    only_tflm = project({"paths": ["*"], "targets": ["tflm"]}, baseline="known.json")
    write(tmp_path, {"nnvet.json": only_tflm})
    assert run("--prune-baseline", ".", cwd=tmp_path).returncode == 0
    assert set(entries(tmp_path, "target")) == {("tflm",)}


def test_the_file_does_not_depend_on_order_or_repeats(tmp_path):
    adopt(tmp_path, {"a.nnvet": model("q", "p"), "b.nnvet": model("p")})
    flags = ["--update-baseline", "--baseline", "other.json"]
    run(*flags, "b.nnvet", tmp_path / "a.nnvet", "./b.nnvet", cwd=tmp_path)
    assert (tmp_path / "other.json").read_bytes() == (tmp_path / "known.json").read_bytes()


def test_a_repeated_line_makes_no_room(tmp_path):
    adopt(tmp_path, {"a.nnvet": model("p")})
    listed = json.loads((tmp_path / "known.json").read_text())
    listed["findings"] *= 2
    write(tmp_path, {"known.json": listed, "a.nnvet": model("p", "p")})
    assert fresh_names(tmp_path, ".") == ["p", "p"]


@pytest.mark.parametrize(
    "content",
    [
        model("p"),
        "",
        "[]",
        '{"nnvet_project": 1}',
        '{"nnvet_baseline": 2, "findings": []}',
        "<<<<<<< HEAD",
    ],
)
def test_only_a_baseline_is_overwritten(tmp_path, content):
    write(tmp_path, {"a.nnvet": model("p"), "precious": content})
    complaint = refusal(tmp_path, "--update-baseline", "--baseline", "precious", "a.nnvet")
    assert "only a sound baseline is overwritten" in complaint
    assert (tmp_path / "precious").read_text() == content


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--baseline missing.json", "no such file; --update-baseline writes it"),
        ("--baseline newer.json", "version 2, and this nnvet reads up to version 1"),
        ("--baseline=", "empty path"),
        ("--update-baseline", "there is no baseline for 'a.nnvet'"),
        ("--update-baseline --baseline no/such.json", "its folder cannot be opened"),
        ("--update-baseline --baseline new.json -", "standard input has none"),
        ("--update-baseline --prune-baseline", "exclude each other"),
    ],
)
def test_bad_usage(tmp_path, flags, words):
    write(tmp_path, {"a.nnvet": model("p"), "newer.json": {"nnvet_baseline": 2}})
    assert words in refusal(tmp_path, *flags.split(), "a.nnvet", input=b"")


def test_sarif_has_only_new_results_and_counts_the_rest(tmp_path):
    adopt(tmp_path, {"a.nnvet": model("p")})
    write(tmp_path, {"a.nnvet": model("p", "q")})
    [log] = json.loads(run("--format", "sarif", ".", cwd=tmp_path).stdout)["runs"]
    assert [result["properties"]["node"] for result in log["results"]] == [1]
    assert log["artifacts"][0]["properties"]["verdicts"][0]["baseline"]["known"] == 1


def test_the_stored_version_1_still_matches_and_is_still_what_is_written(tmp_path):
    write(tmp_path, {"models/é 100%.nnvet": model("p", "p", "", "naïve", LONG)})
    shutil.copy(STORED, tmp_path / "known.json")
    [report] = reports(tmp_path, "--baseline", "known.json", "models")
    assert (report["verdict"], len(report["known"])) == ("valid", 5)
    run("--update-baseline", "--baseline", "new.json", "models", cwd=tmp_path)
    assert (tmp_path / "new.json").read_bytes() == STORED.read_bytes()


FAILS_AT_EVERY_SIZE = """nnvet 1 onnx
%y:f32[n,3] = MatMul %x:f32[n,2], %w:f32[4,3]{const}
output %y"""


def test_a_model_with_known_errors_is_not_called_valid(tmp_path):
    adopt(tmp_path, {"a.nnvet": FAILS_AT_EVERY_SIZE, "b.nnvet": model()})
    process = run(".", cwd=tmp_path)
    first, second, *_, totals = process.stdout.decode().splitlines()
    assert process.returncode == 0
    assert first == (
        "./a.nnvet: no new findings for onnx; known.json hides 1 known finding (invalid without it)"
    )
    assert second == "./b.nnvet: valid for litert"
    assert totals.startswith("2 files: 1 valid, 0 invalid, 0 unreadable, 1 with known errors;")


def test_a_new_warning_beside_known_errors_is_counted(tmp_path):
    adopt(tmp_path, {"a.nnvet": model("p")})
    write(tmp_path, {"a.nnvet": model("p") + "%stale:f32[3] = ABS %x\noutput %stale"})
    assert b"a.nnvet: no new errors for litert: 1 " in run("a.nnvet", cwd=tmp_path).stdout


def test_a_finding_that_another_error_may_mask_is_not_said_to_be_gone(tmp_path):
    adopt(tmp_path, {"a.nnvet": model("p", "q"), "b.nnvet": model("q")})
    write(tmp_path, {"a.nnvet": model("p"), "b.nnvet": model()})
    said = run(".", cwd=tmp_path).stdout
    assert b"a.nnvet for litert, at q; another error of the model may mask it\n" in said
    assert b"b.nnvet for litert, at q\n" in said
