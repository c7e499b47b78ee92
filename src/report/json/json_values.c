#include "report/json/json_values.h"

#include <stdlib.h>

#include "findings/finding.h"
#include "words/escape.h"
#include "words/notation.h"

#define ESCAPED_HASH "\\u0023"

json_t *json_index(int64_t index) {
  return index < 0 || index == NO_INDEX ? json_null() : json_integer(index);
}

json_t *json_count(double count) {
  return count < 0x1p63 ? json_integer((json_int_t)count) : json_real(count);
}

json_t *json_escaped(Text text) {
  char *escaped = escaped_string(text);
  json_t *result = escaped ? json_string(escaped) : NULL;
  free(escaped);
  return result;
}

json_t *json_size(Extent size) {
  if (!extent_is_term(size)) {
    return extent_known(size) ? json_integer(size) : json_null();
  }
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  if (!out) {
    return NULL;
  }
  write_expression(out, size);
  json_t *result = fclose(out) == 0 ? json_string(text) : NULL;
  free(text);
  return result;
}

json_t *json_file_name(const char *file) {
  json_t *name = json_string(file);
  return name ? name : json_escaped(text_of(file));
}

json_t *json_package_release(const History *history, Release release) {
  if (release == NO_RELEASE || !history->package_releases) {
    return json_null();
  }
  ReleaseName name = package_release_name(history, release);
  return json_string(name.text);
}

json_t *json_release(const History *history, Release release) {
  if (release == NO_RELEASE) {
    return json_null();
  }
  ReleaseName name = release_name(history, release);
  return json_string(name.text);
}

// jansson hands over a few bytes at a time, and each call of stdio takes a lock.
typedef struct {
  FILE *out;
  size_t used;
  char chars[BUFSIZ];
} Line;

static void flush_line(Line *self) {
  fwrite(self->chars, 1, self->used, self->out);
  self->used = 0;
}

// A CI service would obey "##[error]" in a file's name. Outside a string, JSON has no '#'.
static int write_without_hashes(const char *chars, size_t size, void *line) {
  Line *self = line;
  for (size_t i = 0; i < size; i++) {
    if (self->used + strlen(ESCAPED_HASH) > sizeof self->chars) {
      flush_line(self);
    }
    if (chars[i] == '#') {
      memcpy(self->chars + self->used, ESCAPED_HASH, strlen(ESCAPED_HASH));
      self->used += strlen(ESCAPED_HASH);
    } else {
      self->chars[self->used++] = chars[i];
    }
  }
  return 0;
}

static int count_without_hashes(const char *chars, size_t size, void *count) {
  for (size_t i = 0; i < size; i++) {
    *(size_t *)count += chars[i] == '#' ? strlen(ESCAPED_HASH) : 1;
  }
  return 0;
}

static bool dump(const json_t *value, json_dump_callback_t take, void *destination, size_t flags) {
  // With nothing but ASCII, no control character of a file's name can reach a terminal.
  return value && json_dump_callback(value, take, destination,
                                     JSON_COMPACT | JSON_ENSURE_ASCII | flags) == 0;
}

size_t json_printed_size(const json_t *value) {
  size_t count = 0;
  return dump(value, count_without_hashes, &count, 0) ? count : 0;
}

// Releases the value.
static bool add_to_line(Line *self, json_t *value, size_t flags) {
  bool written = dump(value, write_without_hashes, self, flags);
  json_decref(value);
  return written;
}

static void add_syntax(Line *self, const char *syntax) {
  write_without_hashes(syntax, strlen(syntax), self);
}

static bool end_line(Line *self) {
  add_syntax(self, "\n");
  flush_line(self);
  return !ferror(self->out);
}

bool write_json_line(FILE *out, json_t *root) {
  Line line = {out};
  bool written = add_to_line(&line, root, 0);
  return end_line(&line) && written;
}

bool write_json_line_with_list(FILE *out, json_t *root, LongList list) {
  if (!root) {
    return false;
  }
  Line line = {out};
  add_syntax(&line, "{");
  bool written = add_to_line(&line, root, JSON_EMBED);
  add_syntax(&line, ",\"");
  add_syntax(&line, list.key);
  add_syntax(&line, "\":[");
  for (size_t i = 0; written && i < list.count; i++) {
    add_syntax(&line, i > 0 ? "," : "");
    written = add_to_line(&line, list.item(list.items, i), 0);
  }
  add_syntax(&line, written ? "]}" : "");
  return end_line(&line) && written;
}

json_t *json_appended(json_t *list, json_t *item) {
  if (json_array_append_new(list, item) != 0) {
    json_decref(list);
    return NULL;
  }
  return list;
}
