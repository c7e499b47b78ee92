#include "formats/wire/flexbuffer.h"

static int type_of(Flex value) { return value.packed_type >> 2; }
static uint8_t target_width(Flex value) { return (uint8_t)(1U << (value.packed_type & 3U)); }

static uint64_t read_unsigned(FlexBuffer *self, size_t at, uint64_t width) {
  bool is_width = width == 1 || width == 2 || width == 4 || width == 8;
  if (!is_width || at > self->size || width > self->size - at) {
    self->damaged = true;
    return 0;
  }
  uint64_t value = 0;
  for (size_t i = 0; i < width; i++) {
    value |= (uint64_t)self->bytes[at + i] << (8 * i);
  }
  return value;
}

static size_t step_back(FlexBuffer *self, size_t at, uint64_t distance) {
  if (distance > at) {
    self->damaged = true;
    return 0;
  }
  return at - (size_t)distance;
}

static size_t follow_offset(FlexBuffer *self, size_t at, uint64_t width) {
  return step_back(self, at, read_unsigned(self, at, width));
}

// Vectors keep their length, and maps their keys, in the words before their first element.
static size_t word_before(FlexBuffer *self, Flex vector, size_t words) {
  size_t first = follow_offset(self, vector.position, vector.width);
  return step_back(self, first, (uint64_t)words * target_width(vector));
}

Flex flex_root(FlexBuffer *self) {
  if (self->size < 3) {
    self->damaged = true;
    return (Flex){0};
  }
  uint8_t width = self->bytes[self->size - 1];
  return (Flex){step_back(self, self->size - 2, width), width, self->bytes[self->size - 2]};
}

bool flex_is_map(Flex value) { return type_of(value) == FLEX_MAP; }

size_t flex_length(FlexBuffer *self, Flex vector) {
  if (type_of(vector) < FLEX_MAP || type_of(vector) > FLEX_VECTOR_FLOAT) {
    return 0;
  }
  uint64_t length = read_unsigned(self, word_before(self, vector, 1), target_width(vector));
  self->damaged |= length > self->size || length * target_width(vector) > self->size;
  return self->damaged ? 0 : (size_t)length;
}

Flex flex_element(FlexBuffer *self, Flex vector, size_t index) {
  size_t first = word_before(self, vector, 0);
  uint8_t width = target_width(vector);
  Flex element = {first + index * width, width};
  if (type_of(vector) >= FLEX_VECTOR_INT) {
    element.packed_type = (uint8_t)((type_of(vector) - FLEX_VECTOR_INT + FLEX_INT) << 2);
  } else {
    size_t types = first + flex_length(self, vector) * width;
    element.packed_type = (uint8_t)read_unsigned(self, types + index, 1);
  }
  return element;
}

Flex flex_lookup(FlexBuffer *self, Flex map, const char *key) {
  size_t length = flex_length(self, map);
  size_t keys = follow_offset(self, word_before(self, map, 3), target_width(map));
  uint64_t key_width = read_unsigned(self, word_before(self, map, 2), target_width(map));
  size_t key_size = strlen(key) + 1;
  // Kernels bisect the keys, and so miss some if they are not sorted.
  size_t low = 0;
  size_t high = length;
  while (low < high && !self->damaged) {
    size_t middle = low + (high - low) / 2;
    size_t at = follow_offset(self, keys + middle * (size_t)key_width, key_width);
    if (self->damaged) {
      break;
    }
    size_t comparable = key_size < self->size - at ? key_size : self->size - at;
    int order = memcmp(key, self->bytes + at, comparable);
    if (order == 0 && comparable == key_size) {
      return flex_element(self, map, middle);
    }
    high = order < 0 ? middle : high;
    low = order < 0 ? low : middle + 1;
  }
  return (Flex){0};
}

Text flex_string(FlexBuffer *self, Flex value) {
  if (type_of(value) != FLEX_STRING) {
    return (Text){0};
  }
  size_t first = word_before(self, value, 0);
  uint64_t length = read_unsigned(self, word_before(self, value, 1), target_width(value));
  self->damaged |= length > self->size - first;
  return self->damaged ? (Text){0} : (Text){(const char *)self->bytes + first, (size_t)length};
}

static Flex make_direct(FlexBuffer *self, Flex value) {
  if (type_of(value) < FLEX_INDIRECT_INT || type_of(value) > FLEX_INDIRECT_FLOAT) {
    return value;
  }
  return (Flex){follow_offset(self, value.position, value.width), target_width(value),
                (uint8_t)((type_of(value) - FLEX_INDIRECT_INT + FLEX_INT) << 2)};
}

static int64_t direct_integer(FlexBuffer *self, Flex value) {
  if (type_of(value) != FLEX_INT && type_of(value) != FLEX_UINT && type_of(value) != FLEX_BOOL) {
    return 0;
  }
  uint64_t bits = read_unsigned(self, value.position, value.width);
  if (type_of(value) != FLEX_INT || self->damaged) {
    return (int64_t)bits;
  }
  uint64_t sign = UINT64_C(1) << (8 * value.width - 1);
  return (int64_t)((bits ^ sign) - sign);
}

double flex_real(FlexBuffer *self, Flex value) {
  value = make_direct(self, value);
  if (type_of(value) != FLEX_FLOAT) {
    return (double)direct_integer(self, value);
  }
  read_unsigned(self, value.position, value.width);
  if (self->damaged || value.width < 4) {
    return 0;
  }
  const uint8_t *at = self->bytes + value.position;
  return value.width == 4 ? load_f32(at) : load_f64(at);
}

int64_t flex_integer(FlexBuffer *self, Flex value) {
  value = make_direct(self, value);
  if (type_of(value) != FLEX_FLOAT) {
    return direct_integer(self, value);
  }
  double real = flex_real(self, value);
  return real > -0x1p62 && real < 0x1p62 ? (int64_t)real : 0;
}
