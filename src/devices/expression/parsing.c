// Reads an expression, by recursive descent with Python's precedence.
#include <stdlib.h>

#include "devices/glossary.h"

typedef struct {
  Setting setting;
  const char *end;
  Text token;           // empty at the end
  const char *consumed; // the end of the token before
  Text variables[VARIABLE_COUNT];
  uint32_t variable_count;
  uint32_t nesting;
  bool has_loops; // the text may have a comprehension
  Parsed result;
} Parser;

// Nearly all lists of parts fit on the stack.
enum { USUAL_PARTS = 16 };

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || is_capital(c) || c == '_'; }

static size_t token_length(const char *start, const char *end) {
  const char *next = start + 1;
  if (*start == '\'') {
    const char *quote = memchr(next, '\'', (size_t)(end - next));
    return quote ? (size_t)(quote + 1 - start) : 1;
  }
  bool is_number = is_digit(*start);
  bool goes_on = is_number || is_letter(*start);
  while (goes_on && next < end &&
         (is_letter(*next) || is_digit(*next) || (is_number && *next == '.') ||
          (is_number && *next == '-' && next[-1] == 'e'))) {
    next++;
  }
  bool is_pair = end - start > 1 && (start[1] == '=' ? strchr("=!<>", *start) != NULL
                                                     : start[1] == *start && strchr("/*", *start));
  return is_pair ? 2 : (size_t)(next - start);
}

static Text token_after(Text token, const char *end) {
  const char *start = token.chars + token.length;
  while (start < end && *start == ' ') {
    start++;
  }
  return (Text){start, start < end ? token_length(start, end) : 0};
}

static Text advance(Parser *self) {
  Text token = self->token;
  self->consumed = token.chars + token.length;
  self->token = token_after(token, self->end);
  return token;
}

// The first character settles nearly all comparisons.
static bool spells(Text token, const char *word) {
  return token.length > 0 && *token.chars == *word && text_is(token, word);
}

static bool accept(Parser *self, const char *token) {
  bool matches = spells(self->token, token);
  if (matches) {
    advance(self);
  }
  return matches;
}

// The first mistake is kept, and the rest of the text is skipped.
static Expression *refuse(Parser *self, const char *mistake, Text at) {
  if (!self->result.mistake) {
    self->result = (Parsed){NULL, mistake, at};
  }
  self->token = (Text){self->end, 0};
  return NULL;
}

static void expect(Parser *self, const char *token, const char *mistake) {
  if (!accept(self, token)) {
    refuse(self, mistake, self->token);
  }
}

// Definitions are shared, so a walk over all that an expression names could take any time.
static void sum_up_parts(Expression *whole) {
  whole->is_literal = whole->kind == EXPRESSION_CONSTANT || whole->kind == EXPRESSION_ARITHMETIC ||
                      whole->kind == EXPRESSION_DEFINED || whole->kind == EXPRESSION_LIST;
  for (uint32_t i = 0; i < whole->part_count; i++) {
    const Expression *part = whole->parts[i];
    if (part) {
      whole->depth = part->depth >= whole->depth ? part->depth + 1 : whole->depth;
      whole->is_literal &= part->is_literal;
      whole->uses_tensor |= part->uses_tensor;
    }
  }
}

// Its source ends with the latest token.
static Expression *make(Parser *self, Expression expression, const char *start,
                        const Expression *const *parts, size_t count) {
  Arena *arena = self->setting.vocabulary->arena;
  expression.source = (Text){start, (size_t)(self->consumed - start)};
  expression.parts = count > 0 ? arena_copy(arena, parts, count, sizeof(const Expression *)) : NULL;
  expression.part_count = (uint32_t)count;
  Expression *made = arena_copy(arena, &expression, 1, sizeof expression);
  if (self->result.mistake || arena->exhausted) {
    return refuse(self, "there is not enough memory", self->token);
  }
  sum_up_parts(made);
  if (made->depth > DEEPEST_EXPRESSION) {
    return refuse(self, "it nests too deeply", made->source);
  }
  if (made->uses_tensor && !self->setting.tensor) {
    return refuse(self, "there is no `tensor` here, since that is an item of \"each\"",
                  made->source);
  }
  Parsed sorted = settle_sorts(made);
  return sorted.mistake ? refuse(self, sorted.mistake, sorted.at) : made;
}

