// A bounds-checked cursor over a FlatBuffer. The first damage is remembered, and whatever is
// damaged reads as absent, so callers test for damage once and not after every field.
#ifndef NNVET_FORMATS_WIRE_FLATBUFFER_H
#define NNVET_FORMATS_WIRE_FLATBUFFER_H

#include "base/pager.h"
#include "graph/element.h"

typedef enum {
  DAMAGE_NONE,
  DAMAGE_PAST_END,
  DAMAGE_MISALIGNED,
  DAMAGE_BAD_OFFSET,
  DAMAGE_BAD_VTABLE,
  DAMAGE_UNTERMINATED,
} DamageKind;

typedef struct {
  const uint8_t *bytes;
  uint32_t size;
  uint32_t reached; // the end of the furthest table, vector or string
  DamageKind damage;
  uint64_t damaged_at;
  Pager *pager; // or NULL
} FlatBuffer;

// The zeroed table is absent, and has no fields.
typedef struct {
  uint32_t position;
  uint32_t vtable;
  size_t slot_count; // as 32 bits, gcc returns a table through the stack, and stalls on it
} Table;

// Of offsets to tables or strings. The zeroed vector is absent.
typedef struct {
  uint32_t position;
  uint32_t count;
} Tables;

FlatBuffer flat_open(const uint8_t *bytes, size_t size, Pager *pager);
Table flat_root(FlatBuffer *self);
RARE void flat_damage(FlatBuffer *self, DamageKind kind, uint64_t at);

// The position of a field of `size` bytes, or 0 if the table does not have it.
static inline uint32_t flat_field(FlatBuffer *self, Table table, uint32_t slot, uint32_t size) {
  if (slot >= table.slot_count) {
    return 0;
  }
  uint32_t offset = load_u16(self->bytes + table.vtable + 4 + (size_t)2 * slot);
  if (offset == 0) {
    return 0;
  }
  uint32_t at = table.position + offset;
  if (at + size > self->size) {
    flat_damage(self, DAMAGE_PAST_END, at + size);
    return 0;
  }
  if (at % size != 0) {
    flat_damage(self, DAMAGE_MISALIGNED, at);
    return 0;
  }
  page_in(self->pager, self->bytes + at, size);
  return at;
}

static inline uint8_t flat_u8(FlatBuffer *self, Table table, uint32_t slot, uint8_t preset) {
  uint32_t at = flat_field(self, table, slot, 1);
  return at ? self->bytes[at] : preset;
}

static inline uint32_t flat_u32(FlatBuffer *self, Table table, uint32_t slot, uint32_t preset) {
  uint32_t at = flat_field(self, table, slot, 4);
  return at ? load_u32(self->bytes + at) : preset;
}

static inline int32_t flat_i32(FlatBuffer *self, Table table, uint32_t slot, int32_t preset) {
  return (int32_t)flat_u32(self, table, slot, (uint32_t)preset);
}

static inline uint64_t flat_u64(FlatBuffer *self, Table table, uint32_t slot) {
  uint32_t at = flat_field(self, table, slot, 8);
  return at ? load_u64(self->bytes + at) : 0;
}

static inline float flat_f32(FlatBuffer *self, Table table, uint32_t slot) {
  uint32_t at = flat_field(self, table, slot, 4);
  return at ? load_f32(self->bytes + at) : 0;
}

// Each follows the offset at `at`, which flat_field has found.
Table flat_table_from(FlatBuffer *self, uint32_t at);
Array flat_array_from(FlatBuffer *self, uint32_t at, Element element);
// The same for the bytes of a constant, which are paged in only if they are few.
Array flat_weights_from(FlatBuffer *self, uint32_t at);

static inline Table flat_table(FlatBuffer *self, Table table, uint32_t slot) {
  uint32_t at = flat_field(self, table, slot, 4);
  return at ? flat_table_from(self, at) : (Table){0};
}

// An absent array has NULL for its bytes; an empty one does not.
static inline Array flat_array(FlatBuffer *self, Table table, uint32_t slot, Element element) {
  uint32_t at = flat_field(self, table, slot, 4);
  return at ? flat_array_from(self, at, element) : (Array){.element = element};
}

static inline Array flat_weights(FlatBuffer *self, Table table, uint32_t slot) {
  uint32_t at = flat_field(self, table, slot, 4);
  return at ? flat_weights_from(self, at) : (Array){.element = ELEMENT_U8};
}

Text flat_string(FlatBuffer *self, Table table, uint32_t slot);
Tables flat_tables(FlatBuffer *self, Table table, uint32_t slot);

// For both, `index` must be in range.
Text flat_string_at(FlatBuffer *self, Tables strings, uint32_t index);

static inline Table flat_table_at(FlatBuffer *self, Tables tables, uint32_t index) {
  return flat_table_from(self, tables.position + 4 * index);
}

#endif
