// Prints what `fix` or `extract` has done. Changes of one kind are folded under the first few.
#include <inttypes.h>

#include "report/json/json_values.h"
#include "words/escape.h"

enum { MOST_SHOWN = 5 };

static void write_change(FILE *out, const ChangeLog *log, const nnvet_finding *change) {
  bool risky = change->severity == NNVET_SEVERITY_WARNING;
  const char *for_fix = risky ? "changed" : "fixed";
  const char *for_excerpt = risky ? "warning" : "note";
  fprintf(out, "%s[%s]: ", log->is_excerpt ? for_excerpt : for_fix, change->rule);
  if (change->graph > 0) {
    fprintf(out, "graph %" PRId64 "%s", change->graph, change->node >= 0 ? ", " : ": ");
  }
  if (change->node >= 0) {
    fprintf(out, "node %" PRId64 ", %s", change->node, change->op ? change->op : "unknown");
    fprintf(out, change->name ? " \"%s\": " : "%s: ", change->name ? change->name : "");
  }
  fprintf(out, "%s\n", change->message);
}

static bool is_first_of_kind(const Report *changes, size_t index, const Rule **seen,
                             size_t *count) {
  for (size_t i = 0; i < *count; i++) {
    if (seen[i] == changes->entries[index].finding->rule) {
      return false;
    }
  }
  seen[(*count)++] = changes->entries[index].finding->rule;
  return true;
}

static void write_kind(FILE *out, const ChangeLog *log, size_t first) {
  const Report *changes = log->changes;
  size_t count = 0;
  for (size_t i = first; i < changes->entry_count; i++) {
    if (changes->entries[i].finding->rule == changes->entries[first].finding->rule &&
        count++ < MOST_SHOWN) {
      write_change(out, log, &changes->entries[i].words);
    }
  }
  if (count > MOST_SHOWN) {
    fprintf(out, "  and %zu more, which --format json lists\n", count - MOST_SHOWN);
  }
}

bool write_changes_text(FILE *out, const ChangeLog *log, bool colour) {
  enum { MOST_KINDS = 64 };
  const Rule *seen[MOST_KINDS];
  size_t kinds = 0;
  for (size_t i = 0; i < log->changes->entry_count && kinds < MOST_KINDS; i++) {
    if (is_first_of_kind(log->changes, i, seen, &kinds)) {
      write_kind(out, log, i);
    }
  }
  size_t risky = log->changes->counts[WARNING];
  size_t count = risky + log->changes->counts[NOTE];
  fputs("wrote ", out);
  write_escaped(out, text_of(log->output));
  if (!log->is_excerpt && count == 0) {
    fputs(log->result->verdict == NNVET_INVALID ? ", with no fault that could be repaired"
                                                : ", with nothing to change",
          out);
  } else if (!log->is_excerpt) {
    fprintf(out, ", with %zu change%s", count, count == 1 ? "" : "s");
  }
  if (!log->is_excerpt && risky > 0) {
    fprintf(out, ", of which %zu can alter its numbers or its interface", risky);
  }
  fputs(log->result->entry_count > 0 ? "\n\n" : "\n", out);
  return write_report_text(out, log->result, log->output, colour);
}

static json_t *json_of_change(const nnvet_finding *change) {
  return json_pack("{ss sb so so ss? so ss? ss}",                                            //
                   "kind", change->rule, "safe", change->severity != NNVET_SEVERITY_WARNING, //
                   "graph", json_index(change->graph), "node", json_index(change->node),     //
                   "op", change->op, "value", json_index(change->value),                     //
                   "name", change->name, "message", change->message);
}

bool write_changes_json(FILE *out, const ChangeLog *log) {
  json_t *root = json_of_report(log->result, log->output);
  json_t *changes = json_array();
  bool complete = true;
  for (size_t i = 0; complete && i < log->changes->entry_count; i++) {
    complete = json_array_append_new(changes, json_of_change(&log->changes->entries[i].words)) == 0;
  }
  complete &= json_object_set_new(root, "source", json_file_name(log->input)) == 0;
  complete &= json_object_set_new(root, "changes", changes) == 0;
  return write_json_line(out, root) && complete;
}