static const Expression *make_of(Parser *self, Expression expression, const char *start,
                                 const Expression *a, const Expression *b) {
  return make(self, expression, start, (const Expression *[]){a, b}, b ? 2 : 1);
}

static const Expression *make_number(Parser *self, double number, const char *start) {
  Expression constant = {EXPRESSION_CONSTANT, .sorts = SORT_NUMBER,
                         .constant = number_datum(number)};
  return make(self, constant, start, NULL, 0);
}

static const Expression *make_word(Parser *self, Text word, Sorts sorts, const char *start) {
  Expression constant = {EXPRESSION_CONSTANT, .sorts = sorts, .constant = word_datum(word)};
  return make(self, constant, start, NULL, 0);
}

// Each cycle passes through parse_unary or parse_not, which count the nesting.
// NOLINTBEGIN(misc-no-recursion)

static const Expression *parse_any(Parser *self);
static const Expression *parse_connective(Parser *self, ExpressionKind kind);

static const Expression *parse_number(Parser *self) {
  enum { LONGEST_NUMBER = 32 };
  Text token = advance(self);
  char digits[LONGEST_NUMBER] = {0};
  memcpy(digits, token.chars, token.length < sizeof digits ? token.length : sizeof digits - 1);
  char *end = NULL;
  double number = strtod(digits, &end);
  if ((size_t)(end - digits) != token.length) {
    return refuse(self, "this is no number", token);
  }
  return make_number(self, number, token.chars);
}

// The variable of a comprehension is used before it is named, so this looks ahead for it.
static Text coming_variable(const Parser *self) {
  int depth = 0;
  for (Text token = self->token; self->has_loops && token.length > 0 && depth >= 0;
       token = token_after(token, self->end)) {
    depth +=
        (*token.chars == '(' || *token.chars == '[') - (*token.chars == ')' || *token.chars == ']');
    if (depth == 0 && text_is(token, "for")) {
      return token_after(token, self->end);
    }
  }
  return (Text){0};
}

static const Expression *parse_comprehension(Parser *self, Text variable) {
  const char *start = self->token.chars;
  if (self->variable_count == VARIABLE_COUNT) {
    return refuse(self, "comprehensions nest too deeply", variable);
  }
  uint32_t slot = self->variable_count++;
  self->variables[slot] = variable;
  const Expression *parts[3] = {parse_any(self)};
  expect(self, "for", "`for` is expected");
  advance(self);
  expect(self, "in", "`in` is expected");
  parts[1] = parse_connective(self, EXPRESSION_OR);
  parts[2] = accept(self, "if") ? parse_connective(self, EXPRESSION_OR) : NULL;
  self->variable_count--;
  return make(self, (Expression){EXPRESSION_COMPREHENSION, .variable = slot}, start, parts, 3);
}

// A list of constants is itself one, which spares making it for each node.
static const Expression *make_list(Parser *self, const char *start, const Vector *list) {
  const Expression *const *parts = list->items;
  for (size_t i = 0; i < list->count; i++) {
    if (!parts[i] || parts[i]->kind != EXPRESSION_CONSTANT) {
      return make(self, (Expression){EXPRESSION_LIST}, start, parts, list->count);
    }
  }
  Datum *items = arena_take(self->setting.vocabulary->arena, list->count, sizeof *items);
  for (size_t i = 0; items && i < list->count; i++) {
    items[i] = parts[i]->constant;
  }
  Datum constant = {DATUM_ITEMS, .count = (uint32_t)list->count, .items = items};
  return make(self, (Expression){EXPRESSION_CONSTANT, .constant = constant}, start, parts,
              list->count);
}

