// Runs the passes of `fix` and `extract`, and words why they refuse.
#include <inttypes.h>

#include "editor/editor.h"
#include "loading/model_file.h"
#include "report/sizes.h"
#include "rewrite/passes/extraction.h"
#include "rewrite/passes/fixer.h"
#include "rewrite/remedies.h"
#include "rewrite/stripping/stripping.h"
#include "targets/ort/tables.h"
#include "targets/targets.h"
#include "words/escape.h"
#include "words/notation.h"

enum { MOST_INPUTS_LISTED = 12 };

static bool keep_changes(nnvet_edit *edit, Findings changes) {
  edit->log = changes;
  return put_log_into_words(edit);
}

static void name_inputs(FILE *out, nnvet_edit *edit) {
  const EditGraph *graph = graph_of(&edit->document, 0);
  size_t listed = 0;
  for (size_t i = 0; i < graph->inputs.count && listed < MOST_INPUTS_LISTED; i++) {
    ValueId id = link_of(graph, listed_link(&graph->inputs, i))->value;
    const Value *input = value_exists(id) ? &value_of(graph, id)->declared : NULL;
    if (input && !input->constant) {
      fputs(listed++ > 0 ? ", " : "; the inputs are ", out);
      write_brief_quoted(out, input->name);
    }
  }
}

static bool complain_of_shape(nnvet_edit *edit, InputShape shape, ShapeOutcome outcome,
                              const Value *input) {
  if (outcome == SHAPE_TIED) {
    return complain(&edit->complaint, "the model's sizes cannot change, because of %s",
                    ties_of(edit->document.source).sizes);
  }
  FILE *out = begin_complaint(edit);
  if (out && outcome == SHAPE_NO_SUCH_INPUT) {
    fputs(shape.name.length > 0 ? "no input is called " : "the shape needs an input's name", out);
    if (shape.name.length > 0) {
      write_brief_quoted(out, shape.name);
    }
    name_inputs(out, edit);
  } else if (out) {
    fputs("the input ", out);
    write_brief_quoted(out, input->name);
    fputs(" is ", out);
    write_extents(out, edit->document.source, input->extents, input->rank);
    fputs(", which does not allow ", out);
    write_extents(out, edit->document.source, shape.extents, shape.rank);
    fputs(outcome == SHAPE_OTHER_SIZE ? "; to change a fixed size is unsafe" : "", out);
  }
  return out && end_complaint(out);
}

static bool set_shape(nnvet_edit *edit, Fixer *fixer, InputShape shape, bool apply) {
  if (shape.rank < 0 || shape.rank > MAX_RANK) {
    return complain(&edit->complaint, "a shape has at most %d dimensions", MAX_RANK);
  }
  for (int32_t axis = 0; axis < shape.rank; axis++) {
    if (shape.extents[axis] < 0 ||
        shape.extents[axis] > edit->document.header.dialect->largest_dimension) {
      return complain(&edit->complaint, "%" PRId64 " cannot be a size", shape.extents[axis]);
    }
  }
  const Value *input = NULL;
  ShapeOutcome outcome = set_input_shape(fixer, shape, apply, &input);
  return outcome == SHAPE_SET || complain_of_shape(edit, shape, outcome, input);
}

static bool set_shapes(nnvet_edit *edit, Fixer *fixer, const SizeRequest *request, bool apply) {
  bool accepted = true;
  for (size_t i = 0; accepted && i < request->shape_count; i++) {
    GivenShape given = request->shapes[i];
    accepted = set_shape(edit, fixer,
                         (InputShape){given.name, given.shape.extents, given.shape.rank}, apply);
  }
  return accepted;
}

static bool accepts_sizes(nnvet_edit *edit, const SizeRequest *request) {
  Arena *arena = edit->document.arena;
  if (request->size_count == 0) {
    return true;
  }
  if (gives_range(request)) {
    return complain(&edit->complaint, "an axis can be made static at one size, not at a range");
  }
  if (ties_of(edit->document.source).sizes) {
    return complain_of_shape(edit, (InputShape){0}, SHAPE_TIED, NULL);
  }
  Revision revision = take_snapshot(&edit->document, arena);
  SizeRequest named = {.sizes = request->sizes, .size_count = request->size_count};
  const char *misuse = arena->exhausted ? NULL : misuse_of_sizes(&revision.model, &named, arena);
  return !misuse || complain(&edit->complaint, "%s", misuse);
}

bool run_fixes(nnvet_edit *edit, const Policy *policy, bool unsafe, const SizeRequest *request,
               const Device *device) {
  const Dialect *dialect = edit->document.header.dialect;
  if (device && !device_section(device, dialect)) {
    return complain(&edit->complaint, "the model is in the %s format, which %s does not read",
                    dialect->name, device->name);
  }
  Findings changes = {&edit->memory.arena};
  Fixer fixer = {
      &edit->document, &changes, {default_target(dialect)}, .target = *policy, .unsafe = unsafe};
  fixer.damaged = traits_of(&edit->model->reading.findings) & (IS_DAMAGE | HIDES_USES);
  // All are weighed before any is set.
  bool accepted = accepts_sizes(edit, request) && set_shapes(edit, &fixer, request, false);
  if (accepted && request->size_count > 0) {
    set_named_sizes(&fixer, request);
  }
  accepted = accepted && set_shapes(edit, &fixer, request, true);
  if (accepted) {
    accepted =
        fix_document(&fixer) ||
        complain(&edit->complaint, "the fixes do not come to an end; this is a bug in nnvet");
  }
  if (accepted && device && !edit->document.arena->exhausted) {
    fit_to_device(&fixer, device);
  }
  edit->touched |= fixer.edits > 0;
  edit->typed &= fixer.edits == 0;
  return accepted && keep_changes(edit, changes);
}

