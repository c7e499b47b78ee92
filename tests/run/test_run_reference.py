"""nnvet-tosa-reference behaves as Arm's reference model does."""

import json
import subprocess

import numpy as np
import pytest

from builders import tosa
from builders.tosa_schema import pack
from judges import tosa_reference
from support.command import NNVET, ROOT

STAND_IN = NNVET.with_name("nnvet-tosa-reference")
needs_wheel = pytest.mark.skipif(not tosa_reference.PROGRAM, reason="tosa-tools is not installed")

# The generator has no tests of CUSTOM, or of the three operators on variables.
OPERATORS = 71
DRAFT_OPERATORS = 97

GRAPHS = {
    "sum": "%y:i32[2] = ADD %a:i32[2], %b:i32[1]",
    "overflow": "%y:i32[2] = ADD %a:i32[2], %b:i32[1]{data=[2147483647]}",
    "error": "%y:i32[2] = ADD %a:i32[2], %b:i32[3]",
    "rank": "%y:i32[1,1,1,1,1,1,1] = ABS %a:i32[1,1,1,1,1,1,1]",
    "stride": "%y:i8[1,1,1,1] = MAX_POOL2D %a:i8[1,1,1,1] kernel=[1,1] stride=[9000,1] "
    "pad=[0,0,0,0] nan_mode=PROPAGATE",
    "bounded": "%y:f16[1] = REDUCE_SUM %a:f16[2]{data=[3,-1]} axis=0",
    "state": '%sum:f32[2] = ADD %v:f32[2]{variable name="state" data=[5,6]}, %a:f32[2]\n'
    "%v = IDENTITY %sum\n%y:f32[2] = IDENTITY %sum",
    "layers": "%s:f16[2,1,2] = ADD %a:f16[2,1,2], %b:f16[1,1,2]{data=[0.1,3]}\n"
    "%r:f16[2,2] = RESHAPE %s, %to:shape[2]{data=[2,2]}\n%unread:i32[] = ABS %z:i32[]\n"
    "%w:bf16[1] = IDENTITY %q:bf16[1]\n%y:i32[2,2] = CAST %r",
    "loop": "%y:i32[] = WHILE_LOOP %a:i32[] cond_graph=1 body_graph=2\noutput %y\n"
    "graph 1\n%go:bool[] = GREATER %end:i32[]{data=[4]}, %n:i32[]\noutput %go\n"
    "graph 2\n%y:i32[] = ADD %m:i32[], %m",
    "bytes": '%b:i8[2]{name="\\x1b[2J"} = BITWISE_NOT %a:i8[2]\n%y:i8[2] = IDENTITY %b',
}
FIELDS = {
    "bounded": {"test_requirements": {"bounds_file_required": True}},
    "state": {"variable_name": ["state"], "variable_file": ["state.npy"]},
}


def write_test(folder, graph):
    """The test is in `folder`/test, and its inputs are all ones."""
    for name in "test", "out":
        (folder / name).mkdir(parents=True)
    model = tosa.build(f"nnvet 1 tosa 1.0\n{GRAPHS[graph]}\noutput %y")
    path = tosa_reference.write_test(model, folder / "test")
    fields = json.loads(path.read_bytes()) | FIELDS.get(graph, {}) | {"seed": 2**64 - 1}
    path.write_text(json.dumps(fields), encoding="utf-8-sig")
    np.save(folder / "test" / "state.npy", np.float32([20, 30]))
    np.save(folder / "test" / "narrow.npy", np.uint8([[200], [3]]))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def start(program, folder, flags):
    """Returns the exit status, the arrays that were written, and the messages."""
    before = contents(folder)
    process = subprocess.run(
        [program, "--test_desc", "test/desc.json", *flags.split()],
        capture_output=True,
        text=True,
        cwd=folder,
        env=tosa_reference.ENVIRONMENT,
    )
    assert "Sanitizer" not in process.stderr
    assert "runtime error" not in process.stderr
    changed = [path for path, content in contents(folder).items() if content != before.get(path)]
    written = {str(path.relative_to(folder)): np.load(path).tolist() for path in changed}
    return process.returncode, written, process.stderr


