// JSON files that accompany a model, as editors save them.
#ifndef NNVET_LOADING_JSON_FILE_H
#define NNVET_LOADING_JSON_FILE_H

#include <jansson.h>

#include "base/arena.h"

// Arm's descriptors can list a tensor's data.
enum { LONGEST_JSON = 1 << 26 };

static inline Text without_byte_order_mark(Text text) {
  static const char mark[] = "\xef\xbb\xbf";
  size_t start = text_starts_with(text, mark) ? strlen(mark) : 0;
  return (Text){text.length > 0 ? text.chars + start : "", text.length - start};
}

static inline json_t *parse_json(const void *bytes, size_t size, size_t flags,
                                 json_error_t *error) {
  Text text = without_byte_order_mark((Text){bytes, size});
  return json_loadb(text.chars, text.length, flags, error);
}

// Keeps a string past the end of its document. It is empty if memory has run out.
static inline Text lasting_text(Arena *arena, const char *string) {
  const char *copy = arena_string(arena, text_of(string));
  return text_of(copy ? copy : "");
}

#endif
