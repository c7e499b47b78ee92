#include "formats/c_source/lexer.h"

enum { NOT_A_DIGIT = 36 };

static int digit_value(char character) {
  if (character >= '0' && character <= '9') {
    return character - '0';
  }
  int letter = (character | ('a' - 'A')) - 'a';
  return letter >= 0 && letter < 26 ? letter + 10 : NOT_A_DIGIT;
}

static char peek(const Lexer *self, size_t ahead) {
  return (char)(ahead < (size_t)(self->end - self->next) ? self->next[ahead] : '\0');
}

static void advance(Lexer *self, size_t count) {
  for (size_t i = 0; i < count && peek(self, 0) != '\0'; i++) {
    self->line += *self->next++ == '\n';
  }
}

static bool at_line_end(const Lexer *self) {
  return peek(self, 0) == '\n' || peek(self, 0) == '\r' || peek(self, 0) == '\0';
}

static void skip_blanks(Lexer *self) {
  while (peek(self, 0) != '\0') {
    if (peek(self, 0) == '/' && peek(self, 1) == '/') {
      while (!at_line_end(self)) {
        advance(self, 1);
      }
    } else if (peek(self, 0) == '/' && peek(self, 1) == '*') {
      advance(self, 2);
      while (peek(self, 0) != '\0' && !(peek(self, 0) == '*' && peek(self, 1) == '/')) {
        advance(self, 1);
      }
      advance(self, 2);
    } else if (strchr(" \t\r\n\f\v\\", peek(self, 0))) {
      advance(self, 1);
    } else {
      return;
    }
  }
}

static bool is_word_character(char character) {
  return digit_value(character) != NOT_A_DIGIT || character == '_';
}

static bool at_digit_separator(const Lexer *self, Token token) {
  return token.kind == TOKEN_NUMBER && peek(self, 0) == '\'' && is_word_character(peek(self, 1));
}

static Token take_quoted(Lexer *self) {
  char quote = peek(self, 0);
  advance(self, 1);
  Token token = {TOKEN_STRING, {self->next}, self->line};
  while (peek(self, 0) != quote && !at_line_end(self)) {
    advance(self, peek(self, 0) == '\\' ? 2 : 1);
  }
  token.text.length = (size_t)(self->next - token.text.chars);
  advance(self, 1);
  return token;
}

static Token take_plain(Lexer *self) {
  skip_blanks(self);
  char first = peek(self, 0);
  if (first == '"' || first == '\'') {
    return take_quoted(self);
  }
  Token token = {first == '\0' ? TOKEN_END : TOKEN_MARK, {self->next}, self->line};
  advance(self, 1);
  if (is_word_character(first)) {
    token.kind = digit_value(first) < 10 ? TOKEN_NUMBER : TOKEN_WORD;
    while (is_word_character(peek(self, 0)) || at_digit_separator(self, token)) {
      advance(self, 1);
    }
  }
  token.text.length = (size_t)(self->next - token.text.chars);
  return token;
}

Lexer lexer_take_line(Lexer *self) {
  Lexer line = *self;
  while (!at_line_end(self)) {
    bool continues = peek(self, 0) == '\\';
    advance(self, continues && peek(self, 1) == '\r' ? 2 : 1);
    advance(self, continues && peek(self, 0) == '\n');
  }
  line.end = self->next;
  return line;
}

typedef enum { NEVER, ALWAYS, UNDECIDED } Condition;

// Call after an `#if`. Decides "0", "1" and "0 && ...".
static Condition peek_condition(Lexer ahead) {
  Token value = take_plain(&ahead);
  Token next = take_plain(&ahead);
  bool conjunction = token_is_mark(next, '&');
  bool alone = !conjunction && !token_is_mark(next, '|') &&
               (next.kind != TOKEN_MARK || next.line > value.line);
  for (; conjunction && next.kind != TOKEN_END && next.line == value.line;
       next = take_plain(&ahead)) {
    conjunction = !token_is_mark(next, '|') && !token_is_mark(next, '#');
  }
  if (text_is(value.text, "0") && (alone || conjunction)) {
    return NEVER;
  }
  return text_is(value.text, "1") && alone ? ALWAYS : UNDECIDED;
}

