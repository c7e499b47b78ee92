// Op is an operator's row: all that data can say about it. The engine checks the row before it
// calls the operator's function.
#ifndef NNVET_OPS_OP_H
#define NNVET_OPS_OP_H

#include "base/arena.h"
#include "graph/graph.h"
#include "ops/rule.h"

typedef struct Check Check;
typedef struct Checker Checker;

// Range bounds a number. The zeroed one allows everything.
#ifdef NNVET_GATE
typedef struct {
  bool bounded : 1;
  signed min : 12;
  signed max : 19;
} Range;
enum { NO_LIMIT = (1 << 18) - 1 };
#else
typedef struct {
  bool bounded;
  int32_t min;
  int32_t max; // or NO_LIMIT
} Range;
enum { NO_LIMIT = INT32_MAX };
#endif

#define BETWEEN(min, max)                                                                          \
  { true, (min), (max) }
#define EXACTLY(n) BETWEEN(n, n)
#define AT_LEAST(n) BETWEEN(n, NO_LIMIT)
#define AT_MOST(n) BETWEEN(0, n)

static inline bool in_range(Range range, int64_t value) {
  return !range.bounded || (value >= range.min && (value <= range.max || range.max == NO_LIMIT));
}

// Type variables. Operands that name the same variable have the same type.
enum { TYPE_VARIABLE_COUNT = 4, FIRST_TYPE_VARIABLE = 8 * sizeof(TypeSet) - TYPE_VARIABLE_COUNT };
#define T TYPE_BIT(FIRST_TYPE_VARIABLE)
#define U TYPE_BIT(FIRST_TYPE_VARIABLE + 1)
#define V TYPE_BIT(FIRST_TYPE_VARIABLE + 2)
#define W TYPE_BIT(FIRST_TYPE_VARIABLE + 3)

// Features has a bit for each optional part of a specification, such as a TOSA profile.
typedef uint32_t Features;
enum { MAX_FEATURES = FULL_BUILD ? 32 : 1 };

// A row holds from the edition `since` of its dialect, and up to but not in `before`. 0 leaves an
// end open.

// TypeRow allows one combination of the variables. A variable that it leaves out is free.
typedef struct {
  TypeSet t;
  TypeSet u;
  TypeSet v;
  TypeSet w;
#ifndef NNVET_GATE
  Features needs;
  uint8_t since;
  uint8_t before;
#endif
} TypeRow;

typedef struct {
  const char *name;
  TypeSet type; // a type variable, a set of types, or 0 for any
  Range rank;
  bool optional : 1;      // its slot may hold "absent"
  bool trailing : 1;      // the list may end before it
  bool variadic : 1;      // one or more, or none if also trailing; only the last in a list
  bool mixed : 1;         // each operand of a variadic row takes its own type from the variable's
  bool constant : 1;      // must be stored in the file
  bool variable : 1;      // must be a variable, since the kernel keeps state in it
  bool sparse : 1;        // may be stored in a sparse format
  bool may_lack_data : 1; // the operator's function decides whether it needs a source
  bool retyped : 1;       // a result whose declared type the kernel overwrites with `type`
  bool cache : 1;         // an input of the model may be empty here, as a cache is at first
  bool early : 1;         // must be constant, unless a feature lifts that
  Containers containers;  // 0 means a tensor
#ifndef NNVET_GATE
  uint8_t since;
  uint8_t before;
#endif
} Operand;

// Attr constrains an attribute. One with no constraint needs no row.
typedef struct {
  const char *name;
  Range range;    // for a number, or for each number in a list
  uint8_t length; // of a list; 0 allows any
  uint8_t since;
  uint8_t before;
  TypeSet types; // for an attribute that names a type
} Attr;

// Lists pointers to rules, and ends them in NULL.
#define RULES(...) ((const Rule *const[]){__VA_ARGS__, NULL})

// Domain is a set of operators with opsets of its own.
typedef struct {
  const char *name; // empty for the default one
  int32_t newest_opset;
  bool of_runtime; // it is no standard, so a name with no rules here is custom, and not undefined
} Domain;

