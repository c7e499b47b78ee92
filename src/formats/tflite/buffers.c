// Finds the data of each buffer: inside the FlatBuffer, after it, or in another file.
#include "formats/tflite/reader.h"

Buffer reader_buffer(Reader *reader, uint32_t index) {
  Table table = flat_table_at(&reader->flat, reader->buffers, index);
  Array data = flat_weights(&reader->flat, table, BUFFER_DATA);
  uint64_t offset = flat_u64(&reader->flat, table, BUFFER_OFFSET);
  uint64_t size = flat_u64(&reader->flat, table, BUFFER_SIZE);
  if (!reader_sound(reader, "buffer", index) || data.bytes) {
    return (Buffer){data.bytes, data.count};
  }
  return reader_data_at(reader, offset, size, "buffer", index);
}

void list_external_data(Reader *reader, ExternalData data, Place place) {
  // It has no location if its group has been reported.
  if (!data.location.chars) {
    return;
  }
  data.location = reading_metered(reader->reading, data.location);
  data.graph = place.graph;
  data.value = place.value;
  vector_push(&reader->external_data, reader->arena, &data, 1, sizeof data);
  reader->reading->model.externals = reader->external_data.items;
  reader->reading->model.external_count = (uint32_t)reader->external_data.count;
}

static void read_external_buffers(Reader *reader, Table root) {
  FlatBuffer *flat = &reader->flat;
  Tables groups = flat_tables(flat, root, MODEL_EXTERNAL_GROUPS);
  for (uint32_t i = 0; i < groups.count; i++) {
    flat_string(flat, flat_table_at(flat, groups, i), EXTERNAL_GROUP_NAME);
  }
  Tables tables = flat_tables(flat, root, MODEL_EXTERNAL_BUFFERS);
  ExternalBuffer *externals = reading_take(reader->reading, tables.count, sizeof *externals);
  for (uint32_t i = 0; externals && i < tables.count; i++) {
    Table table = flat_table_at(flat, tables, i);
    externals[i].id = flat_u32(flat, table, EXTERNAL_ID, 0);
    externals[i].data = (ExternalData){
        .offset = flat_u64(flat, table, EXTERNAL_OFFSET),
        .size = flat_u64(flat, table, EXTERNAL_LENGTH),
        .unconfined = true,
        .packed = flat_string(flat, table, EXTERNAL_PACKING).length > 0,
    };
    uint32_t group = flat_u32(flat, table, EXTERNAL_GROUP, 0);
    if (group < groups.count) {
      Text name = flat_string(flat, flat_table_at(flat, groups, group), EXTERNAL_GROUP_NAME);
      externals[i].data.location = name.chars ? name : text_of("");
    } else {
      reading_report(reader->reading, "file/index", in_file(),
                     SAY("external buffer {} is in group {}, but the model has {} group{s}", arg(i),
                         arg(group), arg(groups.count)));
    }
  }
  reader->externals = externals;
  reader->external_count = tables.count;
  if (reader_sound(reader, "the list of external buffers", NO_INDEX) && tables.count > 0) {
    reading_report(reader->reading, "file/external-data", in_file(),
                   SAY("the data of {} buffer{s} is in other files", arg(tables.count)));
  }
}

void read_buffers(Reader *reader, Table root) {
  Tables tables = flat_tables(&reader->flat, root, MODEL_BUFFERS);
  if (reader_sound(reader, "the list of buffers", NO_INDEX) && !tables.position) {
    reading_report(reader->reading, "file/incomplete", in_file(),
                   SAY("the model has no list of buffers; it needs one, even if empty"));
  }
  reader->buffers = tables;
  reading_may_visit(reader->reading, tables.count);
  for (uint32_t i = 0; i < tables.count && reading_goes_on(reader->reading); i++) {
    Buffer buffer = reader_buffer(reader, i);
    reader->first_buffer_has_list |= i == 0 && buffer.bytes && !buffer.appended;
  }
  if (!reader->circle) {
    read_external_buffers(reader, root);
  }
}