OUTPUT = "test/output-0.npy"
WITHOUT_DESCRIPTOR = (
    "--test_desc=none --flatbuffer_dir=test --tosa_file=model.tosa --ifm_name=b,a "
    "--ifm_file=input-1.npy,input-0.npy --ofm_name=y --ofm_file=y.npy"
)


@pytest.mark.parametrize(
    ("graph", "flags", "status", "written"),
    [
        ("sum", "--tosa_level EIGHTK --operator_fbs none.fbs", 0, {OUTPUT: [2, 2]}),
        ("sum", "--output_dir out --ofm_file y.npy", 0, {"out/y.npy": [2, 2]}),
        ("sum", "--ifm_file narrow.npy,input-1.npy --ofm_file=", 0, {OUTPUT: [201, 4]}),
        ("sum", WITHOUT_DESCRIPTOR, 0, {"y.npy": [2, 2]}),
        ("sum", "--dump_intermediates 0 -l NONE --output_tensors 0", 0, {}),
        ("sum", "-d ALL -l high", 0, {OUTPUT: [2, 2]}),
        ("sum", "--validate_only 1 --ifm_file none,none", 0, {}),
        ("sum", "--tosa_level 8K", 1, {}),
        ("sum", "--eval=true", 1, {}),
        ("sum", "--unheard_of", 1, {}),
        ("overflow", "", 1, {}),
        ("overflow", "--terminate_early", 1, {}),
        ("overflow", "--eval 0", 0, {}),
        ("error", "", 2, {}),
        ("rank", "", 2, {}),
        ("stride", "", 1, {}),
        ("stride", "--tosa_level NONE", 0, {OUTPUT: [[[[1]]]]}),
        ("bounded", "", 0, {OUTPUT: [2]}),
        ("bounded", "-p 1", 0, {OUTPUT: [2], "test/bounds_output-0.npy": [4]}),
        ("state", "--output_dir out", 0, {"out/output-0.npy": [6, 7], "test/state.npy": [6, 7]}),
        (
            "state",
            "--initialize_variable_tensor_from_numpy 1",
            0,
            {OUTPUT: [21, 31], "test/state.npy": [21, 31]},
        ),
    ],
)
def test_both_programs_do_the_same(tmp_path, graph, flags, status, written):
    for program in filter(None, [STAND_IN, tosa_reference.PROGRAM]):
        write_test(tmp_path / program.name, graph)
        assert start(program, tmp_path / program.name, flags)[:2] == (status, written), program


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("-l LOUD", 1, "--loglevel (-l) takes NONE, INFO"),
        ("--dump_intermediates 1 --fp_format %s", 3, "a format is WIDTH.DECIMALS"),
        ("--dump_intermediates 1 -o test/input-0.npy", 3, "is not overwritten"),
        ("--dump_intermediates 1 -o test/desc.json", 3, "is not overwritten"),
        ("--dump_intermediates 1 -o none/log", 3, "the dump cannot be written"),
        ("--custom_op_lib_path=x.so", 1, "--custom_op_lib_path is not implemented"),
        ("--test_desc none", 3, "cannot read the descriptor 'none'; No such file"),
        ("--test_desc test/state.npy", 3, "it is not JSON at line 1"),
        ("--ifm_name a", 3, "one file in 'ifm_file'; it lists 2, but ifm_name lists 1"),
        ("--ifm_name a --ifm_file input-0.npy", 3, '"b" is i32[1], and has not been given'),
        ("--ifm_file state.npy,input-1.npy", 3, "type is float32 '<f4', expected int32"),
        ("--ofm_name z", 3, "the graph has no output called 'z'"),
        ("--ofm_file input-0.npy", 3, "is not overwritten"),
        ("--ofm_file model.tosa", 3, "is not overwritten"),
        ("--ofm_file desc.json", 3, "is not overwritten"),
        ("--max-memory 12", 3, "run/memory"),
    ],
)
def test_what_cannot_be_done_is_never_taken_for_a_verdict(tmp_path, flags, status, message):
    write_test(tmp_path, "sum")
    result = start(STAND_IN, tmp_path, flags)
    assert result[:2] == (status, {})
    assert message in result[2]


def dump_of(program, folder, graph, flags=""):
    write_test(folder, graph)
    command = [program, "--test_desc=test/desc.json", "--dump_intermediates=1", "--logfile=log"]
    subprocess.run([*command, *flags.split()], cwd=folder, check=True, capture_output=True)
    return (folder / "log").read_text()


