// Lists a zip archive with minizip, which reads it from a source.
#include <errno.h>
#include <unzip.h>

#include "formats/wire/zip.h"
#include "loading/archives/archive.h"

enum { IS_ENCRYPTED = 1, MADE_ON_UNIX = 3, UNIX_LINK = 0xa, ZIP64_FIELD = 1 };
// The fixed parts of a file's record in the directory, and of its own header.
enum { RECORD_PACKED_SIZE_AT = 20, RECORD_SIZE_AT = 24, RECORD_OFFSET_AT = 42, RECORD_SIZE = 46 };
enum { HEADER_LENGTHS_AT = 26, HEADER_SIZE = 30 };
enum { SEARCH_BLOCK_SIZE = 1028 };

typedef struct {
  const Source *source;
  uint64_t position;
  uint64_t last_sought;
  uint64_t search_limit; // no block before it is read for a search
} Cursor;

static void *open_cursor(void *cursor, const void *name, int mode) {
  (void)name;
  (void)mode;
  return cursor;
}

static uLong read_cursor(void *unused, void *stream, void *buffer, uLong size) {
  (void)unused;
  Cursor *self = stream;
  if (size == SEARCH_BLOCK_SIZE && self->position < self->search_limit) {
    return 0;
  }
  uint64_t left = self->source->size - self->position;
  size = size < left ? size : (uLong)left;
  const uint8_t *bytes = self->source->bytes + self->position;
  page_in(self->source->pager, bytes, size);
  memcpy(buffer, bytes, size);
  self->position += size;
  return size;
}

static ZPOS64_T tell_cursor(void *unused, void *stream) {
  (void)unused;
  return ((Cursor *)stream)->position;
}

static long seek_cursor(void *unused, void *stream, ZPOS64_T offset, int origin) {
  (void)unused;
  Cursor *self = stream;
  uint64_t base = origin == ZLIB_FILEFUNC_SEEK_CUR ? self->position : 0;
  base = origin == ZLIB_FILEFUNC_SEEK_END ? self->source->size : base;
  if (base + offset > self->source->size) {
    return -1;
  }
  self->position = base + offset;
  self->last_sought = origin == ZLIB_FILEFUNC_SEEK_SET ? offset : self->last_sought;
  return 0;
}

static int do_nothing(void *unused, void *stream) {
  (void)unused;
  (void)stream;
  return 0;
}

// Returns NULL unless the source has that many bytes there, and they start with the signature.
static const uint8_t *part_at(const Source *source, uint64_t at, size_t size,
                              const char *signature) {
  if (at > source->size || size > source->size - at) {
    return NULL;
  }
  const uint8_t *bytes = source->bytes + at;
  page_in(source->pager, bytes, size);
  return text_starts_with((Text){(const char *)bytes, size}, signature) ? bytes : NULL;
}

// Replaces each size or offset that is too large for its record. minizip 1.1 leaves them as they
// are wherever a long has 64 bits.
static void read_zip64_field(const uint8_t *extra, size_t size, uint64_t *const *numbers) {
  enum { FIELD_HEADER_SIZE = 4 };
  size_t at = 0;
  while (at + FIELD_HEADER_SIZE <= size && load_u16(extra + at) != ZIP64_FIELD) {
    at += FIELD_HEADER_SIZE + load_u16(extra + at + 2);
  }
  for (at += FIELD_HEADER_SIZE; *numbers && at + sizeof(uint64_t) <= size; numbers++) {
    if (**numbers == UINT32_MAX) {
      **numbers = load_u64(extra + at);
      at += sizeof(uint64_t);
    }
  }
}

static Packing packing_of(const unz_file_info64 *info, const Packed *file) {
  if (info->version >> 8 == MADE_ON_UNIX && info->external_fa >> 28 == UNIX_LINK) {
    return PACKING_LINK;
  }
  if (info->flag & IS_ENCRYPTED) {
    return PACKING_ENCRYPTED;
  }
  if (info->compression_method == 0) {
    return file->packed_size == file->size ? PACKING_NONE : PACKING_BROKEN;
  }
  return info->compression_method == Z_DEFLATED ? PACKING_DEFLATE : PACKING_OTHER;
}

