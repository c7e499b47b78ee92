#include "formats/text/scanner.h"

#include <errno.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 64, LONGEST_QUOTE = 24 };

void scan_push(Scanner *self, Vector *vector, const void *items, size_t count, size_t item_size) {
  if (!vector_push(vector, self->reading->findings.arena, items, count, item_size)) {
    self->next = self->end;
  }
}

Scanner scan_open(Reading *reading, const uint8_t *bytes, size_t size) {
  Text text = {(const char *)bytes, size};
  size_t mark = text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
  return (Scanner){reading, text.chars + mark, text.chars + size, 1};
}

void scan_stop(Scanner *self, ReadStatus status, const char *rule, Message message) {
  Place place = in_file();
  place.line = self->line;
  reading_stop(self->reading, status, rule, place, message);
  self->next = self->end;
}

static bool is_line_end(char symbol) { return symbol == '\n' || symbol == '\r'; }

static size_t rest_of_line(const Scanner *self, size_t most) {
  size_t length = 0;
  while (length < most && self->next + length < self->end && !is_line_end(self->next[length])) {
    length++;
  }
  return length;
}

void scan_expected(Scanner *self, const char *what) {
  Arg found = arg("the end of the line");
  if (scan_peek(self) != '\n') {
    found = arg_text((Text){self->next, rest_of_line(self, LONGEST_QUOTE)});
  }
  scan_stop(self, READ_DAMAGED, "file/syntax", SAY("expected {}, found {}", arg(what), found));
}

char scan_peek(Scanner *self) {
  while (self->next < self->end && (*self->next == ' ' || *self->next == '\t')) {
    self->next++;
  }
  if (self->next < self->end && *self->next == '#') {
    self->next += rest_of_line(self, SIZE_MAX);
  }
  if (self->next == self->end || is_line_end(*self->next)) {
    return '\n';
  }
  return *self->next;
}

bool scan_statement(Scanner *self) {
  while (scan_peek(self) == '\n' && self->next < self->end) {
    bool crlf = self->next[0] == '\r' && self->next + 1 < self->end && self->next[1] == '\n';
    self->next += crlf ? 2 : 1;
    self->line++;
  }
  return self->next < self->end;
}

bool scan_accept(Scanner *self, char symbol) {
  bool found = scan_peek(self) == symbol;
  self->next += found;
  return found;
}

void scan_require(Scanner *self, char symbol) {
  static const char *const quoted[] = {"'='", "'['", "']'", "'}'", "'%'", "'\"'"};
  if (scan_accept(self, symbol)) {
    return;
  }
  for (size_t i = 0; i < COUNT_OF(quoted); i++) {
    if (quoted[i][1] == symbol) {
      scan_expected(self, quoted[i]);
    }
  }
}

bool scan_more(Scanner *self, char close) {
  scan_accept(self, ',');
  if (scan_peek(self) == close || scan_peek(self) == '\n') {
    scan_require(self, close);
    return false;
  }
  return true;
}

static bool is_word_character(char symbol) {
  return (symbol >= 'a' && symbol <= 'z') || (symbol >= 'A' && symbol <= 'Z') ||
         (symbol >= '0' && symbol <= '9') || symbol == '_' || symbol == '.';
}

Text scan_word(Scanner *self) {
  scan_peek(self);
  const char *start = self->next;
  while (self->next < self->end && is_word_character(*self->next)) {
    self->next++;
  }
  return (Text){start, (size_t)(self->next - start)};
}

bool scan_keyword(Scanner *self, const char *keyword) {
  scan_peek(self);
  Text rest = {self->next, (size_t)(self->end - self->next)};
  if (!text_starts_with(rest, keyword)) {
    return false;
  }
  size_t length = strlen(keyword);
  bool whole = length == rest.length || !is_word_character(rest.chars[length]);
  self->next += whole ? length : 0;
  return whole;
}

// The C library needs a terminator, which the text does not have.
static size_t copy_number(Scanner *self, char buffer[LONGEST_NUMBER + 1]) {
  scan_peek(self);
  size_t length = 0;
  for (const char *at = self->next; at < self->end && length < LONGEST_NUMBER; at++) {
    if (!is_word_character(*at) && *at != '-' && *at != '+') {
      break;
    }
    buffer[length++] = *at;
  }
  buffer[length] = '\0';
  return length;
}