@needs_wheel
@pytest.mark.parametrize(
    ("graph", "flags"), [("layers", ""), ("layers", "-p 1 --fp_format 9.2"), ("state", "")]
)
def test_both_programs_dump_the_same_text(tmp_path, graph, flags):
    ours = dump_of(STAND_IN, tmp_path / "ours", graph, flags)
    assert ours.count("Node type") >= 3
    assert ours == dump_of(tosa_reference.PROGRAM, tmp_path / "arm", graph, flags)


def test_a_dump_has_each_turn_of_a_loop(tmp_path):
    lines = dump_of(STAND_IN, tmp_path, "loop").splitlines()
    results = [lines[i + 1] for i, line in enumerate(lines) if line.startswith("Name: y")]
    assert results == ["[ 2 ]", "[ 4 ]", "[ 4 ]"]


def test_a_dump_is_plain_text(tmp_path):
    dump = dump_of(STAND_IN, tmp_path, "bytes")
    assert "\nName: \\x1b[2J DType=INT8 isValid=1 Rank=1 Shape=[2, ]\n[ -2  -2 ]\n" in dump


def test_a_dump_shows_the_nodes_before_a_fault(tmp_path):
    write_test(tmp_path, "overflow")
    status, _, messages = start(STAND_IN, tmp_path, "--dump_intermediates 1")
    assert status == 1
    assert messages.index("[ 2147483647 ]") < messages.index("ADD/overflow")


def test_a_dynamic_graph_runs_at_the_sizes_of_its_files(tmp_path):
    write_test(tmp_path, "sum")
    model = tosa.build("nnvet 1 tosa 1.0\n%y:i32[?] = ADD %a:i32[?], %b:i32[?]\noutput %y")
    (tmp_path / "test" / "model.tosa").write_bytes(pack(model))
    assert start(STAND_IN, tmp_path, "")[:2] == (0, {OUTPUT: [2, 2]})
    np.save(tmp_path / "test" / "input-1.npy", np.int32([1, 2, 3]))
    assert start(STAND_IN, tmp_path, "")[:2] == (2, {})


@needs_wheel
@pytest.mark.parametrize(("flags", "operators"), [((), OPERATORS), (("--draft",), DRAFT_OPERATORS)])
def test_a_sample_of_arms_tests_gives_the_same_results(request, flags, operators):
    seed = request.config.option.seed
    arguments = [STAND_IN, "--quick", "--jobs=1", "--seed", seed, *flags]
    command = [tosa_reference.PYTHON, "-m", "compare.run", *arguments]
    process = subprocess.run(command, cwd=ROOT / "tools", capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
    assert f" {operators}  operators\n" in process.stdout


@needs_wheel
@pytest.mark.parametrize("as_json", [False, True])
def test_arms_runner_passes_when_it_is_pointed_at_the_stand_in(tmp_path, as_json):
    def call(module, *flags):
        command = [tosa_reference.PYTHON, "-m", f"tosa_tools.{module}", *flags]
        process = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert process.returncode == 0, process.stdout + process.stderr
        return process.stdout

    flags = "--filter=^exp$", "--test-type=both", "--target-shape=2,3", "--target-dtype=fp32"
    call("generator.tosa_verif_build_tests", *flags, "-o", "tests")
    for graph in tmp_path.glob("tests/**/*.tosa") if as_json else ():
        tools = tosa_reference.PROGRAM.parent
        command = [tools / "flatc", "--json", "--strict-json", tools / "tosa.fbs", "--", graph]
        subprocess.run(command, cwd=graph.parent, check=True)
        graph.unlink()
        descriptor = graph.with_name("desc.json")
        descriptor.write_text(descriptor.read_text().replace(graph.name, f"{graph.stem}.json"))
    flags = "--ref-model-path", STAND_IN, "--ref-intermediates=1", "--ref-debug=low"
    output = call("runner.tosa_verif_run_tests", "-r", "-t", "tests", *flags)
    totals = [line for line in output.splitlines() if line.startswith("Totals")]
    assert len(totals) == 2
    for line in totals:
        assert " 0 expected_pass" not in line
        assert "0 unexpected_pass, 0 unexpected_failure, 0 internal_error, 0 skipped" in line
    assert " 0 expected_failure" not in totals[0]