// Stops after the `#endif`, or after an `#else` or `#elif` if `to_next_branch`.
static void skip_disabled_lines(Lexer *self, bool to_next_branch) {
  size_t depth = 1;
  while (depth > 0 && peek(self, 0) != '\0') {
    if (token_is_mark(take_plain(self), '#')) {
      Text directive = take_plain(self).text;
      if (to_next_branch && depth == 1 && text_starts_with(directive, "el")) {
        return;
      }
      depth += text_starts_with(directive, "if");
      depth -= text_is(directive, "endif");
    }
  }
  self->always_taken >>= 1;
}

// Call after a `#`. Returns whether it passed over any lines.
static bool follow_directive(Lexer *self) {
  Lexer ahead = *self;
  Text directive = take_plain(&ahead).text;
  bool opens = text_starts_with(directive, "if");
  Condition condition = text_is(directive, "if") ? peek_condition(ahead) : UNDECIDED;
  if (opens) {
    self->always_taken = self->always_taken << 1 | (condition == ALWAYS);
  } else if (text_is(directive, "endif")) {
    self->always_taken >>= 1;
  }
  bool disabled =
      condition == NEVER || (text_starts_with(directive, "el") && (self->always_taken & 1));
  if (disabled) {
    skip_disabled_lines(self, opens);
  }
  return disabled;
}

Lexer lexer_open(const uint8_t *bytes, size_t size) {
  const char *start = size > 0 ? (const char *)bytes : "";
  return (Lexer){start, start + size, 1};
}

Token lexer_take(Lexer *self) {
  Token token = take_plain(self);
  while (token_is_mark(token, '#') && follow_directive(self)) {
    token = take_plain(self);
  }
  return token;
}

bool lexer_accept(Lexer *self, char mark) {
  skip_blanks(self);
  if (peek(self, 0) != mark) {
    return false;
  }
  advance(self, 1);
  return true;
}

static void drop(Text *text, size_t count) {
  text->chars += count;
  text->length -= count;
}

// Returns -1 if there is no digit, or the number is too large.
static int32_t take_digits(Text *text, int base, size_t most) {
  int64_t value = 0;
  size_t count = 0;
  for (; count < most && count < text->length && digit_value(text->chars[count]) < base; count++) {
    value = value > INT32_MAX ? value : value * base + digit_value(text->chars[count]);
  }
  drop(text, count);
  return count == 0 || value > INT32_MAX ? -1 : (int32_t)value;
}

int32_t token_integer(Token token) {
  Text text = token.text;
  if (token.kind != TOKEN_NUMBER) {
    return -1;
  }
  int base = text.chars[0] == '0' ? 8 : 10;
  if (text_starts_with(text, "0x") || text_starts_with(text, "0X")) {
    base = 16;
    drop(&text, 2);
  }
  int64_t value = take_digits(&text, base, SIZE_MAX);
  for (; value >= 0 && text.length > 0; drop(&text, 1)) {
    if (digit_value(text.chars[0]) < base) {
      value = value * base + digit_value(text.chars[0]);
      value = value > INT32_MAX ? -1 : value;
    } else if (text.chars[0] != '\'') {
      break;
    }
  }
  while (text.length > 0 && strchr("uUlL", text.chars[0])) {
    drop(&text, 1);
  }
  return text.length == 0 ? (int32_t)value : -1;
}

int32_t peek_integer_before(Lexer lexer, char mark) {
  int32_t value = token_integer(lexer_take(&lexer));
  return lexer_accept(&lexer, mark) ? value : -1;
}

int32_t take_string_byte(Text *text) {
  static const char letters[] = "abfnrtv";
  static const char controls[] = "\a\b\f\n\r\t\v";
  bool escaped = text->chars[0] == '\\' && text->length > 1;
  drop(text, escaped);
  char first = text->chars[0];
  if (escaped && (first == 'x' || digit_value(first) < 8)) {
    drop(text, first == 'x');
    int32_t value = first == 'x' ? take_digits(text, 16, SIZE_MAX) : take_digits(text, 8, 3);
    return value > UINT8_MAX ? -1 : value;
  }
  drop(text, 1);
  const char *letter = escaped ? strchr(letters, first) : NULL;
  return (uint8_t)(letter ? controls[letter - letters] : first);
}

bool contains_in_any_case(Text text, const char *word) {
  size_t length = strlen(word);
  for (size_t start = 0; start + length <= text.length; start++) {
    size_t matched = 0;
    while (matched < length && lower_case(text.chars[start + matched]) == word[matched]) {
      matched++;
    }
    if (matched == length) {
      return true;
    }
  }
  return false;
}
