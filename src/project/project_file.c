// Reads nnvet.json, and says what is wrong with it.
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "host/paths.h"
#include "host/source.h"
#include "loading/resolver_file.h"
#include "project/project.h"
#include "report/manual/catalogue.h"
#include "targets/targets.h"
#include "words/scribe.h"

enum { NEWEST_VERSION = 1, LONGEST_PROJECT_FILE = 1 << 20 };

typedef struct {
  Project *project;
  Arena *arena;
  Mistake *mistake;
} Reader;

static const char *shown(const Reader *self, const char *text) {
  return shown_text(self->arena, text_of(text));
}

// Moves a string from the heap to the arena.
static const char *kept(const Reader *self, char *text) {
  const char *copy = text ? arena_string(self->arena, text_of(text)) : NULL;
  self->arena->exhausted |= !text;
  free(text);
  return copy;
}

// The file is shared between machines, so its paths must mean the same on each.
static bool expect_portable(const Reader *self, const json_t *string) {
  const char *path = json_string_value(string);
  const char *fault = NULL;
  if (path[0] == '\0') {
    fault = "is empty";
  } else if (path[0] == '/') {
    fault = "is absolute; write it from the folder of this file";
  } else if (strchr(path, '\\')) {
    fault = "has a backslash; write / between folders";
  }
  return !fault || complain(blame_value(self->mistake, string, NULL), "the path \"%s\" %s",
                            shown(self, path), fault);
}

static bool read_pattern(const Reader *self, const json_t *string, Vector *list) {
  if (!expect_portable(self, string)) {
    return false;
  }
  const char *given = json_string_value(string);
  const char *advice = NULL;
  if (strstr(given, "**/")) {
    advice = "leave out \"**/\", since * matches across folders";
  } else if (given[0] == '!') {
    advice = "list it under \"except\", without the !";
  } else if (strchr(given, '{') && !strstr(given, "[{]")) {
    advice = "write a pattern for each choice, or [{] for a brace";
  }
  if (advice) {
    return complain(blame_value(self->mistake, string, NULL), "in the pattern \"%s\", %s",
                    shown(self, given), advice);
  }
  Text pattern = text_of(given);
  while (text_starts_with(pattern, "./")) {
    pattern = text_of(pattern.chars + 1 + strspn(pattern.chars + 1, "/"));
  }
  while (pattern.length > 0 && pattern.chars[pattern.length - 1] == '/') {
    pattern.length--;
  }
  bool is_everything = pattern.length == 0 || text_is(pattern, ".");
  const char *own = is_everything ? "*" : arena_string(self->arena, pattern);
  const char *within = own ? kept(self, join_path(own, "[/!]", "*")) : NULL;
  return within && vector_push(list, self->arena, &(Pattern){own, within}, 1, sizeof(Pattern));
}

static bool read_target(const Reader *self, const json_t *string, Vector *list) {
  const char *name = json_string_value(string);
  NamedTarget named = parse_target_name(name);
  if (named.target) {
    return vector_push(list, self->arena, &named, 1, sizeof named);
  }
  Guess guess = {name};
  for (size_t i = 0; !strchr(name, '@') && targets[i]; i++) {
    consider_word(&guess, targets[i]->name);
  }
  Complaint *complaint = blame_value(self->mistake, string, NULL);
  complain(complaint, "unknown target \"%s\"; `nnvet targets` lists them, and their releases",
           shown(self, name));
  return complain_with_guess(complaint, guess);
}

static bool is_built_in(const char *name, Guess *guess) {
  for (size_t i = 0; built_in_name(i); i++) {
    if (strcmp(name, built_in_name(i)) == 0) {
      return true;
    }
    consider_word(guess, built_in_name(i));
  }
  return false;
}

// A link to a pipe or a terminal would block.
static bool is_special_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static bool add_device(const Reader *self, const json_t *string) {
  const char *name = json_string_value(string);
  Guess guess = {name};
  bool is_file = !is_built_in(name, &guess);
  const char *path = is_file ? kept(self, join_path(self->project->folder, "", name)) : name;
  Device *device = arena_take_zeroed(self->arena, 1, sizeof *device);
  if (!path || !device ||
      !vector_push(&self->project->devices, self->arena, &device, 1, sizeof(Device *))) {
    return false;
  }
  Complaint cause;
  if (is_file && is_special_file(path)) {
    complain_of_error(&cause, "it cannot be read", ENODEV);
  } else if (open_device(device, path, self->arena, &cause)) {
    return true;
  }
  Complaint *complaint = blame_value(self->mistake, string, NULL);
  complain(complaint, "cannot use the device \"%s\": %s", shown(self, name), cause.text);
  return is_file && !file_identity(path).known && complain_with_guess(complaint, guess);
}

