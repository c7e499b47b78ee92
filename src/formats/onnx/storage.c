// Checks which fields hold a tensor's data. The standard's checker and ONNX Runtime each refuse
// some that the other passes over.
#include "formats/onnx/reader.h"

enum { LOCATION_EXTERNAL = 1, RAW_FIELD = ONNX_TENSOR_RAW >> 3 };

static const char *const data_fields[] = {
    [ONNX_TENSOR_FLOATS] = "float_data",
    [ONNX_TENSOR_INT32S] = "int32_data",
    [ONNX_TENSOR_STRINGS >> 3] = "string_data",
    [ONNX_TENSOR_INT64S] = "int64_data",
    [RAW_FIELD] = "raw_data",
    [ONNX_TENSOR_DOUBLES] = "double_data",
    [ONNX_TENSOR_UINT64S] = "uint64_data",
};

bool onnx_is_external(Span tensor) {
  return onnx_enumerator(tensor, ONNX_TENSOR_LOCATION, LOCATION_EXTERNAL) == LOCATION_EXTERNAL;
}

// A field of another wire type is an unknown one.
static bool adds_elements(const ProtoField *field) {
  switch (field->tag) {
  case ONNX_TENSOR_STRINGS:
  case PROTO_TAG(ONNX_TENSOR_FLOATS, WIRE_FIXED32):
  case PROTO_TAG(ONNX_TENSOR_DOUBLES, WIRE_FIXED64):
  case PROTO_TAG(ONNX_TENSOR_INT32S, WIRE_VARINT):
  case PROTO_TAG(ONNX_TENSOR_INT64S, WIRE_VARINT):
  case PROTO_TAG(ONNX_TENSOR_UINT64S, WIRE_VARINT):
    return true;
  default:
    return (field->tag & 7) == WIRE_BYTES && span_size(field->bytes) > 0;
  }
}

void onnx_note_storage(Storage *storage, ProtoField field) {
  uint32_t number = field.tag >> 3;
  if (field.tag == ONNX_TENSOR_RAW) {
    storage->raw = field.bytes;
  } else if (number < COUNT_OF(data_fields) && data_fields[number] && adds_elements(&field)) {
    storage->listed |= 1U << number;
  }
  storage->string_count += field.tag == ONNX_TENSOR_STRINGS;
  storage->has_entries |= field.tag == ONNX_TENSOR_EXTERNAL;
  storage->is_located |= field.tag == ONNX_TENSOR_LOCATION;
}

// Names the first of a set of fields, which is not empty.
static const char *first_field(uint32_t set) {
  size_t number = 0;
  while (!(set >> number & 1)) {
    number++;
  }
  return data_fields[number];
}

// ONNX Runtime drops a constant that nothing uses before it looks at the data.
static void report_if_used(OnnxReader *reader, const char *rule, Place place, Message message) {
  findings_add(&reader->if_used, (Finding){dialect_rule(&onnx_dialect, NULL, rule), .place = place,
                                           .message = message});
}

// NULL if memory runs out.
static const bool *find_used_values(const Graph *graph, Arena *arena) {
  bool *used = arena_take_zeroed(arena, graph->value_count, sizeof *used);
  mark_held_values(graph, used);
  for (uint32_t i = 0; used && i < graph->node_count; i++) {
    for (uint32_t k = 0; k < node_operand_count(&graph->nodes[i]); k++) {
      if (value_exists(graph->nodes[i].operands[k])) {
        used[graph->nodes[i].operands[k]] = true;
      }
    }
  }
  for (uint32_t i = 0; used && i < graph->output_count; i++) {
    if (value_exists(graph->outputs[i])) {
      used[graph->outputs[i]] = true;
    }
  }
  return used;
}

void onnx_report_used_storage(OnnxReader *reader) {
  const Graph *graphs = reader->graphs.items;
  const bool **used = arena_take_zeroed(reader->arena, reader->graphs.count, sizeof(bool *));
  for (const Finding *finding = reader->if_used.first; used && finding; finding = finding->next) {
    Place place = finding->place;
    if (!used[place.graph]) {
      used[place.graph] = find_used_values(&graphs[place.graph], reader->arena);
    }
    if (used[place.graph] && used[place.graph][place.value]) {
      findings_add(&reader->reading->findings, *finding);
    }
  }
}

static bool is_known_entry(Text key, Text entry) {
  static const char *const keys[] = {"location", "offset", "length", NULL};
  return text_is_one_of(key, keys) || text_starts_with(key, "prepacked") ||
         (text_is(key, "checksum") && entry.length > 0);
}

static bool is_zero_text(Text digits) {
  size_t zeros = 0;
  while (zeros < digits.length && digits.chars[zeros] == '0') {
    zeros++;
  }
  return zeros > 0 && zeros == digits.length;
}

static void check_entries(OnnxReader *reader, Span tensor, const Value *value, Place place) {
  bool has_no_length = false;
  for (ProtoField field; onnx_next(reader, &tensor, &field);) {
    if (field.tag != ONNX_TENSOR_EXTERNAL) {
      continue;
    }
    Text key = span_text(proto_find(field.bytes, ONNX_ENTRY_KEY));
    Text entry = span_text(proto_find(field.bytes, ONNX_ENTRY_VALUE));
    has_no_length = text_is(key, "length") ? is_zero_text(entry) : has_no_length;
    if (!is_known_entry(key, entry)) {
      report_if_used(reader, "tensor/external-key", place,
                     SAY("the external data of {} has the entry {} = {}", value_arg(place.value),
                         arg(key), arg(entry)));
    }
  }
  if (has_no_length && value->data_size > 0) {
    onnx_report(reader, NULL, "tensor/external-length", place,
                SAY("the external data of {} has the length 0, but its shape takes {} byte{s}",
                    value_arg(place.value), arg(value->data_size)));
  }
}

void onnx_check_storage(OnnxReader *reader, const Storage *storage, Value *value, Place place) {
  bool has_raw_bytes = span_size(storage->raw) > 0;
  uint32_t filled = storage->listed | (uint32_t)has_raw_bytes << RAW_FIELD;
  uint32_t others = filled & (filled - 1);
  bool is_external = storage->has_entries && onnx_is_external(storage->fields);
  bool is_empty = extents_product(value->extents, value->rank) == 0;
  Arg name = value_arg(place.value);
  if (value->element == ELEMENT_STRING && (is_external || has_raw_bytes)) {
    onnx_report(reader, NULL, "tensor/raw-strings", place,
                SAY("{} has strings, which cannot be {}", name,
                    arg(is_external ? "external" : "in raw_data")));
    value->damaged = true;
  } else if (is_external ? filled : others) {
    onnx_report(reader, NULL, "tensor/value-fields", place,
                SAY("{} has both {} and {}", name, arg(first_field(filled)),
                    arg(is_external ? "external data" : first_field(others))));
  } else if (filled && is_empty && value->data_size == 0) {
    onnx_report(reader, NULL, "tensor/value-fields", place,
                SAY("{} has no elements, but has {}", name, arg(first_field(filled))));
  } else if (filled && storage->raw.next && !has_raw_bytes) {
    report_if_used(reader, "tensor/empty-raw-data", place,
                   SAY("{} has an empty raw_data beside its {}", name, arg(first_field(filled))));
  }
  if (is_external && !value->damaged) {
    check_entries(reader, storage->fields, value, place);
  }
}
