#include "formats/wrong_file.h"

#include "formats/c_source/lexer.h"

typedef struct {
  size_t offset;
  const char *magic;
  WrongFile kind;
} Signpost;

#define LFS_MAGIC "version https://git-lfs"

const char archive_rule[] = "file/archive";
const char unconverted_rule[] = "file/unconverted";

static const Signpost signposts[] = {
    {0, LFS_MAGIC, {"file/lfs-pointer", "a Git LFS pointer, not the model itself"}},
    {0, "/annex/objects/", {"file/format", "a git-annex pointer; fetch it with `git annex get`"}},
    {0, "PK\x03\x04", {archive_rule, "a zip archive"}},
    {0, "PK\x05\x06", {archive_rule, "an empty zip archive"}},
    {0, "\x1f\x8b", {archive_rule, "compressed with gzip"}},
    {0, "BZh", {archive_rule, "compressed with bzip2"}},
    {1, "7zXZ", {archive_rule, "compressed with xz"}},
    {0, "\x28\xb5\x2f\xfd", {archive_rule, "compressed with Zstandard"}},
    {0, "7z\xbc\xaf", {archive_rule, "a 7-Zip archive"}},
    {257, "ustar", {archive_rule, "a tar archive"}},
    {0, "LITERTLM", {archive_rule, "a LiteRT-LM bundle"}},
    {4, "ET1", {unconverted_rule, "an ExecuTorch program (.pte)"}},
    {4, "ET0", {unconverted_rule, "an ExecuTorch program (.pte)"}},
    {4, "FT01", {unconverted_rule, "an ExecuTorch file of weights (.ptd)"}},
    {4, "ORTM", {unconverted_rule, "in ONNX Runtime's own format (.ort)"}},
    {4, "PTMF", {unconverted_rule, "a PyTorch Mobile model"}},
    {2, "\x8a\x0a\x6c\xfc\x9c\x46", {unconverted_rule, "a PyTorch checkpoint"}},
    {0, "\x89HDF", {unconverted_rule, "an HDF5 file, such as a Keras .h5 model"}},
    {0, "GGUF", {unconverted_rule, "a GGUF model"}},
    {0, "\x93NUMPY", {"file/format", "a NumPy array"}},
    {0, "ML\xefR", {"file/mlir", "MLIR bytecode"}},
    {0, "%PDF", {"file/format", "a PDF document"}},
};

// PyTorch and Keras save zip archives, whose members tell them apart.
static const struct {
  const char *name;
  const char *description;
} telling_members[] = {
    {"/data.pkl", "a PyTorch checkpoint or TorchScript model"},
    {"/archive_format", "an exported PyTorch program (.pt2)"},
    {"/data/weights/", "an exported PyTorch program (.pt2)"},
    {"/data/0", "a PyTorch TorchScript model"},
    {"/code/__torch__", "a PyTorch TorchScript model"},
    {"/constants.pkl", "a PyTorch TorchScript model"},
    {"serialized_exported_program.json", "an exported PyTorch program (.pt2)"},
};

static Text after(Text text, size_t count) {
  return count <= text.length ? (Text){text.chars + count, text.length - count} : (Text){0};
}

static Text without_leading_space(Text text) {
  if (text_starts_with(text, "\xef\xbb\xbf")) {
    text = after(text, 3);
  }
  while (text.length > 0 && text.chars[0] != '\0' && strchr(" \t\r\n", text.chars[0])) {
    text = after(text, 1);
  }
  return text;
}

static bool is_c_source(Text text) {
  Lexer lexer = lexer_open((const uint8_t *)text.chars, text.length);
  for (Token token = lexer_take(&lexer); token.kind != TOKEN_END; token = lexer_take(&lexer)) {
    if (token_is_word(token, "char") || token_is_word(token, "uint8_t")) {
      return true;
    }
  }
  return false;
}

bool is_json_object(Text head) { return text_starts_with(without_leading_space(head), "{"); }

bool has_json_list(Text json, const char *key) {
  Lexer lexer = lexer_open((const uint8_t *)json.chars, json.length);
  for (Token token = lexer_take(&lexer); token.kind != TOKEN_END; token = lexer_take(&lexer)) {
    if (text_is(token.text, key) && lexer_accept(&lexer, ':') && lexer_accept(&lexer, '[')) {
      return true;
    }
  }
  return false;
}

static const char *describe_json(Text json) {
  if (has_json_list(json, "models")) {
    return "JSON like an nnpackage's manifest; pass the package's folder, which holds "
           "metadata/MANIFEST";
  }
  return "JSON, such as a server's error reply or a TensorFlow.js model";
}

