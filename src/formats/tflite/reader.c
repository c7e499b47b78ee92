// What the parts of the .tflite reader share: damage, limits and tensor indices.
#include "formats/tflite/reader.h"

static void stop_past_end(Reader *reader, uint64_t end, const char *part, uint32_t index) {
  Arg size = arg(reader->file_size);
  Message message =
      index == NO_INDEX
          ? SAY("the file is truncated or damaged: it has {} byte{s}, but {} needs {}", size,
                arg(part), arg(end))
          : SAY("the file is truncated or damaged: it has {} byte{s}, but {} {} needs {}", size,
                arg(part), arg(index), arg(end));
  reading_stop(reader->reading, READ_DAMAGED, "file/truncated", in_file(), message);
}

bool reader_stop_at_damage(Reader *reader, const char *part, uint32_t index) {
  static const char *const descriptions[] = {
      [DAMAGE_MISALIGNED] = "misaligned data",
      [DAMAGE_BAD_OFFSET] = "an impossible offset",
      [DAMAGE_BAD_VTABLE] = "a table with a broken list of fields",
      [DAMAGE_UNTERMINATED] = "a string with no terminator",
  };
  if (reader->flat.damage == DAMAGE_PAST_END) {
    stop_past_end(reader, reader->flat.damaged_at, part, index);
    return false;
  }
  Arg what = arg(descriptions[reader->flat.damage]);
  Arg at = arg(reader->flat.damaged_at);
  Message message = index == NO_INDEX
                        ? SAY("{} has {} at byte {}", arg(part), what, at)
                        : SAY("{} {} has {} at byte {}", arg(part), arg(index), what, at);
  reading_stop(reader->reading, READ_DAMAGED, "file/damaged", in_file(), message);
  return false;
}

bool reader_may_visit(Reader *reader, uint64_t count) {
  if (count > reader->entries_left) {
    reading_stop(reader->reading, READ_REFUSED, "file/limit", in_file(),
                 SAY("the file shares tables to describe more entries than its {} byte{s} can hold",
                     arg(reader->file_size)));
    return false;
  }
  reader->entries_left -= count;
  return true;
}

void *reader_take(Reader *reader, size_t count, size_t entry_size) {
  return reader_may_visit(reader, count) ? arena_take(reader->arena, count, entry_size) : NULL;
}

Buffer reader_data_at(Reader *reader, uint64_t offset, uint64_t size, const char *part,
                      uint32_t index) {
  // Converters write 1 as a placeholder, and 0 is the field's default.
  if (offset <= 1) {
    return (Buffer){0};
  }
  uint64_t end = size > UINT64_MAX - offset ? UINT64_MAX : offset + size;
  if (end > reader->file_size) {
    stop_past_end(reader, end, part, index);
    return (Buffer){0};
  }
  if (end > reader->data_end) {
    reader->data_end = end;
  }
  return (Buffer){reader->flat.bytes + offset, size, .appended = true};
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
