// Takes paths apart and puts them together. Each `char *` is on the heap, or NULL with errno set.
#ifndef NNVET_HOST_PATHS_H
#define NNVET_HOST_PATHS_H

#include <dirent.h>

#include "base/base.h"

enum { LONGEST_PATH = 4096 };

// Windows has a second separator, and paths that start with a drive.
bool is_separator(char c);
bool is_absolute_path(Text path);

// The three parts as one string.
char *join_path(const char *folder, const char *middle, const char *name);
// What follows the last separator.
const char *file_name_of(const char *path);
// `name`, in the folder that holds `path`; or as it is, if it is absolute.
char *path_beside(const char *path, Text name);
// The folder that holds `path`, without links, and ending in a slash.
char *real_folder_of(const char *path);
// Where a write to `path` would arrive, without links. The file need not exist, but its folder
// must.
char *path_behind_links(const char *path);

// The path from the root, with no "." or "..". Only links before a ".." are followed, so a linked
// folder counts as being where its link is.
char *absolute_path(const char *path);
// The way from `folder`, which real_folder_of has given, to `path`. It has ".." only if neither
// the path as it is written nor its real folder lies within.
char *relative_path(const char *folder, const char *path);

// Whether text from a model can be a path at all. On Windows it may not name another computer,
// since merely looking there would log the user in.
bool is_file_name(Text name);
bool is_folder(const char *path);
// Gives what a folder holds, in the order of the names' bytes. Returns how many, or -1 with errno
// set. The caller frees each, and the list.
int list_folder(const char *path, struct dirent ***children);

// The names under which a checkout keeps its history. Ends in NULL.
extern const char *const version_control_folders[];
bool is_version_control(const char *name);

#endif
