// A bounds-checked reader for the flat FlexBuffer maps in which custom operators keep their
// options.
#ifndef NNVET_FORMATS_WIRE_FLEXBUFFER_H
#define NNVET_FORMATS_WIRE_FLEXBUFFER_H

#include "base/base.h"

enum {
  FLEX_INT = 1,
  FLEX_UINT = 2,
  FLEX_FLOAT = 3,
  FLEX_STRING = 5,
  FLEX_INDIRECT_INT = 6,
  FLEX_INDIRECT_FLOAT = 8,
  FLEX_MAP = 9,
  FLEX_VECTOR = 10,
  FLEX_VECTOR_INT = 11,
  FLEX_VECTOR_FLOAT = 13,
  FLEX_BOOL = 26,
};

typedef struct {
  const uint8_t *bytes;
  size_t size;
  bool damaged; // sticky; whatever is damaged reads as null
} FlexBuffer;

// The zeroed value is null.
typedef struct {
  size_t position;
  uint8_t width; // of the slot at `position`
  uint8_t packed_type;
} Flex;

Flex flex_root(FlexBuffer *self);
static inline bool flex_is_null(Flex value) { return value.packed_type >> 2 == 0; }
bool flex_is_map(Flex value);
Flex flex_lookup(FlexBuffer *self, Flex map, const char *key);
// The length of a vector or map, and 0 for anything else.
size_t flex_length(FlexBuffer *self, Flex vector);
// `index` must be below the length.
Flex flex_element(FlexBuffer *self, Flex vector, size_t index);
// Empty for anything but a string.
Text flex_string(FlexBuffer *self, Flex value);
// Numbers and booleans convert to each other. Anything else is 0.
int64_t flex_integer(FlexBuffer *self, Flex value);
double flex_real(FlexBuffer *self, Flex value);

#endif
