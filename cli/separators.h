// Tells the parts of a path apart. Windows has a second separator, and drives. The command sees
// only the public headers, so it cannot use the library's host/paths.h.
#ifndef NNVET_CLI_SEPARATORS_H
#define NNVET_CLI_SEPARATORS_H

#include <string.h>

#ifdef _WIN32
#define SEPARATORS "/\\"
#define DRIVE_MARK ":"
#else
#define SEPARATORS "/"
#define DRIVE_MARK ""
#endif

// Counts the bytes of the root that an absolute path starts with, such as "/" or "C:".
static inline size_t root_length(const char *path) {
  return path[0] != '\0' && strspn(path + 1, DRIVE_MARK) > 0 ? 2 : strspn(path, SEPARATORS);
}

// Counts the bytes up to and including the last separator.
static inline size_t folder_length(const char *path) {
  size_t length = strlen(path);
  while (length > 0 && !strchr(SEPARATORS, path[length - 1])) {
    length--;
  }
  return length;
}

#endif
