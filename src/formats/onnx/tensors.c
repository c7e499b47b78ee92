// Reads a constant in any of its encodings. The engine compares its size with its shape.
#include "formats/onnx/reader.h"

// Longer lists of varints are weights, unless their type is one for indices.
enum { MOST_VARINTS_DECODED = 1024 };

static void read_dims(OnnxReader *reader, Span message, uint32_t dims, Value *value) {
  Extent extents[MAX_RANK];
  size_t rank = 0;
  for (ProtoField field; proto_field(&message, &field);) {
    if (field.tag == PROTO_TAG(dims, WIRE_VARINT)) {
      extents[rank++ % MAX_RANK] = number((int64_t)field.number).encoded;
    }
    while (field.tag == PROTO_TAG(dims, WIRE_BYTES) &&
           proto_varint(&field.bytes, &field.number, NULL)) {
      extents[rank++ % MAX_RANK] = number((int64_t)field.number).encoded;
    }
  }
  value->extents = onnx_may_have_rank(reader, rank)
                       ? arena_copy(reader->arena, extents, rank, sizeof *extents)
                       : NULL;
  value->rank = value->extents ? (int32_t)rank : UNKNOWN_RANK;
}

static uint64_t dense_size(const Value *value) {
  Extent size = bytes_of_elements(value->element, extents_product(value->extents, value->rank));
  return size > 0 ? (uint64_t)size : 0;
}

static void take_array(Value *value, Array items) {
  value->data = items.bytes;
  value->data_size = (uint64_t)items.count * element_bits(items.element) / 8;
}

// Each varint holds one element, or one byte of packed ones.
static void read_varints(OnnxReader *reader, Span message, uint32_t field, Value *value) {
  static const uint8_t of_size[] = {ELEMENT_U8, ELEMENT_U8,
                                    ELEMENT_U16, [4] = ELEMENT_U32, [8] = ELEMENT_U64};
  Element unit = of_size[element_bits(value->element) / 8];
  size_t count = onnx_count_varints(message, field);
  if (TYPE_BIT(value->element) & (F6E2M3 | F6E3M2)) {
    value->data_size = (uint64_t)bytes_of_elements(value->element, (Extent)count);
  } else if (count <= MOST_VARINTS_DECODED || (TYPE_BIT(value->element) & (I32 | I64))) {
    take_array(value, onnx_varints(reader, message, field, unit));
  } else {
    value->data_size = (uint64_t)count * element_bits(unit) / 8;
  }
}

static void read_listed_data(OnnxReader *reader, Span message, Value *value) {
  TypeSet type = TYPE_BIT(value->element);
  if (type & (F32 | C64)) {
    take_array(value, onnx_reals(reader, message, ONNX_TENSOR_FLOATS, ELEMENT_F32));
  } else if (type & (F64 | C128)) {
    take_array(value, onnx_reals(reader, message, ONNX_TENSOR_DOUBLES, ELEMENT_F64));
  } else if (type & (U32 | U64)) {
    read_varints(reader, message, ONNX_TENSOR_UINT64S, value);
  } else {
    read_varints(reader, message, type == I64 ? ONNX_TENSOR_INT64S : ONNX_TENSOR_INT32S, value);
  }
}

// Returns false unless it is all digits.
static bool parse_count(Text digits, uint64_t *count) {
  *count = 0;
  for (size_t i = 0; i < digits.length; i++) {
    if (digits.chars[i] < '0' || digits.chars[i] > '9' || *count > INT64_MAX / 10 - 1) {
      return false;
    }
    *count = *count * 10 + (uint64_t)(digits.chars[i] - '0');
  }
  return digits.length > 0;
}

