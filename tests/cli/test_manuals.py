"""The help, the man pages and the completions, which the build makes from one table."""

import contextlib
import functools
import os
import pty
import re
import shutil
import subprocess

import pytest

from support.command import NNVET, run

MANUALS = NNVET.parent / "manuals"
COMMANDS = re.findall(r"^  nnvet \[?(\w+)", run("--help").stdout.decode(), re.MULTILINE)
# Each shell loads its completion, and has Tab insert every match.
SHELLS = {
    "bash": ("--norc", f"source '{MANUALS}/nnvet.bash'; bind TAB:insert-completions"),
    "zsh": (
        "-f",
        f"fpath+=('{MANUALS}'); autoload compinit; compinit -u -d ~/dump; bindkey -e;"
        "zstyle ':completion:*' completer _all_matches _complete;"
        "zstyle ':completion:*:all-matches:*' insert true",
    ),
}


def described(text):
    """The options that head a paragraph."""
    return set(re.findall(r"^(?: {2}| {7})(?:-\w, )?(--[\w-]+)", text, re.MULTILINE))


@functools.cache
def help_of(*words, program="nnvet"):
    return subprocess.check_output([NNVET.with_name(program), *words, "--help"], text=True)


def rendered(program):
    if not shutil.which("groff"):
        pytest.skip("groff is not installed")
    arguments = ["groff", "-man", "-Tascii", "-P-cbou", "-rLL=999n", "-ww", f"{program}.1"]
    process = subprocess.run(arguments, cwd=MANUALS, capture_output=True, check=True, text=True)
    assert process.stderr == ""
    return process.stdout


@pytest.fixture(scope="module", params=SHELLS)
def offers(request, tmp_path_factory):
    """Types a line and Tab into an interactive shell, and returns what the last word becomes."""
    shell = shutil.which(request.param) or pytest.skip(f"{request.param} is not installed")
    flag, setup = SHELLS[request.param]
    home = tmp_path_factory.mktemp(request.param)
    (home / "work" / "folder").mkdir(parents=True)
    (home / "work" / "fine model.onnx").touch()
    environment = {"HOME": home, "TERM": "dumb", "PATH": f"{NNVET.parent}:{os.environ['PATH']}"}

    def complete(line):
        keys = f"{setup}\nnnvet {line}\t\x01printf '%s\\n' >~/words \nexit\n"
        ours, theirs = pty.openpty()
        command = ["setsid", "--ctty", "--wait", "timeout", "--foreground", "60", shell, flag, "-i"]
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        with subprocess.Popen(command, cwd=home / "work", env=environment, **streams):
            os.close(theirs)
            os.write(ours, keys.encode())
            # Linux reports the end of a terminal's output as an error.
            with contextlib.suppress(OSError):
                while os.read(ours, 4096):
                    pass
        os.close(ours)
        words = (home / "words").read_text().splitlines()[len(line.split(" ")) :]
        (home / "words").unlink()
        return {word.rstrip("=/") for word in words}

    return complete


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_has_help_of_its_own(command):
    text = help_of(command)
    assert re.findall(r"^(?:Usage:| ) nnvet \[?(\w+)", text, re.MULTILINE) == [command]
    assert run("help", command).stdout == run("-h", command).stdout == text.encode()
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_takes_just_the_options_of_its_help(command):
    listed = described(help_of(command)) - {"--version"}
    drawing = ["--format=html"] if command == "show" else []
    for flag in described("".join(map(help_of, COMMANDS))) - {"--version"}:
        complaint = run(command, *drawing, flag, "json").stderr.decode()
        refused = re.search("unknown option|only check takes|; use text\n", complaint)
        # "--input" passes for an abbreviation of "--input-shape".
        abbreviates = sum(each.startswith(flag) for each in listed) == 1
        assert bool(refused) != (flag in listed or abbreviates), flag


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_runs_or_asks_for_what_it_lacks(command):
    process = run(command)
    assert process.stdout or re.search(rb"; (see nnvet --help|add --on DEVICE)", process.stderr)


def test_the_manual_has_each_command_with_its_options():
    page = rendered("nnvet")
    sections = dict(re.findall(r"^   (\w+)\n((?: {7}.*\n|\n)*)", page, re.MULTILINE))
    assert list(sections) == COMMANDS
    for command, section in sections.items():
        assert re.search("Usage: (.*)", help_of(command))[1] in page
        shared = re.findall(r"--[\w-]+", "".join(re.findall(r"As for \w+: .*", section)))
        assert described(section) | {"--help", *shared} == described(help_of(command))


def test_the_manual_of_the_reference_has_the_options_of_its_help():
    program = "nnvet-tosa-reference"
    assert described(rendered(program)) == described(help_of(program=program)) >= {"--test_desc"}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_is_offered_its_options(offers, command):
    assert offers(f"{command} --") == described(help_of(command))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("fi", {"fix", "fine model.onnx"}),
        ("fix fi", {"fine model.onnx"}),
        ("run --output-dir fo", {"folder"}),
        ("run --input x=fi", {"x=fine model.onnx"}),
        ("--resolver fi", {"fine model.onnx"}),
        ("--ignore CONV_2D/bias-le", {"CONV_2D/bias-length"}),
        ("explain result-sh", {"result-shape"}),
        ("--format=s", {"--format=sarif"}),
        ("--format ", {"text", "json", "sarif"}),
        ("show --format ", {"text", "html", "dot"}),
        ("run --format ", {"text", "json"}),
        ("run --tosa-profile ", {"PRO-INT", "PRO-FP"}),
    ],
)
def test_a_word_is_completed(offers, line, expected):
    assert offers(line) == expected


def test_commands_and_targets_are_completed(offers):
    targets = set(re.findall(r"^[a-z]+", run("targets").stdout.decode(), re.MULTILINE))
    assert offers("") >= {*COMMANDS, "check", "fix"}
    assert offers("fix --target ") == targets >= {"litert", "ort"}
    assert offers("--target ") == targets | {"all"}


@pytest.mark.parametrize("flag", ["--tosa-extension", "--tosa-level"])
def test_what_is_offered_is_taken(offers, flag):
    flags = [f"{flag}={value}" for value in offers(f"{flag} ")]
    assert len(flags) > 1
    assert run(*flags, "-", input=b"").stderr == b""
