#include "formats/protobuf.h"

static bool damaged(ProtoDamage *damage, const uint8_t *at, const uint8_t *limit,
                    uint64_t missing) {
  if (!damage->at) {
    *damage = (ProtoDamage){at, missing, limit};
  }
  return false;
}

bool proto_varint(Span *span, uint64_t *number, ProtoDamage *damage) {
  const uint8_t *start = span->next;
  if (start == span->end) {
    return false;
  }
  *number = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    if (span->next == span->end) {
      return damaged(damage, start, span->end, 1);
    }
    uint8_t byte = *span->next++;
    *number |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) {
      return true;
    }
  }
  return damaged(damage, start, span->end, 0);
}

bool proto_next_in_full(Span *message, ProtoField *field, ProtoDamage *damage) {
  const uint8_t *start = message->next;
  uint64_t tag = 0;
  if (damage->at || !proto_varint(message, &tag, damage)) {
    return false;
  }
  unsigned wire = tag & 7;
  bool has_varint = wire == WIRE_VARINT || wire == WIRE_BYTES;
  if (tag >> 3 == 0 || tag > UINT32_MAX ||
      !(has_varint || wire == WIRE_FIXED32 || wire == WIRE_FIXED64)) {
    return damaged(damage, start, message->end, 0);
  }
  field->tag = (uint32_t)tag;
  field->number = wire == WIRE_FIXED32 ? 4 : 8;
  if (has_varint && !proto_varint(message, &field->number, damage)) {
    return damaged(damage, start, message->end, 1);
  }
  uint64_t size = wire == WIRE_VARINT ? 0 : field->number;
  if (size > span_size(*message)) {
    return damaged(damage, start, message->end, size - span_size(*message));
  }
  field->bytes = (Span){message->next, message->next + size};
  message->next += size;
  return true;
}

size_t proto_count_varints(Span span) {
  size_t count = 0;
  for (const uint8_t *byte = span.next; byte != span.end; byte++) {
    count += *byte < 0x80;
  }
  return count;
}