static bool read_device_name(const Reader *self, const json_t *string, Vector *list) {
  Project *project = self->project;
  const char *name = arena_string(self->arena, text_of(json_string_value(string)));
  if (!name || !expect_portable(self, string)) {
    return false;
  }
  uint32_t next = (uint32_t)project->devices.count;
  uint32_t number = names_claim(&project->device_numbers, self->arena, text_of(name), next);
  if (number == NO_INDEX && !add_device(self, string)) {
    return false;
  }
  Device **device = (Device **)project->devices.items + (number == NO_INDEX ? next : number);
  return vector_push(list, self->arena, device, 1, sizeof(Device *));
}

static bool read_name(const Reader *self, const json_t *string, Vector *list) {
  const char *name = arena_string(self->arena, text_of(json_string_value(string)));
  return name && vector_push(list, self->arena, &name, 1, sizeof name);
}

typedef struct {
  Guess guess;
  Scribe scribe;
} RuleSearch;

static bool consider_rule(Listing listing, void *context) {
  RuleSearch *search = context;
  write_listed_name(search->scribe.out, listing);
  const char *name = take_string(&search->scribe);
  if (name) {
    consider_word(&search->guess, strchr(search->guess.typed, '/') ? name : file_name_of(name));
  }
  return false;
}

static bool read_ignored(const Reader *self, const json_t *string, Vector *list) {
  const char *name = json_string_value(string);
  if (is_rule(name)) {
    return read_name(self, string, list);
  }
  RuleSearch search = {{name}};
  if (scribe_open(&search.scribe, self->arena)) {
    visit_rules(consider_rule, &search);
    scribe_close(&search.scribe);
  }
  Complaint *complaint = blame_value(self->mistake, string, NULL);
  complain(complaint, "unknown rule \"%s\"; `nnvet rules` lists them", shown(self, name));
  return complain_with_guess(complaint, search.guess);
}

static bool read_strings(const Reader *self, const json_t *object, const char *key, Vector *list,
                         bool (*read)(const Reader *, const json_t *, Vector *)) {
  const json_t *strings = json_object_get(object, key);
  bool sound = expect_strings(self->mistake, object, key);
  for (size_t i = 0; sound && i < json_array_size(strings); i++) {
    sound = read(self, json_array_get(strings, i), list);
  }
  return sound;
}

// Returns -1 for anything but a whole number from 0 to `most`.
static int64_t number_in(const json_t *value, int64_t most) {
  json_int_t number = json_is_integer(value) ? json_integer_value(value) : -1;
  return number >= 0 && number <= most ? number : -1;
}

static bool read_size(const Reader *self, Text name, const json_t *value, Vector *list) {
  bool is_range = json_object_size(value) == 2;
  int64_t least = number_in(is_range ? json_object_get(value, "from") : value, LARGEST_SIZE);
  int64_t most = number_in(is_range ? json_object_get(value, "to") : value, LARGEST_SIZE);
  return least >= 0 && least <= most &&
         vector_push(list, self->arena, &(GivenSize){name, {least, most}}, 1, sizeof(GivenSize));
}

static bool read_shape(const Reader *self, Text name, const json_t *value, Vector *list) {
  size_t rank = json_array_size(value);
  bool sound = json_is_array(value) && rank <= MAX_RANK;
  Extent *sizes = sound ? arena_take(self->arena, rank, sizeof *sizes) : NULL;
  for (size_t axis = 0; sizes && axis < rank; axis++) {
    sizes[axis] = number_in(json_array_get(value, axis), LARGEST_EXTENT - 1);
    sound &= sizes[axis] >= 0;
  }
  GivenShape given = {name, {sizes, (int32_t)rank, NO_OWNER}};
  return sound && sizes && vector_push(list, self->arena, &given, 1, sizeof given);
}

static bool read_members(const Reader *self, json_t *object, const char *expected, Vector *list,
                         bool (*read)(const Reader *, Text, const json_t *, Vector *)) {
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(object, key, value) {
    const char *name = arena_string(self->arena, text_of(key));
    if (!name || !read(self, text_of(name), value, list)) {
      return complain(blame_value(self->mistake, object, key), "\"%s\" must be %s",
                      shown(self, key), expected);
    }
  }
  return true;
}

static bool read_arena_size(const Reader *self, const json_t *object, Vector *list) {
  const json_t *value = json_object_get(object, "arena_size");
  if (value && json_integer_value(value) < 0) {
    return complain(blame_value(self->mistake, object, "arena_size"),
                    "\"arena_size\" must be a number of bytes");
  }
  uint64_t size = (uint64_t)json_integer_value(value);
  return !value || vector_push(list, self->arena, &size, 1, sizeof size);
}

