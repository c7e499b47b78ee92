// The files beside a model that hold its constants.
#include "loading/model_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/names.h"
#include "formats/wrong_file.h"
#include "host/paged_file.h"
#include "host/paths.h"
#include "host/source.h"

enum { LONGEST_POINTER = 1024 };

static const char outside[] = "lies outside the model's folder";

typedef struct {
  const char *path;           // NULL for a member
  const BundleMember *member; // NULL for a file
  uint64_t size;
  bool is_found; // and has drawn no finding
  bool is_opened;
  Source source; // of a member, once it is opened
} DataFile;

typedef struct {
  ModelFile *model;
  Reading *reading;
  char *folder;      // both without links, and ending in a slash
  char *real_folder; // of the file itself, if the model's path is a link, as in a download cache
  Names indices;
  DataFile *files;
} Follower;

static void report_data(Reading *reading, const char *rule, const ExternalData *external,
                        Message message) {
  reading_report(reading, rule, at_value(external->graph, external->value), message);
}

static Arg owner(const ExternalData *external) {
  return external->value == NO_INDEX ? arg("an attribute or the like") : value_arg(external->value);
}

// Takes the next name off a path that is not empty.
static Text take_step(Text *path) {
  Text step = {path->chars, 0};
  while (step.length < path->length && !is_separator(path->chars[step.length])) {
    step.length++;
  }
  size_t taken = step.length + (step.length < path->length);
  *path = (Text){path->chars + taken, path->length - taken};
  return step;
}

static bool goes_down(Text step) {
  return step.length > 0 && !text_is(step, ".") && !text_is(step, "..");
}

static bool climbs_out(Text location) {
  bool is_outside = is_absolute_path(location);
  for (size_t depth = 0; location.length > 0 && !is_outside;) {
    Text step = take_step(&location);
    is_outside = text_is(step, "..") && depth-- == 0;
    depth += goes_down(step);
  }
  return is_outside;
}

// Adds the location, which does not climb out, to a folder's name as a file system would follow
// it. Returns the new length.
static size_t append_steps(char *name, size_t folder_length, Text location) {
  size_t length = folder_length;
  while (location.length > 0) {
    Text step = take_step(&location);
    if (goes_down(step)) {
      memcpy(name + length, step.chars, step.length);
      length += step.length;
      name[length++] = '/';
    } else if (text_is(step, "..")) {
      do {
        length--;
      } while (length > folder_length && name[length - 1] != '/');
    }
  }
  return length - (length > folder_length);
}

// Each of these three returns what is wrong with the file, or NULL.
static const char *locate_in_bundle(Follower *self, Text location, DataFile *file) {
  const BundleMember *model = self->model->member;
  char name[LONGEST_PATH];
  if (location.length < sizeof name - model->folder_length) {
    memcpy(name, model->name, model->folder_length);
    size_t length = append_steps(name, model->folder_length, location);
    file->member = member_named(self->model->bundle, (Text){name, length});
  }
  file->size = file->member ? file->member->packed.size : 0;
  return file->member ? NULL : "is not in the bundle";
}

static const char *locate_in_folder(Follower *self, Text location, DataFile *file) {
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
  } else if (access(real, R_OK) != 0) {
    fault = "cannot be read";
  } else {
    *file = (DataFile){arena_copy(self->reading->findings.arena, real, strlen(real) + 1, 1),
                       .size = (uint64_t)status.st_size};
  }
  free(real);
  free(joined);
  free(name);
  return fault;
}

static const char *locate(Follower *self, Text location, DataFile *file) {
  if (!is_file_name(location)) {
    return "is no file name";
  }
  // Nothing is looked up for a name that points outside, so a model cannot probe the machine.
  if (climbs_out(location)) {
    return outside;
  }
  return self->folder ? locate_in_folder(self, location, file)
                      : locate_in_bundle(self, location, file);
}

static bool holds_lfs_pointer(const Follower *self, const DataFile *file) {
  if (file->size > LONGEST_POINTER || !(file->path || file->member)) {
    return false;
  }
  Source source = file->member ? unpack(&file->member->packed) : source_open_regular(file->path);
  bool is_pointer = is_lfs_pointer(source_text(&source, LONGEST_POINTER));
  self->reading->findings.arena->exhausted |= source.error == ENOMEM;
  source_close(&source);
  return is_pointer;
}

// A file that many constants lack is reported once.
static DataFile *find_file(Follower *self, const ExternalData *external) {
  uint32_t index = names_get(&self->indices, external->location);
  if (index != NO_INDEX) {
    return &self->files[index];
  }
  index = (uint32_t)self->indices.count;
  names_set(&self->indices, self->reading->findings.arena, external->location, index);
  DataFile *file = &self->files[index];
  *file = (DataFile){0};
  const char *fault = locate(self, external->location, file);
  const char *rule = fault == outside && external->unconfined ? "tensor/external-unchecked"
                                                              : "tensor/external-data";
  if (!fault && holds_lfs_pointer(self, file)) {
    fault = "is a Git LFS pointer, not the data itself";
    rule = "tensor/external-pointer";
  }
  file->is_found = !fault;
  if (fault) {
    report_data(self->reading, rule, external,
                SAY("the data of {} is in {}, which {}", owner(external), arg(external->location),
                    arg(fault)));
  }
  return file;
}

