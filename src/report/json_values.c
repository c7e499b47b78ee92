#include "report/json_values.h"

#include <stdlib.h>

#include "check/finding.h"
#include "report/escape.h"

json_t *json_index(int64_t index) {
  return index < 0 || index == NO_INDEX ? json_null() : json_integer(index);
}

json_t *json_escaped(Text text) {
  char *escaped = escaped_string(text);
  json_t *result = escaped ? json_string(escaped) : NULL;
  free(escaped);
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

bool write_json_line(FILE *out, json_t *root) {
  // With nothing but ASCII, no control character of a file's name can reach a terminal.
  bool written = root && json_dumpf(root, out, JSON_COMPACT | JSON_ENSURE_ASCII) == 0;
  fputc('\n', out);
  json_decref(root);
  return written;
}
