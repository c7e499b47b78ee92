// Reads a declared type.
#include "formats/onnx/reader.h"

Element onnx_element(uint64_t number) {
  static const uint8_t elements[] = {
      ELEMENT_UNKNOWN,    ELEMENT_F32,  ELEMENT_U8,     ELEMENT_I8,         ELEMENT_U16,
      ELEMENT_I16,        ELEMENT_I32,  ELEMENT_I64,    ELEMENT_STRING,     ELEMENT_BOOL,
      ELEMENT_F16,        ELEMENT_F64,  ELEMENT_U32,    ELEMENT_U64,        ELEMENT_C64,
      ELEMENT_C128,       ELEMENT_BF16, ELEMENT_F8E4M3, ELEMENT_F8E4M3FNUZ, ELEMENT_F8E5M2,
      ELEMENT_F8E5M2FNUZ, ELEMENT_U4,   ELEMENT_I4,     ELEMENT_F4E2M1,     ELEMENT_F8E8M0,
      ELEMENT_U2,         ELEMENT_I2,   ELEMENT_F6E2M3, ELEMENT_F6E3M2,
  };
  return number < COUNT_OF(elements) ? elements[number] : ELEMENT_UNKNOWN;
}

uint64_t onnx_element_number(Element element) {
  uint64_t number = ELEMENT_COUNT;
  while (number > 0 && (element == ELEMENT_UNKNOWN || onnx_element(number) != element)) {
    number--;
  }
  return number;
}

bool onnx_may_have_rank(OnnxReader *reader, size_t rank) {
  if (rank > MAX_RANK) {
    reading_stop(
        reader->reading, READ_REFUSED, "file/limit", in_file(),
        SAY("a tensor has more than {} dimensions, which is nnvet's limit", arg(MAX_RANK)));
  }
  return rank <= MAX_RANK;
}

static Extent symbol_extent(OnnxReader *reader, Text name) {
  uint32_t index = names_get(&reader->symbol_indices, name);
  if (index == NO_INDEX) {
    index = (uint32_t)reader->symbols.count;
    names_set(&reader->symbol_indices, reader->arena, name, index);
    vector_push(&reader->symbols, reader->arena, &name, 1, sizeof name);
  }
  return named_extent(index);
}

// Two sizes that are both called so need not be equal.
static bool is_placeholder(Text name) {
  return name.length == 0 || text_is(name, "?") || text_is(name, "*") || text_is(name, "-1") ||
         text_is(name, "None");
}

// Exporters write a negative size, or a placeholder, for one that they do not know.
static Extent read_dimension(OnnxReader *reader, Span message) {
  Extent extent = UNKNOWN_EXTENT;
  for (ProtoField field; proto_field(&message, &field);) {
    Text name = span_text(field.bytes);
    if (field.tag == ONNX_DIM_VALUE) {
      extent = field.number < LARGEST_EXTENT ? (Extent)field.number : UNKNOWN_EXTENT;
    } else if (field.tag == ONNX_DIM_NAME) {
      extent = is_placeholder(name) ? UNKNOWN_EXTENT : symbol_extent(reader, name);
    }
  }
  return extent;
}

static void read_shape(OnnxReader *reader, Span message, Value *value) {
  Extent extents[MAX_RANK];
  size_t rank = 0;
  for (ProtoField field; proto_field(&message, &field);) {
    if (field.tag == ONNX_SHAPE_DIM && onnx_may_have_rank(reader, rank + 1)) {
      extents[rank++] = read_dimension(reader, field.bytes);
    }
  }
  value->extents = arena_copy(reader->arena, extents, rank, sizeof(Extent));
  value->rank = value->extents ? (int32_t)rank : UNKNOWN_RANK;
}

