#include "run/arrays.h"

#include <inttypes.h>
#include <stdlib.h>

#include "graph/scaled.h"
#include "host/paged_file.h"
#include "run/codes.h"
#include "run/items.h"

enum { BYTES_AT_ONCE = 1 << 16 };

typedef struct {
  char kind;
  size_t size;
  bool big_endian;
} ItemType;

static const char *declared_type(Element element) {
  static const char *const names[ELEMENT_COUNT] = {
      [ELEMENT_BOOL] = "|b1",   [ELEMENT_I4] = "|i1",     [ELEMENT_I8] = "|i1",
      [ELEMENT_I16] = "<i2",    [ELEMENT_I32] = "<i4",    [ELEMENT_I48] = "<i8",
      [ELEMENT_F16] = "<f2",    [ELEMENT_F32] = "<f4",    [ELEMENT_SHAPE] = "<i8",
      [ELEMENT_BF16] = "<V2",   [ELEMENT_F8E4M3] = "<V1", [ELEMENT_F8E5M2] = "|u1",
      [ELEMENT_I64] = "<i8",    [ELEMENT_F8E8M0] = "<V1", [ELEMENT_MXINT8] = "|u1",
      [ELEMENT_F6E2M3] = "|u1", [ELEMENT_F6E3M2] = "|u1", [ELEMENT_F4E2M1] = "|u1",
  };
  return names[unscaled_element(element)];
}

const char *array_type_for(const Cells *cells) {
  return cells->holder == HELD_AS_F64 ? "<f8" : declared_type(cells->element);
}

static ItemType item_type(const char *name) {
  bool has_order = name[0] != '\0' && strchr("<>|=", name[0]);
  const char *kind = name + has_order;
  return (ItemType){*kind, *kind ? strtoul(kind + 1, NULL, 10) : 0, name[0] == '>'};
}

// How far apart the elements of an array lie. Codes share the bytes of uint8.
static size_t bits_apart(const Cells *cells, ItemType type) {
  Element element = unscaled_element(cells->element);
  bool is_packed = is_coded(element) && type.kind == 'u' && type.size == 1;
  return is_packed ? element_bits(element) : 8 * type.size;
}

// Saturates.
static size_t bytes_for(size_t count, size_t bits) {
  size_t size = 0;
  bool overflows = __builtin_mul_overflow(count / 8, bits, &size) ||
                   __builtin_add_overflow(size, (count % 8 * bits + 7) / 8, &size);
  return overflows ? SIZE_MAX : size;
}

static size_t items_at_once(ItemType type) {
  return type.size > 1 ? BYTES_AT_ONCE / type.size : BYTES_AT_ONCE;
}

// The array has whole bytes for each row, though its codes are one stream with no gaps.
static Shape shape_as(const Cells *cells, ItemType type, Extent *extents) {
  size_t bits = bits_apart(cells, type);
  for (int32_t axis = 0; axis < cells->rank; axis++) {
    bool shrinks = bits < 8 && axis + 1 == cells->rank;
    extents[axis] = shrinks ? (Extent)bytes_for(last_extent(cells), bits) : cells->extents[axis];
  }
  return (Shape){extents, cells->rank, NO_OWNER};
}

Shape array_shape_for(const Cells *cells, Extent *extents) {
  return shape_as(cells, item_type(array_type_for(cells)), extents);
}

size_t array_size_for(const Cells *cells) {
  ItemType type = item_type(array_type_for(cells));
  size_t bits = bits_apart(cells, type);
  if (bits >= 8 || cells->rank == 0 || cells->count == 0) {
    return bytes_for(cells->count, bits);
  }
  return cells->count / last_extent(cells) * bytes_for(last_extent(cells), bits);
}

int64_t elements_in_row(const Cells *cells, const char *type, int64_t items) {
  size_t bits = bits_apart(cells, item_type(type));
  return bits > 0 && bits < 8 && items > 0 && items <= INT32_MAX ? items * 8 / (int64_t)bits
                                                                 : items;
}

static bool is_integer(ItemType type) {
  bool narrow = type.size == 1 || type.size == 2 || type.size == 4;
  return (type.kind == 'i' && (narrow || type.size == 8)) || (type.kind == 'u' && narrow);
}

// ml_dtypes saves f8e5m2 as a float, and its other types as raw bytes.
static bool is_of_ml_dtypes(Element element, ItemType given) {
  if (element == ELEMENT_F8E5M2) {
    return given.kind == 'f' && given.size == 1;
  }
  return (type_of_element(element) & (I4 | F6E2M3 | F6E3M2 | F4E2M1)) && given.kind == 'V' &&
         given.size == 1;
}

static Element integer_element(ItemType type) {
  static const Element elements[][sizeof(int64_t) + 1] = {
      {[1] = ELEMENT_I8, [2] = ELEMENT_I16, [4] = ELEMENT_I32, [8] = ELEMENT_I64},
      {[1] = ELEMENT_U8, [2] = ELEMENT_U16, [4] = ELEMENT_U32},
  };
  return type.kind == 'b' ? ELEMENT_BOOL : elements[type.kind == 'u'][type.size];
}

