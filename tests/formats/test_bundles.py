"""Models are found in zip, gzip and LiteRT-LM files, and named BUNDLE!MEMBER."""

import gzip
import io
import json
import os
import struct
import tarfile
import zipfile
import zlib
from dataclasses import asdict

import numpy as np
import pytest
from onnx import TensorProto, helper

import nnvet
from builders import onnx_models
from support import external_data
from support.bundles import litertlm, stored, zipped
from support.command import ROOT, run, summaries, summary
from support.golden_files import expect_findings
from support.rewriting import binary

GOOD = binary((ROOT / "examples/keyword_spotter.nnvet").read_text())
BAD = binary((ROOT / "examples/faulty.nnvet").read_text())
PAIR = {"good.tflite": GOOD, "bad.tflite": BAD}
GIB = 1 << 30


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write(name, content):
    with open(name, "wb") as file:
        file.write(content)
    return name


def reports(*arguments, **options):
    lines = run("--format=json", *arguments, **options).stdout.splitlines()
    return [json.loads(line) for line in lines]


def verdicts(*arguments, **options):
    return {report["file"]: report["verdict"] for report in reports(*arguments, **options)}


def refusal(name, content):
    (report,) = reports(write(name, content))
    assert report["verdict"] == "unreadable"
    return summaries(report)[0].removeprefix("error ")


def after(prefix):
    return lambda members: prefix + stored(members)


@pytest.mark.parametrize(
    "pack", [stored, zipped, after(b"\0\0"), after(b"PK\7\x08"), after(b"#!/usr/bin/env python\n")]
)
def test_a_member_gets_the_report_of_the_bare_file(pack):
    models = PAIR | {"net.onnx": onnx_models.classifier()}
    write("app.apk", pack({"classes.dex": b"dex\n", "assets/": b"", **models}))
    bare = reports(*[write(name, content) for name, content in models.items()])
    assert reports("app.apk") == [each | {"file": f"app.apk!{each['file']}"} for each in bare]
    assert run("app.apk").returncode == 1


def test_members_are_known_by_name_or_by_content():
    array = f"{'// a long comment' * 500}\nalignas(16) const char m[] = {{{str([*GOOD])[1:-1]}}};"
    members = {
        "TF_LITE_PREFILL_DECODE": GOOD,
        "assets/disguised.png": BAD,
        "weights.bin": onnx_models.classifier(),
        "src/model.cc": array.encode(),
        "src/main.cc": b"int main() {}",
        "pointer.tflite": b"version https://git-lfs.github.com/spec/v1\n",
        "__MACOSX/._good.tflite": b"\0\5\x16\7",
        "labels.txt": b"cat",
    }
    assert verdicts(write("a.zip", zipped(members))) == {
        "a.zip!TF_LITE_PREFILL_DECODE": "valid",
        "a.zip!assets/disguised.png": "invalid",
        "a.zip!weights.bin": "valid",
        "a.zip!src/model.cc": "valid",
        "a.zip!pointer.tflite": "unreadable",
    }


def test_each_name_in_a_nest_opens_its_model():
    members = {
        "classes.jar": zipped({"A.class": b"\xca\xfe"}),
        "assets/hands.task": stored({"inner.task": stored(PAIR)}),
        "m.tflite.gz": gzip.compress(BAD),
        "chat.litertlm": litertlm(PREFILL_DECODE=GOOD),
    }
    found = verdicts(write("wow!.aar", zipped(members)))
    assert found == {
        "wow!.aar!assets/hands.task!inner.task!good.tflite": "valid",
        "wow!.aar!assets/hands.task!inner.task!bad.tflite": "invalid",
        "wow!.aar!m.tflite.gz!m.tflite": "invalid",
        "wow!.aar!chat.litertlm!tf_lite_prefill_decode": "valid",
    }
    assert verdicts(*found) == found


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_members_of_one_name_are_all_checked():
    found = verdicts(write("a.zip", zipped([("m.tflite", GOOD), ("m.tflite", BAD)])))
    assert found == {"a.zip!m.tflite": "valid", "a.zip!m.tflite#1": "invalid"}
    assert verdicts(*found) == found


def test_zip64_and_streamed_archives_are_read():
    class Pipe(io.BytesIO):
        def tell(self):
            raise OSError

    out = Pipe()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = b"a comment"
        with archive.open("m.tflite", "w", force_zip64=True) as member:
            member.write(GOOD)
    assert verdicts(write("a.zip", out.getvalue())) == {"a.zip!m.tflite": "valid"}


