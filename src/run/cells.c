#include "run/cells.h"

struct Allocation {
  size_t holders;
  size_t size;
  _Alignas(VECTOR_ALIGNMENT) uint8_t bytes[];
};

static Holder holder_of(Element element, bool precise) {
  if (type_of_element(element) & RUN_FLOAT_TYPES) {
    return precise ? HELD_AS_F64 : HELD_AS_F32;
  }
  unsigned bits = element_bits(element);
  if (bits <= 16) {
    return bits <= 8 ? HELD_AS_I8 : HELD_AS_I16;
  }
  return bits <= 32 ? HELD_AS_I32 : HELD_AS_I64;
}

Cells cells_like(const Value *value, bool precise) {
  uint64_t count = (uint64_t)extents_product(value->extents, value->rank);
  return (Cells){
      .extents = value->extents,
      .count = count < SIZE_MAX ? (size_t)count : SIZE_MAX,
      .rank = value->rank,
      .element = value->element,
      .holder = holder_of(value->element, precise),
  };
}

size_t holder_size(Holder holder) {
  static const uint8_t sizes[] = {1, 2, 4, 8, 4, 8};
  return sizes[holder];
}

uint64_t cells_size(const Cells *self) {
  uint64_t size = holder_size(self->holder);
  return self->count > UINT64_MAX / size ? UINT64_MAX : self->count * size;
}

bool cells_allocate(Cells *self, Budget *budget) {
  uint64_t size = cells_size(self);
  bool allowed = size <= SIZE_MAX / 2 && budget->used + size <= budget->limit;
  void *memory = allowed ? store_take(&budget->store, sizeof(Allocation) + (size_t)size) : NULL;
  if (!memory) {
    return false;
  }
  self->owner = memory;
  self->owner->holders = 1;
  self->owner->size = (size_t)size;
  self->data = self->owner->bytes;
  budget->used += size;
  return true;
}

bool cells_load(Cells *self, Budget *budget, const uint8_t *packed) {
  size_t size = holder_size(self->holder);
  bool same_layout = element_bits(self->element) == 8 * size && self->element != ELEMENT_BOOL &&
                     is_little_endian();
  if (same_layout && (uintptr_t)packed % size == 0) {
    self->data = (void *)packed;
    return true;
  }
  if (!cells_allocate(self, budget)) {
    return false;
  }
  Array stored = {packed, .element = self->element};
  for (size_t i = 0; i < self->count; i++) {
    if (holds_reals(self)) {
      set_real(self, i, array_number(stored, i));
    } else if (self->element == ELEMENT_I4) {
      set_integer(self, i, (int64_t)array_number(stored, i));
    } else {
      int64_t number = array_integer(stored, i);
      set_integer(self, i, self->element == ELEMENT_BOOL ? number != 0 : number);
    }
  }
  return true;
}

void cells_share(Cells *self, Budget *budget, const Cells *source) {
  Cells given = *source;
  if (given.owner) {
    given.owner->holders++;
  }
  cells_release(self, budget);
  self->data = given.data;
  self->owner = given.owner;
}

void cells_release(Cells *self, Budget *budget) {
  if (self->owner && --self->owner->holders == 0) {
    budget->used -= self->owner->size;
    store_return(&budget->store, self->owner);
  }
  self->data = NULL;
  self->owner = NULL;
}

uint64_t bits_at(const Cells *self, size_t index) {
  if (!holds_reals(self)) {
    return (uint64_t)integer_at(self, index);
  }
  union {
    float real;
    uint32_t bits;
  } pun = {round_to_float(self->element, real_at(self, index))};
  return self->element == ELEMENT_F32 ? pun.bits : narrow_float_bits(self->element, pun.real);
}

void copy_cells(const Cells *to, size_t to_index, const Cells *from, size_t from_index,
                size_t count) {
  size_t size = holder_size(to->holder);
  memcpy((char *)to->data + to_index * size, (const char *)from->data + from_index * size,
         count * size);
}