// Returns 0 if the file's own header is damaged, or is that of another file.
static uint64_t data_offset(const Source *source, uint64_t at, Text name) {
  const uint8_t *header = part_at(source, at, HEADER_SIZE, "PK\x03\x04");
  if (!header || load_u16(header + HEADER_LENGTHS_AT) != name.length) {
    return 0;
  }
  return at + HEADER_SIZE + name.length + load_u16(header + HEADER_LENGTHS_AT + 2);
}

// Returns where the record ends, or 0 if it is damaged.
static uint64_t add_current(Contents *self, const Source *source, unzFile zip) {
  unz_file_info64 info;
  if (unzGetCurrentFileInfo64(zip, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK) {
    return 0;
  }
  uint64_t start = self->prefix + unzGetOffset64(zip);
  size_t size = RECORD_SIZE + info.size_filename + info.size_file_extra;
  const uint8_t *record = part_at(source, start, size, "PK\x01\x02");
  if (!record) {
    return 0;
  }
  Packed file = {{(const char *)record + RECORD_SIZE, info.size_filename},
                 .packed_size = load_u32(record + RECORD_PACKED_SIZE_AT),
                 .size = load_u32(record + RECORD_SIZE_AT),
                 .checksum = (uint32_t)info.crc};
  uint64_t header = load_u32(record + RECORD_OFFSET_AT);
  read_zip64_field(record + RECORD_SIZE + info.size_filename, info.size_file_extra,
                   (uint64_t *const[]){&file.size, &file.packed_size, &header, NULL});
  uint64_t offset = data_offset(source, self->prefix + header, file.name);
  file.packing = packing_of(&info, &file);
  file.packing = file.packing < PACKING_OTHER && offset == 0 ? PACKING_BROKEN : file.packing;
  add_packed(self, source, file, offset);
  return start + size + info.size_file_comment;
}

static void add_all(Contents *self, const Cursor *cursor, unzFile zip) {
  unz_global_info64 whole;
  unzGetGlobalInfo64(zip, &whole);
  self->has_too_many = whole.number_entry > self->most_files;
  uint64_t end = 0;
  for (uint64_t i = 0; i < whole.number_entry && listing_goes_on(self); i++) {
    int status = i == 0 ? unzGoToFirstFile(zip) : unzGoToNextFile(zip);
    self->prefix = cursor->last_sought - unzGetOffset64(zip);
    end = status == UNZ_OK ? add_current(self, cursor->source, zip) : 0;
    self->damage = end == 0 ? "has a damaged directory" : self->damage;
  }
  // Other readers go by the directory's size, and would find more.
  if (listing_goes_on(self) && part_at(cursor->source, end, RECORD_SIZE, "PK\x01\x02")) {
    self->damage = "has more members than its directory counts";
  }
}

// minizip searches the last 64 KiB for a zip64 locator, which takes longer than a check. It can
// only stand just before the end record, so with none there the search is cut short. Other
// reads must still succeed, since minizip-ng reads the directory's start as it opens an archive.
static uint64_t search_limit(const Source *source) {
  enum { LOCATOR_SIZE = 20 };
  size_t end = zip_end_record(source->pager, source->bytes, source->size);
  if (end < SEARCH_BLOCK_SIZE || part_at(source, end - LOCATOR_SIZE, LOCATOR_SIZE, "PK\x06\x07")) {
    return 0;
  }
  return end - SEARCH_BLOCK_SIZE;
}

void list_zip(Contents *self, const Source *source) {
  Cursor cursor = {source, .search_limit = search_limit(source)};
  zlib_filefunc64_def functions = {.zopen64_file = open_cursor,
                                   .zread_file = read_cursor,
                                   .ztell64_file = tell_cursor,
                                   .zseek64_file = seek_cursor,
                                   .zclose_file = do_nothing,
                                   .zerror_file = do_nothing,
                                   .opaque = &cursor};
  // minizip has no status for a lack of memory.
  errno = 0;
  unzFile zip = unzOpen2_64("", &functions);
  cursor.search_limit = 0;
  if (zip) {
    add_all(self, &cursor, zip);
    unzClose(zip);
  } else {
    self->damage = "has no directory at its end, so it is cut short or damaged";
  }
  self->arena->exhausted |= errno == ENOMEM;
}
