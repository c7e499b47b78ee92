#include "loading/tosa_json/tosa_json.h"

#include <errno.h>

#include "dialects/tosa/dialect.h"
#include "formats/tosa/tosa.h"
#include "formats/wrong_file.h"
#include "host/heap_arena.h"
#include "loading/json_file.h"
#include "loading/tosa_json/packer.h"

// Parsed, each byte of a constant takes some 40.
enum { LONGEST_GRAPH_MIB = 256 };

#define CONVERT_IT "convert it with `flatc --binary tosa.fbs FILE`"

bool is_tosa_json(Text head) {
  return is_json_object(head) && has_json_list(head, "regions") && has_json_list(head, "blocks");
}

static void refuse_syntax(Reading *reading, const json_error_t *error) {
  Arena *arena = reading->findings.arena;
  // jansson takes most failed allocations for faults of the text.
  arena->exhausted |= errno == ENOMEM;
  const char *reason = arena_string(arena, text_of(error->text));
  if (reason) {
    reading_stop(
        reading, READ_REFUSED, "file/json", in_file(),
        SAY("the graph is not JSON at line {}: {}", arg(error->line), arg(text_of(reason))));
  }
}

static bool is_before_1_0(const json_t *root) {
  const json_t *major = json_object_get(json_object_get(root, "version"), "_major");
  return json_is_integer(major) && json_integer_value(major) == 0;
}

// Returns NULL if memory ran out.
static const uint8_t *joined(const Rope *rope, Arena *arena) {
  uint8_t *bytes = arena_take_zeroed(arena, (size_t)rope->size, 1);
  uint8_t *next = bytes;
  for (size_t i = 0; bytes && i < rope->pieces.count; i++) {
    const Piece *piece = rope_piece(rope, i);
    if (piece->bytes) {
      memcpy(next, piece->bytes, piece->size);
    }
    next += piece->size;
  }
  return bytes;
}

static void read_parsed(Reading *reading, json_t *root, Arena *scratch) {
  if (is_before_1_0(root)) {
    reading_stop(reading, READ_REFUSED, "file/json", in_file(),
                 SAY("the graph is from before TOSA 1.0; " CONVERT_IT ", and its own schema"));
    return;
  }
  FlatBuilder builder = {{scratch, .backwards = true}};
  pack_graph(reading, root, &builder);
  bool is_packed = reading_goes_on(reading) && !scratch->exhausted;
  const uint8_t *bytes = is_packed ? joined(&builder.rope, reading->findings.arena) : NULL;
  if (bytes) {
    read_tosa(reading, &tosa_dialect, bytes, (size_t)builder.rope.size);
  }
}

void read_tosa_json(Reading *reading, const Source *source) {
  reading->format = tosa_dialect.name;
  if (source->size > (size_t)LONGEST_GRAPH_MIB << 20) {
    reading_stop(
        reading, READ_REFUSED, "file/limit", in_file(),
        SAY("the graph has more than {} MiB of JSON; " CONVERT_IT, arg(LONGEST_GRAPH_MIB)));
    return;
  }
  HeapArena scratch = heap_arena_new();
  Text text = with_quoted_keys(source_start(source, SIZE_MAX), &scratch.arena);
  json_error_t error;
  errno = 0;
  json_t *root =
      parse_json(text.chars, text.length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
  if (root) {
    read_parsed(reading, root, &scratch.arena);
  } else {
    refuse_syntax(reading, &error);
  }
  reading->findings.arena->exhausted |= scratch.arena.exhausted;
  json_decref(root);
  heap_arena_free(&scratch);
}
