// Proves every message of the file sound, also those that no rule reads: the protobuf library
// refuses a file that is damaged anywhere. It pages in all but the weights on its way.
#include "base/utf8.h"
#include "formats/onnx/reader.h"

// What a field with a length holds.
typedef enum {
  HOLDS_BYTES, // any, or those of a field that the schema does not have
  HOLDS_TEXT,
  HOLDS_RAW_DATA,
  HOLDS_VARINTS,
  HOLDS_FLOATS,
  HOLDS_DOUBLES,
  FLAT_MESSAGE, // one with only single numbers
  TWO_TEXTS,
  IMPORT,
  DIMENSION,
  DEVICES,
  SHARD,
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
    [TWO_TEXTS] = {[1] = HOLDS_TEXT, [2] = HOLDS_TEXT},
    [IMPORT] = {[1] = HOLDS_TEXT},
    [DIMENSION] = {[2] = HOLDS_TEXT, [3] = HOLDS_TEXT},
    [DEVICES] = {[1] = HOLDS_TEXT, [3] = HOLDS_TEXT},
    [SHARD] = {[2] = HOLDS_TEXT},
    [MODEL] = {[2] = HOLDS_TEXT,
               [3] = HOLDS_TEXT,
               [4] = HOLDS_TEXT,
               [6] = HOLDS_TEXT,
               [7] = GRAPH,
               [8] = IMPORT,
               [14] = TWO_TEXTS,
               [20] = TRAINING_INFO,
               [25] = FUNCTION,
               [26] = DEVICES},
    [GRAPH] = {[1] = NODE,
               [2] = HOLDS_TEXT,
               [5] = DENSE_TENSOR,
               [10] = HOLDS_TEXT,
               [11] = VALUE_INFO,
               [12] = VALUE_INFO,
               [13] = VALUE_INFO,
               [14] = ANNOTATION,
               [15] = SPARSE_TENSOR,
               [16] = TWO_TEXTS},
    [FUNCTION] = {[1] = HOLDS_TEXT,
                  [4] = HOLDS_TEXT,
                  [5] = HOLDS_TEXT,
                  [6] = HOLDS_TEXT,
                  [7] = NODE,
                  [8] = HOLDS_TEXT,
                  [9] = IMPORT,
                  [10] = HOLDS_TEXT,
                  [11] = ATTRIBUTE,
                  [12] = VALUE_INFO,
                  [13] = HOLDS_TEXT,
                  [14] = TWO_TEXTS},
    [NODE] = {[1] = HOLDS_TEXT,
              [2] = HOLDS_TEXT,
              [3] = HOLDS_TEXT,
              [4] = HOLDS_TEXT,
              [5] = ATTRIBUTE,
              [6] = HOLDS_TEXT,
              [7] = HOLDS_TEXT,
              [8] = HOLDS_TEXT,
              [9] = TWO_TEXTS,
              [10] = NODE_DEVICES},
    [ATTRIBUTE] = {[1] = HOLDS_TEXT,
                   [5] = DENSE_TENSOR,
                   [6] = GRAPH,
                   [7] = HOLDS_FLOATS,
                   [8] = HOLDS_VARINTS,
                   [10] = DENSE_TENSOR,
                   [11] = GRAPH,
                   [13] = HOLDS_TEXT,
                   [14] = TYPE,
                   [15] = TYPE,
                   [21] = HOLDS_TEXT,
                   [22] = SPARSE_TENSOR,
                   [23] = SPARSE_TENSOR},
    [DENSE_TENSOR] = {[1] = HOLDS_VARINTS,
                      [3] = FLAT_MESSAGE,
                      [4] = HOLDS_FLOATS,
                      [5] = HOLDS_VARINTS,
                      [7] = HOLDS_VARINTS,
                      [8] = HOLDS_TEXT,
                      [9] = HOLDS_RAW_DATA,
                      [10] = HOLDS_DOUBLES,
                      [11] = HOLDS_VARINTS,
                      [12] = HOLDS_TEXT,
                      [13] = TWO_TEXTS,
                      [16] = TWO_TEXTS},
    [SPARSE_TENSOR] = {[1] = DENSE_TENSOR, [2] = DENSE_TENSOR, [3] = HOLDS_VARINTS},
    [VALUE_INFO] = {[1] = HOLDS_TEXT, [2] = TYPE, [3] = HOLDS_TEXT, [4] = TWO_TEXTS},
    [TYPE] = {[1] = TENSOR_TYPE,
              [4] = LIST_TYPE,
              [5] = MAP_TYPE,
              [6] = HOLDS_TEXT,
              [7] = TWO_TEXTS,
              [8] = TENSOR_TYPE,
              [9] = LIST_TYPE},
    [TENSOR_TYPE] = {[2] = SHAPE_TYPE},
    [SHAPE_TYPE] = {[1] = DIMENSION},
    [LIST_TYPE] = {[1] = TYPE},
    [MAP_TYPE] = {[2] = TYPE},
    [ANNOTATION] = {[1] = HOLDS_TEXT, [2] = TWO_TEXTS},
    [TRAINING_INFO] = {[1] = GRAPH, [2] = GRAPH, [3] = TWO_TEXTS, [4] = TWO_TEXTS},
    [NODE_DEVICES] = {[1] = HOLDS_TEXT, [2] = SHARDING},
    [SHARDING] = {[1] = HOLDS_TEXT, [2] = HOLDS_VARINTS, [3] = DEVICE_GROUP, [4] = SHARDED_DIM},
    [DEVICE_GROUP] = {[2] = HOLDS_VARINTS},
    [SHARDED_DIM] = {[2] = SHARD},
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

static RARE void verify_text(OnnxReader *reader, Text text) {
  if (!reader->garbled.chars && !is_utf8(text)) {
    reader->garbled = text;
  }
}

static void verify_numbers(OnnxReader *reader, Span bytes, Content content) {
  if (content == HOLDS_VARINTS) {
    verify_varints(reader, bytes);
  } else {
    verify_list(reader, bytes, content == HOLDS_FLOATS ? sizeof(float) : sizeof(double));
  }
}

static Content content_of(Content kind, uint32_t tag) {
  bool is_listed = (tag & 7) == WIRE_BYTES && tag >> 3 < FIELD_NUMBERS;
  return is_listed ? contents[kind][tag >> 3] : HOLDS_BYTES;
}

// Pages in a field, unless it is long and either holds weights or is a message, which may. Returns
// the pager for the fields of such a message, and else NULL.
static Pager *page_in_field(Pager *pager, Span bytes, Content content, bool of_tensor) {
  bool is_weights = of_tensor && content > HOLDS_TEXT && content != HOLDS_VARINTS;
  if (span_size(bytes) > LONGEST_EAGER_DATA && (is_weights || content >= FLAT_MESSAGE)) {
    return pager;
  }
  page_in(pager, bytes.next, span_size(bytes));
  return NULL;
}

// `pager` is NULL if all of the message is in memory. Returns false once there is damage.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than PROTO_DEEPEST
static bool verify_message(OnnxReader *reader, Pager *pager, Span message, Content kind,
                           int depth) {
  if (depth > PROTO_DEEPEST) {
    reading_stop(reader->reading, READ_DAMAGED, "file/damaged", in_file(),
                 SAY("messages are nested more than {} deep, which the protobuf library refuses",
                     arg(PROTO_DEEPEST)));
    return false;
  }
  bool has_location = false;
  for (Span rest = message; rest.next != rest.end;) {
    ProtoField field;
    if (pager) {
      proto_page_in_head(pager, rest);
    }
    if (!proto_next(&rest, &field, &reader->damage)) {
      return false;
    }
    if ((field.tag & 7) == WIRE_VARINT) {
      has_location |= field.tag == ONNX_TENSOR_LOCATION;
      continue;
    }
    Content content = content_of(kind, field.tag);
    Pager *inner = pager ? page_in_field(pager, field.bytes, content, kind == DENSE_TENSOR) : NULL;
    if (content == HOLDS_TEXT) {
      if (!is_ascii(span_text(field.bytes))) {
        verify_text(reader, span_text(field.bytes));
      }
    } else if (content >= FLAT_MESSAGE) {
      if (!verify_message(reader, inner, field.bytes, content, depth + 1)) {
        return false;
      }
    } else if (content >= HOLDS_VARINTS) {
      verify_numbers(reader, field.bytes, content);
      if (reader->damage.at) {
        return false;
      }
    }
  }
  if (kind == DENSE_TENSOR && has_location) {
    vector_push(&reader->located_tensors, reader->arena, &message, 1, sizeof message);
  }
  return true;
}

void onnx_verify(OnnxReader *reader, Span model) {
  verify_message(reader, reader->reading->pager, model, MODEL, 0);
}
