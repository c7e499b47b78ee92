// Takes single and repeated fields out of a message.
#include "formats/onnx/reader.h"

Span onnx_message(OnnxReader *reader, Span message, uint32_t tag) {
  // Each level of nested messages may be copied again, so copies count against the limit.
  enum { BYTES_PER_ENTRY = 32 };
  Span merged = proto_merged(reader->arena, reader->reading->pager, message, tag);
  bool copied = (uintptr_t)merged.next - (uintptr_t)message.next > span_size(message);
  if (copied) {
    reading_may_visit(reader->reading, span_size(merged) / BYTES_PER_ENTRY);
  }
  return merged;
}

uint32_t onnx_enumerator(Span message, uint32_t tag, uint32_t last) {
  uint32_t found = 0;
  for (ProtoField field; proto_field(&message, &field);) {
    found = field.tag == tag && (uint32_t)field.number <= last ? (uint32_t)field.number : found;
  }
  return found;
}

uint64_t onnx_number(Span message, uint32_t tag) {
  uint64_t found = 0;
  for (ProtoField field; proto_field(&message, &field);) {
    found = field.tag == tag ? field.number : found;
  }
  return found;
}

size_t onnx_count_varints(Span message, uint32_t number) {
  size_t count = 0;
  for (ProtoField field; proto_field(&message, &field);) {
    if (field.tag == PROTO_TAG(number, WIRE_BYTES)) {
      count += proto_count_varints(field.bytes);
    }
    count += field.tag == PROTO_TAG(number, WIRE_VARINT);
  }
  return count;
}

static uint8_t *put_number(uint8_t *at, uint64_t number, size_t size) {
  if (size == sizeof number) {
    store_u64(at, number);
    return at + size;
  }
  uint8_t bytes[sizeof number];
  store_u64(bytes, number);
  return (uint8_t *)memcpy(at, bytes, size) + size;
}

Array onnx_varints(OnnxReader *reader, Span message, uint32_t number, Element element) {
  size_t size = element_bits(element) / 8;
  uint8_t *items = arena_take(reader->arena, onnx_count_varints(message, number), size);
  uint8_t *end = items;
  for (ProtoField field; items && proto_field(&message, &field);) {
    if (field.tag == PROTO_TAG(number, WIRE_VARINT)) {
      end = put_number(end, field.number, size);
    }
    while (field.tag == PROTO_TAG(number, WIRE_BYTES) &&
           proto_varint(&field.bytes, &field.number, NULL)) {
      end = put_number(end, field.number, size);
    }
  }
  return (Array){items, items ? (uint32_t)((size_t)(end - items) / size) : 0, element};
}

Array onnx_reals(OnnxReader *reader, Span message, uint32_t number, Element element) {
  uint32_t single = PROTO_TAG(number, element == ELEMENT_F32 ? WIRE_FIXED32 : WIRE_FIXED64);
  size_t size = element_bits(element) / 8;
  Span first = {0};
  Vector joined = {0};
  for (ProtoField field; proto_field(&message, &field);) {
    if (field.tag != single && field.tag != PROTO_TAG(number, WIRE_BYTES)) {
      continue;
    }
    if (span_size(first) == 0) {
      first = field.bytes;
      continue;
    }
    page_in(reader->reading->pager, field.bytes.next, span_size(field.bytes));
    if (joined.count == 0) {
      page_in(reader->reading->pager, first.next, span_size(first));
      vector_push(&joined, reader->arena, first.next, span_size(first), 1);
    }
    vector_push(&joined, reader->arena, field.bytes.next, span_size(field.bytes), 1);
  }
  if (joined.count > 0) {
    return (Array){joined.items, (uint32_t)(joined.count / size), element};
  }
  return (Array){first.next ? first.next : reader->start, (uint32_t)(span_size(first) / size),
                 element};
}
