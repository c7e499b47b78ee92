#include "formats/c_source/declaration.h"

static bool is_qualifier(Token token, Token previous) {
  static const char *const qualifiers[] = {"const", "volatile", "PROGMEM", NULL};
  bool is_sign = token_is_word(token, "signed") || token_is_word(token, "unsigned");
  return text_is_one_of(token.text, qualifiers) || (is_sign && token_is_word(previous, "char"));
}

// Call after `std::array<` or `std::vector<`.
static Declaration peek_container(Lexer lexer) {
  Declaration found = {.size = -1};
  Token token = lexer_take(&lexer);
  for (Token previous = {0}; token.kind == TOKEN_WORD || token_is_mark(token, ':');
       token = lexer_take(&lexer)) {
    found.element_type = is_qualifier(token, previous) ? found.element_type : token.text;
    previous = token;
  }
  found.size = token_is_mark(token, ',') ? peek_integer_before(lexer, '>') : -1;
  return found;
}

Declaration read_declaration(Lexer lexer, Token first) {
  static const Declaration none = {.size = -1};
  Declaration found = none;
  Token type = {0};
  Token previous = {0};
  for (Token token = lexer_take(&lexer);
       token.kind != TOKEN_END && token.text.chars < first.text.chars; token = lexer_take(&lexer)) {
    bool in_block = token_is_mark(previous, '{') && !token_is_mark(token, '{');
    if (in_block || token_is_mark(token, ';') || token_is_mark(token, '}')) {
      found = none;
    }
    bool is_container = token_is_word(previous, "array") || token_is_word(previous, "vector");
    if (token_is_mark(token, '<') && is_container) {
      found = peek_container(lexer);
      found.is_static = token_is_word(previous, "array");
    } else if (token_is_mark(previous, '>') && token.kind == TOKEN_WORD && found.name.length == 0 &&
               found.element_type.length > 0) {
      found.name = token.text;
    } else if (token_is_mark(token, '[') && token_is_mark(previous, ']')) {
      found.size = -1;
    } else if (token_is_mark(token, '[') && previous.kind == TOKEN_WORD &&
               type.kind == TOKEN_WORD) {
      found = (Declaration){previous.text, type.text, peek_integer_before(lexer, ']'), true};
    }
    if (!is_qualifier(token, previous)) {
      type = previous;
      previous = token;
    }
  }
  return found;
}

bool has_wide_elements(Declaration declaration) {
  static const char *const wide_types[] = {
      "short",    "int",     "long",     "signed",  "unsigned", "float",  "double", "int16_t",
      "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t", "size_t", NULL};
  return text_is_one_of(declaration.element_type, wide_types);
}
