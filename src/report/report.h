// The outcome of checking one model for one target, in words.
#ifndef NNVET_REPORT_REPORT_H
#define NNVET_REPORT_REPORT_H

#include "check/sizes.h"
#include "nnvet/nnvet.h"

typedef struct Placement Placement;

typedef struct {
  nnvet_finding words;
  const Finding *finding;
  const Model *model;     // the report's, or that of a package's member
  bool has_graph;         // that model was read whole
  Text member_path;       // unescaped
  const char *fix_advice; // what to run, or NULL
} Entry;

typedef struct {
  char text[32];
} TargetName;

// Influence says what a project file and a baseline have done to a report.
typedef struct {
  const char *project;     // its path; NULL unless it has set something
  const char *const *keys; // those that it has set
  size_t key_count;
  const char *baseline; // its path, or NULL
  const Entry *known;   // taken out of the entries and the counts
  size_t known_count;
  nnvet_verdict verdict_without_baseline;
} Influence;

typedef struct {
  const Model *model;
  const char *format;     // NULL if it was not recognised
  const Target *target;   // NULL if neither the user nor the format named one
  TargetName given_name;  // such as "litert@2.14"; empty if the format chose the target
  Release oldest_release; // NO_RELEASE if none was asked about, or if none runs the model
  nnvet_verdict verdict;
  bool failed_by_strictness;
  bool has_graph;      // and the target has checked it
  const char *outcome; // what the text says in place of "unreadable" for a sound file, or NULL
  size_t unchecked;
  size_t blind;
  size_t counts[SEVERITY_COUNT];
  const Entry *entries; // by severity, then in the order found
  size_t entry_count;
  const Sizes *sizes;                   // NULL if no input size is open or given
  const Assignment *const *assignments; // NULL unless the target applies a delegate
  const Placement *placement;           // NULL unless the findings are a device's
  const nnvet_condition *conditions;
  size_t condition_count;
  const Witness *example; // sizes that meet them, or NULL
  Influence influence;
  const char *bundle_member; // the model's name in its bundle, or NULL
} Report;

// Whether the conditions are all that the input sizes must meet.
static inline bool is_complete(const Report *report) {
  return report->sizes ? report->sizes->complete : report->has_graph && report->unchecked == 0;
}

static inline const char *plural(size_t count) { return count == 1 ? "" : "s"; }

// NULL if there is no target.
const char *report_target_name(const Report *report);
const char *verdict_name(nnvet_verdict verdict);
const char *severity_name(Severity severity);
// Completes "litert ...". NULL if the effect is unstated.
const char *effect_phrase(Effect effect);

// "; the oldest release that runs it is 2.3", or nothing.
void write_oldest_release(FILE *out, const Report *report);

// Formats that do not name nodes have users who know a node by its first result. With no node,
// this is the value's name.
Text subject_name(const Graph *graph, const Node *node, ValueId id);

// Fills in the entries, from the findings' arena. Each of these returns false if memory ran out.
bool report_add_words(Report *report, const Findings *findings);
bool write_report_text(FILE *out, const Report *report, const char *file, bool colour);
// The same with no summary.
bool write_findings_text(FILE *out, const Report *report, const char *file, bool colour);
bool write_report_json(FILE *out, const Report *report, const char *file);

// What `fix` or `extract` has changed, and the report on the file that it has written (changes.c).
typedef struct {
  const Report *changes;
  const Report *result;
  const char *input;
  const char *output;
  bool is_excerpt;
} ChangeLog;

bool write_changes_text(FILE *out, const ChangeLog *log, bool colour);
bool write_changes_json(FILE *out, const ChangeLog *log);

static inline int64_t public_index(uint32_t index) {
  return index == NO_INDEX ? -1 : (int64_t)index;
}

#endif