static bool exists(nnvet_graph *graph, const nnvet_excerpt *excerpt) {
  for (size_t i = 0; i < excerpt->node_count; i++) {
    if (!is_node(graph, excerpt->nodes[i])) {
      return complain(&graph->edit->complaint, "there is no node %" PRIu32 "; the graph has %zu",
                      excerpt->nodes[i], graph->graph->nodes.count);
    }
  }
  bool all = true;
  for (size_t i = 0; all && i < excerpt->from_count + excerpt->to_count; i++) {
    all = require_value(graph, i < excerpt->from_count ? excerpt->from[i]
                                                       : excerpt->to[i - excerpt->from_count]);
  }
  return all;
}

// An excerpt is one file.
static bool take_in_external_data(nnvet_edit *edit) {
  const Model *source = edit->document.source;
  const Revision revision = take_snapshot(&edit->document, &edit->memory.arena);
  for (uint32_t i = 0; i < revision.model.external_count && source->file && edit_is_usable(edit);
       i++) {
    const ExternalData *external = &revision.model.externals[i];
    const Lineage *lineage = &revision.lineages[external->graph];
    Value *value =
        &value_of(graph_of(&edit->document, lineage->graph), lineage->values[external->value])
             ->declared;
    bool is_plain = external->path && !external->cut_short && !external->packed;
    int error = is_plain ? load_external_data(&edit->memory.arena, external, value) : 0;
    if (error) {
      return complain_of_error(&edit->complaint, "the external data cannot be read", error);
    }
  }
  return edit_is_usable(edit);
}

// With no name, it asks about the domain.
static bool is_public_operator(const Opcode *opcode) {
  if (!opcode->domain.chars) {
    return text_starts_with(opcode->name, "Flex") || opcode_kernel(&tflm_target, opcode);
  }
  if (!opcode->name.chars) {
    return onnx_newest_opset(opcode->domain) > 0 || is_ort_domain(opcode->domain);
  }
  return dialect_op(&onnx_dialect, opcode->name) || onnx_was_experimental(opcode->name) ||
         ort_extension(opcode);
}

static bool strip(nnvet_edit *edit, const Policy *policy, Findings *changes) {
  Stripping job = {&edit->document, policy, changes, is_public_operator};
  strip_excerpt(&job);
  edit->zeros = job.zeros;
  if (!edit_is_usable(edit)) {
    return false;
  }
  if (job.too_large) {
    return complain(&edit->complaint,
                    "the stand-ins would be too large, and only the main graph's own constants can "
                    "become inputs; leave out the nodes that hold the largest");
  }
  return !job.lost.rule || complain_of_secret(edit, &job.lost);
}

// Checks again, if that may give types which an excerpt must declare and `whole` leaves unknown.
static void fill_gaps(Analysis *spare, const Document *document, const Analysis *whole) {
  const Dialect *dialect = document->header.dialect;
  // Only ONNX Runtime says what its own operators give.
  bool needs_host = whole->outcome.unchecked > 0 && whole->policy.target != &ort_target &&
                    target_reads(&ort_target, dialect);
  Policy policy = needs_host ? (Policy){&ort_target} : whole->policy;
  policy.guesses_failed_results =
      dialect->declarations_optional && whole->findings.counts[ERROR] > 0;
  if (needs_host || policy.guesses_failed_results) {
    analyse(spare, document, &policy, AS_DECLARED);
  }
}

// Such a model stores no sizes, so some of its faults show only where the open ones are followed.
static bool has_named_inputs(const Model *model) {
  return model->dialect->dynamic_sizes == SIZES_NAMED && has_open_axis(model->graphs);
}

bool run_extraction(nnvet_graph *graph, const Policy *policy, const nnvet_excerpt *excerpt) {
  nnvet_edit *edit = graph->edit;
  Document *document = &edit->document;
  if (!exists(graph, excerpt)) {
    return false;
  }
  Cut cut = {graph->graph->index, excerpt->nodes, excerpt->node_count, excerpt->from,
             excerpt->from_count, excerpt->to,    excerpt->to_count};
  const bool *selected = select_nodes(graph->graph, &cut);
  if (!selected) {
    return edit_is_usable(edit) && complain(&edit->complaint, "no node lies between those values");
  }
  Checks checks = {0};
  analyse(&checks.ordinary, document, policy, AS_DECLARED);
  fill_gaps(&checks.spare, document, &checks.ordinary);
  bool is_sized =
      checks.ordinary.outcome.graphs && has_named_inputs(&checks.ordinary.revision.model);
  if (is_sized) {
    analyse(&checks.sized, document, policy, SYMBOLIC_SIZES);
  }
  Findings changes = {document->arena};
  bool done = edit_is_usable(edit);
  if (done) {
    cut_out(document, &cut, selected, &checks);
    done = edit_changed(edit) && (excerpt->strip_weights || take_in_external_data(edit));
  }
  if (done) {
    note_changed_faults(document, is_sized ? &checks.sized : &checks.ordinary, &changes);
    done = edit_is_usable(edit) && (!excerpt->strip_weights || strip(edit, policy, &changes));
  }
  edit->unfit_to_save = !done;
  analysis_free(&checks.sized);
  analysis_free(&checks.spare);
  analysis_free(&checks.ordinary);
  return done && keep_changes(edit, changes);
}
