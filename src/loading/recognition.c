#include "loading/recognition.h"

#include "formats/c_source/array.h"
#include "formats/format.h"
#include "formats/text/text.h"
#include "formats/wrong_file.h"
#include "host/heap_arena.h"
#include "host/plain_locale.h"
#include "loading/tosa_json/tosa_json.h"

enum { LONGEST_GLANCE = 64 << 10 };

Text source_head(const Source *source) { return source_start(source, HEAD_SIZE); }

static const uint8_t *bytes_of(Text text) { return (const uint8_t *)text.chars; }

// At most so much of a file that may be text, and only the head of one that cannot be.
static Text text_part(const Source *source, size_t most) {
  Text head = source_head(source);
  bool is_text = head.length == 0 || is_utf16(head) || !memchr(head.chars, '\0', head.length);
  return is_text ? source_start(source, most) : head;
}

// PowerShell saves the output of `xxd -i` as UTF-16. Only its ASCII can be part of an array.
static Text as_c_source(Arena *arena, Text text) {
  char *narrow = is_utf16(text) ? arena_take(arena, text.length / 2, 1) : NULL;
  size_t low = narrow && text.chars[0] == '\xfe';
  for (size_t i = 0; narrow && i < text.length / 2; i++) {
    narrow[i] = (char)(text.chars[2 * i + 1 - low] == 0 ? text.chars[2 * i + low] : ' ');
  }
  return narrow ? (Text){narrow, text.length / 2} : text;
}

static void read_text(Reading *reading, const Source *source) {
  // The reader refuses a longer one unread.
  source_start(source, source->size <= LONGEST_STREAM ? source->size : HEAD_SIZE);
  locale_t previous = enter_plain_locale();
  read_text_form(reading, source->bytes, source->size);
  leave_plain_locale(previous);
}

// The text form may open with a long comment, and an array may stand anywhere.
static void search_text(Reading *reading, const Source *source) {
  bool is_known = identify_wrong_file(source_head(source)).rule != NULL;
  Text text = text_part(source, is_known || source->size > LONGEST_STREAM ? HEAD_SIZE : SIZE_MAX);
  Text c_source = as_c_source(reading->findings.arena, text);
  if (is_text_form(bytes_of(text), text.length)) {
    read_text(reading, source);
  } else if (text.length == source->size &&
             has_model_array(bytes_of(c_source), c_source.length, NAMED_BY_USER)) {
    read_model_array(reading, bytes_of(c_source), c_source.length);
  } else {
    reading_refuse_unknown(reading, text);
  }
}

void read_any_format(Reading *reading, const Source *source) {
  Text head = source_head(source);
  reading->pager = source->pager;
  if (has_text_form_header(bytes_of(head), head.length)) {
    read_text(reading, source);
    return;
  }
  const Format *format = recognise_format(source->bytes, source->size, source->pager, POSSIBLE);
  if (format) {
    format->read(reading, format->dialect, source->bytes, source->size);
  } else if (is_tosa_json(text_part(source, LONGEST_GLANCE))) {
    read_tosa_json(reading, source);
  } else {
    search_text(reading, source);
  }
}

static bool holds_model(const Source *source, ExtensionKind named) {
  bool as_c = named == NAMES_C_SOURCE;
  Text head = source_head(source);
  if (has_text_form_header(bytes_of(head), head.length) ||
      recognise_format(source->bytes, source->size, source->pager, IDENTIFIED)) {
    return true;
  }
  if (named == NAMES_PROSE) {
    return false;
  }
  // Other JSON may have regions and blocks too.
  if (is_tosa_json(head) && has_json_list(head, "operators")) {
    return true;
  }
  HeapArena memory = heap_arena_new();
  Text text = as_c_source(&memory.arena, text_part(source, as_c ? LONGEST_STREAM : LONGEST_GLANCE));
  // If memory has run out, a check says so.
  bool found = memory.arena.exhausted ||
               has_model_array(bytes_of(text), text.length, as_c ? AMONG_C_SOURCE : AMONG_TEXT);
  heap_arena_free(&memory);
  return found;
}

static bool is_failed_download(Text head, ExtensionKind named) {
  // Nobody keeps other C source than a model's array in Git LFS.
  return (named == NAMES_C_SOURCE && is_lfs_pointer(head)) ||
         (named == NAMES_BUNDLE && (is_lfs_pointer(head) || head.length == 0));
}

bool is_worth_checking(const Source *source, ExtensionKind named) {
  return holds_model(source, named) || is_failed_download(source_head(source), named);
}

const char *foreign_format(Text head, Extension extension) {
  WrongFile wrong = identify_wrong_file(head);
  if (wrong.rule == unconverted_rule) {
    return wrong.description;
  }
  return extension.kind == NAMES_FOREIGN ? extension.format : NULL;
}
