#include "formats/wire/proto_builder.h"

enum { LONGEST_VARINT = 10 };

static size_t encode_varint(uint8_t *bytes, uint64_t number) {
  size_t size = 0;
  for (; number >= 0x80; number >>= 7) {
    bytes[size++] = (uint8_t)(number | 0x80);
  }
  bytes[size++] = (uint8_t)number;
  return size;
}

static void put_varint(Rope *out, uint64_t number) {
  uint8_t bytes[LONGEST_VARINT];
  rope_copy(out, bytes, encode_varint(bytes, number));
}

OpenMessage proto_open(Rope *out, uint32_t tag) {
  put_varint(out, tag);
  OpenMessage message = {out->pieces.count, out->size};
  vector_push(&out->pieces, out->arena, &(Piece){0}, 1, sizeof(Piece));
  return message;
}

void proto_close(Rope *out, OpenMessage message) {
  uint8_t *bytes = arena_take(out->arena, LONGEST_VARINT, 1);
  if (!out->arena->exhausted) {
    size_t size = encode_varint(bytes, out->size - message.start);
    *rope_piece(out, message.piece) = (Piece){bytes, size};
    out->size += size;
  }
}

void proto_put_number(Rope *out, uint32_t tag, uint64_t number) {
  put_varint(out, tag);
  put_varint(out, number);
}

void proto_put_bytes(Rope *out, uint32_t tag, const void *bytes, size_t size) {
  put_varint(out, tag);
  if ((tag & 7) == WIRE_BYTES) {
    put_varint(out, size);
  }
  rope_add(out, bytes, size);
}

void proto_put_field(Rope *out, const ProtoField *field) {
  if ((field->tag & 7) == WIRE_VARINT) {
    proto_put_number(out, field->tag, field->number);
  } else {
    proto_put_bytes(out, field->tag, field->bytes.next, span_size(field->bytes));
  }
}

void proto_copy_except(Rope *out, Span message, const uint32_t *tags) {
  for (ProtoField field; proto_field(&message, &field);) {
    const uint32_t *listed = tags;
    while (*listed && *listed != field.tag) {
      listed++;
    }
    if (!*listed) {
      proto_put_field(out, &field);
    }
  }
}
