// A baseline: the findings that a project knows of, and what a run has found of them.
#ifndef NNVET_PROJECT_BASELINE_H
#define NNVET_PROJECT_BASELINE_H

#include <jansson.h>
#include <sys/stat.h>

#include "base/names.h"
#include "base/vector.h"
#include "host/complaint.h"
#include "project/identity.h"

typedef struct {
  const char *identity;
  size_t count;
} Tally;

// Tallies counts findings by their identity. The zeroed one is empty.
typedef struct {
  Vector items; // Tally
  Names numbers;
} Tallies;

// Starts one at 0 if there is none, and then keeps the string. NULL if memory ran out.
Tally *claim_tally(Tallies *self, const char *identity, Arena *arena);

// Evidence is what the checks of some models say. The zeroed one is empty.
typedef struct {
  Tallies found;
  Tallies covered; // the starts of the identities of which `found` has all
} Evidence;

typedef struct {
  const char *path;
  const char *folder; // real; files are named from it
  bool exists;
  struct stat status; // when it was read
  Tallies listed;     // does not change once it is read, so that threads may share it
  Evidence evidence;
  // These follow from settle_baseline, and are sorted.
  Vector entries; // Tally: what the file is to list
  Vector stale;   // Tally: by how many it lists too many
  size_t added;
  bool is_saved;
} Baseline;

// Holding a report against it (baseline.c). The results are void if the arena is exhausted.

// Adds the report's findings to `evidence`, and hides those that are known. With `takes_all`, each
// that can be is. `file` is relative to the baseline's folder.
void hide_known(const Baseline *self, bool takes_all, const char *file, bool strict, Report *report,
                Evidence *evidence, Scribe *scribe);
// Whether the model was read and checked, so that a finding that it lacks is truly gone.
bool is_conclusive(const Report *report);
void add_evidence(Baseline *self, const Evidence *evidence, Arena *arena);
void settle_baseline(Baseline *self, bool takes_all, Arena *arena);

// The file (baseline_file.c).

// Fills in one that has its path.
bool read_baseline(Baseline *self, bool may_be_missing, Arena *arena, Complaint *complaint);
bool save_baseline(Baseline *self, Complaint *complaint);
// NULL if memory ran out.
json_t *json_of_tally(const Tally *tally);

// What a run has learned of a settled one (baseline_report.c).

void write_baseline_text(FILE *out, const Baseline *self);
json_t *json_of_settled_baseline(const Baseline *self);

#endif