struct Op {
  // The public name is unique in the dialect. In a runtime's own domain it starts with the
  // domain's: "com.microsoft.Attention".
  const char *name;
  uint8_t newest_version;        // 1 if left out
  uint8_t oldest_version;        // 1 if left out
  bool ignores_extra_inputs : 1; // the kernel does not count its inputs, so spare ones are harmless
  bool custom : 1;               // files name it by a string
  bool guest : 1;                // only the targets that list a kernel for it, or host all, have it
  bool defines_constant : 1; // its result is a constant, whose data the file keeps with the value
  bool stands_for_calls : 1; // of any local function, so no file names it
  bool opaque : 1;           // what it computes is not specified, so its nodes count as unchecked
  bool optional_keys : 1;    // a node may have none of its `keys` at all
  const Operand *inputs;
  const Operand *results;
  const Attr *attrs;
  const TypeRow *types;
  const Rule *rules;
  const Rule *const *shared_rules; // those that it has in common with some of its family
  const Field *keys; // the options of a custom operator, or the attributes of an ONNX one
  void (*check)(Check *c);
#ifdef NNVET_GATE
  const struct Kernel *kernel; // TFLite Micro's, so that no list of kernels takes scratch space
#else
  uint8_t removed_in;   // the ONNX opset that no longer has it, or 0
  uint8_t edition;      // whose rows it has, or 0 if it has those of all
  const Domain *domain; // NULL for the default one
  const Op *forerunner; // a guest that has its name in the opsets before its oldest
  const Op *whole;      // if this is one edition's: the operator with the rows of all
  const Op *shorter;    // its other form, which has fewer inputs, and no rule that this one lacks
  bool (*is_form_of)(const Op *self, const Node *node); // of such a form
  const Op *newer; // the same in a later edition, whose types the tools take in this one too
#endif
};

// Returns the form of the operator that the node has. `op` may be NULL.
#ifdef NNVET_GATE
static inline const Op *op_form(const Op *op, const Node *node) { return op; }
static inline const Op *newer_op(const Op *op) { return NULL; }
static inline const Op *whole_op(const Op *op) { return NULL; }
#else
const Op *op_form(const Op *op, const Node *node);
static inline const Op *newer_op(const Op *op) { return op->newer; }
static inline const Op *whole_op(const Op *op) { return op->whole; }
static inline const char *op_domain_name(const Op *op) {
  return op->domain ? op->domain->name : "";
}
#endif

Range op_versions(const Op *op);
// Copies the operator with only the rows of one edition (editions.c). NULL if memory runs out.
const Op *op_in_edition(Arena *arena, const Op *op, uint8_t edition);

// Does the same for an opset, whose type variables are independent, so that its type rows add up.
// The keys are those of the opset, and then the others, which a node cannot set.
const Op *op_in_opset(Arena *arena, const Op *op, uint8_t opset);

// The types that an operand's constraint stands for in a row, whatever the other operands have.
TypeSet types_allowed(const TypeRow *row, TypeSet constraint);
// Whether a node has the operands, the input types and the attributes that a whole operator takes
// in an opset. `inputs` has the type of each input.
bool fits_opset(const Op *op, uint8_t opset, const Node *node, const Value *inputs);

static inline bool same_op(const Op *a, const Op *b) {
  return a == b || (a && b && a->name == b->name);
}

// Both search its own rules, and then its shared ones. They return NULL if there is none.
const Rule *op_rule_at(const Op *op, size_t index);
const Rule *op_rule_named(const Op *op, const char *name);

// `rows` may be NULL.
uint32_t operand_row_count(const Operand *rows);

// Returns the row of the next operand. NULL, and the row that ends a list, stay as they are.
static inline const Operand *next_row(const Operand *row) {
  return row && row->name && !row->variadic ? row + 1 : row;
}

// Returns NO_INDEX if no row has the name.
static inline uint32_t operand_row_named(const Operand *rows, Text name) {
  for (uint32_t i = 0; rows && rows[i].name; i++) {
    if (text_is(name, rows[i].name)) {
      return i;
    }
  }
  return NO_INDEX;
}