int load_external_data(Arena *arena, const ExternalData *external, Value *value) {
  uint8_t *bytes = external->size <= SIZE_MAX ? arena_take(arena, (size_t)external->size, 1) : NULL;
  int descriptor = bytes ? open(external->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  if (descriptor < 0) {
    return bytes ? errno : ENOMEM;
  }
  int error = read_exactly(descriptor, bytes, (size_t)external->size, external->offset);
  close(descriptor);
  value->data = error ? NULL : bytes;
  return error;
}

// A constant in a member that is too large to unpack stays unknown.
static int load_from_member(Follower *self, DataFile *file, const ExternalData *external,
                            Value *value) {
  Arena *arena = self->reading->findings.arena;
  if (!file->is_opened) {
    bool fits = may_unpack(self->model->bundle, &file->member->packed);
    file->source = fits ? unpack(&file->member->packed) : (Source){.error = EFBIG};
    file->is_opened = true;
  }
  if (file->source.error) {
    arena->exhausted |= file->source.error == ENOMEM;
    return file->source.error == EFBIG ? 0 : file->source.error;
  }
  const uint8_t *bytes = file->source.bytes + external->offset;
  page_in(file->source.pager, bytes, external->size);
  value->data = arena_copy(arena, bytes, (size_t)external->size, 1);
  return 0;
}

static void follow(Follower *self, ExternalData *external) {
  DataFile *file = find_file(self, external);
  if (!file->is_found) {
    return;
  }
  external->path = file->path;
  if (external->offset > file->size || external->size > file->size - external->offset) {
    report_data(self->reading, "tensor/external-data", external,
                SAY("{} needs {} byte{s} from offset {} of {}, which has {}", owner(external),
                    arg(external->size), arg(external->offset), arg(external->location),
                    arg(file->size)));
    external->cut_short = true;
    return;
  }
  if (external->value == NO_INDEX || external->packed || external->size > LONGEST_EAGER_DATA) {
    return;
  }
  Value *value = &self->reading->model.graphs[external->graph].values[external->value];
  if (value->rank > 2) {
    return;
  }
  int error = file->member ? load_from_member(self, file, external, value)
                           : load_external_data(self->reading->findings.arena, external, value);
  if (error) {
    report_data(self->reading, "tensor/external-data", external,
                SAY("the data of {} is in {}, which cannot be read", owner(external),
                    arg(external->location)));
  }
}

static void follow_all(Follower *self) {
  const Model *model = &self->reading->model;
  self->files =
      arena_take_zeroed(self->reading->findings.arena, model->external_count, sizeof *self->files);
  for (uint32_t i = 0; i < model->external_count && reading_goes_on(self->reading); i++) {
    follow(self, &model->externals[i]);
  }
  for (size_t i = 0; i < self->indices.count; i++) {
    source_close(&self->files[i].source);
  }
}

static void follow_into_folder(Follower *self, const char *model_path) {
  const Model *model = &self->reading->model;
  char *real_path = model_path ? path_behind_links(model_path) : NULL;
  self->folder = real_path ? real_folder_of(model_path) : NULL;
  self->real_folder = real_path ? real_folder_of(real_path) : NULL;
  if (self->folder && self->real_folder) {
    follow_all(self);
  } else {
    self->reading->findings.arena->exhausted |= model_path && errno == ENOMEM;
    report_data(self->reading, "tensor/external-unchecked", model->externals,
                SAY("{} constant{s} in other files cannot be found without the model's path",
                    arg(model->external_count)));
  }
  free(self->real_folder);
  free(self->folder);
  free(real_path);
}

bool has_data_in_bundle(const ModelFile *file) {
  bool is_lone_gzip =
      file->member && file->bundle->members.count == 1 && file->bundle->kind == GZIP_BUNDLE;
  return file->member && !is_lone_gzip && file->reading.model.external_count > 0;
}

void follow_external_data(ModelFile *file, const char *model_path) {
  Follower self = {file, &file->reading};
  const Model *model = &file->reading.model;
  // The text form only names the files, and has recorded their faults.
  if (model->external_count == 0 || !model->file || !reading_goes_on(self.reading)) {
    return;
  }
  if (!has_data_in_bundle(file)) {
    follow_into_folder(&self, model_path);
  } else if (file->member->held_by != LITERTLM_BUNDLE) {
    follow_all(&self);
  } else {
    report_data(self.reading, "tensor/external-unchecked", model->externals,
                SAY("{} constant{s} in other sections of the bundle cannot be found",
                    arg(model->external_count)));
  }
}
