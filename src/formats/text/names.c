#include "formats/text/names.h"

static uint64_t hash(Text name) {
  uint64_t state = UINT64_C(0xCBF29CE484222325); // FNV-1a
  for (size_t i = 0; i < name.length; i++) {
    state = (state ^ (uint8_t)name.chars[i]) * UINT64_C(0x100000001B3);
  }
  return state ^ state >> 32;
}

static NameEntry *find(const Names *self, Text name) {
  size_t at = (size_t)hash(name) & (self->capacity - 1);
  while (self->entries[at].name.length > 0 && !text_equal(self->entries[at].name, name)) {
    at = (at + 1) & (self->capacity - 1);
  }
  return &self->entries[at];
}

uint32_t names_get(const Names *self, Text name) {
  const NameEntry *entry = self->count > 0 ? find(self, name) : NULL;
  return entry && entry->name.length > 0 ? entry->index : NO_INDEX;
}

static bool grow(Names *self, Arena *arena) {
  Names larger = {.capacity = self->capacity ? 2 * self->capacity : 8, .count = self->count};
  larger.entries = arena_take_zeroed(arena, larger.capacity, sizeof *larger.entries);
  if (!larger.entries) {
    return false;
  }
  for (size_t i = 0; i < self->capacity; i++) {
    if (self->entries[i].name.length > 0) {
      *find(&larger, self->entries[i].name) = self->entries[i];
    }
  }
  *self = larger;
  return true;
}

void names_set(Names *self, Arena *arena, Text name, uint32_t index) {
  if (2 * self->count >= self->capacity && !grow(self, arena)) {
    return;
  }
  NameEntry *entry = find(self, name);
  self->count += entry->name.length == 0;
  *entry = (NameEntry){name, index};
}
