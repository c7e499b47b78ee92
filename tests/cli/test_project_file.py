"""nnvet.json: where it is found, what it sets, and how its mistakes are worded."""

import json
import os
import re
import shutil

import pytest

from support.command import ROOT, run
from support.projects import model, project, refusal, reports, write

STORED = ROOT / "tests" / "stored"
DYNAMIC = """nnvet 1 tflite
input %x:f32[?=1,?=3]{name="x"}
%y:f32[?=1,3] = ADD %x, %w:f32[1,3]{data=[1,2,3]}
output %y
"""
FOR_TFLM = project({"paths": ["models"], "targets": ["tflm"]})


def targets(folder, *arguments):
    return [report["target"] for report in reports(folder, *arguments)]


@pytest.mark.parametrize(
    ("where", "path"),
    [
        ("repo", "models/deep/a.nnvet"),
        ("repo", "./models//deep/../deep/a.nnvet"),
        ("repo/models/deep", "a.nnvet"),
        ("repo/models/deep", ".."),
        (".", "repo"),
        (".", "link/a.nnvet"),
        ("/", "{}/repo/models"),
    ],
)
def test_the_working_directory_does_not_matter(tmp_path, where, path):
    write(tmp_path, {"repo/nnvet.json": FOR_TFLM, "repo/models/deep/a.nnvet": model()})
    (tmp_path / "link").symlink_to("repo/models/deep")
    [report] = reports(tmp_path / where, path.format(tmp_path))
    assert (report["target"], report["project"]["sets"]) == ("tflm", ["targets"])
    assert (tmp_path / where / report["project"]["file"]).samefile(tmp_path / "repo/nnvet.json")


def test_a_linked_folder_is_where_its_link_is(tmp_path):
    write(tmp_path, {"repo/nnvet.json": FOR_TFLM, "store/a.nnvet": model()})
    (tmp_path / "repo/models").symlink_to("../store")
    assert targets(tmp_path, "repo") == ["tflm"]


def test_the_nearest_file_holds_and_the_search_ends_with_the_repository(tmp_path):
    files = {f"models/{name}/a.nnvet": model() for name in ["inner", "other", "plain"]}
    inner = project({"paths": ["*"], "targets": ["onert"]})
    write(tmp_path, {"nnvet.json": FOR_TFLM, "models/inner/nnvet.json": inner, **files})
    write(tmp_path / "models/other", {})
    assert targets(tmp_path, "models") == ["onert", "litert", "tflm"]
    assert targets(tmp_path, "--project", "nnvet.json", "models") == ["tflm"] * 3
    assert targets(tmp_path, "--no-project", "models") == ["litert"] * 3


def test_a_report_says_what_the_file_has_set_and_flags_override_it(tmp_path):
    [rule] = {
        d["rule"]
        for d in json.loads(run("--format=json", "-", input=model("a").encode()).stdout)[
            "diagnostics"
        ]
    }
    item = {"paths": ["a.*"], "targets": ["litert"], "devices": ["gpu"], "ignore": [rule]}
    write(tmp_path, {"nnvet.json": project(item), "a.nnvet": model("a"), "b.nnvet": model("a")})
    assert targets(tmp_path, ".") == ["litert", "gpu", "litert"]
    text = run("--target", "litert", "a.nnvet", cwd=tmp_path).stdout
    assert [line for line in text.decode().splitlines() if line.startswith("a.nnvet: ")] == [
        "a.nnvet: valid for litert; nnvet.json sets devices, ignore",
        "a.nnvet: invalid for gpu: 1 error, 1 warning; nnvet.json sets devices, ignore",
    ]
    assert targets(tmp_path, "--target=tflm", "--target=onert", "a.nnvet") == [
        "tflm",
        "onert",
        "gpu",
    ]
    [unmatched] = reports(tmp_path, "b.nnvet")
    assert unmatched["verdict"] == "invalid" and "project" not in unmatched


def test_a_board_has_its_arena_and_resolver_unless_flags_give_others(tmp_path):
    item = {"paths": ["*"], "targets": ["litert", "tflm"], "arena_size": 64, "resolver": "ops.cc"}
    files = {"a.nnvet": "%y:f32[2] = ABS %x:f32[2]\noutput %y", "all.cc": "resolver.AddAbs();"}
    write(tmp_path, {"nnvet.json": project(item), "ops.cc": "resolver.AddNeg();", **files})

    def rules(*flags):
        found = reports(tmp_path, *flags, "a.nnvet")
        return [[finding["rule"] for finding in report["diagnostics"]] for report in found]

    assert rules("--arena-size=1M") == [[], ["operator/unregistered"]]
    assert rules("--resolver=all.cc") == [["memory/arena"]]