@pytest.mark.parametrize("pack", [stored, zipped])
def test_sizes_and_offsets_are_taken_from_zip64_fields(pack, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 0)
    assert [*verdicts(write("a.zip", pack(PAIR))).values()] == ["valid", "invalid"]


@pytest.mark.parametrize("comment", [0, 1000, 65513])
def test_the_directory_may_start_far_from_the_end(comment):
    labels = {f"labels{i}.txt": bytes(2000) for i in range(40)}
    content = stored({"m.tflite": GOOD, **labels})[:-2] + struct.pack("<H", comment)
    assert verdicts(write("a.zip", content + bytes(comment))) == {"a.zip!m.tflite": "valid"}


def test_a_member_may_lie_past_4_gib():
    with open("a.task", "wb") as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("good.tflite", GOOD)
        archive.start_dir = file.seek(5 * GIB)
        archive.writestr("bad.tflite", BAD)
    assert [*verdicts("a.task").values()] == ["valid", "invalid"]
    os.remove("a.task")


@pytest.mark.parametrize(
    "others", [["config.json", "metadata.json"], ["app/data/0.png"], ["app/data/weights/a"]]
)
def test_names_like_those_in_a_checkpoint_hide_no_model(others):
    content = zipped(dict.fromkeys(others, b"{}") | {"m.tflite": BAD})
    write("a.zip", content)
    write("b.zip", zipped({"a.zip": content}))
    assert verdicts(".") == {"./a.zip!m.tflite": "invalid", "./b.zip!a.zip!m.tflite": "invalid"}


def test_names_from_windows_can_be_passed_back():
    model = external_data.model(external_data.external("w", [4], location="w.bin"))
    members = {"in\\m.onnx": model, "in\\w.bin": bytes(16), "cafX.tflite": BAD}
    found = verdicts(write("a.zip", stored(members).replace(b"cafX", b"caf\x82")))
    assert found == {"a.zip!in/m.onnx": "valid", "a.zip!caf?.tflite": "invalid"}
    assert verdicts(*found) == found


def test_a_link_is_not_taken_for_a_model():
    with zipfile.ZipFile("a.zip", "w") as archive:
        link = zipfile.ZipInfo("latest.tflite")
        link.create_system = 3
        link.external_attr = 0o120777 << 16
        archive.writestr(link, "good.tflite")
        archive.writestr("good.tflite", GOOD)
    assert verdicts("a.zip") == {"a.zip!good.tflite": "valid"}


def tarred():
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("m.tflite"))
    return out.getvalue()


def test_a_member_in_which_a_model_may_hide_is_counted_as_skipped():
    members = {
        "good.tflite": GOOD,
        "icon.png": b"\x89PNG",
        "cut.zip": zipped(PAIR)[:-30],
        "lzma.zip": zipped({"model.bin": BAD}, zipfile.ZIP_LZMA),
        "m.tar.gz": tarred(),
        "m.pte": b"\0\0\0\0ET12",
        "page.task": b"<html>Not found</html>",
        "labels.task": stored({"labels.txt": b"cat"}),
    }
    write("a.apk", zipped(members))
    assert {str(path): reason for path, reason in nnvet.skipped_files("a.apk").items()} == {
        "a.apk!cut.zip": "an archive that cannot be searched; name it to see why",
        "a.apk!lzma.zip!model.bin": "compressed in another way than deflate",
        "a.apk!m.tar.gz!m.tar": "a tar archive",
        "a.apk!m.pte": "an ExecuTorch program (.pte)",
        "a.apk!page.task": "no archive that nnvet reads, despite its name",
        "a.apk!labels.task": "an archive with no model that nnvet reads",
    }
    assert b"6 other files skipped, 1 in another" in run("a.apk").stdout
    assert "no directory at its end" in summaries(reports("a.apk!cut.zip")[0])[0]


@pytest.mark.parametrize(
    ("name", "content", "rule"),
    [
        ("a.task", b"version https://git-lfs.github.com/spec/v1\n", "file/lfs-pointer"),
        ("model.cc", b"version https://git-lfs.github.com/spec/v1\n", "file/lfs-pointer"),
        ("a.litertlm", b"", "file/empty"),
        ("m.tflite", zipped({"labels.txt": b"cat"}), "file/archive"),
    ],
)
def test_a_member_that_fails_in_a_folder_fails_in_a_bundle(name, content, rule):
    write(name, content)
    write("z.apk", zipped({"good.tflite": GOOD, name: content}))
    found = [(each["file"], each["diagnostics"]) for each in reports(".")]
    rules = [(file, findings[0]["rule"]) for file, findings in found if findings]
    assert rules == [(f"./{name}", rule), (f"./z.apk!{name}", rule)]