// Returns the key of an entry that is no number, and gives its value in `bad_entry`.
static Text parse_external(OnnxReader *reader, Span message, ExternalData *external,
                           Text *bad_entry) {
  for (ProtoField field; onnx_next(reader, &message, &field);) {
    if (field.tag != ONNX_TENSOR_EXTERNAL) {
      continue;
    }
    Text key = span_text(proto_find(field.bytes, ONNX_ENTRY_KEY));
    Text entry = span_text(proto_find(field.bytes, ONNX_ENTRY_VALUE));
    bool is_offset = text_is(key, "offset");
    if (text_is(key, "location")) {
      external->location = entry;
    } else if ((is_offset || text_is(key, "length")) &&
               !parse_count(entry, is_offset ? &external->offset : &external->size)) {
      *bad_entry = entry;
      return key;
    }
  }
  return (Text){0};
}

static void read_external(OnnxReader *reader, Span message, Value *value, Place place) {
  ExternalData external = {.graph = place.graph, .value = place.value};
  Text entry = {0};
  Text key = parse_external(reader, message, &external, &entry);
  // Some writers give 0 for a length that they leave to the shape.
  external.size = external.size == 0 || key.chars ? dense_size(value) : external.size;
  value->data_size = external.size;
  if (key.chars) {
    reading_report(reader->reading, "tensor/external-data", place,
                   SAY("the {} of {} is {}, expected a count of bytes", arg(key),
                       value_arg(place.value), arg(entry)));
    value->damaged = true;
  } else {
    vector_push(&reader->externals, reader->arena, &external, 1, sizeof external);
  }
}

// Returns whether that place in that file was not yet among `seen`.
static bool claim_place(OnnxReader *reader, Names *files, Names *seen, const ExternalData *data) {
  names_claim(files, reader->arena, data->location, (uint32_t)files->count);
  NumberKey key = {{names_get(files, data->location), data->offset}};
  return names_claim_key(seen, reader->arena, key, 0) == NO_INDEX;
}

void onnx_list_other_externals(OnnxReader *reader) {
  Names files = {0};
  Names seen = {0};
  for (size_t i = 0; i < reader->externals.count; i++) {
    claim_place(reader, &files, &seen, (const ExternalData *)reader->externals.items + i);
  }
  for (size_t i = 0; i < reader->located_tensors.count; i++) {
    Span tensor = ((const Span *)reader->located_tensors.items)[i];
    ExternalData external = {.graph = NO_INDEX, .value = NO_INDEX};
    if (!onnx_is_external(tensor) || parse_external(reader, tensor, &external, &(Text){0}).chars ||
        !claim_place(reader, &files, &seen, &external)) {
      continue;
    }
    Value value = {.element = onnx_element((uint32_t)onnx_number(tensor, ONNX_TENSOR_TYPE))};
    read_dims(reader, tensor, ONNX_TENSOR_DIMS, &value);
    external.size = external.size == 0 ? dense_size(&value) : external.size;
    vector_push(&reader->externals, reader->arena, &external, 1, sizeof external);
  }
}

static void check_string_count(OnnxReader *reader, Value *value, uint64_t count, Place place) {
  Extent needed = extents_product(value->extents, value->rank);
  if (needed >= 0 && count != (uint64_t)needed) {
    onnx_report(reader, NULL, "tensor/data-size", place,
                SAY("{} has {} string{s}, but its shape {} takes {}", value_arg(place.value),
                    arg(count), arg(stored_shape(value)), arg(needed)));
    value->damaged = true;
  }
}

Value onnx_read_tensor(OnnxReader *reader, Span tensor, Place place) {
  Value value = {.constant = true};
  int32_t type = 0;
  Span dims = {0};
  Storage storage = {0};
  Span rest = tensor;
  Span before = rest;
  for (ProtoField field; proto_field(&rest, &field); before = rest) {
    if (field.tag >> 3 == ONNX_TENSOR_DIMS) {
      span_extend(&dims, before, rest);
    } else if (field.tag == ONNX_TENSOR_TYPE) {
      type = (int32_t)field.number;
    } else if (field.tag == ONNX_TENSOR_NAME) {
      value.name = span_text(field.bytes);
    } else {
      span_extend(&storage.fields, before, rest);
      onnx_note_storage(&storage, field);
    }
  }
  read_dims(reader, dims, ONNX_TENSOR_DIMS, &value);
  value.element = onnx_element((uint32_t)type);
  if (value.element == ELEMENT_UNKNOWN) {
    reading_report(
        reader->reading, "file/type", place,
        SAY("{} has type {}, which is not in the schema", value_arg(place.value), arg(type)));
    value.damaged = true;
  } else if (storage.is_located && onnx_is_external(storage.fields)) {
    read_external(reader, storage.fields, &value, place);
  } else if (value.element == ELEMENT_STRING) {
    check_string_count(reader, &value, storage.string_count, place);
  } else if (span_size(storage.raw) > 0) {
    value.data = storage.raw.next;
    value.data_size = span_size(storage.raw);
  } else {
    read_listed_data(reader, storage.fields, &value);
  }
  if (!value.damaged) {
    onnx_check_storage(reader, &storage, &value, place);
  }
  return value;
}

