// A project file, and what it says of one model.
#ifndef NNVET_PROJECT_PROJECT_H
#define NNVET_PROJECT_PROJECT_H

#include "base/names.h"
#include "base/vector.h"
#include "devices/device.h"
#include "report/target_name.h"

// Each is a list.
typedef enum {
  SETTING_TARGETS,          // NamedTarget
  SETTING_DEVICES,          // const Device *
  SETTING_REQUIRED_DEVICES, // const Device *
  SETTING_SIZES,            // GivenSize
  SETTING_INPUT_SHAPES,     // GivenShape
  SETTING_ARENA_SIZE,       // uint64_t, at most one
  SETTING_RESOLVER,         // Resolver *, at most one
  SETTING_ACCEPT,           // const char *
  SETTING_IGNORE,           // const char *
  SETTING_COUNT,
} SettingKind;

extern const char *const setting_keys[SETTING_COUNT];

typedef struct {
  Vector lists[SETTING_COUNT];
} Settings;

// Pattern is an item of "paths" or "except". Both strings are for fnmatch.
typedef struct {
  const char *own;
  const char *within; // matches what lies in a folder or a bundle that the first matches
} Pattern;

// Scope is an item of "models".
typedef struct {
  Vector paths;      // Pattern
  Vector exceptions; // Pattern
  Settings settings;
  bool has[SETTING_COUNT]; // an empty list still replaces an earlier one
} Scope;

typedef struct {
  const char *path;
  const char *folder;   // real
  const char *baseline; // its path, or NULL
  Vector scopes;
  Vector devices; // Device *
  Names device_numbers;
  Vector idle_patterns; // const char *
} Project;

// Fills in one that has its path. It must be released even so (project_file.c).
bool read_project(Project *self, Arena *arena, Complaint *complaint);
void release_project(Project *self);

// `file` is relative to the project's folder. The result is void if the arena is exhausted
// (settings.c).
Settings settings_for(const Project *self, const char *file, Arena *arena);
bool pattern_matches(Pattern pattern, const char *file, Arena *arena);

// Lists the "paths" that surely match no file of the project. `files` has some that exist, each as
// a const char * (idle_patterns.c).
void find_idle_patterns(Project *self, const Vector *files, Arena *arena);
void write_idle_patterns(FILE *out, const Project *self);

// Returns the path of the nearest nnvet.json from the working directory, on the heap. NULL means
// that there is none, unless errno is ENOMEM. `start` ends in a slash (search.c).
char *find_project_file(const char *start);

#endif
