// Finds and reads the project files and baselines of a set of models, and saves the baselines.
#include "api/project/workspace.h"

#include <errno.h>
#include <stdlib.h>

#include "host/paths.h"
#include "host/plain_locale.h"
#include "report/json/json_values.h"
#include "words/escape.h"

static void *registered_at(const Register *self, size_t number) {
  return number < self->items.count ? ((void **)self->items.items)[number] : NULL;
}

static bool has_name(const Register *self, const char *name) {
  return names_get(&self->numbers, text_of(name)) != NO_INDEX;
}

static void *look_up(const Register *self, const char *name) {
  return registered_at(self, names_get(&self->numbers, text_of(name)));
}

static bool enter(Register *self, const char *name, void *item, Arena *arena) {
  const char *copy = arena_string(arena, text_of(name));
  if (copy && vector_push(&self->items, arena, &item, 1, sizeof item)) {
    names_set(&self->numbers, arena, text_of(copy), (uint32_t)self->items.count - 1);
  }
  return !arena->exhausted;
}

static const char *copy_of(nnvet_workspace *self, const char *text) {
  return text ? arena_string(&self->memory.arena, text_of(text)) : NULL;
}

static bool is_sound(const nnvet_workspace *self) {
  return !self->memory.arena.exhausted && self->complaint.text[0] == '\0';
}

static void blame_file(nnvet_workspace *self, const char *what, const char *path,
                       const char *cause) {
  const char *shown = escaped_copy(&self->memory.arena, text_of(path));
  complain(&self->complaint, "%s '%s': %s", what, shown ? shown : "", cause);
}

static void note_lack_of_memory(nnvet_workspace *self, const void *result) {
  self->memory.arena.exhausted |= !result && errno == ENOMEM;
}

nnvet_workspace *nnvet_workspace_new(const char *project, const char *baseline,
                                     nnvet_baseline_use use) {
  nnvet_workspace *self = malloc(sizeof *self);
  if (!self) {
    return NULL;
  }
  *self = (nnvet_workspace){heap_arena_new(), .use = use};
  self->project_path = copy_of(self, project);
  self->baseline_path = copy_of(self, baseline);
  if (!is_sound(self)) {
    nnvet_workspace_free(self);
    return NULL;
  }
  return self;
}

void nnvet_workspace_free(nnvet_workspace *workspace) {
  if (!workspace) {
    return;
  }
  for (size_t i = 0; i < workspace->projects.items.count; i++) {
    release_project(registered_at(&workspace->projects, i));
  }
  heap_arena_free(&workspace->memory);
  free(workspace);
}

const char *nnvet_workspace_error(const nnvet_workspace *workspace) {
  if (workspace->memory.arena.exhausted) {
    return "there is not enough memory";
  }
  return is_sound(workspace) ? NULL : workspace->complaint.text;
}

static Project *open_project(nnvet_workspace *self, const char *path) {
  Arena *arena = &self->memory.arena;
  if (has_name(&self->projects, path)) {
    return look_up(&self->projects, path);
  }
  Project *project = arena_copy(arena, &(Project){copy_of(self, path)}, 1, sizeof *project);
  Complaint cause;
  if (project && enter(&self->projects, path, project, arena) &&
      !read_project(project, arena, &cause)) {
    blame_file(self, "cannot use the project file", path, cause.text);
  }
  return project;
}

static Project *nearest_project(nnvet_workspace *self, const char *model) {
  // A folder that is one model, such as an nnpackage, may hold the file itself.
  char *start = is_folder(model) ? join_path(model, "/", "") : path_beside(model, text_of("./"));
  note_lack_of_memory(self, start);
  if (start && !has_name(&self->folder_projects, start)) {
    char *path = find_project_file(start);
    note_lack_of_memory(self, path);
    enter(&self->folder_projects, start, path ? open_project(self, path) : NULL,
          &self->memory.arena);
    free(path);
  }
  Project *project = start ? look_up(&self->folder_projects, start) : NULL;
  free(start);
  return project;
}

// Two projects may share a baseline, under different paths.
static Baseline *open_baseline(nnvet_workspace *self, const char *path) {
  Arena *arena = &self->memory.arena;
  char *real = path_behind_links(path);
  note_lack_of_memory(self, real);
  const char *name = real ? real : path;
  Baseline *baseline = look_up(&self->baselines, name);
  if (!baseline) {
    baseline = arena_copy(arena, &(Baseline){copy_of(self, path)}, 1, sizeof *baseline);
    Complaint cause;
    if (baseline && enter(&self->baselines, name, baseline, arena) &&
        !read_baseline(baseline, self->use == NNVET_BASELINE_UPDATE, arena, &cause)) {
      blame_file(self, "cannot use the baseline", path, cause.text);
    }
  }
  free(real);
  return baseline;
}

// Returns NULL for a model in a folder that is missing, which its check reports.
static const char *name_within(nnvet_workspace *self, const char *folder, const char *file,
                               const char *member) {
  char *way = relative_path(folder, file);
  char *name = way ? join_path(way, "", member) : NULL;
  note_lack_of_memory(self, name);
  const char *copy = copy_of(self, name);
  free(name);
  free(way);
  return copy;
}

