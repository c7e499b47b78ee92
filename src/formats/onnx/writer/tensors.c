// Writes types and constants.
#include "formats/onnx/writer/writer.h"

static void put_shape(OnnxWriter *self, const Value *value) {
  OpenMessage shape = proto_open(self->out, ONNX_TENSOR_TYPE_SHAPE);
  for (int32_t axis = 0; axis < value->rank; axis++) {
    Extent extent = value->extents[axis];
    OpenMessage dimension = proto_open(self->out, ONNX_SHAPE_DIM);
    if (extent_known(extent)) {
      proto_put_number(self->out, ONNX_DIM_VALUE, (uint64_t)extent);
    } else if (extent_named(extent)) {
      proto_put_text(self->out, ONNX_DIM_NAME,
                     self->revision->model.symbols[extent_symbol(extent)]);
    }
    proto_close(self->out, dimension);
  }
  proto_close(self->out, shape);
}

// The fields that lead from a type to the tensors inside it.
static const uint32_t *nesting_of(Container container) {
  static const uint32_t nestings[CONTAINER_COUNT][6] = {
      [CONTAINER_TENSOR] = {ONNX_TYPE_TENSOR},
      [CONTAINER_SEQUENCE] = {ONNX_TYPE_SEQUENCE, ONNX_INNER_TYPE, ONNX_TYPE_TENSOR},
      [CONTAINER_OPTIONAL] = {ONNX_TYPE_OPTIONAL, ONNX_INNER_TYPE, ONNX_TYPE_TENSOR},
      [CONTAINER_OPTIONAL_SEQUENCE] = {ONNX_TYPE_OPTIONAL, ONNX_INNER_TYPE, ONNX_TYPE_SEQUENCE,
                                       ONNX_INNER_TYPE, ONNX_TYPE_TENSOR},
      [CONTAINER_INT_MAP] = {ONNX_TYPE_MAP, ONNX_MAP_VALUE, ONNX_TYPE_TENSOR},
      [CONTAINER_STRING_MAP] = {ONNX_TYPE_MAP, ONNX_MAP_VALUE, ONNX_TYPE_TENSOR},
      [CONTAINER_INT_MAPS] = {ONNX_TYPE_SEQUENCE, ONNX_INNER_TYPE, ONNX_TYPE_MAP, ONNX_MAP_VALUE,
                              ONNX_TYPE_TENSOR},
      [CONTAINER_STRING_MAPS] = {ONNX_TYPE_SEQUENCE, ONNX_INNER_TYPE, ONNX_TYPE_MAP, ONNX_MAP_VALUE,
                                 ONNX_TYPE_TENSOR},
      [CONTAINER_SPARSE] = {ONNX_TYPE_SPARSE},
  };
  return nestings[container];
}

void put_type(OnnxWriter *self, uint32_t tag, const Value *value) {
  enum { DEEPEST = 6 };
  if (value->container == CONTAINER_OTHER) {
    writing_refuse(self->writing, in_graph(self->index),
                   SAY("{} has a nested type that nnvet cannot write", arg(value->name)));
  }
  bool keyed_by_integers =
      value->container == CONTAINER_INT_MAP || value->container == CONTAINER_INT_MAPS;
  OpenMessage open[DEEPEST + 1] = {proto_open(self->out, tag)};
  size_t depth = 1;
  for (const uint32_t *next = nesting_of(value->container); *next; next++) {
    open[depth++] = proto_open(self->out, *next);
    // Types and the messages that they hold take turns.
    if (depth % 2 == 0 && *next == ONNX_TYPE_MAP) {
      proto_put_number(self->out, ONNX_MAP_KEY,
                       onnx_element_number(keyed_by_integers ? ELEMENT_I64 : ELEMENT_STRING));
    }
  }
  proto_put_number(self->out, ONNX_TENSOR_TYPE_ELEMENT, onnx_element_number(value->element));
  if (value->rank != UNKNOWN_RANK) {
    put_shape(self, value);
  }
  while (depth > 0) {
    proto_close(self->out, open[--depth]);
  }
}

