// Every number is 8 bytes wide, which wastes a little room and needs no second pass.
#include "formats/wire/flat_builder.h"
#include "formats/wire/flexbuffer.h"

enum { WIDTH = 8, WIDTH_CODE = 3, MOST_OPTIONS = 32 };

typedef struct {
  Arena *arena;
  Vector bytes;
} FlexBuilder;

// Returns where it starts.
static size_t put(FlexBuilder *self, const void *bytes, size_t size) {
  size_t start = self->bytes.count;
  vector_push(&self->bytes, self->arena, bytes, size, 1);
  return start;
}

static void put_number(FlexBuilder *self, uint64_t number) {
  uint8_t bytes[WIDTH] = {0};
  put(self, bytes, (0 - self->bytes.count) % WIDTH);
  store_u64(bytes, number);
  put(self, bytes, WIDTH);
}

static void put_offset(FlexBuilder *self, size_t target) {
  put_number(self, (self->bytes.count + WIDTH - 1) / WIDTH * WIDTH - target);
}

static void put_type(FlexBuilder *self, uint8_t type) {
  put(self, &(uint8_t){(uint8_t)(type << 2 | WIDTH_CODE)}, 1);
}

static size_t put_list(FlexBuilder *self, Array list) {
  put_number(self, list.count);
  size_t start = put(self, list.bytes, (size_t)list.count * element_bits(list.element) / 8);
  put(self, "", 1);
  return start;
}

static uint8_t type_of_option(const Field *field) {
  if (field_is_list(field)) {
    return field->kind == FIELD_STRING ? FLEX_STRING : FLEX_VECTOR_INT;
  }
  if (field->kind == FIELD_FLOAT) {
    return FLEX_FLOAT;
  }
  return field->kind == FIELD_BOOL ? FLEX_BOOL : FLEX_INT;
}

// A map is searched by halves.
static void sort_by_name(const Node *node, const Attribute **sorted) {
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    uint32_t place = 0;
    for (uint32_t j = 0; j < node->attribute_count; j++) {
      place += strcmp(node->attributes[j].field->name, node->attributes[i].field->name) < 0;
    }
    sorted[place] = &node->attributes[i];
  }
}

Vector flex_map_of_options(const Node *node, Arena *arena) {
  FlexBuilder self = {arena};
  uint32_t count = node->attribute_count;
  const Attribute *sorted[MOST_OPTIONS];
  size_t names[MOST_OPTIONS];
  size_t lists[MOST_OPTIONS];
  sort_by_name(node, sorted);
  for (uint32_t i = 0; i < count; i++) {
    names[i] = put(&self, sorted[i]->field->name, strlen(sorted[i]->field->name) + 1);
    lists[i] = field_is_list(sorted[i]->field) ? put_list(&self, *sorted[i]->list) : 0;
  }
  put_number(&self, count);
  size_t keys = self.bytes.count;
  for (uint32_t i = 0; i < count; i++) {
    put_offset(&self, names[i]);
  }
  put_offset(&self, keys);
  put_number(&self, WIDTH);
  put_number(&self, count);
  size_t map = self.bytes.count;
  for (uint32_t i = 0; i < count; i++) {
    if (field_is_list(sorted[i]->field)) {
      put_offset(&self, lists[i]);
    } else {
      // For a real, these are the bits of a double.
      put_number(&self, (uint64_t)sorted[i]->integer);
    }
  }
  for (uint32_t i = 0; i < count; i++) {
    put_type(&self, type_of_option(sorted[i]->field));
  }
  put_offset(&self, map);
  put_type(&self, FLEX_MAP);
  put(&self, &(uint8_t){WIDTH}, 1);
  return self.bytes;
}
