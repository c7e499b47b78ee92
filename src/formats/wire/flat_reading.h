// What the readers of FlatBuffers share: damage as a finding, and data after the FlatBuffer.
#ifndef NNVET_FORMATS_WIRE_FLAT_READING_H
#define NNVET_FORMATS_WIRE_FLAT_READING_H

#include "formats/reading.h"
#include "formats/wire/flatbuffer.h"

static inline bool flat_has_identifier(const uint8_t *bytes, size_t size, const char *identifier) {
  return size >= 8 && memcmp(bytes + 4, identifier, 4) == 0;
}

// `index` numbers the part, or is NO_INDEX.
RARE void flat_stop_at_damage(Reading *reading, const FlatBuffer *flat, const char *part,
                              uint32_t index);

// Returns whether reading can go on. If the FlatBuffer has shown damage, it is blamed on this part.
static inline bool flat_sound(Reading *reading, const FlatBuffer *flat, const char *part,
                              uint32_t index) {
  if (flat->damage != DAMAGE_NONE) {
    flat_stop_at_damage(reading, flat, part, index);
  }
  return reading_goes_on(reading);
}

// Returns NULL if the offset is a placeholder, or if the data does not lie inside the file, which
// stops reading.
const uint8_t *flat_appended(Reading *reading, const FlatBuffer *flat, uint64_t offset,
                             uint64_t size, const char *part, uint32_t index);

#endif
