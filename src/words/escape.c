#include "words/escape.h"

#include <stdlib.h>

#include "base/utf8.h"

static bool is_printable(uint32_t code) {
  bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
  bool reorders = code == 0x61C || code == 0x200E || code == 0x200F ||
                  (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return !control && !reorders;
}

// The length of the printable character at `at`, or 0.
static size_t printable_length(const uint8_t *at, size_t left) {
  uint32_t code = 0;
  size_t length = utf8_decode(at, left, &code);
  return is_printable(code) ? length : 0;
}

// CI services obey "##[error]", "##vso[" and "##teamcity[" anywhere in a line, and "::error::" at
// its start. A quoted text never starts one.
static bool starts_log_command(Text text, size_t at, bool starts_line) {
  enum { LONGEST_SERVICE_NAME = 16 };
  Text rest = {text.chars + at, text.length - at};
  if (!text_starts_with(rest, "##")) {
    return starts_line && text_starts_with(rest, "::");
  }
  return memchr(rest.chars, '[',
                rest.length < LONGEST_SERVICE_NAME ? rest.length : LONGEST_SERVICE_NAME) != NULL;
}

// Counts the leading ASCII characters that need no escape wherever they stand.
static size_t plain_length(Text text, size_t most) {
  size_t length = 0;
  for (; length < text.length && length < most; length++) {
    char c = text.chars[length];
    if (c < ' ' || c > '~' || c == '#' || c == ':' || c == '"' || c == '\\') {
      break;
    }
  }
  return length;
}

bool is_plain_text(Text text) { return plain_length(text, SIZE_MAX) == text.length; }

static void write_characters(FILE *out, Text text, bool quoted, size_t most) {
  const uint8_t *bytes = (const uint8_t *)text.chars;
  size_t at = 0;
  bool starts_line = !quoted;
  if (quoted) {
    fputc('"', out);
  }
  while (at < text.length && at < most) {
    size_t run = starts_line && bytes[at] == ' '
                     ? 0
                     : plain_length((Text){text.chars + at, text.length - at}, most - at);
    if (run > 0) {
      starts_line = false;
      fwrite(bytes + at, 1, run, out);
      at += run;
      continue;
    }
    size_t length = printable_length(bytes + at, text.length - at);
    bool is_command =
        (bytes[at] == '#' || bytes[at] == ':') && starts_log_command(text, at, starts_line);
    // Services trim any kind of space before they look.
    starts_line &= bytes[at] == ' ' || length > 1;
    if (length == 0 || is_command) {
      fprintf(out, "\\x%02x", bytes[at++]);
      continue;
    }
    if (quoted && (bytes[at] == '"' || bytes[at] == '\\')) {
      fputc('\\', out);
    }
    fwrite(bytes + at, 1, length, out);
    at += length;
  }
  if (at < text.length) {
    fputs("...", out);
  }
  if (quoted) {
    fputc('"', out);
  }
}

void write_escaped(FILE *out, Text text) { write_characters(out, text, false, SIZE_MAX); }
void write_quoted(FILE *out, Text text) { write_characters(out, text, true, SIZE_MAX); }
void write_brief(FILE *out, Text text) { write_characters(out, text, false, LONGEST_NAME); }
void write_brief_quoted(FILE *out, Text text) { write_characters(out, text, true, LONGEST_NAME); }

char *escaped_string(Text text) {
  char *escaped = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&escaped, &size);
  if (!out) {
    return NULL;
  }
  write_escaped(out, text);
  if (fclose(out) != 0) {
    free(escaped);
    return NULL;
  }
  return escaped;
}

const char *escaped_copy(Arena *arena, Text text) {
  if (is_plain_text(text)) {
    return arena_string(arena, text);
  }
  char *escaped = escaped_string(text);
  const char *copy = escaped ? arena_copy(arena, escaped, strlen(escaped) + 1, 1) : NULL;
  arena->exhausted |= !copy;
  free(escaped);
  return copy;
}

// Anything that could end the string, or a comment around it, becomes an octal escape.
void write_c_string(FILE *out, Text text) {
  fputc('"', out);
  for (size_t i = 0; i < text.length; i++) {
    uint8_t byte = (uint8_t)text.chars[i];
    if (byte >= ' ' && byte <= '~' && !strchr("\"\\?*/#", byte)) {
      fputc(byte, out);
    } else {
      fprintf(out, "\\%03o", byte);
    }
  }
  fputc('"', out);
}
