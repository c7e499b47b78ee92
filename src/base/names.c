#include "base/names.h"

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

// Each word is multiplied twice. Once would let the next word cancel a change of the highest bit,
// whatever the key.
static inline uint32_t hash_of(const Names *self, Text name) {
  const uint8_t *bytes = (const uint8_t *)name.chars;
  uint64_t state = self->key + name.length;
  uint64_t last = load_tail(bytes, name.length);
  for (size_t at = 0; at + sizeof last < name.length; at += sizeof last) {
    state = mix_hash(state, mix_hash(self->key, load_u64(bytes + at)));
  }
  return (uint32_t)mix_hash(state, mix_hash(self->key, last)) | UINT32_C(1) << 31;
}

static inline NameSlot *find(const Names *self, Text name, uint32_t hash) {
  size_t at = hash & (self->capacity - 1);
  while (self->slots[at].hash != 0 &&
         (self->slots[at].hash != hash ||
          !text_equal(self->entries[self->slots[at].entry].name, name))) {
    at = (at + 1) & (self->capacity - 1);
  }
  return &self->slots[at];
}

uint32_t names_get(const Names *self, Text name) {
  const NameSlot *slot = self->count > 0 ? find(self, name, hash_of(self, name)) : NULL;
  return slot && slot->hash != 0 ? self->entries[slot->entry].index : NO_INDEX;
}

void names_foresee(const Names *self, Text name) {
  enum { MOST_SLOTS_IN_CACHE = 1 << 12 };
  if (self->capacity > MOST_SLOTS_IN_CACHE) {
    PREFETCH(&self->slots[hash_of(self, name) & (self->capacity - 1)]);
  }
}

static bool grow(Names *self, Arena *arena, size_t count) {
  Names larger = {.capacity = 2, .count = self->count};
  while (larger.capacity / 2 < count && larger.capacity <= SIZE_MAX / 2) {
    larger.capacity *= 2;
  }
  larger.slots = arena_take_zeroed(arena, larger.capacity, sizeof *larger.slots);
  larger.entries = arena_take(arena, larger.capacity / 2, sizeof *larger.entries);
  if (!larger.slots || !larger.entries) {
    return false;
  }
  larger.key = self->capacity > 0 ? self->key : mix_hash(0, (uintptr_t)larger.slots);
  for (size_t i = 0; i < self->capacity; i++) {
    NameSlot slot = self->slots[i];
    if (slot.hash != 0) {
      larger.entries[slot.entry] = self->entries[slot.entry];
      *find(&larger, self->entries[slot.entry].name, slot.hash) = slot;
    }
  }
  *self = larger;
  return true;
}

bool names_reserve(Names *self, Arena *arena, size_t count) {
  return count <= self->capacity / 2 || grow(self, arena, count);
}

// A new entry has NO_INDEX. NULL if memory ran out.
static NameEntry *entry_for(Names *self, Arena *arena, Text name) {
  if (!names_reserve(self, arena, self->count + 1)) {
    return NULL;
  }
  uint32_t hash = hash_of(self, name);
  NameSlot *slot = find(self, name, hash);
  if (slot->hash == 0) {
    *slot = (NameSlot){hash, (uint32_t)self->count};
    self->entries[self->count++] = (NameEntry){name, NO_INDEX};
  }
  return &self->entries[slot->entry];
}

uint32_t names_set(Names *self, Arena *arena, Text name, uint32_t index) {
  NameEntry *entry = entry_for(self, arena, name);
  uint32_t earlier = entry ? entry->index : NO_INDEX;
  if (entry) {
    entry->index = index;
  }
  return earlier;
}

uint32_t names_claim(Names *self, Arena *arena, Text name, uint32_t index) {
  NameEntry *entry = entry_for(self, arena, name);
  uint32_t earlier = entry ? entry->index : NO_INDEX;
  if (entry && earlier == NO_INDEX) {
    entry->index = index;
  }
  return earlier;
}

uint32_t names_get_key(const Names *self, NumberKey key) {
  return names_get(self, (Text){(const char *)&key, sizeof key});
}

uint32_t names_claim_key(Names *self, Arena *arena, NumberKey key, uint32_t index) {
  uint32_t earlier = names_get_key(self, key);
  const char *kept = earlier == NO_INDEX ? arena_copy(arena, &key, 1, sizeof key) : NULL;
  return kept ? names_claim(self, arena, (Text){kept, sizeof key}, index) : earlier;
}

Text numbered_name(Arena *arena, const char *prefix, uint64_t number) {
  Text start = text_of(prefix);
  size_t length = start.length + 1;
  for (uint64_t rest = number; rest >= 10; rest /= 10) {
    length++;
  }
  char *chars = arena_take(arena, length, 1);
  if (!chars) {
    return start;
  }
  memcpy(chars, start.chars, start.length);
  for (size_t at = length; at > start.length; at--, number /= 10) {
    chars[at - 1] = (char)('0' + number % 10);
  }
  return (Text){chars, length};
}