def test_an_archive_in_a_bundle_can_be_named():
    members = {"two.task": stored(PAIR), "one.task": stored({"m": GOOD}), "other.tflite": BAD}
    write("a.apk", zipped(members))
    assert verdicts("a.apk!two.task") == {
        "a.apk!two.task!good.tflite": "valid",
        "a.apk!two.task!bad.tflite": "invalid",
    }
    assert run("needs", "a.apk!one.task").returncode == 0
    assert nnvet.check("a.apk!one.task").valid
    assert nnvet.check("a.apk!two.task").findings[0].rule == "file/several-models"


def test_any_compressed_member_spoils_a_task():
    with zipfile.ZipFile("a.task", "w") as archive:
        archive.writestr("inner.task", stored({"m.tflite": GOOD}))
        archive.writestr("geometry.binarypb", b"1", zipfile.ZIP_DEFLATED)
    assert summaries(reports("a.task")[0]) == [
        'warning file/compressed-member: "geometry.binarypb" is compressed in its .task bundle, '
        "which MediaPipe refuses"
    ]


@pytest.mark.parametrize("location", ["a//w.bin", "a/./w.bin", "a/b/../w.bin", "a/../a/w.bin"])
def test_the_path_of_a_side_file_is_followed_as_on_a_disk(location):
    model = external_data.model(external_data.external("w", [4], location=location))
    write("a.zip", zipped({"in/m.onnx": model, "in/a/w.bin": bytes(16)}))
    assert summaries(reports("a.zip")[0]) == []


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(GOOD),
        gzip.compress(GOOD[:100]) + gzip.compress(GOOD[100:-9]) + gzip.compress(GOOD[-9:]),
        gzip.compress(GOOD) + bytes(512),
    ],
    ids=["one part", "three parts", "padded"],
)
def test_gzip_is_read_as_gunzip_reads_it(content):
    assert verdicts(write("m.tflite.gz", content)) == {"m.tflite.gz!m.tflite": "valid"}
    assert verdicts("-", input=content) == {"-": "valid"}


def test_litertlm_sections_are_named_by_their_type():
    assert verdicts(write("c.litertlm", litertlm(PREFILL_DECODE=GOOD, EMBEDDER=BAD))) == {
        "c.litertlm!tf_lite_prefill_decode": "valid",
        "c.litertlm!tf_lite_embedder": "invalid",
    }


def test_standard_input_may_be_a_bundle():
    assert verdicts("-", input=zipped(PAIR)) == {
        "-!good.tflite": "valid",
        "-!bad.tflite": "invalid",
    }


@pytest.mark.parametrize("command", ["shapes", "needs", "show"])
def test_a_command_for_one_model_takes_a_member_or_a_bundle_of_one(command):
    expected = run(command, write("m", GOOD)).stdout
    assert run(command, write("m", zipped({"good.tflite": GOOD}))).stdout == expected
    assert run(command, write("m", stored(PAIR)) + "!good.tflite").returncode == 0
    refused = run(command, "m")
    assert refused.returncode == 2
    assert b'with 2 models, such as "good.tflite"' in refused.stdout + refused.stderr


def test_summary_and_place_go_through_all_members():
    write("a.task", stored(PAIR))
    for command in ["summary"], ["place", "--on=xnnpack"]:
        lines = run(*command, "--format=json", "a.task").stdout.splitlines()
        assert [json.loads(line)["file"] for line in lines] == [f"a.task!{name}" for name in PAIR]


def test_fix_reads_a_member_and_never_writes_over_its_bundle(folder):
    content = stored(PAIR)
    write("a.bin", content)
    assert run("fix", "a.bin!good.tflite", "-o", "a.bin").returncode == 2
    assert (folder / "a.bin").read_bytes() == content
    assert run("fix", "a.bin!good.tflite", "-o", "out.tflite").returncode == 0
    assert run("diff", "a.bin!good.tflite", "out.tflite").returncode == 0


