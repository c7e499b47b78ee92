// Values that the JSON outputs share. Each returns NULL if memory ran out.
#ifndef NNVET_REPORT_JSON_JSON_VALUES_H
#define NNVET_REPORT_JSON_JSON_VALUES_H

#include <jansson.h>

#include "ops/history.h"
#include "report/report.h"

// Null for a negative number, and for NO_INDEX.
json_t *json_index(int64_t index);
// A whole number, as far as JSON's readers take one.
json_t *json_count(double count);
// Text from a model, escaped as for a terminal.
json_t *json_escaped(Text text);
// As it was given, unless it is not UTF-8, which JSON cannot hold.
json_t *json_file_name(const char *file);
// Null for NO_RELEASE.
json_t *json_release(const History *history, Release release);
// Null too if the history has no package.
json_t *json_package_release(const History *history, Release release);
// A number, a term as a string, or null.
json_t *json_size(Extent size);
// Appends an item that may be NULL. Returns the list, or releases it.
json_t *json_appended(json_t *list, json_t *item);
json_t *json_of_entry(const Entry *entry);
json_t *json_conditions(const Report *report);
// Adds "project" and "baseline" where they apply. Returns the object, or releases it.
json_t *json_with_influence(json_t *object, const Influence *influence);
json_t *json_of_report(const Report *report, const char *file);
// Writes one line, and releases `root`, which may be NULL. Returns false if it is.
bool write_json_line(FILE *out, json_t *root);
// LongList is a field whose items are made and printed one at a time.
typedef struct {
  const char *key;
  const void *items;
  size_t count;
  json_t *(*item)(const void *items, size_t index);
} LongList;

// The same, with that list after the fields of `root`.
bool write_json_line_with_list(FILE *out, json_t *root, LongList list);
// Counts the bytes of that line, without its end. Returns 0 for NULL, or if memory ran out.
size_t json_printed_size(const json_t *value);

#endif
