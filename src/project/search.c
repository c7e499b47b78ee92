// Looks for the project file of a folder.
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "host/paths.h"
#include "project/project.h"

#define PROJECT_FILE "nnvet.json"

// A broken link counts, so that it is reported. `path` has room for the name after `length`.
static bool holds(char *path, size_t length, const char *name) {
  struct stat status;
  memcpy(path + length, name, strlen(name) + 1);
  return lstat(path, &status) == 0;
}

// Leaves the file's path in `path`, which is absolute and has room for its name.
static bool climb(char *path) {
  for (size_t length = (size_t)(file_name_of(path) - path); length > 0; length--) {
    if (path[length - 1] != '/') {
      continue;
    }
    if (holds(path, length, PROJECT_FILE)) {
      return true;
    }
    // What lies above a repository differs from one machine to the next.
    for (const char *const *name = version_control_folders; *name; name++) {
      if (holds(path, length, *name)) {
        return false;
      }
    }
  }
  return false;
}

// Takes over `folder`, which is absolute, or NULL with errno set.
static char *search_from(char *folder) {
  char *path = folder ? join_path(folder, "/", PROJECT_FILE) : NULL;
  bool is_found = path && climb(path);
  char *here = is_found ? real_folder_of(".") : NULL;
  char *way = here ? relative_path(here, path) : NULL;
  int error = path && !is_found ? 0 : errno;
  // A working directory that has been removed leads nowhere.
  if (is_found && !way && error != ENOMEM) {
    way = strdup(path);
    error = errno;
  }
  free(here);
  free(path);
  free(folder);
  errno = error;
  return way;
}

char *find_project_file(const char *start) {
  char *found = search_from(absolute_path(start));
  // A link may lead into a project from outside.
  return found || errno == ENOMEM ? found : search_from(real_folder_of(start));
}
