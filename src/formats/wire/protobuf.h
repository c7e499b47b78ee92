// A bounds-checked cursor over a protobuf message. Damage ends the message, and the first is
// remembered, so callers test for damage once and not after every field.
#ifndef NNVET_FORMATS_WIRE_PROTOBUF_H
#define NNVET_FORMATS_WIRE_PROTOBUF_H

#include "base/arena.h"
#include "base/pager.h"

enum { WIRE_VARINT, WIRE_FIXED64, WIRE_BYTES, WIRE_GROUP, WIRE_GROUP_END, WIRE_FIXED32 };

// The protobuf library refuses messages and groups that nest deeper.
enum { PROTO_DEEPEST = 100 };

// A field of an unexpected wire type has another tag, and is passed over like any unknown one.
#define PROTO_TAG(number, wire) ((number) << 3 | (wire))

typedef struct {
  const uint8_t *next;
  const uint8_t *end;
} Span;

typedef struct {
  const uint8_t *at;    // NULL while there is none
  uint64_t missing;     // how many bytes a field runs past its message, if that is the damage
  const uint8_t *limit; // where that message ends
} ProtoDamage;

typedef struct {
  uint32_t tag;
  uint64_t number; // of a varint
  Span bytes;      // of any other field; a group's include the tag that ends it
} ProtoField;

// Returns false at the end of the span, and after damage.
bool proto_varint(Span *span, uint64_t *number, ProtoDamage *damage);
bool proto_next_in_full(Span *message, ProtoField *field, ProtoDamage *damage);
// Pages in what it takes to read the next field. That is no bytes that have a length.
void proto_page_in_head(Pager *pager, Span message);
// The last field with that tag. Its bytes are NULL if there is none.
Span proto_find(Span message, uint32_t tag);
// A singular message field whose occurrences are merged, as the protobuf library does. Only
// several are copied, into the arena. Its bytes are NULL if there is none.
Span proto_merged(Arena *arena, Pager *pager, Span message, uint32_t tag);
// Counts the varints of a packed field without decoding them.
size_t proto_count_varints(Span span);

static inline size_t span_size(Span span) { return span.next ? (size_t)(span.end - span.next) : 0; }
static inline Text span_text(Span span) { return (Text){(const char *)span.next, span_size(span)}; }

// Takes in the field that a cursor passed on its way from `before` to `after`.
static inline void span_extend(Span *part, Span before, Span after) {
  *part = (Span){part->next ? part->next : before.next, after.next};
}

// Nearly every field has a tag of one byte, and a number or a length of one more.
static inline ALWAYS_INLINE bool proto_next(Span *message, ProtoField *field, ProtoDamage *damage) {
  const uint8_t *at = message->next;
  if (at == message->end) {
    return false;
  }
  size_t left = (size_t)(message->end - at);
  // The mask leaves WIRE_VARINT and WIRE_BYTES, and a number of seven bits.
  if (left >= 2 && (load_u16(at) & 0x8085) == 0 && at[0] >> 3 != 0) {
    size_t size = at[0] & WIRE_BYTES ? at[1] : 0;
    if (size <= left - 2) {
      *field = (ProtoField){at[0], at[1], {at + 2, at + 2 + size}};
      message->next = at + 2 + size;
      return true;
    }
  }
  // The call gets copies, so that the caller's own can stay in registers.
  Span rest = *message;
  ProtoField found;
  if (!proto_next_in_full(&rest, &found, damage)) {
    return false;
  }
  message->next = rest.next;
  *field = found;
  return true;
}

// Does the same for a message that is known to be sound, or whose damage does not matter.
static inline ALWAYS_INLINE bool proto_field(Span *message, ProtoField *field) {
  return proto_next(message, field, NULL);
}

#endif
