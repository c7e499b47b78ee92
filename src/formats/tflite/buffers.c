// Finds the data of each buffer: inside the FlatBuffer, after it, or in another file.
#include "formats/tflite/reader.h"

static Buffer read_buffer(Reader *reader, uint32_t index) {
  Table table = flat_table_at(&reader->flat, reader->buffers, index);
  Array data = flat_weights(&reader->flat, table, BUFFER_DATA);
  uint64_t offset = flat_u64(&reader->flat, table, BUFFER_OFFSET);
  uint64_t size = flat_u64(&reader->flat, table, BUFFER_SIZE);
  if (!reader_sound(reader, "buffer", index) || data.bytes) {
    return (Buffer){data.bytes, data.count};
  }
  return reader_data_at(reader, offset, size, "buffer", index);
}

Buffer reader_buffer(Reader *reader, uint32_t index) {
  return FULL_BUILD ? reader->kept_buffers[index] : read_buffer(reader, index);
}

void read_buffers(Reader *reader, Table root) {
  Tables tables = flat_tables(&reader->flat, root, MODEL_BUFFERS);
  if (reader_sound(reader, "the list of buffers", NO_INDEX) && !tables.position) {
    reading_report(reader->reading, "file/incomplete", in_file(),
                   SAY("the model has no list of buffers; it needs one, even if empty"));
  }
  reader->buffers = tables;
  if (reading_may_visit(reader->reading, tables.count) && FULL_BUILD) {
    reader->kept_buffers = arena_take(reader->arena, tables.count, sizeof(Buffer));
  }
  for (uint32_t i = 0; i < tables.count && reading_goes_on(reader->reading); i++) {
    Buffer buffer = read_buffer(reader, i);
    if (FULL_BUILD) {
      reader->kept_buffers[i] = buffer;
    }
    reader->first_buffer_has_list |= i == 0 && buffer.bytes && !buffer.appended;
  }
  if (!reads_circle(reader)) {
    read_external_buffers(reader, root);
  }
}
