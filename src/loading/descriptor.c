// The desc.json with which Arm's tools describe a TOSA test. Only its `tosa_file` matters here.
#include "loading/model_file.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "loading/json_file.h"
#include "loading/recognition.h"
#include "loading/tosa_json/tosa_json.h"

#define GRAPH_KEY "tosa_file"

// `error` is left alone if the file cannot be opened, which `cause` then says.
static json_t *load(const char *path, json_error_t *error, int *cause) {
  char *inside = is_folder(path) ? join_path(path, "/", DESCRIPTOR_NAME) : strdup(path);
  Source source = inside ? source_open_regular(inside) : (Source){.error = ENOMEM};
  source_text(&source, source.size > LONGEST_JSON ? 0 : source.size);
  *cause = source.error ? source.error : source.size > LONGEST_JSON ? E2BIG : 0;
  // The seeds of Arm's generator fill 64 bits with no sign.
  json_t *root =
      *cause ? NULL : parse_json(source.bytes, source.size, JSON_DECODE_INT_AS_REAL, error);
  source_close(&source);
  free(inside);
  return root;
}

// A graph is large, and is not parsed only to find that it is no descriptor.
static bool is_graph_itself(const char *path) {
  Source source = source_open_regular(path);
  bool is_graph = !source.error && is_tosa_json(source_head(&source));
  source_close(&source);
  return is_graph;
}

bool is_test_descriptor(const char *path) {
  const char *extension = strrchr(file_name_of(path), '.');
  bool is_json = extension && strcasecmp(extension, ".json") == 0;
  if (!is_folder(path) && (!is_json || is_graph_itself(path))) {
    return false;
  }
  json_error_t error;
  int cause = 0;
  json_t *root = load(path, &error, &cause);
  bool names_graph = json_is_string(json_object_get(root, GRAPH_KEY));
  json_decref(root);
  return names_graph || strcasecmp(file_name_of(path), DESCRIPTOR_NAME) == 0;
}

bool is_faulty_descriptor(const char *path) {
  if (strcmp(file_name_of(path), DESCRIPTOR_NAME) != 0) {
    return false;
  }
  json_error_t error;
  int cause = 0;
  json_t *root = load(path, &error, &cause);
  const json_t *name = json_object_get(root, GRAPH_KEY);
  bool faulty = !root || (name && !json_is_string(name));
  json_decref(root);
  return faulty;
}

static Source open_beside(Reading *reading, const char *path, const char *name) {
  char *descriptor = is_folder(path) ? join_path(path, "/", "") : strdup(path);
  char *graph = descriptor ? path_beside(descriptor, text_of(name)) : NULL;
  Source source = graph ? source_open_regular(graph) : (Source){.error = ENOMEM};
  if (source.error == ENOENT) {
    reading_stop(reading, READ_REFUSED, "file/descriptor", in_file(),
                 SAY("\"" GRAPH_KEY "\" is {}, but there is no such file",
                     arg(lasting_text(reading->findings.arena, name))));
  }
  free(graph);
  free(descriptor);
  return source;
}

Source open_described_graph(Reading *reading, const char *path) {
  json_error_t error;
  Source source = {0};
  json_t *root = load(path, &error, &source.error);
  const char *name = json_string_value(json_object_get(root, GRAPH_KEY));
  if (name && name[0] == '\0') {
    reading_stop(reading, READ_REFUSED, "file/descriptor", in_file(),
                 SAY("\"" GRAPH_KEY "\" is empty"));
  } else if (name) {
    source = open_beside(reading, path, name);
  } else if (!source.error) {
    reading_stop(reading, READ_REFUSED, "file/descriptor", in_file(),
                 root ? SAY("the descriptor has no string called \"" GRAPH_KEY "\"")
                      : SAY("the descriptor is not JSON at line {}, column {}: {}", arg(error.line),
                            arg(error.column),
                            arg(lasting_text(reading->findings.arena, error.text))));
  }
  json_decref(root);
  return source;
}
