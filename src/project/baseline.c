#include "project/baseline.h"

#include <errno.h>
#include <stdlib.h>

#include "host/paths.h"
#include "loading/bundle.h"

static size_t tally_of(const Tallies *self, const char *identity) {
  uint32_t number = names_get(&self->numbers, text_of(identity));
  return number < self->items.count ? ((const Tally *)self->items.items)[number].count : 0;
}

Tally *claim_tally(Tallies *self, const char *identity, Arena *arena) {
  if (!identity || arena->exhausted) {
    return NULL;
  }
  uint32_t next = (uint32_t)self->items.count;
  uint32_t number = names_claim(&self->numbers, arena, text_of(identity), next);
  if (number == NO_INDEX) {
    number = next;
    vector_push(&self->items, arena, &(Tally){identity}, 1, sizeof(Tally));
  }
  return arena->exhausted ? NULL : (Tally *)self->items.items + number;
}

// Damage that leaves no graph would hide every fault behind it. A note fails nothing.
static bool can_be_known(const Entry *entry) {
  return entry->has_graph && entry->finding->severity != NOTE;
}

bool is_conclusive(const Report *report) {
  size_t counted = 0;
  for (Severity severity = ERROR; severity < SEVERITY_COUNT; severity++) {
    counted += report->counts[severity];
  }
  bool is_whole = report->verdict != NNVET_UNREADABLE && counted == report->entry_count;
  for (size_t i = 0; i < report->entry_count; i++) {
    is_whole &= report->entries[i].has_graph || report->entries[i].finding->severity != ERROR;
  }
  return is_whole;
}

static void judge_again(Report *report, bool strict) {
  const size_t *counts = report->counts;
  bool has_fault = counts[ERROR] + counts[UNPREDICTABLE] > 0;
  report->failed_by_strictness = strict && !has_fault && counts[WARNING] > 0;
  if (counts[ERROR] > 0 || report->failed_by_strictness) {
    report->verdict = NNVET_INVALID;
  } else {
    report->verdict = has_fault ? NNVET_UNPREDICTABLE : NNVET_VALID;
  }
}

// Returns each entry's identity, or NULL for one that cannot be known.
static const char **count_findings(Tallies *found, const char *file, const Report *report,
                                   Scribe *scribe) {
  const char **identities = arena_take_zeroed(scribe->arena, report->entry_count, sizeof(char *));
  for (size_t i = 0; identities && i < report->entry_count; i++) {
    if (can_be_known(&report->entries[i])) {
      identities[i] = identify(scribe, file, report, &report->entries[i]);
    }
    Tally *tally = claim_tally(found, identities[i], scribe->arena);
    if (tally) {
      tally->count++;
    }
  }
  return identities;
}

// A file may be checked twice for one target, and its findings are then still as many.
static void raise_tallies(Tallies *self, const Tallies *others, Arena *arena) {
  const Tally *items = others->items.items;
  for (size_t i = 0; i < others->items.count; i++) {
    Tally *tally = claim_tally(self, arena_string(arena, text_of(items[i].identity)), arena);
    if (tally && tally->count < items[i].count) {
      tally->count = items[i].count;
    }
  }
}

void hide_known(const Baseline *self, bool takes_all, const char *file, bool strict, Report *report,
                Evidence *evidence, Scribe *scribe) {
  Arena *arena = scribe->arena;
  Influence *influence = &report->influence;
  influence->baseline = self->path;
  influence->verdict_without_baseline = report->verdict;
  if (report->verdict == NNVET_UNREADABLE) {
    return;
  }
  if (is_conclusive(report)) {
    claim_tally(&evidence->covered, identity_start(scribe, file, report), arena);
  }
  Tallies found = {0};
  const char **identities = count_findings(&found, file, report, scribe);
  Entry *fresh = arena_take(arena, report->entry_count, sizeof *fresh);
  Entry *known = arena_take(arena, report->entry_count, sizeof *known);
  raise_tallies(&evidence->found, &found, arena);
  if (arena->exhausted || !identities || !fresh || !known) {
    return;
  }
  size_t fresh_count = 0;
  for (size_t i = 0; i < report->entry_count; i++) {
    const char *identity = identities[i];
    // If there are more than are listed, nothing says which is the new one, so all are shown.
    if (identity &&
        (takes_all || tally_of(&found, identity) <= tally_of(&self->listed, identity))) {
      known[influence->known_count++] = report->entries[i];
      report->counts[report->entries[i].finding->severity]--;
    } else {
      fresh[fresh_count++] = report->entries[i];
    }
  }
  influence->known = known;
  report->entries = fresh;
  report->entry_count = fresh_count;
  if (influence->known_count > 0) {
    judge_again(report, strict);
  }
}