// Finds the row for a position among a node's inputs and results, or NULL if there is none.
// `ordinal` receives the operand's number within a variadic row.
const Operand *operand_row(const Op *op, const Node *node, uint32_t position, uint32_t *ordinal);

// Edition is a version of a whole format.
typedef struct {
  const char *name;
  uint8_t number;
  bool runnable;           // by the executor
  TypeSet unchecked_types; // a node with such an operand counts as unchecked
  const char *draft;       // which one it is, or NULL if the edition is released
} Edition;

// Versioning says how a file selects among the definitions of an operator.
typedef enum {
  VERSION_PER_OPERATOR, // each operator code has a number
  VERSION_PER_FILE,     // the file has one of the dialect's editions
  VERSION_PER_DOMAIN,   // the file imports an opset of each domain
} Versioning;

// DynamicSizes says how a file writes a size that is not fixed.
typedef enum {
  SIZES_IN_SIGNATURE, // beside a shape with stored sizes; a result's [] may mean "unknown"
  SIZES_NEGATIVE,     // the engine takes any size as it stands, and leaves it to the target
  SIZES_NAMED,
} DynamicSizes;

// Dialect is an operator set, and what its format adds to the engine's rules.
struct Dialect {
  const char *name;
  const Dialect *base;              // has the operators and rules that this one lacks
  const Op *const *const *families; // lists of operators; each list ends in NULL
  const Rule *rules;                // shared by its operators, or about its values
  TypeSet types;                    // that its format can name
  TypeSet widened_types; // that runtimes compute as float32, and round only where a node needs them
  Versioning versioning;
  const Edition *editions;      // the default first
  const Domain *const *domains; // the default first; ends in NULL
  const char *const *features;  // the name of each bit
  DynamicSizes dynamic_sizes;
  Extent largest_dimension;
  bool unordered; // nodes are visited after their producers, wherever they stand
  bool variables_have_data;
  bool inputs_have_defaults;  // an input that is a constant may still be fed
  bool declarations_optional; // a result takes its type from the inputs, and need not declare one
  bool lists_captures;        // a node has what its graphs capture as operands
  bool skips_dead_shapes;     // in a branch that cannot run, only rules with HOLDS_UNRUN apply
  // Checks the layout of a constant of strings or the like. Returns false after a finding.
  bool (*check_unsized_constant)(Checker *checker, uint32_t graph, ValueId id);
  // Says why a node is not checked, in place of the rules about operator codes.
  void (*report_unchecked)(Checker *checker, const Node *node, uint32_t graph, uint32_t index);
};

// Returns NULL if the dialect has no such edition.
const Edition *dialect_edition(const Dialect *dialect, uint8_t number);

// Names the draft that the model is checked against, or returns NULL. `model` may be NULL.
const char *model_draft(const Model *model);

// Returns each operator in turn, the base's first, and NULL past the last.
const Op *dialect_op_at(const Dialect *dialect, size_t index);
// Finds an operator by its public name. Returns NULL if the dialect has no rules for it.
const Op *dialect_op(const Dialect *dialect, Text name);
// Does the same by the domain and the name that a file gives.
const Op *domain_op(const Dialect *dialect, Text domain, Text name);
// Returns NULL if the dialect has no such domain.
const Domain *dialect_domain(const Dialect *dialect, Text name);

// Returns the name that files give the operator.
Text op_bare_name(const Op *op);
// Returns the last opset of its domain that has the operator.
int32_t op_newest_opset(const Dialect *dialect, const Op *op);

// Returns the operator whose name goes before the rule's, or NULL if that stands alone.
static inline const Op *rule_owner(const Op *op, const Rule *rule) {
  return op && !strchr(rule->name, '/') ? op : NULL;
}

// Looks among the operator's own rules, the dialect's and the engine's. `op` may be NULL.
const Rule *dialect_rule(const Dialect *dialect, const Op *op, const char *name);

// A rule's number, by which the firmware gate reports it (rule_code.c).

// A hash of its full name, so it is the same in every release. Never 0. `op` may be NULL.
uint32_t rule_code(const Op *op, const Rule *rule);

// The rules that only the gate has.
extern const Rule gate_rules[];

#endif
