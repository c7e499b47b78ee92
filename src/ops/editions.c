// Narrows an operator's rows to one edition of its dialect.
#include "ops/op.h"

static const Operand *operands_in(Arena *arena, const Operand *rows, uint8_t edition) {
  uint32_t count = operand_row_count(rows);
  Operand *kept = arena_take_zeroed(arena, count + 1, sizeof *kept);
  for (uint32_t from = 0, to = 0; kept && from < count; from++) {
    if (holds_in(edition, rows[from].since, rows[from].before)) {
      kept[to++] = rows[from];
    }
  }
  return kept;
}

static const Attr *attrs_in(Arena *arena, const Attr *rows, uint8_t edition) {
  size_t count = 0;
  while (rows[count].name) {
    count++;
  }
  Attr *kept = arena_take_zeroed(arena, count + 1, sizeof *kept);
  for (size_t from = 0, to = 0; kept && from < count; from++) {
    if (holds_in(edition, rows[from].since, rows[from].before)) {
      kept[to++] = rows[from];
    }
  }
  return kept;
}

static const TypeRow *types_in(Arena *arena, const TypeRow *rows, uint8_t edition) {
  size_t count = 0;
  while (rows[count].t) {
    count++;
  }
  TypeRow *kept = arena_take_zeroed(arena, count + 1, sizeof *kept);
  for (size_t from = 0, to = 0; kept && from < count; from++) {
    if (holds_in(edition, rows[from].since, rows[from].before)) {
      kept[to++] = rows[from];
    }
  }
  return kept;
}

static Op with_rows_of(Arena *arena, const Op *op, uint8_t edition) {
  Op narrowed = *op;
  narrowed.whole = op;
  narrowed.inputs = operands_in(arena, op->inputs, edition);
  narrowed.results = operands_in(arena, op->results, edition);
  narrowed.attrs = op->attrs ? attrs_in(arena, op->attrs, edition) : NULL;
  return narrowed;
}

const Op *op_in_edition(Arena *arena, const Op *op, uint8_t edition) {
  Op narrowed = with_rows_of(arena, op, edition);
  narrowed.edition = edition;
  narrowed.types = op->types ? types_in(arena, op->types, edition) : NULL;
  return arena->exhausted ? NULL : arena_copy(arena, &narrowed, 1, sizeof narrowed);
}

static TypeRow sum_of_types(const TypeRow *rows, uint8_t opset) {
  TypeRow sum = {0};
  for (const TypeRow *row = rows; row && (row->t | row->u | row->v | row->w); row++) {
    if (holds_in(opset, row->since, row->before)) {
      sum = (TypeRow){sum.t | row->t, sum.u | row->u, sum.v | row->v, sum.w | row->w};
    }
  }
  return sum;
}

static const TypeRow *summed_types(Arena *arena, const TypeRow *rows, uint8_t opset) {
  TypeRow sum[2] = {sum_of_types(rows, opset)};
  // A row with no T would end the list.
  sum[0].t = sum[0].t ? sum[0].t : ANY_TYPE;
  return arena_copy(arena, sum, COUNT_OF(sum), sizeof sum[0]);
}

static bool has_key(const Field *keys, const char *name) {
  while (keys->name && strcmp(keys->name, name) != 0) {
    keys++;
  }
  return keys->name != NULL;
}

static const Field *keys_in(Arena *arena, const Field *keys, uint8_t opset) {
  size_t count = 0;
  while (keys[count].name) {
    count++;
  }
  Field *kept = arena_take_zeroed(arena, count + 1, sizeof *kept);
  size_t to = 0;
  for (size_t from = 0; kept && from < count; from++) {
    if (holds_in(opset, keys[from].since, keys[from].before)) {
      kept[to++] = keys[from];
    }
  }
  for (size_t from = 0; kept && from < count; from++) {
    if (!has_key(kept, keys[from].name)) {
      kept[to] = keys[from];
      kept[to++].required = false;
    }
  }
  return kept;
}

const Op *op_in_opset(Arena *arena, const Op *op, uint8_t opset) {
  Op narrowed = with_rows_of(arena, op, opset);
  narrowed.types = op->types ? summed_types(arena, op->types, opset) : NULL;
  narrowed.keys = op->keys ? keys_in(arena, op->keys, opset) : NULL;
  return arena->exhausted ? NULL : arena_copy(arena, &narrowed, 1, sizeof narrowed);
}

TypeSet types_allowed(const TypeRow *row, TypeSet constraint) {
  const TypeSet cells[TYPE_VARIABLE_COUNT] = {row->t, row->u, row->v, row->w};
  for (int variable = 0; variable < TYPE_VARIABLE_COUNT; variable++) {
    constraint = constraint == T << variable ? cells[variable] : constraint;
  }
  return constraint ? constraint : ANY_TYPE;
}

// Skips the rows of other opsets. NULL past the last.
static const Operand *row_in(const Operand *row, uint8_t opset) {
  while (row && row->name && !holds_in(opset, row->since, row->before)) {
    row++;
  }
  return row && row->name ? row : NULL;
}

static bool count_fits(const Operand *rows, uint8_t opset, uint32_t count) {
  bool may_end = false;
  for (const Operand *row = row_in(rows, opset); row; row = row_in(row + 1, opset)) {
    may_end |= row->trailing;
    if (count == 0 || row->variadic) {
      return count > 0 || may_end;
    }
    count--;
  }
  return count == 0;
}

// The count must fit.
static bool inputs_fit(const Op *op, uint8_t opset, const Node *node, const Value *inputs) {
  TypeRow types = sum_of_types(op->types, opset);
  TypeSet taken[TYPE_VARIABLE_COUNT] = {0};
  const Operand *row = row_in(op->inputs, opset);
  bool fit = true;
  for (uint32_t i = 0; fit && i < node->input_count; i++) {
    TypeSet type = type_of_element(inputs[i].element);
    fit = (row->optional || node->operands[i] != ABSENT_VALUE) &&
          !(type & ~types_allowed(&types, row->type));
    for (int variable = 0; type && !row->mixed && variable < TYPE_VARIABLE_COUNT; variable++) {
      if (row->type == T << variable) {
        taken[variable] |= type;
        fit &= taken[variable] == type;
      }
    }
    row = row->variadic ? row : row_in(row + 1, opset);
  }
  return fit;
}

static bool attributes_fit(const Op *op, uint8_t opset, const Node *node) {
  bool fit = true;
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    const Field *field = node->attributes[i].field;
    fit &= (node->omitted >> i & 1) || holds_in(opset, field->since, field->before);
  }
  for (const Field *key = op->keys; key && key->name; key++) {
    if (key->required && holds_in(opset, key->since, key->before)) {
      uint32_t index = attribute_index(node, key->name);
      fit &= index != NO_INDEX && !(node->omitted >> index & 1);
    }
  }
  return fit;
}

bool fits_opset(const Op *op, uint8_t opset, const Node *node, const Value *inputs) {
  return holds_in(opset, 0, op->removed_in) && count_fits(op->inputs, opset, node->input_count) &&
         count_fits(op->results, opset, node->result_count) &&
         inputs_fit(op, opset, node, inputs) && attributes_fit(op, opset, node);
}

const Edition *dialect_edition(const Dialect *dialect, uint8_t number) {
  for (const Edition *edition = dialect->editions; edition && edition->name; edition++) {
    if (edition->number == number) {
      return edition;
    }
  }
  return NULL;
}

const char *model_draft(const Model *model) {
  const Edition *edition =
      model && model->dialect ? dialect_edition(model->dialect, model->edition) : NULL;
  return edition ? edition->draft : NULL;
}
