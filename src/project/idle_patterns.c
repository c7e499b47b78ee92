// Finds the patterns of a project file that match nothing, as one with a typing error does. A run
// may cover only some of the models, so a pattern that none of those matches is held against the
// project's folder.
#include <errno.h>
#include <stdlib.h>

#include "host/paths.h"
#include "loading/recognition.h"
#include "project/project.h"
#include "words/escape.h"

// Past this many files and folders in all, a pattern gets the benefit of the doubt.
enum { MOST_VISITED = 4096 };

typedef struct {
  const Project *project;
  Arena *arena;
  Pattern pattern;
  size_t visited;
  Vector folders; // const char *: those that are yet to be listed, from the project's folder
} Search;

// Whether the part before the pattern's first wildcard allows a path that starts so.
static bool may_lead_to_match(const Search *self, const char *start) {
  size_t fixed = strcspn(self->pattern.own, "*?[");
  size_t length = strlen(start);
  return strncmp(self->pattern.own, start, length < fixed ? length : fixed) == 0;
}

static const char *joined(Search *self, const char *folder, const char *name, const char *end) {
  char *path = join_path(folder, name, end);
  const char *copy = path ? arena_string(self->arena, text_of(path)) : NULL;
  self->arena->exhausted |= !path;
  free(path);
  return copy ? copy : "";
}

// Queues it if it is a folder. The members of a bundle are not looked at, so any may match.
static bool may_match_at(Search *self, const char *folder, const char *name) {
  const char *file = joined(self, folder, name, "");
  if (++self->visited > MOST_VISITED || pattern_matches(self->pattern, file, self->arena)) {
    return true;
  }
  if (!may_lead_to_match(self, file) || is_version_control(name)) {
    return false;
  }
  if (is_folder(joined(self, self->project->folder, file, ""))) {
    const char *inner = joined(self, file, "/", "");
    vector_push(&self->folders, self->arena, &inner, 1, sizeof inner);
    return false;
  }
  ExtensionKind kind = extension_of(name).kind;
  return kind == NAMES_BUNDLE || kind == NAMES_ARCHIVE;
}

static bool may_match_in(Search *self, const char *folder) {
  struct dirent **children = NULL;
  int count = list_folder(joined(self, self->project->folder, folder, ""), &children);
  self->arena->exhausted |= count < 0 && errno == ENOMEM;
  bool may_match = count < 0;
  for (int i = 0; i < count; i++) {
    may_match = may_match || may_match_at(self, folder, children[i]->d_name);
    free(children[i]);
  }
  free(children);
  return may_match;
}

static bool may_match(Search *self, const Vector *files) {
  // The search does not leave the project's folder.
  bool found = text_starts_with(text_of(self->pattern.own), "..");
  for (size_t i = 0; i < files->count && !found; i++) {
    found = pattern_matches(self->pattern, ((const char **)files->items)[i], self->arena);
  }
  self->folders.count = 0;
  found = found || self->visited > MOST_VISITED || may_match_in(self, "");
  for (size_t i = 0; i < self->folders.count && !found && !self->arena->exhausted; i++) {
    found = may_match_in(self, ((const char **)self->folders.items)[i]);
  }
  return found;
}

void find_idle_patterns(Project *self, const Vector *files, Arena *arena) {
  Search search = {self, arena};
  self->idle_patterns.count = 0;
  for (size_t i = 0; i < self->scopes.count; i++) {
    const Vector *patterns = &((const Scope *)self->scopes.items)[i].paths;
    for (size_t j = 0; j < patterns->count && !arena->exhausted; j++) {
      search.pattern = ((const Pattern *)patterns->items)[j];
      if (!may_match(&search, files)) {
        vector_push(&self->idle_patterns, arena, &search.pattern.own, 1, sizeof(char *));
      }
    }
  }
}

void write_idle_patterns(FILE *out, const Project *self) {
  for (size_t i = 0; i < self->idle_patterns.count; i++) {
    write_escaped(out, text_of(self->path));
    fputs(": the pattern ", out);
    write_brief_quoted(out, text_of(((const char **)self->idle_patterns.items)[i]));
    fputs(" matches no file\n", out);
  }
}
