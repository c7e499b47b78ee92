#include "host/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/source.h"

enum { MOST_LINKS = 40 };

#ifdef _WIN32
enum { HAS_DRIVES = true };
#else
enum { HAS_DRIVES = false };
#endif

bool is_separator(char c) { return c == '/' || (HAS_DRIVES && c == '\\'); }

bool is_absolute_path(Text path) {
  return (path.length > 0 && is_separator(path.chars[0])) ||
         (HAS_DRIVES && path.length > 1 && path.chars[1] == ':');
}

char *join_path(const char *folder, const char *middle, const char *name) {
  size_t size = strlen(folder) + strlen(middle) + strlen(name) + 1;
  char *path = malloc(size);
  if (path) {
    snprintf(path, size, "%s%s%s", folder, middle, name);
  }
  return path;
}

const char *file_name_of(const char *path) {
  const char *name = path + strlen(path);
  while (name > path && !is_separator(name[-1])) {
    name--;
  }
  return name;
}

char *path_beside(const char *path, Text name) {
  size_t length = is_absolute_path(name) ? 0 : (size_t)(file_name_of(path) - path);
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
    char target[LONGEST_PATH];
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

#ifdef _WIN32

char *absolute_path(const char *path) { return windows_full_path(path); }

#else

// Counts the bytes up to the end of the last "..".
static size_t climbing_length(const char *path) {
  size_t length = 0;
  for (const char *at = path; (at = strstr(at, "..")) != NULL; at += 2) {
    if ((at == path || at[-1] == '/') && (at[2] == '/' || at[2] == '\0')) {
      length = (size_t)(at + 2 - path);
    }
  }
  return length;
}

static void drop_empty_steps(char *path) {
  char *end = path;
  for (const char *step = path; *step;) {
    size_t length = strcspn(step, "/");
    if (length > 0 && !text_is((Text){step, length}, ".")) {
      *end++ = '/';
      memmove(end, step, length);
      end += length;
    }
    step += length + (step[length] == '/');
  }
  end[end == path] = '\0';
}

char *absolute_path(const char *path) {
  size_t climbing = climbing_length(path);
  char *start = climbing > 0 ? strndup(path, climbing) : strdup(path[0] == '/' ? "/" : ".");
  char *real = start ? realpath(start, NULL) : NULL;
  char *whole = real ? join_path(real, "/", path + climbing) : NULL;
  if (whole) {
    drop_empty_steps(whole);
  }
  free(real);
  free(start);
  return whole;
}

#endif

// Returns what follows the folder in an absolute path, whatever that calls it, or NULL.
static const char *part_within(FileIdentity folder, char *path) {
  for (size_t end = strlen(path); end-- > 0;) {
    if (path[end] == '/') {
      path[end] = '\0';
      bool is_same = same_file(folder, file_identity(end > 0 ? path : "/"));
      path[end] = '/';
      if (is_same) {
        return path + end + 1;
      }
    }
  }
  return NULL;
}

// Both paths are real, and the first ends in a slash.
static char *way_between(const char *folder, const char *path) {
  size_t shared = 0;
  for (size_t i = 0; folder[i] && folder[i] == path[i]; i++) {
    shared = folder[i] == '/' ? i + 1 : shared;
  }
  // No way leads from one drive to another.
  if (HAS_DRIVES && shared <= 1) {
    return strdup(path);
  }
  char *way = strdup(path + shared);
  for (const char *at = folder + shared; way && (at = strchr(at, '/')) != NULL; at++) {
    char *longer = join_path("../", "", way);
    free(way);
    way = longer;
  }
  return way;
}

char *relative_path(const char *folder, const char *path) {
  FileIdentity identity = file_identity(folder);
  if (same_file(identity, file_identity(path))) {
    return strdup(".");
  }
  char *whole = absolute_path(path);
  const char *within = whole ? part_within(identity, whole) : NULL;
  char *real_folder = whole && !within ? real_folder_of(whole) : NULL;
  char *real = real_folder ? join_path(real_folder, "", file_name_of(whole)) : NULL;
  char *way = within ? strdup(within) : real ? way_between(folder, real) : NULL;
  free(real);
  free(real_folder);
  free(whole);
  return way;
}

// As in //server/share, \??\UNC\server and our own /UNC:/server.
static bool is_network_or_device_path(Text path) {
  return HAS_DRIVES && path.length > 1 && is_separator(path.chars[0]) &&
         (is_separator(path.chars[1]) || path.chars[1] == '?' ||
          text_starts_with((Text){path.chars + 1, path.length - 1}, "UNC:"));
}

bool is_file_name(Text name) {
  return name.length > 0 && !memchr(name.chars, '\0', name.length) &&
         !is_network_or_device_path(name);
}

bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *const version_control_folders[] = {".git", ".hg", ".svn", NULL};

bool is_version_control(const char *name) {
  return text_is_one_of(text_of(name), version_control_folders);
}

static int is_child(const struct dirent *entry) {
  return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_names(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

int list_folder(const char *path, struct dirent ***children) {
  return scandir(path, children, is_child, compare_names);
}
