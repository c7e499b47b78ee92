// Proves every message of the file sound, also those that no rule reads: the protobuf library
// refuses a file that is damaged anywhere. It pages in all but the weights on its way.
#include "formats/onnx/reader.h"

// What a field with a length holds.
typedef enum {
  HOLDS_BYTES, // a string, or a field that the schema does not have
  HOLDS_RAW_DATA,
  HOLDS_VARINTS,
  HOLDS_FLOATS,
  HOLDS_DOUBLES,
  FLAT_MESSAGE, // one with only strings and single numbers
  MODEL,
  GRAPH,
  FUNCTION,
  NODE,
  ATTRIBUTE,
  DENSE_TENSOR,
  SPARSE_TENSOR,
  VALUE_INFO,
  TYPE,
  TENSOR_TYPE,
  SHAPE_TYPE,
  LIST_TYPE,
  MAP_TYPE,
  ANNOTATION,
  TRAINING_INFO,
  NODE_DEVICES,
  SHARDING,
  DEVICE_GROUP,
  SHARDED_DIM,
  CONTENT_COUNT,
} Content;

enum { FIELD_NUMBERS = 27 };

// By message and by field number.
static const uint8_t contents[CONTENT_COUNT][FIELD_NUMBERS] = {
    [MODEL] = {[7] = GRAPH,
               [8] = FLAT_MESSAGE,
               [14] = FLAT_MESSAGE,
               [20] = TRAINING_INFO,
               [25] = FUNCTION,
               [26] = FLAT_MESSAGE},
    [GRAPH] = {[1] = NODE,
               [5] = DENSE_TENSOR,
               [11] = VALUE_INFO,
               [12] = VALUE_INFO,
               [13] = VALUE_INFO,
               [14] = ANNOTATION,
               [15] = SPARSE_TENSOR,
               [16] = FLAT_MESSAGE},
    [FUNCTION] =
        {[7] = NODE, [9] = FLAT_MESSAGE, [11] = ATTRIBUTE, [12] = VALUE_INFO, [14] = FLAT_MESSAGE},
    [NODE] = {[5] = ATTRIBUTE, [9] = FLAT_MESSAGE, [10] = NODE_DEVICES},
    [ATTRIBUTE] = {[5] = DENSE_TENSOR,
                   [6] = GRAPH,
                   [7] = HOLDS_FLOATS,
                   [8] = HOLDS_VARINTS,
                   [10] = DENSE_TENSOR,
                   [11] = GRAPH,
                   [14] = TYPE,
                   [15] = TYPE,
                   [22] = SPARSE_TENSOR,
                   [23] = SPARSE_TENSOR},
    [DENSE_TENSOR] = {[1] = HOLDS_VARINTS,
                      [3] = FLAT_MESSAGE,
                      [4] = HOLDS_FLOATS,
                      [5] = HOLDS_VARINTS,
                      [7] = HOLDS_VARINTS,
                      [9] = HOLDS_RAW_DATA,
                      [10] = HOLDS_DOUBLES,
                      [11] = HOLDS_VARINTS,
                      [13] = FLAT_MESSAGE,
                      [16] = FLAT_MESSAGE},
    [SPARSE_TENSOR] = {[1] = DENSE_TENSOR, [2] = DENSE_TENSOR, [3] = HOLDS_VARINTS},
    [VALUE_INFO] = {[2] = TYPE, [4] = FLAT_MESSAGE},
    [TYPE] = {[1] = TENSOR_TYPE,
              [4] = LIST_TYPE,
              [5] = MAP_TYPE,
              [7] = FLAT_MESSAGE,
              [8] = TENSOR_TYPE,
              [9] = LIST_TYPE},
    [TENSOR_TYPE] = {[2] = SHAPE_TYPE},
    [SHAPE_TYPE] = {[1] = FLAT_MESSAGE},
    [LIST_TYPE] = {[1] = TYPE},
    [MAP_TYPE] = {[2] = TYPE},
    [ANNOTATION] = {[2] = FLAT_MESSAGE},
    [TRAINING_INFO] = {[1] = GRAPH, [2] = GRAPH, [3] = FLAT_MESSAGE, [4] = FLAT_MESSAGE},
    [NODE_DEVICES] = {[2] = SHARDING},
    [SHARDING] = {[2] = HOLDS_VARINTS, [3] = DEVICE_GROUP, [4] = SHARDED_DIM},
    [DEVICE_GROUP] = {[2] = HOLDS_VARINTS},
    [SHARDED_DIM] = {[2] = FLAT_MESSAGE},
};

static void verify_varints(OnnxReader *reader, Span list) {
  uint64_t number = 0;
  while (proto_varint(&list, &number, &reader->damage)) {
  }
}

static void verify_list(OnnxReader *reader, Span list, size_t item_size) {
  size_t spare = span_size(list) % item_size;
  if (spare > 0) {
    reader->damage = (ProtoDamage){list.end - spare};
  }
}

static void verify_data(OnnxReader *reader, Pager *pager, Span bytes, Content content,
                        bool of_tensor) {
  bool is_weights = of_tensor && content != HOLDS_BYTES && content != HOLDS_VARINTS;
  if (is_weights) {
    page_in_if_short(pager, bytes.next, span_size(bytes));
  } else {
    page_in(pager, bytes.next, span_size(bytes));
  }
  if (content == HOLDS_VARINTS) {
    verify_varints(reader, bytes);
  } else if (content == HOLDS_FLOATS || content == HOLDS_DOUBLES) {
    verify_list(reader, bytes, content == HOLDS_FLOATS ? sizeof(float) : sizeof(double));
  }
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than PROTO_DEEPEST
static void verify_message(OnnxReader *reader, Pager *pager, Span message, Content kind,
                           int depth) {
  if (depth > PROTO_DEEPEST) {
    reading_stop(reader->reading, READ_DAMAGED, "file/damaged", in_file(),
                 SAY("messages are nested more than {} deep, which the protobuf library refuses",
                     arg(PROTO_DEEPEST)));
    return;
  }
  if (span_size(message) <= LONGEST_EAGER_DATA) {
    page_in(pager, message.next, span_size(message));
    pager = NULL;
  }
  Span rest = message;
  bool has_location = false;
  for (ProtoField field; pager ? proto_next_paged(pager, &rest, &field, &reader->damage)
                               : proto_next(&rest, &field, &reader->damage);) {
    uint32_t number = field.tag >> 3;
    bool has_length = (field.tag & 7) == WIRE_BYTES;
    Content content = has_length && number < FIELD_NUMBERS ? contents[kind][number] : HOLDS_BYTES;
    if (content >= FLAT_MESSAGE) {
      verify_message(reader, pager, field.bytes, content, depth + 1);
    } else if (pager || content != HOLDS_BYTES) {
      verify_data(reader, pager, field.bytes, content, kind == DENSE_TENSOR);
    }
    has_location |= field.tag == ONNX_TENSOR_LOCATION;
  }
  if (kind == DENSE_TENSOR && has_location) {
    vector_push(&reader->located_tensors, reader->arena, &message, 1, sizeof message);
  }
}

void onnx_verify(OnnxReader *reader, Span model) {
  verify_message(reader, reader->reading->pager, model, MODEL, 0);
}
