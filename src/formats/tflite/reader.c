// What the parts of the .tflite reader share: appended data and tensor indices.
#include "formats/tflite/reader.h"

Buffer reader_data_at(Reader *reader, uint64_t offset, uint64_t size, const char *part,
                      uint32_t index) {
  const uint8_t *bytes = flat_appended(reader->reading, &reader->flat, offset, size, part, index);
  return bytes ? (Buffer){bytes, size, .appended = true} : (Buffer){0};
}

ValueId reader_value_id(Reader *reader, int64_t index, Place place, const char *role,
                        uint32_t ordinal) {
  uint32_t count = reader->reading->model.graphs[place.graph].value_count;
  if (index >= 0 && index < count) {
    return (ValueId)index;
  }
  if (index == -1) {
    return ABSENT_VALUE;
  }
  reading_report(reader->reading, "file/index", place,
                 SAY("{} {} is tensor {}, but the graph has {} tensor{s}", arg(role), arg(ordinal),
                     arg(index), arg(count)));
  return BROKEN_VALUE;
}

void reader_value_ids(Reader *reader, Array indices, Place place, const char *role, ValueId *ids) {
  for (uint32_t i = 0; i < indices.count; i++) {
    ids[i] = reader_value_id(reader, array_integer(indices, i), place, role, i);
  }
}
