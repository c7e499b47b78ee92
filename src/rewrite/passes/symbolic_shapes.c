// Declares the inferred shapes of a model with dynamic sizes, in a format that can name them.
#include "base/names.h"
#include "check/sizes.h"
#include "graph/terms/facts.h"
#include "rewrite/passes/fixer.h"
#include "words/notation.h"
#include "words/scribe.h"

typedef struct {
  Document *document;
  Scribe scribe;
  Names written;   // the model's symbol for each term
  Names places;    // of each symbol in a check that lets axes of one name differ
  Vector replaced; // Replaced
} Declarer;

typedef struct {
  EditValue *edited;
  Value before;
} Replaced;

// ONNX Runtime gives tensors of one declared size the same buffer, and lets inputs of one name
// differ. So a name may stand only for the first axis that has it.
static bool follows_first_axes(const Declarer *self, Extent size, Extent untied) {
  const Term *term = term_of(size);
  bool follows = true;
  for (uint32_t i = term->first_symbol; i <= term->last_symbol && follows; i++) {
    follows = !has_symbol(size, i) ||
              has_symbol(untied, names_get(&self->places, symbol_at(term->table, i)->name));
  }
  return follows;
}

// What the data decides has no name that a later check would give it again.
static Extent declarable(Declarer *self, Extent size, Extent untied) {
  if (!extent_is_term(size) || term_of(size)->by_data || !follows_first_axes(self, size, untied)) {
    return extent_known(size) ? size : UNKNOWN_EXTENT;
  }
  NumberKey key = {{(uint64_t)size}};
  uint32_t symbol = names_get_key(&self->written, key);
  if (symbol != NO_INDEX) {
    return named_extent(symbol);
  }
  write_expression(self->scribe.out, size);
  const char *text = take_string(&self->scribe);
  Extent named = text ? document_symbol(self->document, text_of(text)) : UNKNOWN_EXTENT;
  if (extent_named(named)) {
    names_claim_key(&self->written, self->document->arena, key, extent_symbol(named));
  }
  return named;
}

static void declare(Declarer *self, EditValue *edited, const Facts *facts, Shape untied) {
  Value *value = &edited->declared;
  bool is_new = value->rank == UNKNOWN_RANK;
  if (facts->rank == UNKNOWN_RANK || facts->element == ELEMENT_UNKNOWN || facts->doubtful ||
      facts->container != CONTAINER_TENSOR || (!is_new && value->rank != facts->rank)) {
    return;
  }
  Extent sizes[MAX_RANK];
  for (int32_t axis = 0; axis < facts->rank; axis++) {
    Extent declared = value->rank == UNKNOWN_RANK ? UNKNOWN_EXTENT : value->extents[axis];
    sizes[axis] = declared == UNKNOWN_EXTENT
                      ? declarable(self, facts->extents[axis], dim(untied, axis).encoded)
                      : declared;
    is_new |= sizes[axis] != declared;
  }
  const Extent *kept =
      is_new ? arena_copy(self->document->arena, sizes, (size_t)facts->rank, sizeof *sizes) : NULL;
  Replaced replaced = {edited, *value};
  if (kept && vector_push(&self->replaced, self->document->arena, &replaced, 1, sizeof replaced)) {
    value->element = value->element == ELEMENT_UNKNOWN ? facts->element : value->element;
    value->rank = facts->rank;
    value->extents = kept;
    edited->inferred = NULL;
  }
}

// The tools pass over some faults of a node as long as they know nothing of its inputs.
static void undo_if_refused(Declarer *self, const Policy *policy, size_t errors_before) {
  Analysis after = {0};
  analyse(&after, self->document, policy, AS_DECLARED);
  const Replaced *replaced = self->replaced.items;
  while (after.findings.counts[ERROR] > errors_before && self->replaced.count > 0) {
    const Replaced *last = &replaced[--self->replaced.count];
    last->edited->declared = last->before;
  }
  analysis_free(&after);
}

void declare_symbolic_shapes(Fixer *self) {
  if (self->document->header.dialect->dynamic_sizes != SIZES_NAMED || self->damaged ||
      self->ties.sizes) {
    return;
  }
  const Analysis *analysis = analysis_under(self, SYMBOLIC_SIZES);
  const Sizes *sizes = analysis->outcome.sizes;
  Declarer declarer = {self->document};
  // A pinned size would be declared as its number, which the model's author has not meant.
  if (!sizes || !sizes->terms || sizes->pin_count > 0 || analysis->findings.counts[ERROR] > 0 ||
      !scribe_open(&declarer.scribe, self->document->arena)) {
    return;
  }
  Analysis untied = {0};
  Policy policy = self->target;
  policy.sizes = &(SizeRequest){.untied = true};
  analyse(&untied, self->document, &policy, AS_DECLARED);
  const Terms *table = untied.outcome.sizes ? untied.outcome.sizes->terms : NULL;
  for (uint32_t i = 0; table && i < table->symbols.count; i++) {
    names_set(&declarer.places, self->document->arena, symbol_at(table, i)->name, i);
  }
  const EditGraph *graph = graph_of(self->document, 0);
  for (NodeId node = graph->first; node != NO_INDEX; node = node_of(graph, node)->next) {
    for (uint32_t i = 0; i < node_of(graph, node)->node.result_count; i++) {
      ValueId id = result_of(graph, node, i);
      if (value_exists(id)) {
        declare(&declarer, value_of(graph, id), inferred_of(analysis, graph, id),
                inferred_shape(inferred_of(&untied, graph, id)));
      }
    }
  }
  if (declarer.replaced.count > 0) {
    undo_if_refused(&declarer, &policy, untied.findings.counts[ERROR]);
  }
  size_t count = declarer.replaced.count;
  analysis_free(&untied);
  scribe_close(&declarer.scribe);
  if (count > 0) {
    note_change(self, "symbolic-shapes", in_graph(0),
                SAY("the inferred shapes of {} tensor{s} are now declared", arg(count)));
  }
}