int64_t scan_integer(Scanner *self, int64_t least, int64_t most) {
  char buffer[LONGEST_NUMBER + 1];
  size_t length = copy_number(self, buffer);
  char *end = NULL;
  errno = 0;
  int64_t value = strtoll(buffer, &end, 10);
  if (length == 0 || *end != '\0') {
    scan_expected(self, "an integer");
    return 0;
  }
  if (errno == ERANGE || value < least || value > most) {
    scan_stop(self, READ_DAMAGED, "file/syntax",
              SAY("{} is out of range here", arg_text((Text){self->next, length})));
    return 0;
  }
  self->next += length;
  return value;
}

double scan_real(Scanner *self) {
  char buffer[LONGEST_NUMBER + 1];
  size_t length = copy_number(self, buffer);
  char *end = NULL;
  double value = strtod(buffer, &end);
  if (length == 0 || *end != '\0') {
    scan_expected(self, "a number");
    return 0;
  }
  self->next += length;
  return value;
}

static char scan_escape(Scanner *self) {
  size_t left = (size_t)(self->end - self->next);
  if (left >= 1 && (*self->next == '"' || *self->next == '\\')) {
    return *self->next++;
  }
  if (left >= 3 && *self->next == 'x') {
    char digits[] = {self->next[1], self->next[2], '\0'};
    if (strspn(digits, "0123456789abcdefABCDEF") == 2) {
      self->next += 3;
      return (char)strtol(digits, NULL, 16);
    }
  }
  scan_expected(self, "\\\", \\\\ or \\x and two hex digits");
  return 0;
}

Text scan_string(Scanner *self) {
  Vector chars = {0};
  scan_require(self, '"');
  while (self->next < self->end && *self->next != '"' && !is_line_end(*self->next)) {
    char symbol = *self->next++;
    if (symbol == '\\') {
      symbol = scan_escape(self);
    }
    scan_push(self, &chars, &symbol, 1, 1);
  }
  scan_require(self, '"');
  return (Text){chars.items ? chars.items : "", chars.count};
}

static uint64_t scan_bits(Scanner *self, Element element) {
  union {
    float narrow;
    uint32_t narrow_bits;
    double wide;
    uint64_t wide_bits;
  } pun;
  if (element == ELEMENT_F32) {
    pun.narrow = (float)scan_real(self);
    return pun.narrow_bits;
  }
  if (element == ELEMENT_F64) {
    pun.wide = scan_real(self);
    return pun.wide_bits;
  }
  if (element_bits(element) == 64) {
    return (uint64_t)scan_integer(self, INT64_MIN, INT64_MAX);
  }
  int64_t span = INT64_C(1) << element_bits(element);
  int64_t least = TYPE_BIT(element) & (I8 | I16 | I32 | I48) ? -span / 2 : 0;
  return (uint64_t)scan_integer(self, least, least + span - 1);
}

Array scan_array(Scanner *self, Element element) {
  Vector items = {0};
  bool bracketed = scan_accept(self, '[');
  while (!bracketed || scan_more(self, ']')) {
    uint8_t bytes[sizeof(uint64_t)];
    store_u64(bytes, scan_bits(self, element));
    scan_push(self, &items, bytes, 1, element_bits(element) / 8);
    if (!bracketed) {
      break;
    }
  }
  return (Array){items.items ? items.items : (const void *)"", (uint32_t)items.count, element};
}

Element scan_type(Scanner *self) {
  Text name = scan_word(self);
  Element element = element_named(name);
  if (!(type_of_element(element) & self->reading->model.dialect->types)) {
    self->next = name.chars;
    scan_expected(self, "a type such as f32 or i8");
  }
  return element;
}

Vector scan_strings(Scanner *self) {
  Vector strings = {0};
  scan_require(self, '[');
  while (scan_more(self, ']')) {
    Text string = scan_string(self);
    scan_push(self, &strings, &string, 1, sizeof string);
  }
  return strings;
}
