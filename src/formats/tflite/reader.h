// The .tflite and .circle reader's state, shared by the files of this folder.
#ifndef NNVET_FORMATS_TFLITE_READER_H
#define NNVET_FORMATS_TFLITE_READER_H

#include "formats/flatbuffer.h"
#include "formats/reading.h"
#include "formats/tflite/schema.h"

typedef struct {
  const uint8_t *bytes; // NULL if the buffer has no data
  uint64_t size;
  bool appended;
} Buffer;

typedef struct {
  uint32_t id;
  uint64_t length;
} ExternalBuffer;

typedef struct {
  Reading *reading;
  Arena *arena;
  FlatBuffer flat;
  size_t file_size;
  uint64_t data_end; // of the furthest data stored after the FlatBuffer
  const Buffer *buffers;
  uint32_t buffer_count;
  const ExternalBuffer *externals;
  uint32_t external_count;
  // Tables can be shared, so a small file can describe a huge graph. This bounds the work.
  uint64_t entries_left;
  bool circle;
} Reader;

// Returns whether reading can go on. If the FlatBuffer has shown damage, it is blamed on this part.
bool reader_stop_at_damage(Reader *reader, const char *part, uint32_t index);

static inline bool reader_sound(Reader *reader, const char *part, uint32_t index) {
  if (reader->flat.damage != DAMAGE_NONE) {
    return reader_stop_at_damage(reader, part, index);
  }
  return reading_goes_on(reader->reading);
}

static inline const Dialect *reader_dialect(const Reader *reader) {
  return reader->reading->model.dialect;
}

// Both schemas number their types with a signed byte.
static inline int reader_type_number(Reader *reader, Table table, uint32_t slot) {
  int number = flat_u8(&reader->flat, table, slot, 0);
  return number > INT8_MAX ? number - (UINT8_MAX + 1) : number;
}

// Counts entries against the limit. Returns false once reading has stopped.
bool reader_may_visit(Reader *reader, uint64_t count);
// The same, returning room for the entries, or NULL.
void *reader_take(Reader *reader, size_t count, size_t entry_size);

// Data that lies after the FlatBuffer. Stops reading if it does not lie inside the file.
Buffer reader_data_at(Reader *reader, uint64_t offset, uint64_t size, const char *part,
                      uint32_t index);

// Proves a tensor index in range. `role` words the finding, as in "input".
ValueId reader_value_id(Reader *reader, int64_t index, Place place, const char *role,
                        uint32_t ordinal);
void reader_value_ids(Reader *reader, Array indices, Place place, const char *role, ValueId *ids);

void read_buffers(Reader *reader, Table root);
void read_tensors(Reader *reader, Tables tensors, uint32_t graph);
void read_opcodes(Reader *reader, Table root);
void read_operators(Reader *reader, Tables operators, uint32_t graph);
void read_options(Reader *reader, Table table, Node *node, Place place);
void read_signatures(Reader *reader, Table root);
void read_metadata(Reader *reader, Table root);

#endif
