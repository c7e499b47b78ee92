#include "formats/writing/archive.h"

#include "formats/zip.h"

enum {
  END_DIRECTORY_SIZE = 12,
  END_DIRECTORY_OFFSET = 16,
  ENTRY_LENGTHS = 28, // of its name, its extra field and its comment
  ENTRY_OFFSET = 42,
  ENTRY_SIZE = 46,
};

// 0 past the last entry of the directory.
static size_t entry_size(const Archive *self, size_t at) {
  if (at + ENTRY_SIZE > self->end_record || memcmp(self->bytes + at, "PK\x01\x02", 4) != 0) {
    return 0;
  }
  const uint8_t *lengths = self->bytes + at + ENTRY_LENGTHS;
  return (size_t)ENTRY_SIZE + load_u16(lengths) + load_u16(lengths + 2) + load_u16(lengths + 4);
}

Archive find_archive(const uint8_t *bytes, size_t size) {
  Archive self = {bytes, .end_record = zip_end_record(bytes, size), .end = size};
  if (self.end_record == size) {
    return (Archive){0};
  }
  uint32_t directory_size = load_u32(bytes + self.end_record + END_DIRECTORY_SIZE);
  uint32_t stated = load_u32(bytes + self.end_record + END_DIRECTORY_OFFSET);
  if ((uint64_t)directory_size + stated > self.end_record) {
    return (Archive){0};
  }
  self.directory = self.end_record - directory_size;
  uint32_t first = stated;
  size_t at = self.directory;
  for (; entry_size(&self, at) > 0; at += entry_size(&self, at)) {
    uint32_t offset = load_u32(bytes + at + ENTRY_OFFSET);
    first = offset < first ? offset : first;
  }
  self.absolute = stated == self.directory;
  self.start = self.directory - (stated - first);
  // Weights may hold the same marks by chance.
  return at == self.end_record && directory_size > 0 && memcmp(bytes + self.start, "PK", 2) == 0
             ? self
             : (Archive){0};
}

static void move_offset(uint8_t *at, uint64_t distance) {
  uint8_t moved[sizeof(uint64_t)];
  store_u64(moved, load_u32(at) + distance);
  memcpy(at, moved, sizeof(uint32_t));
}

void append_archive(Writing *writing, const Archive *archive) {
  Rope *file = &writing->file;
  if (archive->absolute && file->size < archive->start) {
    rope_add(file, NULL, (size_t)(archive->start - file->size));
  }
  uint64_t distance = archive->absolute ? file->size - archive->start : 0;
  if (archive->absolute && archive->directory + distance >= UINT32_MAX) {
    writing_refuse(writing, in_file(), SAY("the appended zip archive would lie past 4 GiB"));
  }
  size_t size = archive->end - archive->directory;
  uint8_t *directory = arena_copy(writing->arena, archive->bytes + archive->directory, size, 1);
  if (!directory) {
    return;
  }
  for (size_t at = archive->directory; at < archive->end_record; at += entry_size(archive, at)) {
    move_offset(directory + (at - archive->directory) + ENTRY_OFFSET, distance);
  }
  move_offset(directory + (archive->end_record - archive->directory) + END_DIRECTORY_OFFSET,
              distance);
  rope_add(file, archive->bytes + archive->start, archive->directory - archive->start);
  rope_add(file, directory, size);
}
