// The bytes of a FlatBuffer's file that are no part of the model: the zip archive that metadata
// tools append, or whatever a vendor's tool has put there.
#ifndef NNVET_FORMATS_WRITING_TRAILER_H
#define NNVET_FORMATS_WRITING_TRAILER_H

#include "formats/writing/writing.h"

// The source's bytes from `start` up to `end`. The piece is empty if they are only padding.
Piece foreign_bytes(const Model *source, uint64_t start, uint64_t end);

// Appends the source's bytes from `start` on. If the file is short enough, they keep their place,
// and so any offsets in them hold. Otherwise a zip archive's offsets are moved with it.
void append_trailer(Writing *writing, uint64_t start);

// Where the zip archive that ends the source starts; or the source's size.
uint64_t archive_start(const Model *source);

#endif
