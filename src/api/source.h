// The bytes of a file: mapped where that is possible, so that weights are never read.
#ifndef NNVET_API_SOURCE_H
#define NNVET_API_SOURCE_H

#include <stdio.h>

#include "graph/base.h"

// Tells whether two paths lead to one file. The zeroed one is of no file.
typedef struct {
  bool known;
  uint64_t device;
  uint64_t inode;
} FileIdentity;

FileIdentity file_identity(const char *path);

static inline bool same_file(FileIdentity a, FileIdentity b) {
  return a.known && b.known && a.device == b.device && a.inode == b.inode;
}

typedef struct {
  void *bytes; // NULL for an empty file
  size_t size;
  bool mapped;
  int error; // an errno value, or 0. EFBIG means that a stream passed the limit.
  FileIdentity identity;
} Source;

// A pipe has to be held in memory.
#define LONGEST_STREAM ((size_t)INT32_MAX)

Source source_from_stream(FILE *stream);
Source source_open(const char *path);
// Refuses a pipe or a device, which could block, with ENODEV.
Source source_open_regular(const char *path);
void source_close(Source *self);

#endif
