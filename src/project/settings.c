// Works out what a project file says of one model.
#include <fnmatch.h>

#include "project/project.h"

const char *const setting_keys[SETTING_COUNT] = {"targets",  "devices",      "required_devices",
                                                 "sizes",    "input_shapes", "arena_size",
                                                 "resolver", "accept",       "ignore"};

static bool matches(const char *pattern, const char *file, Arena *arena) {
  int result = fnmatch(pattern, file, 0);
  arena->exhausted |= result != 0 && result != FNM_NOMATCH;
  return result != FNM_NOMATCH;
}

bool pattern_matches(Pattern pattern, const char *file, Arena *arena) {
  return matches(pattern.own, file, arena) || matches(pattern.within, file, arena);
}

static bool matches_any(const Vector *patterns, const char *file, Arena *arena) {
  for (size_t i = 0; i < patterns->count; i++) {
    if (pattern_matches(((const Pattern *)patterns->items)[i], file, arena)) {
      return true;
    }
  }
  return false;
}

static void apply_scope(Settings *settings, const Scope *scope, Arena *arena) {
  for (SettingKind kind = 0; kind < SETTING_COUNT; kind++) {
    const Vector *own = &scope->settings.lists[kind];
    bool adds_up = kind == SETTING_ACCEPT || kind == SETTING_IGNORE;
    if (adds_up && own->count > 0) {
      vector_push(&settings->lists[kind], arena, own->items, own->count, sizeof(char *));
    } else if (!adds_up && scope->has[kind]) {
      settings->lists[kind] = *own;
    }
  }
}

Settings settings_for(const Project *self, const char *file, Arena *arena) {
  Settings settings = {0};
  const Scope *scopes = self->scopes.items;
  for (size_t i = 0; i < self->scopes.count; i++) {
    if (matches_any(&scopes[i].paths, file, arena) &&
        !matches_any(&scopes[i].exceptions, file, arena)) {
      apply_scope(&settings, &scopes[i], arena);
    }
  }
  return settings;
}
