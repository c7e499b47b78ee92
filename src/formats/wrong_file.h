// Names the files that people mistake for a model.
#ifndef NNVET_FORMATS_WRONG_FILE_H
#define NNVET_FORMATS_WRONG_FILE_H

#include "formats/reading.h"

typedef struct {
  const char *rule;
  const char *description; // completes "the file is"
} WrongFile;

// The rules of an archive, and of a model in another framework's format.
extern const char archive_rule[];
extern const char unconverted_rule[];

// Each judges by a file's first bytes. Both fields are NULL for a file of no known kind.
WrongFile identify_wrong_file(Text head);
bool is_lfs_pointer(Text head);
bool is_utf16(Text head);
bool is_json_object(Text head);
// Whether that key, in quotes or not, has a list anywhere in the text.
bool has_json_list(Text json, const char *key);

// Says what a file is that no reader recognises. `text` is all of it, or its first part.
void reading_refuse_unknown(Reading *self, Text text);

#endif