// New strings are laid out as in the text form: a count, offsets, and then the characters.
static void put_strings(OnnxWriter *self, const Value *value) {
  uint64_t count = value->data_size >= 4 ? load_u32(value->data) : 0;
  for (uint64_t i = 0; i < count && 4 * (i + 3) <= value->data_size; i++) {
    uint32_t start = load_u32(value->data + 4 * (i + 1));
    uint32_t end = load_u32(value->data + 4 * (i + 2));
    if (start <= end && end <= value->data_size) {
      proto_put_bytes(self->out, ONNX_TENSOR_STRINGS, value->data + start, end - start);
    }
  }
}

bool keeps_constant(const OnnxWriter *self, ValueId id) {
  const Value *value = &self->graph->values[id];
  const Value *source = source_value(self->revision, self->index, id);
  return source && same_storage(value, source) && same_declared_shape(value, source) &&
         value->element == source->element;
}

static void put_renamed(OnnxWriter *self, uint32_t tag, Text name, Span old) {
  if (text_equal(name, span_text(proto_find(old, ONNX_TENSOR_NAME)))) {
    proto_put_bytes(self->out, tag, old.next, span_size(old));
    return;
  }
  OpenMessage tensor = proto_open(self->out, tag);
  proto_copy_except(self->out, old, TAGS(ONNX_TENSOR_NAME));
  proto_put_text(self->out, ONNX_TENSOR_NAME, name);
  proto_close(self->out, tensor);
}

void put_sparse_constant(OnnxWriter *self, uint32_t tag, Text name, Span old) {
  OpenMessage sparse = proto_open(self->out, tag);
  put_renamed(self, ONNX_SPARSE_VALUES, name, old_message(self, old, ONNX_SPARSE_VALUES));
  proto_copy_except(self->out, old, TAGS(ONNX_SPARSE_VALUES));
  proto_close(self->out, sparse);
}

void put_constant(OnnxWriter *self, uint32_t tag, ValueId id, Text name, Span old) {
  const Value *value = &self->graph->values[id];
  if (old.next && keeps_constant(self, id)) {
    put_renamed(self, tag, name, old);
    return;
  }
  if (!writing_has_data(self->writing, self->index, id)) {
    return;
  }
  OpenMessage tensor = proto_open(self->out, tag);
  for (int32_t axis = 0; axis < value->rank; axis++) {
    proto_put_number(self->out, PROTO_TAG(ONNX_TENSOR_DIMS, WIRE_VARINT),
                     (uint64_t)value->extents[axis]);
  }
  proto_put_number(self->out, ONNX_TENSOR_TYPE, onnx_element_number(value->element));
  proto_put_text(self->out, ONNX_TENSOR_NAME, name);
  if (value->element == ELEMENT_STRING) {
    put_strings(self, value);
  } else {
    proto_put_bytes(self->out, ONNX_TENSOR_RAW, value->data, (size_t)value->data_size);
  }
  proto_close(self->out, tensor);
}

void put_sparse_zeros(OnnxWriter *self, uint32_t tag, ValueId id) {
  const Value *value = &self->graph->values[id];
  OpenMessage sparse = proto_open(self->out, tag);
  const uint32_t tags[] = {ONNX_SPARSE_VALUES, ONNX_SPARSE_INDICES};
  for (size_t i = 0; i < COUNT_OF(tags); i++) {
    OpenMessage list = proto_open(self->out, tags[i]);
    proto_put_number(self->out, PROTO_TAG(ONNX_TENSOR_DIMS, WIRE_VARINT), 0);
    proto_put_number(self->out, ONNX_TENSOR_TYPE,
                     onnx_element_number(i == 0 ? value->element : ELEMENT_I64));
    proto_close(self->out, list);
  }
  for (int32_t axis = 0; axis < value->rank; axis++) {
    proto_put_number(self->out, PROTO_TAG(ONNX_SPARSE_DIMS, WIRE_VARINT),
                     (uint64_t)value->extents[axis]);
  }
  proto_close(self->out, sparse);
}
