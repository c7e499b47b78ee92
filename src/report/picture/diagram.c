#include "report/picture/diagram.h"

enum { LONGEST_LINE = 32, LONGEST_TOOLTIP_LINE = 200 };

Tone severity_tone(Severity severity) {
  static const Tone tones[] = {TONE_ERROR, TONE_ERROR, TONE_WARNING, TONE_NOTE};
  return tones[severity];
}

const char *tone_name(Tone tone) {
  static const char *const names[] = {"plain", "note", "warning", "error"};
  return names[tone];
}

void add_line(Box *box, Scribe *scribe, LineStyle style) {
  const char *text = take_string(scribe);
  const char *shown = shorten(scribe, text, LONGEST_LINE);
  if (!shown || box->line_count == MOST_LINES) {
    return;
  }
  box->lines[box->line_count++] = (Line){shown, style};
  if (shown != text) {
    const char *longer = shorten(scribe, text, LONGEST_TOOLTIP_LINE);
    fprintf(scribe->out, "%s%s%s", box->tooltip ? box->tooltip : "", box->tooltip ? "\n" : "",
            longer ? longer : "");
    box->tooltip = take_string(scribe);
  }
}

uint32_t add_box(Diagram *self, Box box) {
  bool added = vector_push(&self->boxes, self->scribe->arena, &box, 1, sizeof box);
  return added ? (uint32_t)self->boxes.count - 1 : NO_INDEX;
}

uint32_t add_rest(Diagram *self, size_t count, const char *noun) {
  Box box = {BOX_REST};
  fprintf(self->scribe->out, "%zu more %s%s", count, noun, count == 1 ? "" : "s");
  add_line(&box, self->scribe, LINE_FAINT);
  return add_box(self, box);
}

void link_boxes(Diagram *self, uint32_t from, uint32_t to, Tone tone) {
  if (from != NO_INDEX && to != NO_INDEX && from != to) {
    vector_push(&self->links, self->scribe->arena, &(Link){from, to, tone}, 1, sizeof(Link));
  }
}

static bool starts_character(char byte) { return ((uint8_t)byte & 0xC0) != 0x80; }

size_t text_columns(const char *text) {
  size_t columns = 0;
  for (; *text; text++) {
    // Most characters of three bytes or more are Asian scripts and symbols, which are wide.
    columns += (uint8_t)*text >= 0xE0 ? 2 : starts_character(*text);
  }
  return columns;
}

static const char *skip_characters(const char *text, size_t count) {
  for (; *text && (count > 0 || !starts_character(*text)); text++) {
    count -= starts_character(*text);
  }
  return text;
}

const char *shorten(Scribe *scribe, const char *text, size_t most_characters) {
  size_t length = 0;
  for (const char *at = text; at && *at; at++) {
    length += starts_character(*at);
  }
  if (length <= most_characters) {
    return text;
  }
  // Names that a converter gives differ mostly at their end.
  size_t head = most_characters / 3;
  size_t tail = most_characters - head - strlen("...");
  fwrite(text, 1, (size_t)(skip_characters(text, head) - text), scribe->out);
  fprintf(scribe->out, "...%s", skip_characters(text, length - tail));
  return take_string(scribe);
}
