// Prints a report as one line of JSON.
#include <jansson.h>
#include <stdlib.h>

#include "report/escape.h"
#include "report/report.h"

static json_t *index_or_null(int64_t index) {
  return index < 0 ? json_null() : json_integer(index);
}

// As it was given, unless it is not UTF-8, which JSON cannot hold.
static json_t *file_name(const char *file) {
  json_t *name = json_string(file);
  char *escaped = NULL;
  size_t size = 0;
  FILE *out = name ? NULL : open_memstream(&escaped, &size);
  if (out) {
    write_escaped(out, text_of(file));
    name = fclose(out) == 0 ? json_string(escaped) : NULL;
    free(escaped);
  }
  return name;
}

static json_t *oldest_release(const Report *report) {
  if (report->oldest_release == NO_RELEASE) {
    return json_null();
  }
  ReleaseName name = release_name(report->target->history, report->oldest_release);
  return json_string(name.text);
}

static json_t *diagnostic(const Entry *entry) {
  const nnvet_finding *words = &entry->words;
  return json_pack("{ss ss so so ss? ss so ss? so ss? ss?}",                                 //
                   "rule", words->rule, "severity", severity_name(entry->finding->severity), //
                   "graph", index_or_null(words->graph), "node", index_or_null(words->node), //
                   "op", words->op, "message", words->message,                               //
                   "value", index_or_null(words->value), "name", words->name,                //
                   "line", index_or_null(words->line),                                       //
                   "consequence", words->consequence, "help", words->help);
}

bool write_report_json(FILE *out, const Report *report, const char *file) {
  json_t *diagnostics = json_array();
  bool complete = true;
  for (size_t i = 0; i < report->entry_count && complete; i++) {
    complete = json_array_append_new(diagnostics, diagnostic(&report->entries[i])) == 0;
  }
  json_t *root = json_pack("{so ss? ss? ss so sI sI sI so}",                  //
                           "file", file_name(file), "format", report->format, //
                           "target", report_target_name(report),              //
                           "verdict", verdict_name(report->verdict),          //
                           "oldest_release", oldest_release(report),          //
                           "unchecked", (json_int_t)report->unchecked,        //
                           "errors", (json_int_t)report->counts[ERROR],       //
                           "warnings", (json_int_t)report->counts[WARNING],   //
                           "diagnostics", diagnostics);
  complete = complete && root && json_dumpf(root, out, JSON_COMPACT) == 0;
  fputc('\n', out);
  json_decref(root);
  return complete;
}
