#include "report/report.h"

#include <inttypes.h>

#include "report/help.h"
#include "rewrite/promises.h"
#include "targets/targets.h"
#include "words/escape.h"
#include "words/notation.h"
#include "words/scribe.h"

const char *report_target_name(const Report *report) {
  if (report->given_name.text[0] != '\0') {
    return report->given_name.text;
  }
  return report->target ? report->target->name : NULL;
}

const char *verdict_name(nnvet_verdict verdict) {
  static const char *const names[] = {"valid", "invalid", "unreadable", "unpredictable"};
  return names[verdict];
}

const char *severity_name(Severity severity) {
  static const char *const names[] = {"error", "unpredictable", "warning", "note"};
  return names[severity];
}

const char *effect_phrase(Effect effect) {
  static const char *const phrases[] = {
      [REFUSED_AT_LOAD] = "refuses to load this model",
      [REFUSED_AT_ALLOCATE] = "refuses this model when it allocates tensors",
      [REFUSED_AT_PREPARE] = "refuses this model when it prepares it",
      [REFUSED] = "refuses this model",
      [REFUSED_AT_INVOKE] = "fails when this model is invoked",
      [CRASHES] = "can crash or abort on this model",
      [OUT_OF_BOUNDS] = "can read or write out of bounds, with no error",
      [WRONG_RESULTS] = "can compute wrong results, with no error",
  };
  return phrases[effect];
}

static void write_fix_advice(FILE *out, const Report *report, Remedy remedy) {
  static const char *const endings[] = {
      [REMEDY_SAFE] = "` mends this",
      [REMEDY_UNSAFE] = " --unsafe` mends this, but changes numbers or the interface",
      [REMEDY_INPUT_SHAPE] = " --input-shape NAME=SIZES` mends this",
  };
  fputs("`nnvet fix", out);
  if (report->target != default_target(report->model->dialect) ||
      strchr(report_target_name(report), '@')) {
    fprintf(out, " --target %s", report_target_name(report));
  }
  fputs(endings[remedy], out);
}

static void write_stored_size_help(FILE *out, const Report *report, const Finding *finding) {
  const Graph *graph = finding_graph(report->model, finding);
  const Promise *promise = finding->promise;
  const Value *value = &graph->values[promise->stale_value];
  fprintf(out, "%s keeps the shape that the file stores for ", report_target_name(report));
  write_label(out, graph, promise->stale_value);
  fputs(", which is ", out);
  write_extents(out, report->model, value_stored_extents(value), value->rank);
  fputs("; store ", out);
  write_extents(out, report->model, promise->shape.extents, promise->shape.rank);
  fputs(", which follows from the inputs", out);
}

// Says at which sizes the model has failed, and how.
static void write_failure(FILE *out, const Model *model, const Finding *finding) {
  const Finding *fault = finding->witness->fault;
  fputs(finding->witness->count > 0 ? "at " : "at the stored sizes", out);
  write_sizes_of(out, finding->witness);
  fputs(", ", out);
  if (fault && fault->place.node != finding->place.node && fault->op) {
    fprintf(out, "node %" PRIu32 " (%s) fails: ", fault->place.node, fault->op->name);
  }
  if (fault) {
    write_message(out, model, fault);
  }
}

static void write_consequence(FILE *out, const Report *report, const Finding *finding) {
  const char *target = report_target_name(report);
  if (finding->caveat == CAVEAT_STORED_SHAPES && finding->witness) {
    fputs("only a warning: the stored sizes fail, but the model runs once its inputs are resized, "
          "as to ",
          out);
    write_sizes_of(out, finding->witness);
  } else if (finding->witness) {
    write_failure(out, report->model, finding);
    const char *effect = effect_phrase(finding->effect);
    if (!finding->witness->fault) {
      fprintf(out, "%s %s", effect ? target : "the model", effect ? effect : "fails");
    }
  } else if (finding->caveat == CAVEAT_STORED_SHAPES) {
    fputs("only a warning: it rests on dynamic sizes as the file stores them, so resizing the "
          "inputs before allocating may cure it",
          out);
  } else if (finding->caveat == CAVEAT_UNREAD_CALL) {
    fputs("only a warning: a call whose operator nnvet cannot read may register it", out);
  } else if (finding->caveat == CAVEAT_NEVER_CALLED || finding->caveat == CAVEAT_NEVER_INVOKED) {
    fputs("no node or signature calls this graph, so it does not stop the model from running", out);
  } else if (finding->caveat == CAVEAT_MAY_NOT_RUN) {
    fputs("only a warning: at these sizes the model still runs if this subgraph does not", out);
  } else if (finding->caveat == CAVEAT_NOT_TAKEN) {
    fputs("only a warning: with the sizes that the file stores, this branch is not taken", out);
  } else if (target && effect_phrase(finding->effect)) {
    fprintf(out, "%s %s", target, effect_phrase(finding->effect));
  }
}