// What the array's items are, or ELEMENT_UNKNOWN if the tensor does not take them.
static Element source_element(const Cells *cells, ItemType given, bool lenient) {
  ItemType own = item_type(declared_type(cells->element));
  bool same = given.kind == own.kind && given.size == own.size;
  same |= is_of_ml_dtypes(cells->element, given);
  if (!holds_reals(cells)) {
    return same || (lenient && is_integer(given)) ? integer_element(given) : ELEMENT_UNKNOWN;
  }
  // A type that NumPy lacks may be viewed as its bits.
  if (same || (own.kind == 'V' && given.kind == 'u' && given.size == own.size)) {
    return cells->element;
  }
  // No number is rounded to a code by itself, since that takes the scale of its block.
  bool converts = lenient && !(is_coded(cells->element) && needs_rounding(cells));
  if (given.kind == 'f' && given.size == 8 && (converts || cells->holder == HELD_AS_F64)) {
    return ELEMENT_F64;
  }
  return converts && given.kind == 'f' && given.size == 4 ? ELEMENT_F32 : ELEMENT_UNKNOWN;
}

static void add_type(Complaint *complaint, const char *name) {
  ItemType type = item_type(name);
  const char *kinds[] = {"int", "uint", "float", "complex"};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    if (type.kind == kinds[i][0]) {
      complain_further(complaint, "%s%zu ", kinds[i], 8 * type.size);
    }
  }
  complain_further(complaint, "%s'%s'", type.kind == 'b' ? "bool " : "", name);
}

void complain_of_shape(Complaint *complaint, const int64_t *shape, int32_t rank) {
  complain_further(complaint, "[");
  for (int32_t axis = 0; axis < rank; axis++) {
    const char *joint = axis > 0 ? "," : "";
    if (extent_known(shape[axis])) {
      complain_further(complaint, "%s%" PRId64, joint, shape[axis]);
    } else {
      complain_further(complaint, "%s?", joint);
    }
  }
  complain_further(complaint, "]");
}

static bool has_shape(const nnvet_array *array, Shape shape, bool lenient) {
  if (lenient) {
    return extents_product(array->shape, array->rank) == extents_product(shape.extents, shape.rank);
  }
  bool same = array->rank == shape.rank;
  for (int32_t axis = 0; same && axis < shape.rank; axis++) {
    same = array->shape[axis] == shape.extents[axis];
  }
  return same;
}

static bool suits(const Cells *cells, const nnvet_array *array, bool lenient,
                  Complaint *complaint) {
  ItemType given = item_type(array->type);
  if (given.size == 0 || source_element(cells, given, lenient) == ELEMENT_UNKNOWN) {
    complain(complaint, "the array's type is ");
    add_type(complaint, array->type);
    complain_further(complaint, ", expected ");
    add_type(complaint, declared_type(cells->element));
    return complain_further(complaint, " for %s", element_name(cells->element));
  }
  Extent extents[MAX_RANK];
  size_t bits = bits_apart(cells, given);
  if (!has_shape(array, shape_as(cells, given, extents), lenient)) {
    complain(complaint, "the array's shape is ");
    complain_of_shape(complaint, array->shape, array->rank);
    complain_further(complaint, ", expected ");
    complain_of_shape(complaint, extents, cells->rank);
    return bits < 8 && complain_further(complaint, ", with %zu bits for each element", bits);
  }
  if (array->size < bytes_for(cells->count, bits)) {
    return complain(complaint, "the array is cut short: it has %zu elements, expected %zu",
                    bits < 8 ? array->size * 8 / bits : array->size / given.size, cells->count);
  }
  return true;
}

// Items that may not fit their tensor. Returns false if one does not.
static bool check_range(const Cells *cells, size_t first, Array items, bool lenient,
                        Complaint *complaint) {
  int64_t least = least_of(cells->element);
  int64_t most = most_of(cells->element);
  // RESCALE may read these as unsigned.
  bool either_sign = lenient && (cells->element == ELEMENT_I8 || cells->element == ELEMENT_I16);
  for (size_t i = 0; i < items.count; i++) {
    int64_t number = array_integer(items, i);
    if (number < least || number > (either_sign ? 2 * most + 1 : most)) {
      return complain(complaint,
                      "element %zu is %" PRId64 ", expected %" PRId64 " to %" PRId64 " for %s",
                      first + i, number, least, most, element_name(cells->element));
    }
  }
  return true;
}

static bool may_not_fit(const Cells *cells, Element source) {
  return !holds_reals(cells) && cells->element != ELEMENT_BOOL && source != cells->element;
}