static void read_tensor_type(OnnxReader *reader, Span message, Value *value, Place place) {
  int32_t number = (int32_t)onnx_number(message, ONNX_TENSOR_TYPE_ELEMENT);
  Span shape = onnx_message(reader, message, ONNX_TENSOR_TYPE_SHAPE);
  if (shape.next) {
    read_shape(reader, shape, value);
  }
  value->element = onnx_element((uint32_t)number);
  if (number != 0 && value->element == ELEMENT_UNKNOWN) {
    reading_report(
        reader->reading, "file/type", place,
        SAY("{} has type {}, which is not in the schema", value_arg(place.value), arg(number)));
    value->damaged = true;
  }
}

static Container map_container(Span map, Container outer) {
  Element key = onnx_element((uint32_t)onnx_number(map, ONNX_MAP_KEY));
  if ((key != ELEMENT_I64 && key != ELEMENT_STRING) || outer > CONTAINER_SEQUENCE) {
    return CONTAINER_OTHER;
  }
  if (outer == CONTAINER_SEQUENCE) {
    return key == ELEMENT_I64 ? CONTAINER_INT_MAPS : CONTAINER_STRING_MAPS;
  }
  return key == ELEMENT_I64 ? CONTAINER_INT_MAP : CONTAINER_STRING_MAP;
}

// What `outer` becomes when it holds the type that this field describes.
static Container nest(Container outer, const ProtoField *field) {
  switch (field->tag) {
  case ONNX_TYPE_TENSOR:
    return outer;
  case ONNX_TYPE_MAP:
    return map_container(field->bytes, outer);
  case ONNX_TYPE_SEQUENCE:
    if (outer == CONTAINER_OPTIONAL) {
      return CONTAINER_OPTIONAL_SEQUENCE;
    }
    return outer == CONTAINER_TENSOR ? CONTAINER_SEQUENCE : CONTAINER_OTHER;
  case ONNX_TYPE_OPTIONAL:
    return outer == CONTAINER_TENSOR ? CONTAINER_OPTIONAL : CONTAINER_OTHER;
  case ONNX_TYPE_SPARSE:
    return outer == CONTAINER_TENSOR ? CONTAINER_SPARSE : CONTAINER_OTHER;
  default:
    return CONTAINER_OTHER;
  }
}

// Its tag is 0 if the type is empty. The kinds are a oneof, so each discards an earlier one.
static ProtoField kind_of_type(OnnxReader *reader, Span type) {
  ProtoField kind = {0};
  Span since_change = type;
  Span before = type;
  for (ProtoField field; proto_field(&type, &field); before = type) {
    bool known = field.tag == ONNX_TYPE_TENSOR || field.tag == ONNX_TYPE_SEQUENCE ||
                 field.tag == ONNX_TYPE_MAP || field.tag == ONNX_TYPE_OPAQUE ||
                 field.tag == ONNX_TYPE_SPARSE || field.tag == ONNX_TYPE_OPTIONAL;
    if (known && field.tag != kind.tag) {
      kind = field;
      since_change = before;
    }
  }
  if (kind.bytes.end != type.end) {
    kind.bytes = onnx_message(reader, since_change, kind.tag);
  }
  return kind;
}

Value onnx_read_type(OnnxReader *reader, Span type, Place place) {
  Value value = {.rank = UNKNOWN_RANK};
  for (ProtoField kind = kind_of_type(reader, type); kind.tag != 0;
       kind = kind_of_type(reader, type)) {
    value.container = (uint8_t)nest(value.container, &kind);
    if (value.container == CONTAINER_OTHER) {
      value.element = ELEMENT_VARIANT;
      break;
    }
    if (kind.tag == ONNX_TYPE_TENSOR || kind.tag == ONNX_TYPE_SPARSE) {
      read_tensor_type(reader, kind.bytes, &value, place);
      break;
    }
    type = onnx_message(reader, kind.bytes,
                        kind.tag == ONNX_TYPE_MAP ? ONNX_MAP_VALUE : ONNX_INNER_TYPE);
  }
  return value;
}