static bool holds_its_elements(const Value *value) {
  return value->element == ELEMENT_STRING || value->data_size == dense_size(value);
}

// The place of a sparse element in the dense tensor, or -1 if it lies outside.
static Extent dense_position(const Value *dense, const Value *indices, Extent ordinal) {
  Array items = {indices->data, 0, ELEMENT_I64};
  if (indices->rank == 1) {
    Extent position = array_integer(items, (size_t)ordinal);
    return position < extents_product(dense->extents, dense->rank) ? position : -1;
  }
  Extent position = 0;
  for (int32_t axis = 0; axis < dense->rank; axis++) {
    Extent index = array_integer(items, (size_t)(ordinal * dense->rank + axis));
    if (index < 0 || index >= dense->extents[axis]) {
      return -1;
    }
    position = extent_add(extent_multiply(position, dense->extents[axis]), index);
  }
  return position;
}

// Returns what is wrong, or NULL.
static const char *sparse_fault(const Value *dense, const Value *values, const Value *indices) {
  if (values->rank != 1 || values->extents[0] < 0 || !holds_its_elements(values)) {
    return "its values are not a vector with data to match";
  }
  Extent count = values->extents[0];
  if (!indices) {
    return count > 0 ? "it has values but no indices" : NULL;
  }
  bool fits = indices->rank == 1 ||
              (indices->rank == 2 && indices->extents[1] == dense->rank && dense->rank > 0);
  if (indices->element != ELEMENT_I64 || !fits || indices->extents[0] != count ||
      !holds_its_elements(indices)) {
    return "its indices are not i64, with one position or one row of coordinates for each value";
  }
  Extent previous = -1;
  for (Extent i = 0; indices->data && i < count; i++) {
    Extent position = dense_position(dense, indices, i);
    if (position <= previous) {
      return position < 0 ? "an index lies outside its shape" : "its indices do not ascend";
    }
    previous = position;
  }
  return NULL;
}

Value onnx_read_sparse_tensor(OnnxReader *reader, Span tensor, Place place) {
  Span index_message = onnx_message(reader, tensor, ONNX_SPARSE_INDICES);
  size_t externals = reader->externals.count;
  Value values = onnx_read_tensor(reader, onnx_message(reader, tensor, ONNX_SPARSE_VALUES), place);
  Value indices = index_message.next ? onnx_read_tensor(reader, index_message, place) : (Value){0};
  // The parts are no values of the graph, so their data is listed with that of other such tensors.
  reader->externals.count = externals;
  page_in(reader->reading->pager, indices.data, indices.data_size);
  Value dense = {values.name, .element = values.element, .constant = true,
                 .damaged = values.damaged || indices.damaged};
  read_dims(reader, tensor, ONNX_SPARSE_DIMS, &dense);
  dense.data_size = dense_size(&dense);
  const char *fault = dense.damaged || !reading_goes_on(reader->reading)
                          ? NULL
                          : sparse_fault(&dense, &values, index_message.next ? &indices : NULL);
  if (fault) {
    onnx_report(reader, NULL, "tensor/sparsity", place,
                SAY("{} is sparse, but {}", value_arg(place.value), arg(fault)));
    dense.damaged = true;
  }
  return dense;
}