void add_evidence(Baseline *self, const Evidence *evidence, Arena *arena) {
  raise_tallies(&self->evidence.found, &evidence->found, arena);
  raise_tallies(&self->evidence.covered, &evidence->covered, arena);
}

static bool is_covered(const Baseline *self, const char *identity) {
  const Names *covered = &self->evidence.covered.numbers;
  return names_get(covered, identity_through(identity, PART_FILE)) != NO_INDEX ||
         names_get(covered, identity_through(identity, PART_TARGET)) != NO_INDEX;
}

// What a bundle that cannot be read holds is not known.
static bool lacks_member(const char *path, const char *name, Arena *arena) {
  Bundle *bundle = open_bundle_at(path, name);
  arena->exhausted |= !bundle && errno == ENOMEM;
  bool lacks = bundle && !bundle->refusal.rule && !member_named(bundle, text_of(name));
  release_bundle(bundle);
  return lacks;
}

static bool is_file_gone(const Baseline *self, const char *identity, Arena *arena) {
  const char *file = identity_file(identity, arena);
  char *path = file ? join_path(self->folder, "", file) : NULL;
  struct stat status;
  bool is_gone = path && lstat(path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
  size_t length = is_gone ? bundle_path_length(path) : 0;
  if (length > 0) {
    path[length] = '\0';
    is_gone = lacks_member(path, path + length + 1, arena);
  }
  arena->exhausted |= !path;
  free(path);
  return is_gone;
}

static void list_tally(Vector *list, const char *identity, size_t count, Arena *arena) {
  if (count > 0) {
    vector_push(list, arena, &(Tally){identity, count}, 1, sizeof(Tally));
  }
}

static int compare_tallies(const void *a, const void *b) {
  return strcmp(((const Tally *)a)->identity, ((const Tally *)b)->identity);
}

static void sort_tallies(Vector *list) {
  if (list->count > 0) {
    qsort(list->items, list->count, sizeof(Tally), compare_tallies);
  }
}

void settle_baseline(Baseline *self, bool takes_all, Arena *arena) {
  self->entries = (Vector){0};
  self->stale = (Vector){0};
  self->added = 0;
  const Tally *listed = self->listed.items.items;
  for (size_t i = 0; i < self->listed.items.count; i++) {
    const char *identity = listed[i].identity;
    size_t found = tally_of(&self->evidence.found, identity);
    bool is_stale = found < listed[i].count &&
                    (is_covered(self, identity) || is_file_gone(self, identity, arena));
    bool grows = takes_all && found > listed[i].count;
    list_tally(&self->entries, identity, is_stale || grows ? found : listed[i].count, arena);
    list_tally(&self->stale, identity, is_stale ? listed[i].count - found : 0, arena);
    self->added += grows ? found - listed[i].count : 0;
  }
  const Tally *found = self->evidence.found.items.items;
  for (size_t i = 0; takes_all && i < self->evidence.found.items.count; i++) {
    if (tally_of(&self->listed, found[i].identity) == 0) {
      list_tally(&self->entries, found[i].identity, found[i].count, arena);
      self->added += found[i].count;
    }
  }
  sort_tallies(&self->entries);
  sort_tallies(&self->stale);
}
