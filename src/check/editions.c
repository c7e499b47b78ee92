// Narrows an operator's rows to one edition of its dialect.
#include "check/op.h"

static bool holds_in(uint8_t edition, uint8_t since, uint8_t before) {
  return edition >= since && (before == 0 || edition < before);
}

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

const Op *op_in_edition(Arena *arena, const Op *op, uint8_t edition) {
  Op narrowed = *op;
  narrowed.inputs = operands_in(arena, op->inputs, edition);
  narrowed.results = operands_in(arena, op->results, edition);
  narrowed.attrs = op->attrs ? attrs_in(arena, op->attrs, edition) : NULL;
  narrowed.types = op->types ? types_in(arena, op->types, edition) : NULL;
  return arena->exhausted ? NULL : arena_copy(arena, &narrowed, 1, sizeof narrowed);
}

const Edition *dialect_edition(const Dialect *dialect, uint8_t number) {
  for (const Edition *edition = dialect->editions; edition && edition->name; edition++) {
    if (edition->number == number) {
      return edition;
    }
  }
  return NULL;
}
