// An expression says something about one node, in a small part of Python's syntax.
// docs/device-files.md describes the language.
#ifndef NNVET_DEVICES_EXPRESSION_EXPRESSION_H
#define NNVET_DEVICES_EXPRESSION_EXPRESSION_H

#include <stdio.h>

#include "base/names.h"
#include "base/vector.h"
#include "graph/graph.h"

typedef enum {
  DATUM_UNKNOWN, // it spreads through arithmetic, and breaks no constraint
  DATUM_NUMBER,  // a flag is 0 or 1
  DATUM_WORD,
  DATUM_TENSOR,
  // The rest are lists.
  DATUM_ITEMS,
  DATUM_SIZES,
  DATUM_STORED,
  DATUM_TENSORS,
} DatumKind;

// Datum is the value of an expression.
typedef struct Datum Datum;
struct Datum {
  DatumKind kind;
  uint32_t start; // of a list, within what it points to
  uint32_t count;
  union {
    double number;
    Text word;
    uint32_t position; // among the node's inputs and results, or NO_INDEX if it has no such operand
    const Datum *items;
    const Extent *sizes;
    Array stored;
  };
};

static inline Datum no_datum(void) { return (Datum){DATUM_UNKNOWN}; }
static inline Datum number_datum(double number) { return (Datum){DATUM_NUMBER, .number = number}; }
static inline Datum word_datum(Text word) { return (Datum){DATUM_WORD, .word = word}; }
static inline bool is_list(Datum datum) { return datum.kind >= DATUM_ITEMS; }
static inline bool is_yes(Datum datum) { return datum.kind == DATUM_NUMBER && datum.number != 0; }
static inline bool is_no(Datum datum) { return datum.kind == DATUM_NUMBER && datum.number == 0; }

// `index` is below the list's count.
Datum datum_item(Datum list, uint32_t index);

// Sorts is a set of these: what an expression can be, if it is known.
typedef unsigned Sorts;
enum {
  SORT_NUMBER = 1 << 0,
  SORT_WORD = 1 << 1,
  SORT_TYPE = 1 << 2, // a word that names an element type
  SORT_TENSOR = 1 << 3,
  SORT_NUMBERS = 1 << 4,
  SORT_WORDS = 1 << 5,
  SORT_TYPES = 1 << 6,
  SORT_TENSORS = 1 << 7,
  SORT_LISTS = 1 << 8,
  ANY_LIST = SORT_NUMBERS | SORT_WORDS | SORT_TYPES | SORT_TENSORS | SORT_LISTS,
  ANY_SORT = SORT_NUMBER | SORT_WORD | SORT_TYPE | SORT_TENSOR | ANY_LIST,
};

typedef enum {
  EXPRESSION_CONSTANT, // a list of constants keeps them as its parts too
  EXPRESSION_NAME,     // an option or an operand of the node's operator
  EXPRESSION_FACT,
  EXPRESSION_VARIABLE,
  EXPRESSION_DEFINED,
  EXPRESSION_PROPERTY,
  EXPRESSION_INDEX,
  EXPRESSION_SLICE,
  EXPRESSION_LIST,
  EXPRESSION_COMPREHENSION, // its parts are the item, the list and the filter
  EXPRESSION_CALL,
  EXPRESSION_ARITHMETIC,
  EXPRESSION_COMPARISON,
  EXPRESSION_NOT,
  EXPRESSION_AND,
  EXPRESSION_OR,
  EXPRESSION_CHOICE, // its parts are the first value, the flag and the other value
} ExpressionKind;

typedef enum { PLUS, MINUS, TIMES, FLOOR_OVER, OVER, MODULO, POWER } Operation;
typedef enum { IS, IS_NOT, UP_TO, FROM, BELOW, ABOVE, AMONG, NOT_AMONG } Comparator;

typedef struct NodeView NodeView;
typedef struct Expression Expression;
typedef struct Glossary Glossary;

// Each table of these ends in a row with no name.
typedef struct {
  const char *name;
  Datum (*of_node)(NodeView *view);
  Sorts gives;
} NodeFact;

typedef struct {
  const char *name;
  Datum (*of_tensor)(NodeView *view, ValueId id);
  Sorts gives;
  bool is_flag;
} Property;

typedef struct {
  const char *name;
  Datum (*of_list)(NodeView *view, Datum list); // several arguments make one list
  Sorts takes;
  Sorts gives;
} Function;

extern const NodeFact node_facts[];
extern const Property tensor_properties[];
extern const Function expression_functions[];

struct Expression {
  ExpressionKind kind;
  uint32_t depth;
  Text source;
  const Expression *const *parts; // one that is left out is NULL
  uint32_t part_count;
  Sorts sorts;
  bool is_literal;  // it reads nothing of the node
  bool uses_tensor; // variable 0
  union {
    Datum constant;
    const NodeFact *fact;
    const Property *property;
    const Function *function;
    uint32_t variable;
    uint32_t definition;
    Operation operation;
    Comparator comparison;
  };
};

// Variable 0 is `tensor`.
enum { VARIABLE_COUNT = 4, DEEPEST_EXPRESSION = 48 };

// Vocabulary has the names that a device file defines.
typedef struct {
  Arena *arena;
  Names places;
  Vector expressions; // const Expression *
} Vocabulary;

typedef struct {
  const Expression *expression; // NULL after a mistake, or if memory ran out
  const char *mistake;
  Text at; // what the mistake is about, or empty at the end
} Parsed;

// Setting says where an expression stands.
typedef struct {
  const Vocabulary *vocabulary;
  const Glossary *glossary; // NULL lets any name and word pass
  Sorts tensor;             // what `tensor` can be, or 0 if there is none
  Sorts wanted;
} Setting;

// The text must outlive the result (parsing.c).
Parsed read_expression(Setting setting, Text text);

// Sorts (sorts.c).

Sorts item_of(Sorts list);
// Says what is expected, or returns NULL if the two have a sort in common.
const char *sort_mistake(Sorts found, Sorts wanted);
// Works out an expression's sorts from those of its parts. The result has only a mistake, if any.
Parsed settle_sorts(Expression *expression);

// Expressions (evaluation.c) and what they say, in words (wording.c).

Datum evaluate(NodeView *view, const Expression *expression);
void write_datum(FILE *out, const NodeView *view, Datum datum);
// Says why an expression is false, with the numbers on both sides.
void write_breach(FILE *out, NodeView *view, const Expression *expression);

#endif