def test_a_tosa_member_runs(folder):
    graph = binary((ROOT / "examples/tosa/classifier.nnvet").read_text())
    np.save("x.npy", np.arange(243).astype(np.int8).reshape(1, 9, 9, 3))
    outputs = []
    for content in graph, stored({"odd": b"1", "g.tosa": graph}), zipped({"g.tosa": graph}):
        out = f"out{len(outputs)}"
        assert (
            run("run", write("g", content), "--input=image=x.npy", "--output-dir", out).returncode
            == 0
        )
        outputs.append([path.read_bytes() for path in sorted((folder / out).iterdir())])
    assert outputs[0] and outputs == [outputs[0]] * 3


@pytest.mark.parametrize("pack", [stored, zipped])
def test_side_files_are_looked_for_in_the_bundle(pack):
    model = external_data.model(external_data.external("w", [4], location="./w.bin"))
    write("w.bin", bytes(16))

    def findings(side_files):
        (report,) = reports(write("a.zip", pack({"in/m.onnx": model, **side_files})))
        return summaries(report)

    assert findings({"in/w.bin": bytes(16)}) == []
    refused = run("fix", "a.zip", "-o", "out.onnx")
    assert (refused.returncode, b"unpack that first" in refused.stderr) == (2, True)
    assert "is not in the bundle" in findings({"w.bin": bytes(16)})[0]
    assert "which has 15" in findings({"in/w.bin": bytes(15)})[0]
    assert summaries(reports(write("m.onnx.gz", gzip.compress(model)))[0]) == []


@pytest.mark.parametrize("pack", [stored, zipped])
def test_a_size_in_a_side_file_is_read(pack):
    shape = external_data.external("s", [2], TensorProto.INT64, location="s.bin")
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, [6])
    y = helper.make_tensor_value_info("y", TensorProto.FLOAT, [None, None])
    graph = helper.make_graph(
        [helper.make_node("Reshape", ["x", "s"], ["y"])], "g", [x], [y], [shape]
    )
    model = helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", 13)]
    ).SerializeToString()
    for rows, verdict in (2, "valid"), (4, "invalid"):
        write("a.zip", pack({"m.onnx": model, "s.bin": struct.pack("<2q", rows, 3)}))
        assert verdicts("a.zip") == {"a.zip!m.onnx": verdict}


def with_field(archive, offset, form, value):
    """Changes a field in both headers of the only member. `offset` is that in the local one."""
    content = bytearray(archive)
    for at in offset, archive.rindex(b"PK\1\2") + 2 + offset:
        struct.pack_into(form, content, at, value)
    return bytes(content)


def overlapping():
    archive = stored({"m.tflite": GOOD})
    start, end = archive.rindex(b"PK\1\2"), archive.rindex(b"PK\5\6")
    closing = struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, 3, 3, 3 * (end - start), start, 0)
    return archive[:start] + archive[start:end] * 3 + closing


def nest(depth):
    return zipped({"a.zip": nest(depth - 1)}) if depth > 1 else zipped({"m.tflite": GOOD})


ONE = zipped({"m.tflite": GOOD})
TWO = zipped(PAIR)
CHAT = litertlm(PREFILL_DECODE=GOOD)
REFUSED = {
    "cut.zip": ONE[:-30],
    "cut after a nested one.task": stored({"a.task": stored(PAIR), "b.tflite": BAD})[:-200],
    "checksum.zip": with_field(ONE, 14, "<I", 1),
    "understated.zip": with_field(ONE, 22, "<I", 9),
    "cut.tflite.gz": gzip.compress(GOOD)[:-50],
    "secret.zip": with_field(ONE, 6, "<H", 1),
    "lzma.zip": zipped({"m.tflite": GOOD}, zipfile.ZIP_LZMA),
    "none.zip": zipped({"a.txt": b"a"}),
    "torch.zip": zipped({"m/data.pkl": b"a"}),
    "secret and unnamed.zip": with_field(zipped({"model.bin": GOOD}), 6, "<H", 1),
    "m.tar.gz": tarred(),
    "miscounted.zip": TWO[:-14] + struct.pack("<2H", 1, 1) + TWO[-10:],
    "overlap.zip": overlapping(),
    "cut.litertlm": CHAT[: CHAT.index(GOOD) + 9],
    "later.litertlm": CHAT[:8] + b"\2" + CHAT[9:],
    "deep.zip": nest(5),
    "long.zip": zipped({"a" * 1025: GOOD}),
    "large.zip": with_field(ONE, 22, "<I", GIB + 1),
    "larger.zip": stored({f"{i}.zip": with_field(ONE, 22, "<I", GIB) for i in range(5)}),
}


