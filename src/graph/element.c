#include "graph/element.h"

#include "base/real.h"

static const struct {
  const char *name;
  unsigned bits;
} elements[NAMED_ELEMENTS] = {
    [ELEMENT_UNKNOWN] = {"unknown", 0},
    [ELEMENT_F32] = {"f32", 32},
    [ELEMENT_F16] = {"f16", 16},
    [ELEMENT_BF16] = {"bf16", 16},
    [ELEMENT_F64] = {"f64", 64},
    [ELEMENT_F8E4M3] = {"f8e4m3", 8},
    [ELEMENT_F8E5M2] = {"f8e5m2", 8},
    [ELEMENT_I2] = {"i2", 2},
    [ELEMENT_I4] = {"i4", 4},
    [ELEMENT_I8] = {"i8", 8},
    [ELEMENT_I16] = {"i16", 16},
    [ELEMENT_I32] = {"i32", 32},
    [ELEMENT_I64] = {"i64", 64},
    [ELEMENT_U4] = {"u4", 4},
    [ELEMENT_U8] = {"u8", 8},
    [ELEMENT_U16] = {"u16", 16},
    [ELEMENT_U32] = {"u32", 32},
    [ELEMENT_U64] = {"u64", 64},
    [ELEMENT_BOOL] = {"bool", 8},
    [ELEMENT_C64] = {"c64", 64},
    [ELEMENT_C128] = {"c128", 128},
    [ELEMENT_STRING] = {"string", 0},
    [ELEMENT_RESOURCE] = {"resource", 0},
    [ELEMENT_VARIANT] = {"variant", 0},
    [ELEMENT_GGML_Q4_0] = {"ggml_q4_0", 4},
    [ELEMENT_GGML_Q4_1] = {"ggml_q4_1", 4},
    [ELEMENT_GGML_Q8_0] = {"ggml_q8_0", 8},
    [ELEMENT_GGML_Q8_1] = {"ggml_q8_1", 8},
    [ELEMENT_MXFP4] = {"mxfp4", 4},
    [ELEMENT_MXINT8] = {"mxint8", 8},
#ifndef NNVET_GATE
    [ELEMENT_I48] = {"i48", 48},
    [ELEMENT_SHAPE] = {"shape", 64},
    [ELEMENT_F8E8M0] = {"f8e8m0", 8},
    [ELEMENT_F6E2M3] = {"f6e2m3", 6},
    [ELEMENT_F6E3M2] = {"f6e3m2", 6},
    [ELEMENT_F4E2M1] = {"f4e2m1", 4},
    [ELEMENT_BLOCK_SCALED] = {"block_scaled", 0},
    [ELEMENT_F8E4M3FNUZ] = {"f8e4m3fnuz", 8},
    [ELEMENT_F8E5M2FNUZ] = {"f8e5m2fnuz", 8},
    [ELEMENT_U2] = {"u2", 2},
    [ELEMENT_BS32_F8E4M3] = {"bs32_f8e4m3", 8},
    [ELEMENT_BS32_F8E5M2] = {"bs32_f8e5m2", 8},
    [ELEMENT_BS32_F6E2M3] = {"bs32_f6e2m3", 6},
    [ELEMENT_BS32_F6E3M2] = {"bs32_f6e3m2", 6},
    [ELEMENT_BS32_F4E2M1] = {"bs32_f4e2m1", 4},
    [ELEMENT_BS32_MXINT8] = {"bs32_mxint8", 8},
#endif
};

static bool has_one_bit(uint64_t set) { return set != 0 && (set & (set - 1)) == 0; }

Element element_of_type(TypeSet type) {
  bool is_single = has_one_bit(type) && (type & ANY_TYPE);
  return is_single ? (Element)real_exponent((double)(int64_t)type) : ELEMENT_UNKNOWN;
}

const char *element_name(Element element) { return elements[element].name; }

Element element_named(Text name) {
  for (Element element = ELEMENT_F32; element < (Element)NAMED_ELEMENTS; element++) {
    if (text_is(name, elements[element].name)) {
      return element;
    }
  }
  return ELEMENT_UNKNOWN;
}

unsigned element_bits(Element element) { return elements[element].bits; }

unsigned ggml_block_bytes(Element element) {
  // A 16-bit scale, and for the _1 types a 16-bit offset.
  unsigned header = element == ELEMENT_GGML_Q4_1 || element == ELEMENT_GGML_Q8_1 ? 4 : 2;
  return header + GGML_BLOCK_SIZE * element_bits(element) / 8;
}

const char *container_name(Container container) {
  static const char *const names[CONTAINER_COUNT] = {
      "tensor",  "sequence",   "optional", "optional_sequence",
      "int_map", "string_map", "int_maps", "string_maps",
      "sparse",  "nested"};
  return names[container];
}

Container container_of_set(Containers set) {
  return has_one_bit(set) && (set & ANY_CONTAINER) ? (Container)real_exponent(set)
                                                   : CONTAINER_COUNT;
}

// Moves the fields into a float's, and then makes up for the larger bias of its exponent.
static float widen_f16(uint32_t bits) {
  uint32_t sign = (bits & 0x8000) << 16;
  uint32_t magnitude = (bits & 0x7FFF) << 13;
  if ((bits & 0x7C00) == 0x7C00) {
    return f32_of_bits(sign | magnitude | 0x7F800000);
  }
  return f32_of_bits(sign | magnitude) * 0x1p112F;
}

// It has no infinity, and one NaN of each sign.
static float widen_f8e4m3(uint32_t bits) {
  if ((bits & 0x7F) == 0x7F) {
    return f32_of_bits(0x7FC00000);
  }
  return f32_of_bits((bits & 0x80) << 24 | (bits & 0x7F) << 20) * 0x1p120F;
}

double array_number(Array array, size_t index) {
  switch (array.element) {
  case ELEMENT_F32:
  case ELEMENT_F64:
    return array_real(array, index);
  case ELEMENT_F16:
    return widen_f16(load_u16(array.bytes + 2 * index));
  case ELEMENT_BF16:
    return f32_of_bits((uint32_t)load_u16(array.bytes + 2 * index) << 16);
  case ELEMENT_F8E5M2:
    return widen_f16((uint32_t)array.bytes[index] << 8);
  case ELEMENT_F8E4M3:
    return widen_f8e4m3(array.bytes[index]);
  case ELEMENT_I4:
    return ((array.bytes[index / 2] >> (index % 2 * 4) & 0xF) ^ 8) - 8;
  default:
    return (double)array_integer(array, index);
  }
}
