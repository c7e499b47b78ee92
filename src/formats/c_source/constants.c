#include "formats/c_source/constants.h"

static bool is_name(Token token, Text stem, const char *suffix) {
  Text text = token.text;
  return token.kind == TOKEN_WORD && text.length >= stem.length &&
         text_equal((Text){text.chars, stem.length}, stem) &&
         text_is((Text){text.chars + stem.length, text.length - stem.length}, suffix);
}

static int32_t peek_macro_value(Lexer lexer) {
  Token value = lexer_take(&lexer);
  Token next = lexer_take(&lexer);
  bool alone = next.kind != TOKEN_MARK || token_is_mark(next, '#');
  return alone ? token_integer(value) : -1;
}

NamedNumber find_named_number(Lexer lexer, Text stem, const char *suffix) {
  NamedNumber found = {-1};
  size_t definitions = 0;
  Token previous = {0};
  for (Token token = lexer_take(&lexer); token.kind != TOKEN_END; token = lexer_take(&lexer)) {
    bool named = is_name(token, stem, suffix);
    if (named && token_is_word(previous, "define")) {
      found = (NamedNumber){peek_macro_value(lexer), token};
      definitions++;
    } else if (named && lexer_accept(&lexer, '=') && !lexer_accept(&lexer, '=')) {
      found = (NamedNumber){peek_integer_before(lexer, ';'), token};
      definitions++;
    }
    previous = token;
  }
  return definitions == 1 ? found : (NamedNumber){-1};
}
