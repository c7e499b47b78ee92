"""A model in C source gives the same report as its binary file."""

import json
import textwrap

import pytest

from command import ROOT, check, run
from modelkit.schema import pack
from modelkit.text import build

MODEL = pack(build((ROOT / "examples" / "faulty.nnvet").read_text(encoding="utf-8")))


def listed(word, content=MODEL, separator=", "):
    return textwrap.fill(separator.join(map(word, content)), 76, break_long_words=False)


def quoted(word):
    rows = [MODEL[start : start + 16] for start in range(0, len(MODEL), 16)]
    return "\n".join(f'  "{"".join(map(word, row))}"' for row in rows)


def plain_or_octal(byte):
    return {10: "\\n", 34: '\\"'}.get(
        byte, chr(byte) if chr(byte).isalpha() and byte < 128 else f"\\{byte:03o}"
    )


HEX = listed("0x{:02x}".format)
XXD = f"unsigned char m_tflite[] = {{\n{HEX}\n}};\nunsigned int m_tflite_len = {len(MODEL)};\n"
LICENCE = "/* Don't edit: { 0x01, 0x02 } // \"\n */\n"

SOURCES = {
    "xxd": XXD,
    "xxd from a pipe": HEX + "\n",
    "windows": "\ufeff" + XXD.replace("\n", "\r\n"),
    "upper case": XXD.upper(),
    "generator": '#include <cstdint>\n\n#include "m.h"\n\n'
    f"alignas(16) const unsigned char g_m[] = {{{listed(hex, separator=',')},}};\n",
    "arduino": f"{LICENCE}#ifdef __has_attribute\n"
    "#define ALIGN __attribute__((aligned(4)))\n#endif\n"
    f"const byte model[{len(MODEL)}] ALIGN PROGMEM = {{\n{HEX}}};\n",
    "comments": XXD.replace(",\n", ", // row's end, 0x01\n").replace("0x54,", "0x54 /* T */,"),
    "decimal": f"std::array<uint8_t, {len(MODEL)}> m{{{{{listed('{}u'.format)}}}}};",
    "signed": f"int8_t m[] = {{{listed(lambda byte: str((byte + 128) % 256 - 128))}}};",
    "casts": f"char m[] = {{{listed('(char)0x{:02x}'.format)}}};",
    "static casts": f"char m[] = {{{listed('static_cast<char>({})'.format)}}};",
    "bytes": f"std::byte m[] = {{{listed('std::byte{{{}}}'.format)}}};",
    "characters": "char m[] = {" + listed("'\\x{:02x}'".format) + "};",
    "macro": "#define MODEL { \\\n" + HEX.replace("\n", " \\\n") + " }\n",
    "hex string": "const char m[] =\n" + quoted("\\x{:02X}".format) + ";\n",
    "octal string": f"const char m[] =\n{quoted(plain_or_octal)};\n",
    "other arrays": 'float f[] = {1.5, -2e3};\nchar *s[] = {"yes", "no"};\n'
    f"int n[] = {{1,2,3,4,5,6,7,8,900}};\n{XXD}",
    "digit separators": f"int k = 10'000; char m[100'000] = {{{', '.join(map(hex, MODEL))}}};",
    "sign last": f"char unsigned const m[] = {{{HEX}}};",
    "rows": f"uint8_t m[1][{len(MODEL)}] = {{{{{HEX}}}}};",
    "in a function": f"void f(int a[3]) {{ static const Bytes m = {{{HEX}}}; }}",
    "other model in else": f"#if 1\n{XXD}#else\n{XXD}#endif\n",
    "old model left in": f"/* {XXD} */\n#if 0\n#ifdef A\n#endif\n{XXD}#else\n{XXD}#endif\n",
}


@pytest.mark.parametrize("style", SOURCES)
def test_source_gives_the_report_of_the_binary(style):
    expected = check(MODEL)
    assert expected["errors"] == 3
    assert check(SOURCES[style], "--ignore=file/array-alignment") == expected


