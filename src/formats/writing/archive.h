// The zip archive that metadata tools append to a model.
#ifndef NNVET_FORMATS_WRITING_ARCHIVE_H
#define NNVET_FORMATS_WRITING_ARCHIVE_H

#include "formats/writing/writing.h"

// The numbers are places in the file that it ends.
typedef struct {
  const uint8_t *bytes; // of that file; NULL if there is no archive
  size_t start;
  size_t directory;
  size_t end_record;
  size_t end;
  bool absolute; // its offsets count from the start of the file, and not from its own
} Archive;

Archive find_archive(const uint8_t *bytes, size_t size);
// If the file is short enough, the archive keeps its place and every byte. Otherwise its offsets
// are moved with it.
void append_archive(Writing *writing, const Archive *archive);

#endif