Text subject_name(const Graph *graph, const Node *node, ValueId id) {
  if (node && graph->node_names && graph->node_names[node - graph->nodes].length > 0) {
    return graph->node_names[node - graph->nodes];
  }
  if (node && node->result_count > 0) {
    id = node_results(node)[0];
  }
  return graph && value_exists(id) ? graph->values[id].name : (Text){0};
}

static int64_t source_line(const Graph *graph, Place place) {
  if (!graph || !graph->source) {
    return place.line ? (int64_t)place.line : -1;
  }
  if (place.node != NO_INDEX) {
    return graph->source->node_lines[place.node];
  }
  return place.value != NO_INDEX ? graph->source->value_lines[place.value] : graph->source->line;
}

static const char *obstacle_words(Scribe *scribe, const Node *node, Assignment assignment) {
  if (is_taken(assignment) || assignment.operand == NO_INDEX) {
    return assignment.obstacle;
  }
  uint32_t ordinal = 0;
  const Op *op = node->opcode->op;
  const Operand *row = op ? operand_row(op, node, assignment.operand, &ordinal) : NULL;
  fprintf(scribe->out, "%s %s", row ? row->name : "an operand", assignment.obstacle);
  return take_string(scribe);
}

static void add_kernel(Scribe *scribe, const Report *report, const Finding *finding,
                       nnvet_finding *words) {
  const Node *node = finding_node(report->model, finding);
  if (node && report->has_graph && !report->placement && report->target->delegate) {
    words->kernel = "plain";
  }
  if (!node || !report->assignments) {
    return;
  }
  Assignment assignment = report->assignments[finding->place.graph][finding->place.node];
  words->kernel = is_taken(assignment) ? report->target->delegate->name : "plain";
  words->declined = obstacle_words(scribe, node, assignment);
}

static Entry make_entry(Scribe *scribe, const Report *report, const Finding *finding) {
  static const char *const fixes[] = {
      [REMEDY_SAFE] = "safe", [REMEDY_UNSAFE] = "unsafe", [REMEDY_INPUT_SHAPE] = "input-shape"};
  const Graph *graph = finding_graph(report->model, finding);
  const Node *node = finding_node(report->model, finding);
  const Promise *promise = finding->promise;
  nnvet_finding words = {
      .severity = (nnvet_severity)finding->severity,
      .help = help_for(scribe, report, finding),
      .graph = public_index(finding->place.graph),
      .node = public_index(finding->place.node),
      .value = public_index(finding->place.value),
      .line = source_line(graph, finding->place),
      .fix = promise ? fixes[promise->remedy] : NULL,
  };
  if (promise && promise->stale_value != ABSENT_VALUE) {
    write_stored_size_help(scribe->out, report, finding);
    words.help = take_string(scribe);
  }
  if (promise) {
    write_fix_advice(scribe->out, report, promise->remedy);
  }
  const char *advice = promise ? take_string(scribe) : NULL;
  write_rule_name(scribe->out, finding->op, finding->rule);
  words.rule = take_string(scribe);
  write_message(scribe->out, report->model, finding);
  words.message = take_string(scribe);
  write_consequence(scribe->out, report, finding);
  words.consequence = take_string(scribe);
  words.op = take_brief(scribe, node ? node->opcode->name : (Text){0});
  words.name = take_brief(scribe, subject_name(graph, node, finding->place.value));
  words.location = take_brief(scribe, node ? node_location(graph, node) : (Text){0});
  add_kernel(scribe, report, finding, &words);
  return (Entry){words, finding, report->model, report->has_graph, .fix_advice = advice};
}

bool report_add_words(Report *report, const Findings *findings) {
  memcpy(report->counts, findings->counts, sizeof report->counts);
  if (findings->kept == 0) {
    return true;
  }
  Entry *entries = arena_take(findings->arena, findings->kept, sizeof *entries);
  Scribe scribe;
  if (!entries || !scribe_open(&scribe, findings->arena)) {
    return false;
  }
  report->entries = entries;
  for (Severity severity = ERROR; severity < SEVERITY_COUNT; severity++) {
    for (const Finding *finding = findings->first; finding; finding = finding->next) {
      if (finding->severity == severity) {
        entries[report->entry_count++] = make_entry(&scribe, report, finding);
      }
    }
  }
  scribe_close(&scribe);
  return !findings->arena->exhausted;
}