def test_each_fault_of_a_bundle_is_named(request):
    cases = {name: [f"error {refusal(name, content)}"] for name, content in REFUSED.items()}
    cases["compressed.task"] = summaries(reports(write("a.task", ONE))[0])
    cases["two for one"] = [summary(asdict(each)) for each in nnvet.check(stored(PAIR)).findings]
    expect_findings("bundles.txt", cases, request)


def test_the_limits_themselves_are_allowed():
    assert [*verdicts(write("a.zip", nest(4))).values()] == ["valid"]
    assert [*verdicts(write("a.zip", zipped({"a" * 1024: GOOD}))).values()] == ["valid"]


def test_too_many_members_are_refused_by_their_number():
    content = stored({str(i): b"" for i in range(100_001)})
    assert refusal("a.zip", content) == "file/limit: the bundle has over 100000 members"


def test_a_gzip_file_that_hides_its_size_is_refused():
    part = zlib.compress(bytes(16 << 20), wbits=31)
    assert "over 1 GiB" in refusal("m.tflite.gz", gzip.compress(GOOD) + part * 65)


def test_a_missing_member_is_named():
    (report,) = reports(write("a.zip", ONE) + "!n.tflite")
    assert summaries(report) == ['error file/open: the bundle has no member "n.tflite"']
    (report,) = reports(write("m", GOOD) + "!n")
    assert "no bundle" in summaries(report)[0]


def test_a_members_name_stays_text():
    output = run(write("a.zip", zipped({"\x1b[2J\n::error::.tflite": BAD}))).stdout
    assert b"\x1b" not in output
    assert b"\n::" not in output


def test_a_folder_is_searched_through_its_archives():
    write("a.task", stored(PAIR))
    write("cut.task", ONE[:-30])
    write("cut.zip", ONE[:-30])
    write("data.csv.gz", gzip.compress(b"1,2,3\n" * 9))
    write("m.tflite.gz", gzip.compress(GOOD))
    write("todo.task", b"buy milk\n")
    assert verdicts(".") == {
        "./a.task!good.tflite": "valid",
        "./a.task!bad.tflite": "invalid",
        "./cut.task": "unreadable",
        "./m.tflite.gz!m.tflite": "valid",
    }
    skipped = {str(path): reason for path, reason in nnvet.skipped_files(".").items()}
    assert skipped == {
        "cut.zip": "an archive that cannot be searched; name it to see why",
        "data.csv.gz": "an archive with no model that nnvet reads",
        "todo.task": "no model that nnvet reads, by its name and its contents",
    }


def test_sarif_locates_a_finding_in_the_bundle_and_names_the_member():
    write("a.task", stored({"one.tflite": BAD, "two.tflite": BAD}))
    (log,) = json.loads(run("--format=sarif", "a.task").stdout)["runs"]
    results = log["results"]
    places = [result["locations"][0]["physicalLocation"]["artifactLocation"] for result in results]
    assert {place["uri"] for place in places} == {"a.task"}
    assert "\nIn one.tflite." in results[0]["message"]["text"]
    assert len({str(result["partialFingerprints"]) for result in results}) == len(results) == 6
    assert json.loads(nnvet.sarif("a.task"))["runs"] == [log]


def test_a_project_file_and_a_baseline_cover_members():
    scopes = [{"paths": ["a.task"], "targets": ["tflm"]}]
    project = {"nnvet_project": 1, "baseline": "known.json", "models": scopes}
    write("nnvet.json", json.dumps(project).encode())
    write("a.task", stored({"../up.tflite": BAD, **PAIR}))
    assert run("--update-baseline", "a.task").returncode == 0
    assert {report["target"] for report in reports("a.task")} == {"tflm"}
    assert nnvet.check_project(write("other.tflite", GOOD)).stale == ()
    assert nnvet.check_project("a.task")
    write("a.task", stored(PAIR))
    assert {entry.file for entry in nnvet.check_project("a.task").stale} == {"a.task!../up.tflite"}


def test_python_lists_and_checks_members():
    paths = nnvet.find_models(write("a.task", stored(PAIR)))
    assert [(str(path), nnvet.check(path).valid) for path in paths] == [
        ("a.task!good.tflite", True),
        ("a.task!bad.tflite", False),
    ]
    assert nnvet.check(gzip.compress(GOOD)).valid
