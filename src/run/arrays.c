#include "run/arrays.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
  char kind;
  size_t size;
  bool big_endian;
} ItemType;

static const char *declared_type(Element element) {
  static const char *const names[ELEMENT_COUNT] = {
      [ELEMENT_BOOL] = "|b1", [ELEMENT_I4] = "|i1",     [ELEMENT_I8] = "|i1",
      [ELEMENT_I16] = "<i2",  [ELEMENT_I32] = "<i4",    [ELEMENT_I48] = "<i8",
      [ELEMENT_F16] = "<f2",  [ELEMENT_F32] = "<f4",    [ELEMENT_SHAPE] = "<i8",
      [ELEMENT_BF16] = "<V2", [ELEMENT_F8E4M3] = "<V1", [ELEMENT_F8E5M2] = "|u1",
  };
  return names[element];
}

const char *array_type_for(const Cells *cells) {
  return cells->holder == HELD_AS_F64 ? "<f8" : declared_type(cells->element);
}

static ItemType item_type(const char *name) {
  bool has_order = name[0] != '\0' && strchr("<>|=", name[0]);
  const char *kind = name + has_order;
  return (ItemType){*kind, *kind ? strtoul(kind + 1, NULL, 10) : 0, name[0] == '>'};
}

size_t array_item_size(const Cells *cells) { return item_type(array_type_for(cells)).size; }

static bool is_integer(ItemType type) {
  bool narrow = type.size == 1 || type.size == 2 || type.size == 4;
  return (type.kind == 'i' && (narrow || type.size == 8)) || (type.kind == 'u' && narrow);
}

// ml_dtypes saves f8e5m2 as a float, and its other types as raw bytes.
static bool is_of_ml_dtypes(Element element, ItemType given) {
  if (element == ELEMENT_F8E5M2) {
    return given.kind == 'f' && given.size == 1;
  }
  return element == ELEMENT_I4 && given.kind == 'V' && given.size == 1;
}

// What the array's items are, or ELEMENT_UNKNOWN if the tensor does not take them. Any integer is
// ELEMENT_I64.
static Element source_element(const Cells *cells, ItemType given, bool lenient) {
  ItemType own = item_type(declared_type(cells->element));
  bool same = given.kind == own.kind && given.size == own.size;
  same |= is_of_ml_dtypes(cells->element, given);
  if (!holds_reals(cells)) {
    return same || (lenient && is_integer(given)) ? ELEMENT_I64 : ELEMENT_UNKNOWN;
  }
  // A type that NumPy lacks may be viewed as its bits.
  if (same || (own.kind == 'V' && given.kind == 'u' && given.size == own.size)) {
    return cells->element;
  }
  if (given.kind == 'f' && given.size == 8 && (lenient || cells->holder == HELD_AS_F64)) {
    return ELEMENT_F64;
  }
  return lenient && given.kind == 'f' && given.size == 4 ? ELEMENT_F32 : ELEMENT_UNKNOWN;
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

static void add_shape(Complaint *complaint, const int64_t *shape, int32_t rank) {
  complain_further(complaint, "[");
  for (int32_t axis = 0; axis < rank; axis++) {
    complain_further(complaint, "%s%" PRId64, axis > 0 ? "," : "", shape[axis]);
  }
  complain_further(complaint, "]");
}

static bool has_shape_of(const Cells *cells, const nnvet_array *array, bool lenient) {
  if (lenient) {
    return (uint64_t)extents_product(array->shape, array->rank) == cells->count;
  }
  bool same = array->rank == cells->rank;
  for (int32_t axis = 0; same && axis < cells->rank; axis++) {
    same = array->shape[axis] == cells->extents[axis];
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
  if (!has_shape_of(cells, array, lenient)) {
    complain(complaint, "the array's shape is ");
    add_shape(complaint, array->shape, array->rank);
    complain_further(complaint, ", expected ");
    add_shape(complaint, cells->extents, cells->rank);
    return false;
  }
  if (array->size / given.size < cells->count) {
    return complain(complaint, "the array is cut short: it has %zu elements, expected %zu",
                    array->size / given.size, cells->count);
  }
  return true;
}

static int64_t sign_extended(uint64_t bits, ItemType type) {
  // The only raw integer is i4.
  size_t width = type.kind == 'V' ? 4 : 8 * type.size;
  unsigned spare = (unsigned)((64 - width) % 64);
  return type.kind != 'u' ? (int64_t)(bits << spare) >> spare : (int64_t)bits;
}

static bool import_integer(const Cells *cells, size_t index, int64_t number, bool lenient,
                           Complaint *complaint) {
  if (cells->element == ELEMENT_BOOL) {
    set_integer(cells, index, number != 0);
    return true;
  }
  int64_t least = least_of(cells->element);
  int64_t most = most_of(cells->element);
  // RESCALE may read these as unsigned.
  bool either_sign = lenient && (cells->element == ELEMENT_I8 || cells->element == ELEMENT_I16);
  set_integer(cells, index, number);
  return (number >= least && number <= (either_sign ? 2 * most + 1 : most)) ||
         complain(complaint,
                  "element %zu is %" PRId64 ", expected %" PRId64 " to %" PRId64 " for %s", index,
                  number, least, most, element_name(cells->element));
}

// Whether each item is already what its holder would hold.
static bool is_held_as(const Cells *cells, ItemType type) {
  ItemType own = item_type(array_type_for(cells));
  bool fills_holder = cells->holder == HELD_AS_F64 ||
                      element_bits(cells->element) == 8 * holder_size(cells->holder);
  return fills_holder && cells->element != ELEMENT_BOOL && type.kind == own.kind &&
         type.size == own.size && type.big_endian != is_little_endian();
}

bool import_array(Cells *cells, Budget *budget, const nnvet_array *array, bool lenient,
                  Complaint *complaint) {
  if (!suits(cells, array, lenient, complaint)) {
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
  ItemType given = item_type(array->type);
  if (cells->count > 0 && is_held_as(cells, given)) {
    memcpy(cells->data, array->data, cells->count * given.size);
    return true;
  }
  Element source = source_element(cells, given, lenient);
  const uint8_t *next = array->data;
  for (size_t i = 0; i < cells->count; i++, next += given.size) {
    uint8_t item[sizeof(uint64_t)] = {0};
    for (size_t byte = 0; byte < given.size; byte++) {
      item[byte] = next[given.big_endian ? given.size - 1 - byte : byte];
    }
    if (holds_reals(cells)) {
      set_real(cells, i, array_number((Array){item, 1, source}, 0));
    } else if (!import_integer(cells, i, sign_extended(load_u64(item), given), lenient,
                               complaint)) {
      cells_release(cells, budget);
      return false;
    }
  }
  return true;
}

void export_items(const Cells *cells, size_t first, size_t count, uint8_t *bytes) {
  size_t size = array_item_size(cells);
  if (count > 0 && is_held_as(cells, item_type(array_type_for(cells)))) {
    memcpy(bytes, (const uint8_t *)cells->data + first * size, count * size);
    return;
  }
  for (size_t i = first; i < first + count; i++) {
    uint64_t bits = cells->holder == HELD_AS_F64 ? 0 : bits_at(cells, i);
    if (cells->holder == HELD_AS_F64) {
      memcpy(&bits, (const double *)cells->data + i, sizeof bits);
    }
    for (size_t byte = 0; byte < size; byte++) {
      *bytes++ = (uint8_t)(bits >> (8 * byte));
    }
  }
}