@pytest.mark.parametrize(
    ("declaration", "rule"),
    [
        ("const int m[]", "file/array"),
        ("static unsigned const m[] PROGMEM", "file/array"),
        ("std::vector<std::uint16_t> m", "file/array"),
        ("alignas(16) const uint8_t m[1'0]", "file/array-size"),
        ("std::array<unsigned char, 100> m", "file/array-size"),
        ("#define m_size 100\nconst uint8_t m[]", "file/array-length"),
    ],
)
def test_the_declaration_must_fit_the_bytes(declaration, rule):
    model = pack(build("%y:f32[2] = ABS %x:f32[2]"))
    report = check(f"{declaration} = {{{listed(hex, model)}}};", "--ignore=file/array-alignment")
    assert [finding["rule"] for finding in report["diagnostics"]] == [rule]


def rules_of(before, after=""):
    model = pack(build("%y:f32[2] = ABS %x:f32[2]"))
    source = f"{before} = {{{listed(hex, model)}}};\n{after}".replace("SIZE_OF", str(len(model)))
    return [finding["rule"] for finding in check(source)["diagnostics"]]


@pytest.mark.parametrize(
    ("array", "length"),
    [
        ("model", "const int model_len = {};"),
        ("model_tflite", "const int MODEL_TFLITE_LEN = {};"),
        ("g_model_data", "unsigned g_model_size = {}u;"),
        ("kModelData", "constexpr size_t kModelLength{{{}}};"),
        ("model_tflite", "const int model_size_bytes PROGMEM = {};"),
        ("model", "enum {{ MODEL_LEN = {} }};"),
        ("g_model", "#define MODEL_SIZE ({})"),
    ],
)
def test_a_stated_length_is_compared_in_any_naming_style(array, length):
    declaration = f"alignas(16) const unsigned char {array}[]"
    assert rules_of(declaration, length.format("SIZE_OF")) == []
    assert rules_of(declaration, length.format(100)) == ["file/array-length"]


@pytest.mark.parametrize(
    "after",
    [
        "const int kTensorArenaSize = 100;\nint model_input_size = 3;",
        "void load() { size_t model_size = 0; }",
        "#define MODEL_SIZE 96\nconst int model_len = SIZE_OF;",
    ],
)
def test_the_size_of_something_else_is_not_the_length(after):
    assert rules_of("alignas(16) const unsigned char model[]", after) == []


@pytest.mark.parametrize(
    ("declaration", "aligned"),
    [
        ("unsigned char m[]", False),
        ("static const uint8_t m[] PROGMEM", False),
        ("alignas(2) const unsigned char m[]", False),
        ("alignas(16) int other;\nconst unsigned char m[]", False),
        ("alignas(16) const unsigned char m[]", True),
        ("_Alignas(8) const unsigned char m[]", True),
        ("const unsigned char m[] __attribute__((aligned(4)))", True),
        ("__declspec(align(16)) const unsigned char m[]", True),
        ("const unsigned char m[] DATA_ALIGN_ATTRIBUTE", True),
        ("std::vector<uint8_t> m", True),
        ("#include <stdalign.h>\nnamespace face_align {\nconst char m[]", False),
        ("#define ALIGNED \\\n alignas(16)\nconst char m[MODEL_BYTES]", False),
        ("#define ALIGNED\nconst char m[] ALIGNED", False),
        ("alignas(char) const char m[]", False),
        ("#define PLACE __attribute__((aligned(16)))\nconst char m[] PLACE", True),
        ('#define PLACE __attribute__((section(".a")))\nconst char m[] PLACE', False),
        ("const char m[] MODEL_ATTRIBUTE", True),
        ("#pragma data_alignment=16\nconst char m[]", True),
        ("#pragma DATA_ALIGN(m, 16);\nconst char m[]", True),
        ("alignas(16) extern const char m[];\nconst char m[]", True),
    ],
)
def test_an_array_needs_an_alignment(declaration, aligned):
    assert rules_of(declaration) == ([] if aligned else ["file/array-alignment"])


def test_source_saved_as_utf_16_is_read():
    assert check(XXD.encode("utf-16")) == check(XXD)


def test_a_circle_model_may_be_an_array():
    model = pack(build("nnvet 1 circle\n%y:f32[3] = ABS %x:f32[2]"))
    assert check(listed(hex, model)) == check(model)


def test_a_folder_gives_only_the_sources_that_hold_a_model(tmp_path):
    (tmp_path / "model.cc").write_text(XXD)
    (tmp_path / "model.h").write_text("extern unsigned char m_tflite[];\n")
    (tmp_path / "empty.c").touch()
    lines = run("--format", "json", ".", cwd=tmp_path).stdout.splitlines()
    assert [json.loads(line)["file"] for line in lines] == ["./model.cc"]
