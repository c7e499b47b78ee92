#include "api/external_data.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/objects.h"
#include "graph/names.h"

enum { MOST_BYTES_LOADED = MAX_RANK * 2 * 8 };

typedef struct {
  const char *path; // NULL after a finding
  uint64_t size;
} DataFile;

typedef struct {
  Reading *reading;
  char *folder;      // both without links, and ending in a slash
  char *real_folder; // of the file itself, if the model's path is a link, as in a download cache
  Names indices;
  DataFile *files;
} Follower;

static void report_data(Reading *reading, const char *rule, const ExternalData *external,
                        Message message) {
  Finding finding = {dialect_rule(reading->model.dialect, NULL, rule),
                     .place = at_value(external->graph, external->value), .message = message};
  findings_add(&reading->findings, finding);
}

static char *folder_of(const char *path) {
  const char *slash = path ? strrchr(path, '/') : NULL;
  char *given = slash ? strndup(path, (size_t)(slash - path) + 1) : strdup(".");
  char *real = given ? realpath(given, NULL) : NULL;
  char *folder = real ? join_path(real, strcmp(real, "/") == 0 ? "" : "/", "") : NULL;
  free(real);
  free(given);
  return folder;
}

// Nothing is looked up for a name that points outside, so a model cannot probe the machine.
static bool climbs_out(Text location) {
  size_t depth = 0;
  for (size_t start = 0, end = 0; start < location.length; start = end + 1) {
    const char *slash = memchr(location.chars + start, '/', location.length - start);
    end = slash ? (size_t)(slash - location.chars) : location.length;
    Text part = {location.chars + start, end - start};
    if (end == 0 || (text_is(part, "..") && depth-- == 0)) {
      return true;
    }
    depth += part.length > 0 && !text_is(part, ".") && !text_is(part, "..");
  }
  return false;
}

// Returns what is wrong with the file, or NULL.
static const char *locate(Follower *self, Text location, DataFile *file) {
  static const char outside[] = "lies outside the model's folder";
  if (location.length == 0 || memchr(location.chars, '\0', location.length)) {
    return "is no file name";
  }
  if (climbs_out(location)) {
    return outside;
  }
  char *name = strndup(location.chars, location.length);
  char *joined = name ? join_path(self->folder, "", name) : NULL;
  char *real = joined ? realpath(joined, NULL) : NULL;
  struct stat status;
  const char *fault = NULL;
  if (!real) {
    fault = errno == ENOENT ? "does not exist" : "cannot be reached";
  } else if (!text_starts_with(text_of(real), self->folder) &&
             !text_starts_with(text_of(real), self->real_folder)) {
    fault = outside;
  } else if (stat(real, &status) != 0 || !S_ISREG(status.st_mode)) {
    fault = "is no ordinary file";
  } else {
    *file = (DataFile){arena_copy(self->reading->findings.arena, real, strlen(real) + 1, 1),
                       (uint64_t)status.st_size};
  }
  free(real);
  free(joined);
  free(name);
  return fault;
}

// A file that many constants lack is reported once.
static DataFile find_file(Follower *self, const ExternalData *external) {
  uint32_t index = names_get(&self->indices, external->location);
  if (index != NO_INDEX) {
    return self->files[index];
  }
  index = (uint32_t)self->indices.count;
  names_set(&self->indices, self->reading->findings.arena, external->location, index);
  self->files[index] = (DataFile){0};
  const char *fault = locate(self, external->location, &self->files[index]);
  if (fault) {
    report_data(self->reading, "tensor/external-data", external,
                SAY("the data of {} is in {}, which {}", value_arg(external->value),
                    arg(external->location), arg(fault)));
  }
  return self->files[index];
}

// If that fails, the contents stay unknown.
static void load(Arena *arena, DataFile file, uint64_t offset, Value *value) {
  uint8_t *bytes = arena_take(arena, (size_t)value->data_size, 1);
  int descriptor = bytes ? open(file.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  if (descriptor >= 0) {
    bool whole = pread(descriptor, bytes, (size_t)value->data_size, (off_t)offset) ==
                 (ssize_t)value->data_size;
    value->data = whole ? bytes : NULL;
    close(descriptor);
  }
}

static void follow(Follower *self, ExternalData *external) {
  Value *value = &self->reading->model.graphs[external->graph].values[external->value];
  DataFile file = find_file(self, external);
  if (!file.path) {
    return;
  }
  if (external->offset > file.size || value->data_size > file.size - external->offset) {
    report_data(self->reading, "tensor/external-data", external,
                SAY("{} needs {} byte{s} from offset {} of {}, which has {}",
                    value_arg(external->value), arg(value->data_size), arg(external->offset),
                    arg(external->location), arg(file.size)));
    return;
  }
  external->path = file.path;
  if (value->data_size <= MOST_BYTES_LOADED && value->rank <= 2) {
    load(self->reading->findings.arena, file, external->offset, value);
  }
}

void follow_external_data(Reading *reading, const char *model_path) {
  const Model *model = &reading->model;
  if (model->external_count == 0 || !reading_goes_on(reading)) {
    return;
  }
  char *real_path = model_path ? realpath(model_path, NULL) : NULL;
  Follower self = {reading, real_path ? folder_of(model_path) : NULL,
                   real_path ? folder_of(real_path) : NULL};
  self.files = arena_take(reading->findings.arena, model->external_count, sizeof *self.files);
  if (!self.folder || !self.real_folder) {
    report_data(reading, "tensor/external-unchecked", model->externals,
                SAY("{} constant{s} in other files cannot be found without the model's path",
                    arg(model->external_count)));
  }
  for (uint32_t i = 0;
       self.folder && self.real_folder && i < model->external_count && reading_goes_on(reading);
       i++) {
    follow(&self, &model->externals[i]);
  }
  free(self.real_folder);
  free(self.folder);
  free(real_path);
}
