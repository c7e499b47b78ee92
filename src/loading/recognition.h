// Tells a file's format by its content, and reads no more of a large file than that takes.
#ifndef NNVET_LOADING_RECOGNITION_H
#define NNVET_LOADING_RECOGNITION_H

#include <stdbool.h>

#include "formats/reading.h"
#include "host/source.h"

// What a file's name says about its format, in any letter case (extensions.c).

typedef enum {
  NAMES_MODEL, // in a binary format that nnvet reads
  NAMES_TEXT_FORM,
  NAMES_C_SOURCE,
  NAMES_FOREIGN, // a model in another framework's format
  NAMES_BUNDLE,  // an archive whose purpose is to hold models
  NAMES_ARCHIVE,
  NAMES_PROSE, // it may quote an array, but is none
  NAMES_DATA,  // some other format, which no model has
  NAMES_NOTHING,
} ExtensionKind;

typedef struct {
  const char *extension;
  ExtensionKind kind;
  const char *format; // in words, or a dialect's name for NAMES_MODEL; NULL for C source
} Extension;

Extension extension_of(const char *path);
// Whether it has a model's extension, also before that of a compressor, as in "m.tflite.gz".
bool is_named_like_model(const char *path);
// Whether it is named like a model or a bundle of them, so that a fault in it must be reported.
bool promises_models(const char *path);
// Whether macOS keeps another file's attributes in it.
bool is_apple_attributes(const char *path);
// The name that gunzip would give the file's contents.
Text without_gzip_extension(const char *name);

// `source` has no error.
void read_any_format(Reading *reading, const Source *source);

// Whether a file that was not asked for by name holds a model, or what a failed download of one has
// left. This takes surer signs than `read_any_format` does. Only if it is named as C is all of a
// text searched for an array.
bool is_worth_checking(const Source *source, ExtensionKind named);
// What a model in another framework's format is, in words. NULL for any other file.
const char *foreign_format(Text head, Extension extension);

enum { HEAD_SIZE = 4096 };
// The file's first bytes, paged in.
Text source_head(const Source *source);

#endif
