// The .tflite and .circle reader's state, shared by the files of this folder.
#ifndef NNVET_FORMATS_TFLITE_READER_H
#define NNVET_FORMATS_TFLITE_READER_H

#include "base/vector.h"
#include "formats/tflite/schema.h"
#include "formats/wire/flat_reading.h"

typedef struct {
  const uint8_t *bytes; // NULL if the buffer has no data
  uint64_t size;
  bool appended;
} Buffer;

typedef struct {
  uint32_t id;
  ExternalData data;
} ExternalBuffer;

typedef struct {
  Reading *reading;
  Arena *arena;
  FlatBuffer flat;
  size_t file_size;
  Tables buffers;
  Buffer *kept_buffers; // the gate reads each again instead, which spares its memory
  bool first_buffer_has_list;
  const ExternalBuffer *externals;
  uint32_t external_count;
  Vector external_data; // ExternalData, of the tensors so far
} Reader;

static inline bool reader_sound(Reader *reader, const char *part, uint32_t index) {
  return flat_sound(reader->reading, &reader->flat, part, index);
}

static inline const Dialect *reader_dialect(const Reader *reader) {
  return reader->reading->model.dialect;
}

static inline bool reads_circle(const Reader *reader) { return is_circle(reader_dialect(reader)); }

// Both schemas number their types with a signed byte.
static inline int reader_type_number(Reader *reader, Table table, uint32_t slot) {
  int number = flat_u8(&reader->flat, table, slot, 0);
  return number > INT8_MAX ? number - (UINT8_MAX + 1) : number;
}

// Data that lies after the FlatBuffer. Stops reading if it does not lie inside the file.
Buffer reader_data_at(Reader *reader, uint64_t offset, uint64_t size, const char *part,
                      uint32_t index);

// Proves a tensor index in range. `role` words the finding, as in "input".
ValueId reader_value_id(Reader *reader, int64_t index, Place place, const char *role,
                        uint32_t ordinal);
void reader_value_ids(Reader *reader, Array indices, Place place, const char *role, ValueId *ids);

void read_buffers(Reader *reader, Table root);
// `index` must be in range.
Buffer reader_buffer(Reader *reader, uint32_t index);
void list_external_data(Reader *reader, ExternalData data, Place place);
void read_external_buffers(Reader *reader, Table root);
void read_details(Reader *reader, Table details, Quantization *quantization, Place place);
void read_sparsity(Reader *reader, Table table, Value *value, Place place);
void mark_damaged(Reader *reader, Value *value, const char *rule, Place place, Message message);
void read_tensors(Reader *reader, Tables tensors, uint32_t graph);
void read_opcodes(Reader *reader, Table root);
void read_operators(Reader *reader, Tables operators, uint32_t graph);
void read_options(Reader *reader, Table table, Node *node, Place place);
void read_signatures(Reader *reader, Table root);
void read_metadata(Reader *reader, Table root);

#endif
