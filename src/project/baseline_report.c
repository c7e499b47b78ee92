// Says which entries of a baseline are stale, or what saving it has changed.
#include "project/baseline.h"
#include "report/json/json_values.h"
#include "words/escape.h"

enum { MOST_STALE_SHOWN = 20 };

static size_t total_of(const Vector *tallies) {
  size_t total = 0;
  for (size_t i = 0; i < tallies->count; i++) {
    total += ((const Tally *)tallies->items)[i].count;
  }
  return total;
}

static void write_part(FILE *out, const char *lead, const Tally *tally, IdentityPart part) {
  Text text = identity_part(tally->identity, part);
  if (text.length > 0) {
    fputs(lead, out);
    write_brief(out, text);
  }
}

// One fault gives one finding, so an error keeps later ones from being reported.
static bool may_be_masked(const Baseline *self, const Tally *stale) {
  Text check = identity_through(stale->identity, PART_MEMBER);
  const Tally *found = self->evidence.found.items.items;
  for (size_t i = 0; i < self->evidence.found.items.count; i++) {
    if (text_equal(identity_through(found[i].identity, PART_MEMBER), check) &&
        text_is(identity_part(found[i].identity, PART_SEVERITY), severity_name(ERROR))) {
      return true;
    }
  }
  return false;
}

static void write_stale(FILE *out, const Baseline *self, const Tally *tally) {
  write_part(out, "  stale: ", tally, PART_RULE);
  write_part(out, " in ", tally, PART_FILE);
  write_part(out, ", ", tally, PART_MEMBER);
  write_part(out, " for ", tally, PART_TARGET);
  write_part(out, ", at ", tally, PART_NAME);
  fputs(may_be_masked(self, tally) ? "; another error of the model may mask it\n" : "\n", out);
}

void write_baseline_text(FILE *out, const Baseline *self) {
  size_t stale = total_of(&self->stale);
  if (!self->is_saved && stale == 0) {
    return;
  }
  write_escaped(out, text_of(self->path));
  if (self->is_saved) {
    size_t total = total_of(&self->entries);
    fprintf(out, ": %zu known finding%s, %zu added, %zu removed\n", total, plural(total),
            self->added, stale);
    return;
  }
  fprintf(out, ": %zu known finding%s no longer reported; --prune-baseline removes %s\n", stale,
          stale == 1 ? " is" : "s are", stale == 1 ? "it" : "them");
  for (size_t i = 0; i < self->stale.count && i < MOST_STALE_SHOWN; i++) {
    write_stale(out, self, (const Tally *)self->stale.items + i);
  }
  if (self->stale.count > MOST_STALE_SHOWN) {
    fprintf(out, "  and %zu more entries\n", self->stale.count - MOST_STALE_SHOWN);
  }
}

json_t *json_of_settled_baseline(const Baseline *self) {
  json_t *stale = json_array();
  for (size_t i = 0; stale && i < self->stale.count; i++) {
    stale = json_appended(stale, json_of_tally((const Tally *)self->stale.items + i));
  }
  return json_pack("{so sb sI so}", "file", json_file_name(self->path), "saved", self->is_saved,
                   "added", (json_int_t)self->added, "stale", stale);
}
