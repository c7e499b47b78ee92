#include "formats/wire/protobuf.h"

static bool damaged(ProtoDamage *damage, const uint8_t *at, const uint8_t *limit,
                    uint64_t missing) {
  if (damage && !damage->at) {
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

// Tags and lengths are 32-bit numbers, which the library reads from at most five bytes.
static inline bool short_varint(Span *span, uint64_t *number, ProtoDamage *damage) {
  enum { LONGEST = 5 };
  const uint8_t *start = span->next;
  if (span->end - start >= 2 && (start[0] & start[1]) < 0x80) {
    bool is_long = start[0] >= 0x80;
    *number = is_long ? (start[0] & 0x7FU) | (unsigned)start[1] << 7 : start[0];
    span->next += 1 + is_long;
    return true;
  }
  if (!proto_varint(span, number, damage)) {
    return damaged(damage, start, span->end, 1);
  }
  return (span->next - start <= LONGEST && *number <= UINT32_MAX) ||
         damaged(damage, start, span->end, 0);
}

// Takes the start and the end of a group as fields with no bytes.
static inline bool next_plain_field(Span *message, ProtoField *field, ProtoDamage *damage) {
  const uint8_t *start = message->next;
  uint64_t tag = 0;
  if (!short_varint(message, &tag, damage)) {
    return false;
  }
  unsigned wire = tag & 7;
  if (tag >> 3 == 0 || wire > WIRE_FIXED32) {
    return damaged(damage, start, message->end, 0);
  }
  static const uint8_t fixed_sizes[] = {[WIRE_FIXED64] = 8, [WIRE_FIXED32] = 4};
  field->tag = (uint32_t)tag;
  field->number = fixed_sizes[wire];
  if ((wire == WIRE_VARINT && !proto_varint(message, &field->number, damage)) ||
      (wire == WIRE_BYTES && !short_varint(message, &field->number, damage))) {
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

static bool take_group(Span *message, ProtoField *group, ProtoDamage *damage) {
  uint32_t open[PROTO_DEEPEST] = {group->tag >> 3};
  for (size_t depth = 1; depth > 0;) {
    const uint8_t *start = message->next;
    ProtoField field = {0};
    if (!next_plain_field(message, &field, damage)) {
      return false;
    }
    unsigned wire = field.tag & 7;
    if ((wire == WIRE_GROUP && depth == PROTO_DEEPEST) ||
        (wire == WIRE_GROUP_END && open[--depth] != field.tag >> 3)) {
      return damaged(damage, start, message->end, 0);
    }
    if (wire == WIRE_GROUP) {
      open[depth++] = field.tag >> 3;
    }
  }
  group->bytes.end = message->next;
  return true;
}

bool proto_next_in_full(Span *message, ProtoField *field, ProtoDamage *damage) {
  const uint8_t *start = message->next;
  if (start == message->end || !next_plain_field(message, field, damage)) {
    return false;
  }
  if ((field->tag & 7) == WIRE_GROUP_END) {
    return damaged(damage, start, message->end, 0);
  }
  return (field->tag & 7) != WIRE_GROUP || take_group(message, field, damage);
}

void proto_page_in_head(Pager *pager, Span message) {
  enum { LONGEST_HEAD = 20 };
  page_in(pager, message.next, LONGEST_HEAD);
  // Only its fields say where a group ends.
  if (pager && message.next != message.end && (*message.next & 7) == WIRE_GROUP) {
    page_in(pager, message.next, span_size(message));
  }
}

Span proto_find(Span message, uint32_t tag) {
  Span found = {0};
  for (ProtoField field; proto_field(&message, &field);) {
    found = field.tag == tag ? field.bytes : found;
  }
  return found;
}

Span proto_merged(Arena *arena, Pager *pager, Span message, uint32_t tag) {
  Span last = {0};
  size_t size = 0;
  Span rest = message;
  for (ProtoField field; proto_field(&rest, &field);) {
    last = field.tag == tag ? field.bytes : last;
    size += field.tag == tag ? span_size(field.bytes) : 0;
  }
  if (size == span_size(last)) {
    return last;
  }
  // To merge messages is to read their fields one after the other.
  uint8_t *bytes = arena_take(arena, size, 1);
  size = 0;
  for (ProtoField field; bytes && proto_field(&message, &field);) {
    if (field.tag == tag) {
      page_in(pager, field.bytes.next, span_size(field.bytes));
      memcpy(bytes + size, field.bytes.next, span_size(field.bytes));
      size += span_size(field.bytes);
    }
  }
  return bytes ? (Span){bytes, bytes + size} : (Span){0};
}

size_t proto_count_varints(Span span) {
  size_t count = 0;
  for (const uint8_t *byte = span.next; byte != span.end; byte++) {
    count += *byte < 0x80;
  }
  return count;
}
