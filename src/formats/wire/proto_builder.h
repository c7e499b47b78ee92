// Writes protobuf fields to the end of a rope.
#ifndef NNVET_FORMATS_WIRE_PROTO_BUILDER_H
#define NNVET_FORMATS_WIRE_PROTO_BUILDER_H

#include "formats/wire/protobuf.h"
#include "formats/wire/rope.h"

// A message whose length is not known yet.
typedef struct {
  size_t piece;
  uint64_t start;
} OpenMessage;

OpenMessage proto_open(Rope *out, uint32_t tag);
void proto_close(Rope *out, OpenMessage message);

void proto_put_number(Rope *out, uint32_t tag, uint64_t number);
// With a length if the tag's wire type has one. The bytes are borrowed.
void proto_put_bytes(Rope *out, uint32_t tag, const void *bytes, size_t size);
void proto_put_field(Rope *out, const ProtoField *field);

static inline void proto_put_text(Rope *out, uint32_t tag, Text text) {
  proto_put_bytes(out, tag, text.chars, text.length);
}

// Copies the fields whose tags are not in the list, which ends in 0.
void proto_copy_except(Rope *out, Span message, const uint32_t *tags);

#endif