@pytest.mark.parametrize("setting", [{"sizes": {"seq": 4}}, {"input_shapes": {"ids": [4]}}])
def test_a_size_that_a_model_lacks_is_traced_to_the_project_file(tmp_path, setting):
    item = {"paths": ["*"], "devices": ["gpu"], **setting}
    write(tmp_path, {"nnvet.json": project(item), "a.nnvet": DYNAMIC})

    def helps(*flags):
        found = [report["diagnostics"][0] for report in reports(tmp_path, *flags, ".")]
        assert [finding["rule"] for finding in found] == ["file/sizes"] * 2
        return [finding["help"] or "" for finding in found]

    assert all("the project file" in text and "`except`" in text for text in helps())
    assert not any("project" in text for text in helps("--size=seq=4"))


def test_sizes_apply_unless_a_flag_gives_some(tmp_path):
    item = {"paths": ["*"], "input_shapes": {"x": [1, 5]}}
    write(tmp_path, {"nnvet.json": project(item), "a.nnvet": DYNAMIC})
    assert reports(tmp_path, ".")[0]["verdict"] == "invalid"
    assert reports(tmp_path, "--size", "x_1=3", ".")[0]["verdict"] == "valid"


def test_accepted_operators_add_up(tmp_path):
    text = "nnvet 1 tflite\n" + "".join(
        f'%{op}:f32[2] = custom "{op}" %x{":f32[2]" * (op == "A")}\n' for op in "ABC"
    )
    items = [{"paths": ["*"], "accept": [op]} for op in "AB"]
    write(tmp_path, {"nnvet.json": project(*items), "a.nnvet": text + "output %A, %B, %C"})
    assert [finding["op"] for finding in reports(tmp_path, ".")[0]["diagnostics"]] == ["C"]
    assert run("--strict", "--accept", "C", ".", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("item", "last_line"),
    [
        ({"targets": ["ort"]}, b"a.nnvet: not checked; nnvet.json sets targets"),
        ({"sizes": {"seq": 1}}, b"a.nnvet: unreadable; nnvet.json sets sizes"),
    ],
)
def test_a_setting_that_cannot_apply_is_no_pass(tmp_path, item, last_line):
    write(tmp_path, {"nnvet.json": project({"paths": ["*"], **item}), "a.nnvet": model()})
    process = run("a.nnvet", cwd=tmp_path)
    assert process.returncode == 2
    assert process.stdout.splitlines()[-1] == last_line


def test_a_required_device_fails_on_a_fallback(tmp_path):
    items = [
        {"paths": ["*"], "devices": ["ethos-u55-128"]},
        {"paths": ["b.nnvet"], "required_devices": ["ethos-u55-128"]},
    ]
    write(tmp_path, {"nnvet.json": project(*items), "a.nnvet": model(), "b.nnvet": model()})
    assert [report["verdict"] for report in reports(tmp_path, ".")] == ["valid"] * 3 + ["invalid"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('"target": ["tflm"]', 'unknown key "target".*did you mean "targets"'),
        ('"resolver": "gone.cc"', 'cannot use the resolver "gone.cc": it cannot be read'),
        ('"resolver": "nnvet.json"', "it has no call such as"),
        ('"arena_size": -1', '"arena_size" must be a number of bytes'),
        ('"targets": "tflm"', '"targets" must be a list'),
        ('"targets": ["tflmm"]', 'unknown target "tflmm".*did you mean "tflm"'),
        ('"devices": ["xnpack"]', 'cannot use the device "xnpack".*did you mean "xnnpack"'),
        ('"devices": ["pipe"]', "no ordinary file"),
        ('"ignore": ["CONV_2D/bias-lenght"]', 'did you mean "CONV_2D/bias-length"'),
        ('"accept": [1]', "must be a string"),
        ('"sizes": {"n": {"from": 4, "to": 1}}', '"n" must be a whole number'),
        ('"input_shapes": {"x": [1, -1]}', '"x" must be a list'),
        ('"except": ["**/a"]', "matches across folders"),
        ('"except": ["/a"]', "is absolute"),
        (r'"except": ["a\\b"]', "has a backslash"),
        ('"paths": ["b"]', "duplicate"),
        (r'"\u001b[2J ##[error]": 1', r"unknown key .\\x1b"),
    ],
)
def test_a_mistake_has_its_line_and_cause(tmp_path, line, words):
    text = f'\ufeff{{"nnvet_project": 1,\r\n"models": [{{"paths": ["*"],\r\n{line}}}]}}\r\n'
    write(tmp_path, {"nnvet.json": text, "a.nnvet": model()})
    os.mkfifo(tmp_path / "pipe")
    complaint = refusal(tmp_path, "a.nnvet")
    assert re.match(
        f"nnvet: cannot use the project file 'nnvet.json': line 3: .*{words}", complaint
    )
    assert "\x1b" not in complaint and "##[" not in complaint


