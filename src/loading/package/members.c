// Opens an nnpackage's manifest and its models.
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "formats/format.h"
#include "loading/json_file.h"
#include "loading/model_file.h"

static bool has_entry(const char *folder, const char *middle, const char *name) {
  char *path = join_path(folder, middle, name);
  struct stat status;
  bool found = path && stat(path, &status) == 0;
  free(path);
  return found;
}

bool is_package(const char *path) { return has_entry(path, "/", MANIFEST_PATH); }

static Source open_in_package(const char *folder, const char *name) {
  char *path = join_path(folder, "/", name);
  Source source = path ? source_open_regular(path) : (Source){.error = ENOMEM};
  free(path);
  return source;
}

static bool has_foreign_type(const Member *member) {
  const Format *format = format_named(member->type);
  return member->type.length > 0 && !(format && format->runs_on_devices);
}

static void open_member(ModelFile *self, const char *folder, uint32_t index) {
  Member *member = &self->package.members[index];
  Source source = open_in_package(folder, member->path.chars);
  Text head = source_text(&source, LONGEST_EAGER_DATA);
  bool is_binary = embedded_format(source.bytes, head.length);
  if (has_foreign_type(member) && !source.error && !is_binary) {
    package_report(
        &self->reading, "package/unchecked-model",
        SAY("{} has type {}, which nnvet does not read", arg(member->path), arg(member->type)));
    self->foreign_members++;
    source_close(&source);
    return;
  }
  char *path = join_path(folder, "/", member->path.chars);
  self->memory.arena.exhausted |= !path;
  ModelFile *model = model_from_source(source, path);
  free(path);
  if (model && model->reading.format && !is_binary) {
    package_report(
        &self->reading, "package/model-format",
        SAY("{} is a model, but not a binary .tflite or .circle file", arg(member->path)));
    free_model(model);
    return;
  }
  self->members[index] = model;
  self->memory.arena.exhausted |= !model;
  const Reading *reading = model ? &model->reading : NULL;
  if (reading && reading_goes_on(reading)) {
    member->model = &reading->model;
  }
  if (reading && reading->format && member->type.length > 0 &&
      !text_is(member->type, reading->format)) {
    package_report(&self->reading,
                   has_foreign_type(member) ? "package/unknown-type" : "package/model-type",
                   SAY("{} is listed as {}, but its format is {}", arg(member->path),
                       arg(member->type), arg(reading->format)));
  }
}

void open_package(ModelFile *self, const char *folder) {
  Reading *reading = &self->reading;
  reading->format = "nnpackage";
  self->is_package = true;
  Source manifest = open_in_package(folder, MANIFEST_PATH);
  source_text(&manifest, LONGEST_JSON);
  if (manifest.error) {
    refuse_source(reading, manifest.error);
  } else {
    self->package = read_manifest(reading, manifest.bytes, manifest.size);
  }
  source_close(&manifest);
  Package *package = &self->package;
  self->members =
      arena_take_zeroed(&self->memory.arena, package->member_count, sizeof(ModelFile *));
  package->member_count = self->members ? package->member_count : 0;
  for (uint32_t i = 0; i < package->member_count; i++) {
    if (package->members[i].path.chars) {
      open_member(self, folder, i);
    }
  }
  if (package->config.length > 0 && !has_entry(folder, "/metadata/", package->config.chars)) {
    package_report(reading, "package/config", SAY("metadata has no file {}", arg(package->config)));
  }
  if (package->member_count > 0 && reading_goes_on(reading)) {
    check_links(reading, package);
  }
}
