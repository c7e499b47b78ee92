#include "formats/c_source/registrations.h"

#include "formats/c_source/lexer.h"

#define BUILTIN_PREFIX "BuiltinOperator_"

typedef struct {
  Resolver *resolver;
  Arena *arena;
  const Target *target;
  Lexer lexer;
  size_t calls;
  int32_t capacity;    // of the first resolver, or -1 unless it is a plain number
  size_t declarations; // of resolvers
  bool conditional;    // a directive stands among the calls, so that not all may be compiled
} Search;

static bool is_kernel_call(const Target *target, Text name) {
  for (const Kernel *const *family = target->kernels; *family; family++) {
    for (const Kernel *kernel = *family; kernel->op; kernel++) {
      if (kernel->registration && text_is(name, kernel->registration)) {
        return true;
      }
    }
  }
  return false;
}

static void add(Search *search, RegistrationKind kind, Text name) {
  Resolver *resolver = search->resolver;
  search->calls++;
  if (resolver->count == MAX_REGISTRATIONS || find_registration(resolver, kind, name)) {
    return;
  }
  name.chars = arena_copy(search->arena, name.chars, name.length, 1);
  if (name.chars) {
    resolver->items[resolver->count++] = (Registration){kind, name};
  }
}

static void add_custom(Search *search, Token name) {
  char *bytes = name.kind == TOKEN_STRING ? arena_take(search->arena, name.text.length, 1) : NULL;
  size_t length = 0;
  while (bytes && name.text.length > 0) {
    bytes[length++] = (char)take_string_byte(&name.text);
  }
  if (bytes) {
    add(search, REGISTERED_AS_CUSTOM, (Text){bytes, length});
  }
}

static void add_builtin(Search *search) {
  Token code = lexer_take(&search->lexer);
  while (token_is_mark(code, ':') || token_is_word(code, "tflite")) {
    code = lexer_take(&search->lexer);
  }
  if (text_starts_with(code.text, BUILTIN_PREFIX)) {
    size_t skipped = strlen(BUILTIN_PREFIX);
    add(search, REGISTERED_AS_BUILTIN,
        (Text){code.text.chars + skipped, code.text.length - skipped});
  }
}

static void read_word(Search *search, Text word) {
  Lexer *lexer = &search->lexer;
  if (text_is(word, "AllOpsResolver")) {
    search->resolver->has_all = true;
    search->calls++;
  } else if (text_is(word, "MicroMutableOpResolver") && lexer_accept(lexer, '<')) {
    int32_t capacity = token_integer(lexer_take(lexer));
    search->capacity = lexer_accept(lexer, '>') ? capacity : -1;
    search->declarations++;
  } else if (text_starts_with(word, "Add") && lexer_accept(lexer, '(')) {
    if (text_is(word, "AddCustom")) {
      add_custom(search, lexer_take(lexer));
    } else if (text_is(word, "AddBuiltin")) {
      add_builtin(search);
    } else if (is_kernel_call(search->target, word)) {
      add(search, REGISTERED_BY_CALL, word);
    }
  }
}

static void mark_overflow(const Search *search, uint32_t first) {
  if (search->declarations != 1 || search->capacity <= 0 || search->conditional) {
    return;
  }
  uint32_t capacity = (uint32_t)search->capacity;
  for (uint32_t i = first + capacity; i < search->resolver->count; i++) {
    search->resolver->items[i].full_at = capacity;
  }
}

size_t read_registrations(Resolver *resolver, Arena *arena, const Target *target, Text source) {
  Search search = {resolver, arena, target,
                   lexer_open((const uint8_t *)source.chars, source.length)};
  uint32_t first = resolver->count;
  bool after_branch = false;
  for (Token token = lexer_take(&search.lexer); token.kind != TOKEN_END;
       token = lexer_take(&search.lexer)) {
    size_t before = search.calls;
    if (token.kind == TOKEN_WORD) {
      read_word(&search, token.text);
    }
    bool branches = token_is_mark(token, '#') || token_is_word(token, "else");
    search.conditional |= after_branch && search.calls > before;
    after_branch |= branches && search.calls > 0;
  }
  mark_overflow(&search, first);
  return search.calls;
}
