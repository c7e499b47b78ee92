// A bounds-checked cursor over a protobuf message. The first damage is remembered, and ends every
// message that is being read, so callers test for damage once and not after every field.
#ifndef NNVET_FORMATS_PROTOBUF_H
#define NNVET_FORMATS_PROTOBUF_H

#include "graph/base.h"

enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };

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
  Span bytes;      // of any other field
} ProtoField;

// Returns false at the end of the span, and after damage.
bool proto_varint(Span *span, uint64_t *number, ProtoDamage *damage);
bool proto_next(Span *message, ProtoField *field, ProtoDamage *damage);
// Counts the varints of a packed field without decoding them.
size_t proto_count_varints(Span span);

static inline size_t span_size(Span span) { return span.next ? (size_t)(span.end - span.next) : 0; }
static inline Text span_text(Span span) { return (Text){(const char *)span.next, span_size(span)}; }

#endif
