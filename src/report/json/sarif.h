// A SARIF 2.1.0 log with one run. It is printed at the end, when it is known which results fit.
#ifndef NNVET_REPORT_JSON_SARIF_H
#define NNVET_REPORT_JSON_SARIF_H

#include <jansson.h>

#include "base/names.h"
#include "report/faults.h"

// Code scanning refuses a file of over 10 MB after gzip, and keeps only 5,000 results of a run. The
// bytes here are counted before gzip, less some for the frame and the closing notification.
enum { MOST_SARIF_RESULTS = 5000, MOST_SARIF_BYTES = 9990000 };

// Shelf holds objects that wait to be printed. It never has more than one log can take.
typedef struct {
  json_t *objects;
  size_t bytes; // that they take in print, with a comma each
  size_t left_out;
} Shelf;

typedef struct {
  FILE *out;
  Shelf rules;
  Shelf results[SEVERITY_COUNT];
  Shelf notifications;
  json_t *rule_numbers;    // by name
  json_t *artifacts;       // by URI
  size_t repeats_left_out; // past the most that one file gets of one rule
  bool incomplete;         // memory ran out
} SarifLog;

// Each returns false if memory has run out. The log must be released even so.
bool sarif_begin(SarifLog *self, FILE *out);
bool sarif_add(SarifLog *self, const Review *review, Scribe *scribe);
void sarif_release(SarifLog *self);

// Keeping within the limits (sarif_limits.c).

// Releases the object, which may be NULL. Returns whether the shelf had room for it, which ends at
// `most_bytes`.
bool shelve(SarifLog *self, Shelf *shelf, json_t *object, size_t most_bytes);
// Prints the log, with the gravest results first.
bool sarif_end(SarifLog *self);
// Counts the results that a finished log had no room for.
size_t sarif_overflow(const SarifLog *self);

// The objects of a SARIF log. Each function returns NULL if memory ran out (sarif_parts.c).

const char *sarif_level(Severity severity);
json_t *sarif_rule(Scribe *scribe, const Entry *entry);
// `member` is a path within the folder that was checked, or empty.
json_t *sarif_artifact_location(Scribe *scribe, const Review *review, Text member);
json_t *sarif_location(Scribe *scribe, const Review *review, const Entry *entry);
json_t *sarif_message(Scribe *scribe, const Review *review, const Fault *fault);
// `seen` counts the file's findings that differ only in their order.
json_t *sarif_fingerprint(Scribe *scribe, const Review *review, const Entry *entry, Names *seen);

#endif