// One item in round brackets, with no comma, is no list.
static const Expression *parse_brackets(Parser *self) {
  Text opening = advance(self);
  const char *closing = *opening.chars == '(' ? ")" : "]";
  Text variable = coming_variable(self);
  const Expression *only = variable.length > 0 ? parse_comprehension(self, variable) : NULL;
  const Expression *room[USUAL_PARTS];
  Vector parts = {.items = room, .capacity = USUAL_PARTS};
  bool has_comma = false;
  while (!only && self->token.length > 0 && !spells(self->token, closing)) {
    const Expression *item = parse_any(self);
    vector_push(&parts, self->setting.vocabulary->arena, &item, 1, sizeof(const Expression *));
    if (!accept(self, ",")) {
      only = *opening.chars == '(' && !has_comma ? item : NULL;
      break;
    }
    has_comma = true;
  }
  expect(self, closing, "a comma or a closing bracket is expected");
  return only ? only : make_list(self, opening.chars, &parts);
}

static const Expression *parse_call(Parser *self, Text name) {
  const Function *function = expression_functions;
  while (function->name && !spells(name, function->name)) {
    function++;
  }
  if (!function->name) {
    return refuse(self, "there is no such function", name);
  }
  const Expression *argument = parse_brackets(self);
  return make_of(self, (Expression){EXPRESSION_CALL, .function = function}, name.chars, argument,
                 NULL);
}

// Choices and operators are written in capitals.
static bool is_word(Text name) {
  bool has_capitals = name.length > 1;
  for (size_t i = 0; i < name.length; i++) {
    has_capitals &= is_capital(name.chars[i]) || is_digit(name.chars[i]) || name.chars[i] == '_';
  }
  return has_capitals;
}

// Takes a name that the language and the file's definitions lack.
static const Expression *parse_format_name(Parser *self, Text name) {
  const Glossary *glossary = self->setting.glossary;
  if (is_word(name)) {
    return glossary && !knows_word(glossary, name)
               ? refuse(self,
                        "it is no operator and no choice of an option; a type is written as i8, "
                        "and any other word in quotes",
                        name)
               : make_word(self, name, SORT_WORD, name.chars);
  }
  // TOSA's operands are often called `shape`, which is also a type.
  if (element_named(name) != ELEMENT_UNKNOWN && !text_is(name, "shape")) {
    return make_word(self, name, SORT_TYPE, name.chars);
  }
  Sorts sorts = glossary ? sorts_of_name(glossary, name) : ANY_SORT;
  return sorts ? make(self, (Expression){EXPRESSION_NAME, .sorts = sorts}, name.chars, NULL, 0)
               : refuse(self,
                        "it is no option or operand of these operators; `nnvet explain OPERATOR` "
                        "lists them",
                        name);
}

static const Expression *parse_name(Parser *self) {
  Text name = advance(self);
  if (spells(self->token, "(")) {
    return parse_call(self, name);
  }
  for (uint32_t slot = self->variable_count; slot-- > 0;) {
    if (text_equal(name, self->variables[slot])) {
      Expression variable = {EXPRESSION_VARIABLE,
                             .sorts = slot == 0 ? self->setting.tensor : ANY_SORT,
                             .uses_tensor = slot == 0, .variable = slot};
      return make(self, variable, name.chars, NULL, 0);
    }
  }
  uint32_t place = names_get(&self->setting.vocabulary->places, name);
  if (place != NO_INDEX) {
    const Expression *const *defined = self->setting.vocabulary->expressions.items;
    return make_of(self, (Expression){EXPRESSION_DEFINED, .definition = place}, name.chars,
                   defined[place], NULL);
  }
  for (const NodeFact *fact = node_facts; fact->name; fact++) {
    if (spells(name, fact->name)) {
      return make(self, (Expression){EXPRESSION_FACT, .fact = fact}, name.chars, NULL, 0);
    }
  }
  if (text_is(name, "True") || text_is(name, "False")) {
    return make_number(self, *name.chars == 'T', name.chars);
  }
  return parse_format_name(self, name);
}

