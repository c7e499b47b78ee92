#include "graph/names.h"

static uint32_t hash_of(Text name) {
  uint64_t state = UINT64_C(0xCBF29CE484222325); // FNV-1a
  for (size_t i = 0; i < name.length; i++) {
    state = (state ^ (uint8_t)name.chars[i]) * UINT64_C(0x100000001B3);
  }
  return (uint32_t)(state ^ state >> 32) | UINT32_C(1) << 31;
}

static NameEntry *find(const Names *self, Text name, uint32_t hash) {
  size_t at = hash & (self->capacity - 1);
  while (self->entries[at].hash != 0 &&
         (self->entries[at].hash != hash || !text_equal(self->entries[at].name, name))) {
    at = (at + 1) & (self->capacity - 1);
  }
  return &self->entries[at];
}

uint32_t names_get(const Names *self, Text name) {
  const NameEntry *entry = self->count > 0 ? find(self, name, hash_of(name)) : NULL;
  return entry && entry->hash != 0 ? entry->index : NO_INDEX;
}

bool names_reserve(Names *self, Arena *arena, size_t count) {
  if (count <= self->capacity / 2) {
    return true;
  }
  Names larger = {.capacity = 2, .count = self->count};
  while (larger.capacity / 2 < count && larger.capacity <= SIZE_MAX / 2) {
    larger.capacity *= 2;
  }
  larger.entries = arena_take_zeroed(arena, larger.capacity, sizeof *larger.entries);
  if (!larger.entries) {
    return false;
  }
  for (size_t i = 0; i < self->capacity; i++) {
    NameEntry entry = self->entries[i];
    if (entry.hash != 0) {
      *find(&larger, entry.name, entry.hash) = entry;
    }
  }
  *self = larger;
  return true;
}

uint32_t names_set(Names *self, Arena *arena, Text name, uint32_t index) {
  if (!names_reserve(self, arena, self->count + 1)) {
    return NO_INDEX;
  }
  uint32_t hash = hash_of(name);
  NameEntry *entry = find(self, name, hash);
  uint32_t earlier = entry->hash != 0 ? entry->index : NO_INDEX;
  self->count += entry->hash == 0;
  *entry = (NameEntry){name, index, hash};
  return earlier;
}
