#include "host/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_DRAFT_NAME = 64, MOST_ATTEMPTS = 100, READ_AND_WRITE = 0666 };

static size_t folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (size_t)(slash - path) + 1 : 0;
}

static void name_draft(OutputFile *self, int attempt) {
  snprintf(self->draft + folder_length(self->path), LONGEST_DRAFT_NAME, ".nnvet-%ld-%d",
           (long)getpid(), attempt);
}

static void name_descriptor(char *name, int descriptor) {
  snprintf(name, LONGEST_DRAFT_NAME, "/proc/self/fd/%d", descriptor);
}

static int open_unnamed(OutputFile *self) {
#ifdef O_TMPFILE
  memcpy(self->draft + folder_length(self->path), ".", sizeof ".");
  if (access("/proc/self/fd", F_OK) == 0) {
    return open(self->draft, O_TMPFILE | O_RDWR | O_CLOEXEC, READ_AND_WRITE);
  }
#endif
  (void)self;
  return -1;
}

static int open_named(OutputFile *self) {
  int descriptor = -1;
  errno = EEXIST;
  for (int attempt = 0; descriptor < 0 && errno == EEXIST && attempt < MOST_ATTEMPTS; attempt++) {
    name_draft(self, attempt);
    descriptor = open(self->draft, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, READ_AND_WRITE);
  }
  return descriptor;
}

int output_open(OutputFile *self, const char *path) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    return S_ISDIR(old.st_mode) ? EISDIR : ENODEV;
  }
  *self = (OutputFile){.path = path, .draft = malloc(strlen(path) + LONGEST_DRAFT_NAME)};
  if (!self->draft) {
    return ENOMEM;
  }
  memcpy(self->draft, path, strlen(path) + 1);
  int descriptor = open_unnamed(self);
  self->unnamed = descriptor >= 0;
  descriptor = self->unnamed ? descriptor : open_named(self);
  if (descriptor < 0) {
    int error = errno;
    free(self->draft);
    return error;
  }
  if (exists) {
    fchmod(descriptor, old.st_mode & READ_AND_WRITE);
  }
  self->stream = fdopen(descriptor, "w+b");
  if (!self->stream) {
    close(descriptor);
    output_discard(self);
    return ENOMEM;
  }
  return 0;
}

static bool give_name(OutputFile *self) {
  char name[LONGEST_DRAFT_NAME];
  name_descriptor(name, fileno(self->stream));
  errno = EEXIST;
  for (int attempt = 0; self->unnamed && errno == EEXIST && attempt < MOST_ATTEMPTS; attempt++) {
    name_draft(self, attempt);
    self->unnamed = linkat(AT_FDCWD, name, AT_FDCWD, self->draft, AT_SYMLINK_FOLLOW) != 0;
  }
  return !self->unnamed;
}

int output_commit(OutputFile *self) {
  bool placed = fflush(self->stream) == 0 && !ferror(self->stream) &&
                fsync(fileno(self->stream)) == 0 && give_name(self) &&
                rename(self->draft, self->path) == 0;
  int error = errno ? errno : EIO;
  self->unnamed |= placed;
  output_discard(self);
  return placed ? 0 : error;
}

void output_discard(OutputFile *self) {
  if (self->stream) {
    fclose(self->stream);
  }
  if (!self->unnamed) {
    unlink(self->draft);
  }
  free(self->draft);
}