static bool read_resolver(const Reader *self, const json_t *string, Vector *list) {
  if (!string || !expect_portable(self, string)) {
    return !string;
  }
  const char *name = json_string_value(string);
  const char *path = kept(self, join_path(self->project->folder, "", name));
  Resolver *resolver = NULL;
  long calls =
      path ? read_resolver_file(&resolver, self->arena, &tflm_target, source_open_regular(path))
           : 0;
  if (calls > 0) {
    return vector_push(list, self->arena, &resolver, 1, sizeof(Resolver *));
  }
  Complaint cause;
  if (calls == 0) {
    complain(&cause, "it has no call such as resolver.AddConv2D()");
  } else if (errno == EILSEQ) {
    complain(&cause, "it is UTF-16 text; save it as UTF-8");
  } else {
    complain_of_error(&cause, "it cannot be read", errno);
  }
  return complain(blame_value(self->mistake, string, NULL), "cannot use the resolver \"%s\": %s",
                  shown(self, name), cause.text);
}

static bool read_scope(const Reader *self, json_t *object) {
  static const Key keys[] = {{"paths", JSON_ARRAY, true},
                             {"except", JSON_ARRAY},
                             {"targets", JSON_ARRAY},
                             {"devices", JSON_ARRAY},
                             {"required_devices", JSON_ARRAY},
                             {"sizes", JSON_OBJECT},
                             {"input_shapes", JSON_OBJECT},
                             {"arena_size", JSON_INTEGER},
                             {"resolver", JSON_STRING},
                             {"accept", JSON_ARRAY},
                             {"ignore", JSON_ARRAY},
                             {"comment", JSON_STRING},
                             {0}};
  if (!expect_keys(self->mistake, self->arena, object, "an item of \"models\"", keys)) {
    return false;
  }
  if (json_array_size(json_object_get(object, "paths")) == 0) {
    return complain(blame_value(self->mistake, object, "paths"),
                    "\"paths\" is empty; write [\"*\"] for every model");
  }
  Scope scope = {0};
  for (SettingKind kind = 0; kind < SETTING_COUNT; kind++) {
    scope.has[kind] = json_object_get(object, setting_keys[kind]) != NULL;
  }
  Vector *lists = scope.settings.lists;
  return read_strings(self, object, "paths", &scope.paths, read_pattern) &&
         read_strings(self, object, "except", &scope.exceptions, read_pattern) &&
         read_strings(self, object, "targets", &lists[SETTING_TARGETS], read_target) &&
         read_strings(self, object, "devices", &lists[SETTING_DEVICES], read_device_name) &&
         read_strings(self, object, "required_devices", &lists[SETTING_REQUIRED_DEVICES],
                      read_device_name) &&
         read_strings(self, object, "accept", &lists[SETTING_ACCEPT], read_name) &&
         read_strings(self, object, "ignore", &lists[SETTING_IGNORE], read_ignored) &&
         read_members(self, json_object_get(object, "sizes"),
                      "a whole number below 2^31, or a range such as {\"from\": 1, \"to\": 512}",
                      &lists[SETTING_SIZES], read_size) &&
         read_members(self, json_object_get(object, "input_shapes"),
                      "a list of at most 32 whole numbers, such as [1, 96, 96, 1]",
                      &lists[SETTING_INPUT_SHAPES], read_shape) &&
         read_arena_size(self, object, &lists[SETTING_ARENA_SIZE]) &&
         read_resolver(self, json_object_get(object, "resolver"), &lists[SETTING_RESOLVER]) &&
         vector_push(&self->project->scopes, self->arena, &scope, 1, sizeof scope);
}

// A project file may come from a stranger, and must not have a script or a setting created.
static bool read_baseline_path(const Reader *self, const json_t *string) {
  const char *extension = strrchr(json_string_value(string), '.');
  if (!extension || strcmp(extension, ".json") != 0) {
    return complain(blame_value(self->mistake, string, NULL), "\"baseline\" must end in .json");
  }
  self->project->baseline =
      kept(self, path_beside(self->project->path, text_of(json_string_value(string))));
  return expect_portable(self, string);
}

static bool read_document(void *project, json_t *root, Arena *arena, Mistake *mistake) {
  static const Key keys[] = {{"nnvet_project", JSON_INTEGER, true},
                             {"models", JSON_ARRAY},
                             {"baseline", JSON_STRING},
                             {"comment", JSON_STRING},
                             {0}};
  Reader self = {project, arena, mistake};
  const json_t *baseline = json_object_get(root, "baseline");
  const json_t *scopes = json_object_get(root, "models");
  self.project->folder = kept(&self, real_folder_of(self.project->path));
  bool sound = self.project->folder && expect_keys(mistake, arena, root, "a project file", keys) &&
               (!baseline || read_baseline_path(&self, baseline));
  for (size_t i = 0; sound && i < json_array_size(scopes); i++) {
    sound = read_scope(&self, json_array_get(scopes, i));
  }
  return sound;
}

bool read_project(Project *self, Arena *arena, Complaint *complaint) {
  static const UserFormat format = {"a project file", "nnvet_project", NEWEST_VERSION,
                                    LONGEST_PROJECT_FILE, read_document};
  return read_user_file(&format, self->path, self, arena, complaint);
}

void release_project(Project *self) {
  for (size_t i = 0; i < self->devices.count; i++) {
    release_device(((Device **)self->devices.items)[i]);
  }
}