def test_a_newer_version_is_refused_before_its_keys(tmp_path):
    write(tmp_path, {"nnvet.json": {"novelty": 1, "nnvet_project": 2}, "a.nnvet": model()})
    assert "version 2, and this nnvet reads up to version 1; upgrade" in refusal(tmp_path, ".")


def test_the_stored_version_1_opens_whole(tmp_path):
    write(tmp_path, {"a.nnvet": model(), "sized/a.nnvet": DYNAMIC, "sized/shaped.nnvet": DYNAMIC})
    write(tmp_path, {"board/a.nnvet": model(), "resolver.cc": "resolver.AddNeg();"})
    for name in ["project-1.json", "baseline-1.json", "device-1.json"]:
        shutil.copy(STORED / name, tmp_path)
    device = json.loads((STORED / "device-1.json").read_text())["name"]
    found = reports(tmp_path, "--project", "project-1.json", "a.nnvet", "sized")
    assert {report["baseline"]["file"] for report in found} == {"baseline-1.json"}
    assert "unreadable" not in {report["verdict"] for report in found}
    [board] = reports(tmp_path, "--project", "project-1.json", "board")
    assert (board["target"], board["project"]["sets"][:2]) == ("tflm", ["arena_size", "resolver"])
    sized = ["devices", "sizes", "accept", "ignore"]
    shaped = ["targets", "required_devices", "input_shapes", "accept", "ignore"]
    assert [(report["target"], report["project"]["sets"]) for report in found] == [
        ("litert@2.14", ["targets", "accept", "ignore"]),
        ("tflm", ["targets", "accept", "ignore"]),
        ("litert", sized),
        ("xnnpack", sized),
        ("litert", shaped),
        (device, shaped),
    ]


def test_the_manuals_example_is_sound(tmp_path):
    example = re.findall(r"```json\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)[0]
    models = {"firmware/a.nnvet": model(), "npu/before_vela/a.nnvet": model()}
    write(tmp_path, {"nnvet.json": example, "npu/main.cc": "resolver.AddEthosU();", **models})
    assert targets(tmp_path, "--update-baseline", ".") == ["tflm", "litert", "ethos-u55-128"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "the file is empty"),
        ('{"nnvet_project": 1,\n}', "no comma after the last item"),
        ('{"nnvet_project": 1, "models": [{}, ]}', "no comma after the last item"),
        ('\ufeff// Ours\n{"nnvet_project": 1}', "no comments"),
        ('{"nnvet_project": "1"}', "no quotes or point"),
    ],
)
def test_a_common_slip_is_named(tmp_path, text, words):
    write(tmp_path, {"nnvet.json": text, "a.nnvet": model()})
    assert words in refusal(tmp_path, "a.nnvet")


@pytest.mark.parametrize(
    ("pattern", "is_idle"),
    [
        ("modles/*", True),
        ("*.onxn", True),
        ("models/deep/c*", True),
        ("Models", True),
        ("models/a.*", False),
        # These match only models that the run leaves out.
        ("models/deep", False),
        ("*/b.nnvet", False),
        ("apps/face.task!*.tflite", False),
    ],
)
def test_a_pattern_that_matches_no_file_is_named(tmp_path, pattern, is_idle):
    files = {"models/a.nnvet": model(), "models/deep/b.nnvet": model(), ".git/x.onxn": ""}
    files |= {"apps/face.task": ""} if "!" in pattern else {}
    write(tmp_path, {"nnvet.json": project({"paths": [pattern], "targets": ["tflm"]}), **files})
    notice = f'nnvet.json: the pattern "{pattern}" matches no file\n'.encode()
    process = run("models/a.nnvet", cwd=tmp_path)
    assert (process.returncode, process.stdout.endswith(notice)) == (0, is_idle)
    assert run("--format=json", "models/a.nnvet", cwd=tmp_path).stderr == notice * is_idle