// Makes the items little-endian, and extends the sign of ml_dtypes' i4, the only raw integer.
static void normalize(uint8_t *items, size_t count, ItemType type, bool is_raw_integer) {
  for (size_t i = 0; i < count; i++) {
    if (is_raw_integer) {
      items[i] = (uint8_t)(((items[i] & 0xFU) ^ 8) - 8);
    } else {
      reverse_bytes(items + i * type.size, type.size);
    }
  }
}

static bool import_items(const Cells *cells, GivenArray given, bool lenient, Complaint *complaint) {
  ItemType type = item_type(given.array->type);
  Element source = source_element(cells, type, lenient);
  size_t bits = bits_apart(cells, type);
  bool is_raw_integer = type.kind == 'V' && !holds_reals(cells);
  bool is_odd = (type.big_endian && type.size > 1) || is_raw_integer;
  bool is_direct = is_packed_as_held(cells, source) && !is_odd && !may_not_fit(cells, source);
  size_t most = is_direct ? cells->count : items_at_once(type);
  _Alignas(VECTOR_ALIGNMENT) uint8_t buffer[BYTES_AT_ONCE];
  for (size_t first = 0; first < cells->count; first += most) {
    size_t count = cells->count - first < most ? cells->count - first : most;
    uint8_t *room = is_direct ? cells->data : buffer;
    const uint8_t *items = (const uint8_t *)given.array->data + bytes_for(first, bits);
    items = paged_file_peek(given.pager, items, bytes_for(count, bits), room);
    if ((is_direct || is_odd) && items != room) {
      items = memcpy(room, items, count * type.size);
    }
    if (is_odd) {
      normalize(room, count, type, is_raw_integer);
    }
    if (may_not_fit(cells, source) &&
        !check_range(cells, first, (Array){items, (uint32_t)count, source}, lenient, complaint)) {
      return false;
    }
    if (is_coded(source)) {
      unpack_codes(cells, first, count, (unsigned)bits, items);
    } else if (!is_direct) {
      unpack_items(cells, first, count, source, items);
    }
  }
  return true;
}

static bool suits_scales(const Cells *cells, const nnvet_array *array, bool lenient,
                         Complaint *complaint) {
  if (!has_scales(cells) || !array) {
    const char *lack = array ? "has no scales" : "needs its scales too";
    return has_scales(cells) == (array != NULL) ||
           complain(complaint, "a tensor of %s %s", element_name(cells->element), lack);
  }
  Extent extents[MAX_RANK];
  Cells scales = scales_of(cells, extents);
  Complaint reason;
  return suits(&scales, array, lenient, &reason) ||
         complain(complaint, "in its scales, %s", reason.text);
}

static bool import_parts(const Cells *cells, GivenArray values, GivenArray scales, bool lenient,
                         Complaint *complaint) {
  Cells part = values_of(cells);
  if (!import_items(&part, values, lenient, complaint)) {
    return false;
  }
  Extent extents[MAX_RANK];
  part = scales.array ? scales_of(cells, extents) : part;
  return !scales.array || import_items(&part, scales, lenient, complaint);
}

bool import_array(Cells *cells, Budget *budget, GivenArray values, GivenArray scales, bool lenient,
                  Complaint *complaint) {
  Cells plain = values_of(cells);
  if (!suits(&plain, values.array, lenient, complaint) ||
      !suits_scales(cells, scales.array, lenient, complaint)) {
    return false;
  }
  if (budget->used + cells_size(cells) > budget->limit) {
    return complain(complaint,
                    "its %" PRIu64 " bytes do not fit in the %" PRIu64 " that are allowed",
                    cells_size(cells), budget->limit);
  }
  if (!cells_allocate(cells, budget)) {
    return complain(complaint, "out of memory");
  }
  if (!import_parts(cells, values, scales, lenient, complaint)) {
    cells_release(cells, budget);
  }
  return cells->data != NULL;
}

void export_array(const Cells *cells, void *bytes) {
  ItemType type = item_type(array_type_for(cells));
  size_t used = bytes_for(cells->count, bits_apart(cells, type));
  pack_items(cells, 0, cells->count, type.size, bytes);
  if (used < array_size_for(cells)) {
    memset((char *)bytes + used, 0, array_size_for(cells) - used);
  }
}

void write_items(const Cells *cells, FILE *out) {
  ItemType type = item_type(array_type_for(cells));
  if (!needs_rounding(cells) && is_little_endian()) {
    fwrite(cells->data, type.size, cells->count, out);
    return;
  }
  _Alignas(VECTOR_ALIGNMENT) uint8_t buffer[BYTES_AT_ONCE];
  size_t bits = bits_apart(cells, type);
  size_t most = items_at_once(type);
  for (size_t first = 0; first < cells->count; first += most) {
    size_t count = cells->count - first < most ? cells->count - first : most;
    pack_items(cells, first, count, type.size, buffer);
    fwrite(buffer, 1, bytes_for(count, bits), out);
  }
  for (size_t at = bytes_for(cells->count, bits); at < array_size_for(cells); at++) {
    fputc(0, out);
  }
}