static const Expression *parse_atom(Parser *self) {
  static const char *const keywords[] = {"and", "or", "not", "in", "if", "else", "for", NULL};
  Text token = self->token;
  char first = *(token.length > 0 ? token.chars : "");
  if (first == '(' || first == '[') {
    return parse_brackets(self);
  }
  if (is_digit(first)) {
    return parse_number(self);
  }
  if (first == '\'' && token.length > 1) {
    advance(self);
    Text word = {token.chars + 1, token.length - 2};
    Sorts sorts = SORT_WORD | (element_named(word) == ELEMENT_UNKNOWN ? 0 : SORT_TYPE);
    return make_word(self, word, sorts, token.chars);
  }
  return is_letter(first) && !text_is_one_of(token, keywords)
             ? parse_name(self)
             : refuse(self, "a value is expected", token);
}

static const Expression *parse_property(Parser *self, const Expression *tensor, const char *start) {
  Text name = advance(self);
  const Property *property = tensor_properties;
  while (property->name && !spells(name, property->name)) {
    property++;
  }
  return property->name ? make_of(self, (Expression){EXPRESSION_PROPERTY, .property = property},
                                  start, tensor, NULL)
                        : refuse(self, "a tensor has no such property", name);
}

static const Expression *parse_subscript(Parser *self, const Expression *list, const char *start) {
  const Expression *parts[3] = {list, spells(self->token, ":") ? NULL : parse_any(self)};
  bool is_slice = accept(self, ":");
  parts[2] = is_slice && !spells(self->token, "]") ? parse_any(self) : NULL;
  expect(self, "]", "a closing bracket is expected");
  return make(self, (Expression){is_slice ? EXPRESSION_SLICE : EXPRESSION_INDEX}, start, parts,
              2U + is_slice);
}

static const Expression *parse_postfix(Parser *self) {
  const char *start = self->token.chars;
  const Expression *expression = parse_atom(self);
  while (spells(self->token, ".") || spells(self->token, "[")) {
    expression = *advance(self).chars == '.' ? parse_property(self, expression, start)
                                             : parse_subscript(self, expression, start);
  }
  return expression;
}

static const Expression *make_arithmetic(Parser *self, Operation operation, const char *start,
                                         const Expression *a, const Expression *b) {
  return make_of(self, (Expression){EXPRESSION_ARITHMETIC, .operation = operation}, start, a, b);
}

static const Expression *make_negative(Parser *self, const char *start, const Expression *operand) {
  if (operand && operand->kind == EXPRESSION_CONSTANT && operand->constant.kind == DATUM_NUMBER) {
    return make_number(self, -operand->constant.number, start);
  }
  return make_arithmetic(self, MINUS, start, make_number(self, 0, start), operand);
}

static const Expression *parse_unary(Parser *self) {
  const char *start = self->token.chars;
  if (self->nesting == DEEPEST_EXPRESSION) {
    return refuse(self, "it nests too deeply", self->token);
  }
  self->nesting++;
  const Expression *expression =
      accept(self, "-") ? make_negative(self, start, parse_unary(self)) : parse_postfix(self);
  if (accept(self, "**")) {
    expression = make_arithmetic(self, POWER, start, expression, parse_unary(self));
  }
  self->nesting--;
  return expression;
}

// Returns the place of the token that it has taken, from `first` to `last`, or -1.
static int accept_one_of(Parser *self, const char *const *tokens, int first, int last) {
  for (int i = first; i <= last; i++) {
    if (accept(self, tokens[i])) {
      return i;
    }
  }
  return -1;
}

static const Expression *parse_arithmetic(Parser *self, bool is_sum) {
  static const char *const signs[] = {"+", "-", "*", "//", "/", "%"};
  const char *start = self->token.chars;
  const Expression *expression = is_sum ? parse_arithmetic(self, false) : parse_unary(self);
  int first = is_sum ? PLUS : TIMES;
  int last = is_sum ? MINUS : MODULO;
  for (int sign = accept_one_of(self, signs, first, last); sign >= 0;
       sign = accept_one_of(self, signs, first, last)) {
    const Expression *other = is_sum ? parse_arithmetic(self, false) : parse_unary(self);
    expression = make_arithmetic(self, (Operation)sign, start, expression, other);
  }
  return expression;
}

