#include "project/identity.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "report/serial_names.h"
#include "report/stable_hash.h"
#include "words/notation.h"

// A file can give one huge name to every node, so only the start of a name is read.
enum { MOST_SPELLED_BYTES = 120, MOST_HASHED_BYTES = 4096 };

const char *const part_keys[PART_COUNT] = {"file",     "target", "member", "rule",
                                           "severity", "graph",  "op",     "name"};

static bool is_printable(char c) { return c >= ' ' && c <= '~'; }

static void spell(FILE *out, Text text) {
  for (size_t i = 0; i < text.length; i++) {
    if (is_printable(text.chars[i]) && text.chars[i] != '%') {
      fputc(text.chars[i], out);
    } else {
      fprintf(out, "%%%02X", (uint8_t)text.chars[i]);
    }
  }
}

static void write_whole(FILE *out, Text text) {
  spell(out, text);
  fputc('\n', out);
}

static void write_name(FILE *out, Text name) {
  if (name.length <= MOST_SPELLED_BYTES) {
    write_whole(out, name);
    return;
  }
  spell(out, (Text){name.chars, MOST_SPELLED_BYTES});
  name.length = name.length < MOST_HASHED_BYTES ? name.length : MOST_HASHED_BYTES;
  fprintf(out, "...%016" PRIx64 "\n", stable_hash(name));
}

const char *without_serial_name(const char *identity, Arena *arena) {
  if (!identity ||
      !is_serial_name(identity_part(identity, PART_NAME), identity_part(identity, PART_OP))) {
    return identity;
  }
  size_t length = identity_through(identity, PART_OP).length;
  char *copy = arena_copy(arena, identity, length + sizeof "\n", 1);
  if (copy) {
    memcpy(copy + length, "\n", sizeof "\n");
  }
  return copy;
}

static void write_start(FILE *out, const char *file, const Report *report) {
  write_whole(out, text_of(file));
  if (report) {
    const char *target = report_target_name(report);
    write_whole(out, text_of(target ? target : ""));
  }
}

const char *identity_start(Scribe *scribe, const char *file, const Report *report) {
  write_start(scribe->out, file, report);
  return take_string(scribe);
}

const char *identify(Scribe *scribe, const char *file, const Report *report, const Entry *entry) {
  const Graph *graph = finding_graph(entry->model, entry->finding);
  const Node *node = finding_node(entry->model, entry->finding);
  FILE *out = scribe->out;
  write_start(out, file, report);
  write_whole(out, entry->member_path);
  write_whole(out, text_of(entry->words.rule));
  write_whole(out, text_of(severity_name(entry->finding->severity)));
  write_name(out, graph ? graph->name : (Text){0});
  write_name(out, node ? node->opcode->name : (Text){0});
  write_name(out, subject_name(graph, node, entry->finding->place.value));
  return without_serial_name(take_string(scribe), scribe->arena);
}

const char *identity_file(const char *identity, Arena *arena) {
  Text spelled = identity_part(identity, PART_FILE);
  char *path = arena_take(arena, spelled.length + 1, 1);
  if (!path) {
    return NULL;
  }
  char *end = path;
  for (const char *at = spelled.chars; *at != '\n'; at++) {
    if (*at == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2])) {
      *end++ = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
      at += 2;
    } else {
      *end++ = *at;
    }
  }
  *end = '\0';
  return path;
}

Text identity_part(const char *identity, IdentityPart part) {
  for (IdentityPart earlier = 0; earlier < part; earlier++) {
    identity += strcspn(identity, "\n") + 1;
  }
  return (Text){identity, strcspn(identity, "\n")};
}

Text identity_through(const char *identity, IdentityPart part) {
  Text last = identity_part(identity, part);
  return (Text){identity, (size_t)(last.chars - identity) + last.length + 1};
}

bool is_spelled_part(const char *text) {
  while (is_printable(*text)) {
    text++;
  }
  return *text == '\0';
}
