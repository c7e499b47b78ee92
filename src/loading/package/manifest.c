// Reads metadata/MANIFEST.
#include <stdlib.h>

#include "loading/json_file.h"
#include "loading/package/package.h"

typedef struct {
  Reading *reading;
  Arena *arena;
  json_t *root;
  Package package;
  Connection *links;
} Parser;

// An absent list is empty.
static json_t *list_at(Parser *parser, json_t *object, const char *key) {
  json_t *list = json_object_get(object, key);
  if (list && !json_is_array(list) && !json_is_null(list)) {
    package_report(parser->reading, "package/manifest", SAY("\"{}\" is not a list", arg(key)));
    parser->package.links_reported = true;
  }
  return list;
}

// Returns no characters at all for anything but a string.
static Text string_of(Parser *parser, json_t *item, const char *key) {
  if (!json_is_string(item)) {
    package_report(parser->reading, "package/manifest",
                   SAY("\"{}\" is missing a string, or has something else for one", arg(key)));
    return (Text){0};
  }
  return lasting_text(parser->arena, json_string_value(item));
}

static void read_members(Parser *parser) {
  json_t *models = json_object_get(parser->root, "models");
  size_t count = json_array_size(models);
  if (count == 0) {
    package_report(parser->reading, "package/manifest",
                   SAY("the manifest has no list of \"models\" with a file in it"));
  } else if (count > MAX_MEMBERS) {
    reading_stop(
        parser->reading, READ_REFUSED, "file/limit", in_file(),
        SAY("the package has {} models; nnvet's limit is {}", arg(count), arg(MAX_MEMBERS)));
    return;
  }
  json_t *types = list_at(parser, parser->root, "model-types");
  Member *members = arena_take_zeroed(parser->arena, count, sizeof *members);
  for (size_t i = 0; members && i < count; i++) {
    members[i].path = string_of(parser, json_array_get(models, i), "models");
    if (i < json_array_size(types)) {
      members[i].type = string_of(parser, json_array_get(types, i), "model-types");
    }
  }
  if (json_array_size(types) < count && (!types || json_is_array(types) || json_is_null(types))) {
    package_report(parser->reading, "package/no-model-type",
                   SAY("the manifest lists {} model{s}, but {} model type{s}", arg(count),
                       arg(json_array_size(types))));
  }
  parser->package.members = members;
  parser->package.member_count = members ? (uint32_t)count : 0;
}

static bool parse_port(const char *at, Port *port) {
  uint32_t *fields[] = {&port->model, &port->graph, &port->index};
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    char *end = NULL;
    long number = strtol(at, &end, 10);
    const char *after = end + strspn(end, " ");
    if (end == at || number < 0 || number > INT32_MAX ||
        *after != (i + 1 < COUNT_OF(fields) ? ':' : '\0')) {
      return false;
    }
    *fields[i] = (uint32_t)number;
    at = after + 1;
  }
  return true;
}

static const Port *read_port(Parser *parser, json_t *item, const char *key) {
  Port port = {string_of(parser, item, key)};
  bool sound = port.spelling.chars && parse_port(port.spelling.chars, &port);
  if (!sound && port.spelling.chars) {
    package_report(parser->reading, port_rule(&parser->package),
                   SAY("\"{}\" has {}, expected three numbers such as \"0:0:1\"", arg(key),
                       arg(port.spelling)));
  }
  port.model = sound ? port.model : NO_INDEX;
  return arena_copy(parser->arena, &port, 1, sizeof port);
}

static void add_link(Parser *parser, const Port *from, const Port *to) {
  parser->links[parser->package.link_count++] = (Connection){from, to};
}

static void read_links(Parser *parser) {
  json_t *inputs = list_at(parser, parser->root, "pkg-inputs");
  json_t *outputs = list_at(parser, parser->root, "pkg-outputs");
  json_t *connections = list_at(parser, parser->root, "model-connect");
  size_t count = json_array_size(inputs) + json_array_size(outputs);
  for (size_t i = 0; i < json_array_size(connections); i++) {
    count += json_array_size(json_object_get(json_array_get(connections, i), "to"));
  }
  parser->links = arena_take(parser->arena, count, sizeof *parser->links);
  parser->package.links = parser->links;
  if (!parser->links) {
    return;
  }
  for (size_t i = 0; i < json_array_size(inputs); i++) {
    add_link(parser, NULL, read_port(parser, json_array_get(inputs, i), "pkg-inputs"));
  }
  for (size_t i = 0; i < json_array_size(outputs); i++) {
    add_link(parser, read_port(parser, json_array_get(outputs, i), "pkg-outputs"), NULL);
  }
  for (size_t i = 0; i < json_array_size(connections); i++) {
    json_t *connection = json_array_get(connections, i);
    const Port *from = read_port(parser, json_object_get(connection, "from"), "from");
    json_t *sinks = list_at(parser, connection, "to");
    parser->package.links_reported |= !json_is_object(connection);
    for (size_t j = 0; j < json_array_size(sinks); j++) {
      add_link(parser, from, read_port(parser, json_array_get(sinks, j), "to"));
    }
  }
}

Package read_manifest(Reading *reading, const uint8_t *bytes, size_t size) {
  Parser parser = {reading, reading->findings.arena};
  if (size > LONGEST_MANIFEST) {
    reading_stop(
        reading, READ_REFUSED, "file/limit", in_file(),
        SAY("the manifest has {} bytes; nnvet's limit is {}", arg(size), arg(LONGEST_MANIFEST)));
    return parser.package;
  }
  json_error_t error;
  // onert reads one value, and never looks at what follows it.
  parser.root = parse_json(bytes, size, JSON_DISABLE_EOF_CHECK, &error);
  if (!parser.root) {
    package_report(reading, "package/syntax",
                   SAY("the manifest is not strict JSON at line {}, column {}: {}", arg(error.line),
                       arg(error.column), arg(lasting_text(parser.arena, error.text))));
    reading->status = READ_REFUSED;
    return parser.package;
  }
  read_members(&parser);
  read_links(&parser);
  json_t *config = json_array_get(list_at(&parser, parser.root, "configs"), 0);
  parser.package.config = config ? string_of(&parser, config, "configs") : (Text){0};
  json_decref(parser.root);
  return parser.package;
}
