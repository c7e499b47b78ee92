#include "host/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, LONGEST_LINK = 4096 };

char *join_path(const char *folder, const char *middle, const char *name) {
  size_t size = strlen(folder) + strlen(middle) + strlen(name) + 1;
  char *path = malloc(size);
  if (path) {
    snprintf(path, size, "%s%s%s", folder, middle, name);
  }
  return path;
}

const char *file_name_of(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

char *path_beside(const char *path, Text name) {
  size_t length = text_starts_with(name, "/") ? 0 : (size_t)(file_name_of(path) - path);
  char *joined = malloc(length + name.length + 1);
  if (joined) {
    memcpy(joined, path, length);
    memcpy(joined + length, name.chars ? name.chars : "", name.length);
    joined[length + name.length] = '\0';
  }
  return joined;
}

char *real_folder_of(const char *path) {
  char *given = path_beside(path, text_of("."));
  char *real = given ? realpath(given, NULL) : NULL;
  char *folder = real ? join_path(real, strcmp(real, "/") == 0 ? "" : "/", "") : NULL;
  free(real);
  free(given);
  return folder;
}

char *path_behind_links(const char *path) {
  char *current = strdup(path);
  for (int links = 0; current; links++) {
    char target[LONGEST_LINK];
    ssize_t length = readlink(current, target, sizeof target);
    if (length < 0) {
      break;
    }
    char *next = links < MOST_LINKS ? path_beside(current, (Text){target, (size_t)length}) : NULL;
    free(current);
    current = next;
    errno = links < MOST_LINKS ? errno : ELOOP;
  }
  char *folder = current ? real_folder_of(current) : NULL;
  char *real = folder ? join_path(folder, "", file_name_of(current)) : NULL;
  free(folder);
  free(current);
  return real;
}

bool is_file_name(Text name) { return name.length > 0 && !memchr(name.chars, '\0', name.length); }

bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
