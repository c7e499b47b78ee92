// What a path's name says.
#ifndef NNVET_API_PATHS_H
#define NNVET_API_PATHS_H

#include <stdbool.h>

bool names_text_form(const char *path);
bool names_c_source(const char *path);

#endif
