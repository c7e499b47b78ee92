#include "api/source.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { FIRST_CAPACITY = 1 << 16 };

static FileIdentity identity_of(const struct stat *status) {
  return (FileIdentity){true, (uint64_t)status->st_dev, (uint64_t)status->st_ino};
}

FileIdentity file_identity(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? identity_of(&status) : (FileIdentity){0};
}

static Source read_whole(FILE *stream) {
  Source source = {0};
  size_t capacity = 0;
  while (source.size == capacity) {
    if (capacity > LONGEST_STREAM) {
      source.error = EFBIG;
      return source;
    }
    capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
    uint8_t *larger = realloc(source.bytes, capacity);
    if (!larger) {
      source.error = ENOMEM;
      return source;
    }
    source.bytes = larger;
    source.size += fread(larger + source.size, 1, capacity - source.size, stream);
  }
  source.error = ferror(stream) ? errno : 0;
  return source;
}

Source source_from_stream(FILE *stream) {
  struct stat status;
  int descriptor = fileno(stream);
  bool whole_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                    status.st_size > 0 && ftello(stream) == 0;
  if (!whole_file) {
    return read_whole(stream);
  }
  if ((uintmax_t)status.st_size > SIZE_MAX) {
    return (Source){.error = EOVERFLOW};
  }
  void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (bytes == MAP_FAILED) {
    return (Source){.error = errno};
  }
  return (Source){bytes, (size_t)status.st_size, .mapped = true, .identity = identity_of(&status)};
}

Source source_open(const char *path) {
  FILE *stream = fopen(path, "rbe");
  if (!stream) {
    return (Source){.error = errno};
  }
  Source source = source_from_stream(stream);
  fclose(stream);
  return source;
}

Source source_open_regular(const char *path) {
  struct stat status;
  bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
  return special ? (Source){.error = ENODEV} : source_open(path);
}

void source_close(Source *self) {
  if (self->mapped) {
    munmap(self->bytes, self->size);
  } else {
    free(self->bytes);
  }
}