// A chain such as 1 <= n <= 3 becomes two comparisons that share the middle.
static const Expression *parse_comparison(Parser *self) {
  static const char *const signs[] = {"==", "!=", "<=", ">=", "<", ">", "in", "not"};
  const char *start = self->token.chars;
  const Expression *left = parse_arithmetic(self, true);
  const Expression *chain = NULL;
  for (int sign = accept_one_of(self, signs, IS, NOT_AMONG); sign >= 0 && left;
       sign = accept_one_of(self, signs, IS, NOT_AMONG)) {
    if (sign == NOT_AMONG) {
      expect(self, "in", "`in` is expected");
    }
    const Expression *right = parse_arithmetic(self, true);
    const Expression *link =
        make_of(self, (Expression){EXPRESSION_COMPARISON, .comparison = (Comparator)sign},
                chain ? left->source.chars : start, left, right);
    chain = chain ? make_of(self, (Expression){EXPRESSION_AND}, start, chain, link) : link;
    left = right;
  }
  return chain ? chain : left;
}

static const Expression *parse_not(Parser *self) {
  const char *start = self->token.chars;
  if (!accept(self, "not")) {
    return parse_comparison(self);
  }
  const Expression *operand = ++self->nesting < DEEPEST_EXPRESSION
                                  ? parse_not(self)
                                  : refuse(self, "it nests too deeply", self->token);
  self->nesting--;
  return make_of(self, (Expression){EXPRESSION_NOT}, start, operand, NULL);
}

static const Expression *parse_connective(Parser *self, ExpressionKind kind) {
  const char *start = self->token.chars;
  const Expression *room[USUAL_PARTS];
  Vector sides = {.items = room, .capacity = USUAL_PARTS};
  const Expression *side = NULL;
  do {
    side = kind == EXPRESSION_OR ? parse_connective(self, EXPRESSION_AND) : parse_not(self);
    if (sides.count > 0 || spells(self->token, kind == EXPRESSION_OR ? "or" : "and")) {
      vector_push(&sides, self->setting.vocabulary->arena, &side, 1, sizeof(const Expression *));
    }
  } while (accept(self, kind == EXPRESSION_OR ? "or" : "and"));
  return sides.count > 0 ? make(self, (Expression){kind}, start, sides.items, sides.count) : side;
}

static const Expression *parse_any(Parser *self) {
  const char *start = self->token.chars;
  const Expression *parts[3] = {parse_connective(self, EXPRESSION_OR)};
  if (!accept(self, "if")) {
    return parts[0];
  }
  parts[1] = parse_connective(self, EXPRESSION_OR);
  expect(self, "else", "`else` is expected");
  parts[2] = ++self->nesting < DEEPEST_EXPRESSION
                 ? parse_any(self)
                 : refuse(self, "it nests too deeply", self->token);
  self->nesting--;
  return make(self, (Expression){EXPRESSION_CHOICE}, start, parts, 3);
}

// NOLINTEND(misc-no-recursion)

Parsed read_expression(Setting setting, Text text) {
  Parser self = {setting,
                 text.chars + text.length,
                 {text.chars, 0},
                 .variables = {text_of("tensor")},
                 .variable_count = 1};
  const char *end = self.end;
  for (const char *f = memchr(text.chars, 'f', text.length); f && !self.has_loops;
       f = memchr(f + 1, 'f', (size_t)(end - f - 1))) {
    self.has_loops = text_starts_with((Text){f, (size_t)(end - f)}, "for");
  }
  advance(&self);
  const Expression *expression = parse_any(&self);
  if (self.token.length > 0) {
    refuse(&self, "the expression should end before this", self.token);
  }
  if (self.result.mistake || !expression) {
    return self.result;
  }
  const char *mistake = sort_mistake(expression->sorts, setting.wanted);
  return (Parsed){mistake ? NULL : expression, mistake, expression->source};
}
