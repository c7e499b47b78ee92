// Names the files that people mistake for a model.
#include "formats/c_source/lexer.h"
#include "formats/reading.h"

typedef struct {
  size_t offset;
  const char *magic;
  const char *rule;
  const char *description;
} Signpost;

static const Signpost signposts[] = {
    {0, "version https://git-lfs", "file/lfs-pointer", "a Git LFS pointer, not the model itself"},
    {0, "/annex/objects/", "file/format", "a git-annex pointer; fetch it with `git annex get`"},
    {0, "PK\x03\x04", "file/archive", "a zip archive (as are .keras, .task and PyTorch files)"},
    {0, "PK\x05\x06", "file/archive", "an empty zip archive"},
    {0, "\x1f\x8b", "file/archive", "compressed with gzip"},
    {0, "BZh", "file/archive", "compressed with bzip2"},
    {1, "7zXZ", "file/archive", "compressed with xz"},
    {0, "\x28\xb5\x2f\xfd", "file/archive", "compressed with Zstandard"},
    {0, "7z\xbc\xaf", "file/archive", "a 7-Zip archive"},
    {257, "ustar", "file/archive", "a tar archive"},
    {0, "LITERTLM", "file/archive", "a LiteRT-LM bundle"},
    {0, "\x89HDF", "file/unconverted", "an HDF5 file, such as a Keras .h5 model"},
    {0, "GGUF", "file/unconverted", "a GGUF model"},
    {8, "{\"", "file/unconverted", "a safetensors file of weights"},
    {0, "\x08", "file/format",
     "a protobuf, but no ONNX model; perhaps a SavedModel or a single tensor"},
    {0, "\xff\xfe", "file/format", "UTF-16 text; save it as UTF-8"},
    {0, "\xfe\xff", "file/format", "UTF-16 text; save it as UTF-8"},
    {0, "%PDF", "file/format", "a PDF document"},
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

static bool has_list(Text json, const char *key) {
  Lexer lexer = lexer_open((const uint8_t *)json.chars, json.length);
  for (Token token = lexer_take(&lexer); token.kind != TOKEN_END; token = lexer_take(&lexer)) {
    if (token.kind == TOKEN_STRING && text_is(token.text, key) && lexer_accept(&lexer, ':') &&
        lexer_accept(&lexer, '[')) {
      return true;
    }
  }
  return false;
}

static const char *describe_json(Text json) {
  if (has_list(json, "regions") && has_list(json, "blocks")) {
    return "a TOSA graph in JSON form; convert it with Arm's tosa_json2fbbin";
  }
  if (has_list(json, "models")) {
    return "JSON like an nnpackage's manifest; pass the package's folder, which holds "
           "metadata/MANIFEST";
  }
  return "JSON, such as a server's error reply or a TensorFlow.js model";
}

static void refuse(Reading *self, const char *rule, const char *description) {
  reading_stop(self, READ_REFUSED, rule, in_file(), SAY("the file is {}", arg(description)));
}

void reading_refuse_unknown(Reading *self, const uint8_t *bytes, size_t size) {
  Text text = {(const char *)bytes, size};
  if (size == 0) {
    refuse(self, "file/empty", "empty");
    return;
  }
  if (size < 8) {
    reading_stop(self, READ_REFUSED, "file/truncated", in_file(),
                 SAY("the file has only {} byte{s}, too few for any model's header", arg(size)));
  } else if (text_starts_with(without_leading_space(text), "<")) {
    refuse(self, "file/web-page", "an HTML or XML page, not a model");
  } else if (text_starts_with(without_leading_space(text), "{")) {
    refuse(self, "file/format", describe_json(text));
  }
  for (size_t i = 0; i < COUNT_OF(signposts); i++) {
    if (text_starts_with(after(text, signposts[i].offset), signposts[i].magic)) {
      refuse(self, signposts[i].rule, signposts[i].description);
    }
  }
  if (is_c_source(text)) {
    refuse(self, "file/format",
           "C source, but no array of bytes in it starts like a model; if it only declares one, "
           "pass the file that defines it");
  }
  Text identifier = {after(text, 4).chars, 4};
  reading_stop(self, READ_REFUSED, "file/format", in_file(),
               SAY("the file is not a model: bytes 4 to 7 are {}, expected \"TFL3\" or \"CIR0\"",
                   arg(identifier)));
}