static bool contains(Text text, const char *word) {
  for (; text.length > 0; text = after(text, 1)) {
    if (text.chars[0] == word[0] && text_starts_with(text, word)) {
      return true;
    }
  }
  return false;
}

// The names of a zip archive's first members are among its first bytes. NULL if they say nothing.
static const char *describe_framework_archive(Text head) {
  for (size_t i = 0; i < COUNT_OF(telling_members); i++) {
    if (contains(head, telling_members[i].name)) {
      return telling_members[i].description;
    }
  }
  bool is_keras = contains(head, "keras_version") ||
                  (contains(head, "metadata.json") && contains(head, "config.json"));
  return is_keras ? "a Keras model (.keras)" : NULL;
}

// The length of a header in 64 bits, and then that header in JSON.
static bool is_safetensors(Text head) {
  return head.length > 8 && load_u32((const uint8_t *)head.chars + 4) == 0 && head.chars[8] == '{';
}

bool is_lfs_pointer(Text head) { return text_starts_with(head, LFS_MAGIC); }

bool is_utf16(Text head) {
  return text_starts_with(head, "\xff\xfe") || text_starts_with(head, "\xfe\xff");
}

WrongFile identify_wrong_file(Text head) {
  enum { MOST_SEARCHED = 4096 };
  head.length = head.length < MOST_SEARCHED ? head.length : MOST_SEARCHED;
  const char *framework =
      text_starts_with(head, "PK\x03\x04") ? describe_framework_archive(head) : NULL;
  if (framework || is_safetensors(head)) {
    return (WrongFile){unconverted_rule, framework ? framework : "a safetensors file of weights"};
  }
  for (size_t i = 0; i < COUNT_OF(signposts); i++) {
    if (text_starts_with(after(head, signposts[i].offset), signposts[i].magic)) {
      return signposts[i].kind;
    }
  }
  return (WrongFile){0};
}

// Comments and aliases, such as #loc, may stand before the first operation.
static bool is_mlir_text(Text text) {
  text = without_leading_space(text);
  while (text_starts_with(text, "//") || text_starts_with(text, "#") ||
         text_starts_with(text, "!")) {
    while (text.length > 0 && text.chars[0] != '\n') {
      text = after(text, 1);
    }
    text = without_leading_space(text);
  }
  const char *const *opening = WORDS("module {", "module @", "module attributes", "builtin.module",
                                     "\"builtin.module\"", "func.func ", "\"func.func\"");
  while (*opening && !text_starts_with(text, *opening)) {
    opening++;
  }
  return *opening != NULL;
}

// For a file that was given as a model, where a weaker sign is enough.
static WrongFile guess_wrong_file(Text text) {
  if (text_starts_with(without_leading_space(text), "<")) {
    return (WrongFile){"file/web-page", "an HTML or XML page, not a model"};
  }
  if (is_mlir_text(text)) {
    return contains(text, "tosa.")
               ? (WrongFile){"file/mlir", "a TOSA graph as MLIR text"}
               : (WrongFile){"file/format", "MLIR text, with no operator of TOSA"};
  }
  const char *description = NULL;
  if (is_json_object(text)) {
    description = describe_json(text);
  } else if (text_starts_with(text, "\x08")) {
    description = "a protobuf, but no ONNX model; perhaps a SavedModel or a single tensor";
  } else if (is_utf16(text)) {
    description = "UTF-16 text; save it as UTF-8";
  } else if (is_c_source(text)) {
    description = "C source, but no array of bytes in it starts like a model; if it only declares "
                  "one, pass the file that defines it";
  }
  return (WrongFile){description ? "file/format" : NULL, description};
}

void reading_refuse_unknown(Reading *self, Text text) {
  WrongFile kind = identify_wrong_file(text);
  kind = kind.rule ? kind : guess_wrong_file(text);
  if (text.length == 0) {
    reading_stop(self, READ_REFUSED, "file/empty", in_file(), SAY("the file is empty"));
  } else if (text.length < 8) {
    reading_stop(
        self, READ_REFUSED, "file/truncated", in_file(),
        SAY("the file has only {} byte{s}, too few for any model's header", arg(text.length)));
  } else if (kind.rule) {
    reading_stop(self, READ_REFUSED, kind.rule, in_file(),
                 SAY("the file is {}", arg(kind.description)));
  } else {
    Text identifier = {after(text, 4).chars, 4};
    reading_stop(self, READ_REFUSED, "file/format", in_file(),
                 SAY("the file is not a .tflite, .circle, .tosa or .onnx model, a C array or the "
                     "text form: bytes 4 to 7 are {}",
                     arg(identifier)));
  }
}