static bool saves(const nnvet_workspace *self) {
  return self->use == NNVET_BASELINE_UPDATE || self->use == NNVET_BASELINE_PRUNE;
}

// `member` is "!" and the model's name in the bundle at `path`, or empty.
static Standing find_standing(nnvet_workspace *self, const char *path, const char *member) {
  bool has_path = strcmp(path, "-") != 0;
  const Project *project = NULL;
  if (self->project_path && self->project_path[0] != '\0') {
    project = open_project(self, self->project_path);
  } else if (!self->project_path && has_path) {
    project = nearest_project(self, path);
  }
  if (!is_sound(self)) {
    return (Standing){0};
  }
  const char *listed = project ? project->baseline : NULL;
  const char *chosen = self->baseline_path ? self->baseline_path : listed;
  Baseline *baseline =
      chosen && self->use != NNVET_BASELINE_NONE ? open_baseline(self, chosen) : NULL;
  if (saves(self) && !has_path) {
    complain(&self->complaint, "a baseline lists models by path, and standard input has none");
  } else if (saves(self) && !chosen) {
    blame_file(self, "there is no baseline for", path,
               "give --baseline FILE, or set \"baseline\" in nnvet.json");
  }
  if (!is_sound(self) || !has_path) {
    return (Standing){0};
  }
  const char *in_project = project ? name_within(self, project->folder, path, member) : NULL;
  const char *in_baseline = baseline ? name_within(self, baseline->folder, path, member) : NULL;
  return (Standing){in_project ? project : NULL, in_project, in_baseline ? baseline : NULL,
                    in_baseline};
}

bool nnvet_workspace_add(nnvet_workspace *workspace, const char *path) {
  if (!is_sound(workspace) || has_name(&workspace->standings, path)) {
    return is_sound(workspace);
  }
  Arena *arena = &workspace->memory.arena;
  size_t length = text_starts_with(text_of(path), "-!") ? 1 : bundle_path_length(path);
  const char *file = length > 0 ? arena_string(arena, (Text){path, length}) : path;
  locale_t previous = enter_plain_locale();
  Standing standing = file ? find_standing(workspace, file, path + strlen(file)) : (Standing){0};
  leave_plain_locale(previous);
  if (standing.project || standing.baseline) {
    enter(&workspace->standings, path, arena_copy(arena, &standing, 1, sizeof standing), arena);
  }
  return is_sound(workspace);
}

Standing standing_of(const nnvet_workspace *self, const char *path) {
  const Standing *standing = self ? look_up(&self->standings, path) : NULL;
  return standing ? *standing : (Standing){0};
}

bool nnvet_workspace_record(nnvet_workspace *workspace, const nnvet_results *results) {
  if (results->baseline && is_sound(workspace)) {
    add_evidence(results->baseline, &results->evidence, &workspace->memory.arena);
  }
  return is_sound(workspace);
}

static void review_patterns(nnvet_workspace *self, Project *project) {
  Vector files = {0};
  for (size_t i = 0; i < self->standings.items.count; i++) {
    const Standing *standing = registered_at(&self->standings, i);
    if (standing->project == project) {
      vector_push(&files, &self->memory.arena, &standing->in_project, 1, sizeof(char *));
    }
  }
  locale_t previous = enter_plain_locale();
  find_idle_patterns(project, &files, &self->memory.arena);
  leave_plain_locale(previous);
}

bool nnvet_workspace_finish(nnvet_workspace *workspace) {
  for (size_t i = 0; is_sound(workspace) && i < workspace->projects.items.count; i++) {
    review_patterns(workspace, registered_at(&workspace->projects, i));
  }
  for (size_t i = 0; is_sound(workspace) && i < workspace->baselines.items.count; i++) {
    Baseline *baseline = registered_at(&workspace->baselines, i);
    settle_baseline(baseline, workspace->use == NNVET_BASELINE_UPDATE, &workspace->memory.arena);
    Complaint cause;
    if (is_sound(workspace) && saves(workspace) && !save_baseline(baseline, &cause)) {
      blame_file(workspace, "cannot save the baseline", baseline->path, cause.text);
    }
  }
  return is_sound(workspace);
}

bool nnvet_workspace_write(const nnvet_workspace *workspace, nnvet_format format, FILE *out) {
  const Register *baselines = &workspace->baselines;
  if (format != NNVET_FORMAT_JSON) {
    for (size_t i = 0; i < workspace->projects.items.count; i++) {
      write_idle_patterns(out, registered_at(&workspace->projects, i));
    }
    for (size_t i = 0; i < baselines->items.count; i++) {
      write_baseline_text(out, registered_at(baselines, i));
    }
    return !ferror(out);
  }
  json_t *list = json_array();
  for (size_t i = 0; list && i < baselines->items.count; i++) {
    list = json_appended(list, json_of_settled_baseline(registered_at(baselines, i)));
  }
  return write_json_line(out, json_pack("{so}", "baselines", list)) && !ferror(out);
}
