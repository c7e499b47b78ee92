// Takes from an excerpt what its owner may not want to publish.
#include "passes/rewriting/extraction.h"

// Trials stop after this many values, nodes and operands have been checked in all. A few items of a
// constant count as one.
enum {
  WORK_ALLOWED = 1 << 23,
  ITEMS_PER_ENTRY = 16,
  LONGEST_PARAMETER = 2 * MAX_RANK,
  FEW_ELEMENTS = 4
};

typedef struct {
  Value *value; // in the snapshot
  Value *original;
  Value blank;
} Candidate;

typedef struct {
  Document *document;
  const Policy *policy;
  Revision revision;
  uint64_t fingerprint; // of the check before anything is zeroed
  uint64_t work;
  size_t kept;
} Stripper;

static uint64_t mix(uint64_t hash, uint64_t number) {
  hash = (hash ^ number) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 32;
}

// Of the errors, and of all shapes.
static uint64_t fingerprint(Stripper *self) {
  const Model *model = &self->revision.model;
  HeapArena memory = heap_arena_new();
  Findings findings = {&memory.arena, self->policy};
  Outcome outcome = check_model(model, &findings);
  self->document->arena->exhausted |= memory.arena.exhausted;
  self->work += outcome.items_read / ITEMS_PER_ENTRY;
  uint64_t hash = 0;
  for (const Finding *finding = findings.first; finding; finding = finding->next) {
    hash = finding->severity < WARNING
               ? mix(mix(hash, (uintptr_t)finding->rule), finding->place.node)
               : hash;
  }
  for (uint32_t graph = 0; graph < model->graph_count && !memory.arena.exhausted; graph++) {
    self->work +=
        outcome.graphs ? outcome.graphs[graph].size * outcome.graphs[graph].visits : WORK_ALLOWED;
    for (ValueId id = 0; id < model->graphs[graph].value_count; id++) {
      Shape shape = settled_shape(&outcome, graph, id);
      hash = mix(hash, (uint64_t)shape.rank);
      for (int32_t axis = 0; axis < shape.rank; axis++) {
        hash = mix(hash, (uint64_t)shape.extents[axis]);
      }
    }
  }
  heap_arena_free(&memory);
  return hash;
}

// Zeroes them all if the check stays the same, and otherwise tries each half.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of their number
static void try_zeroing(Stripper *self, Candidate *candidates, size_t count) {
  bool out_of_time = self->work > WORK_ALLOWED;
  for (size_t i = 0; i < count; i++) {
    *candidates[i].value = candidates[i].blank;
  }
  bool harmless = count == 0 || (!out_of_time && fingerprint(self) == self->fingerprint);
  for (size_t i = 0; i < count; i++) {
    const Value *original = candidates[i].original;
    bool many = extents_product(original->extents, original->rank) > FEW_ELEMENTS;
    if (harmless || (out_of_time && many)) {
      candidates[i].blank.quantization = original->quantization;
      *candidates[i].original = candidates[i].blank;
    } else {
      candidates[i].value->data = original->data;
      candidates[i].value->data_size = original->data_size;
      self->kept += out_of_time || count == 1;
    }
  }
  if (!harmless && !out_of_time && count > 1) {
    try_zeroing(self, candidates, count / 2);
    try_zeroing(self, candidates + count / 2, count - count / 2);
  }
}

// Axes, sizes and indices. They are kept even where no shape can be inferred from them.
static bool is_parameter(const EditGraph *graph, ValueId id) {
  const Value *value = &value_of(graph, id)->declared;
  if (!(type_of_element(value->element) & (I32 | I64 | SIZES)) || value->quantization ||
      !value->data || extents_product(value->extents, value->rank) > LONGEST_PARAMETER) {
    return false;
  }
  static const char *const weights[] = {"bias", "B", NULL};
  for (LinkId next = value_of(graph, id)->uses; next != NO_INDEX;
       next = link_of(graph, next)->next) {
    const Link *link = link_of(graph, next);
    const Node *node = link->kind == LINK_INPUT ? &node_of(graph, link->owner)->node : NULL;
    uint32_t ordinal = 0;
    const Operand *row =
        node ? operand_row(node->opcode->op, node, link->position, &ordinal) : NULL;
    if (row && link->position > 1 && text_is_one_of(text_of(row->name), weights)) {
      return false;
    }
  }
  return true;
}

static uint64_t blank_size(const Value *value) {
  Extent count = extents_product(value->extents, value->rank);
  count = count > 0 && count < INT32_MAX ? count : 0;
  if (value->element == ELEMENT_STRING) {
    return sizeof(uint32_t) * ((uint64_t)count + 2);
  }
  return value->compressed ? (uint64_t)bytes_of_elements(value->element, count) : value->data_size;
}

// A count, and then the same offset for each string.
static const uint8_t *empty_strings(Arena *arena, uint64_t size) {
  uint8_t *bytes = arena_take(arena, (size_t)size + sizeof(uint64_t), 1);
  for (size_t at = 0; bytes && at < size; at += sizeof(uint32_t)) {
    store_u64(bytes + at, at == 0 ? size / sizeof(uint32_t) - 2 : size);
  }
  return bytes;
}

static bool has_weights(const Value *value) {
  return (value->constant || (value->variable && value->data_size > 0)) &&
         blank_size(value) <= INT32_MAX;
}

static Vector list_candidates(Stripper *self) {
  Arena *arena = self->document->arena;
  const Model *model = &self->revision.model;
  Vector candidates = {0};
  for (uint32_t index = 0; index < model->graph_count; index++) {
    const Lineage *lineage = &self->revision.lineages[index];
    const EditGraph *graph = graph_of(self->document, lineage->graph);
    for (ValueId id = 0; id < model->graphs[index].value_count; id++) {
      Value *value = &model->graphs[index].values[id];
      Candidate candidate = {value, &value_of(graph, lineage->values[id])->declared, *value};
      if (has_weights(value) && !is_parameter(graph, lineage->values[id])) {
        vector_push(&candidates, arena, &candidate, 1, sizeof candidate);
      } else {
        self->kept += value->constant;
      }
    }
  }
  return candidates;
}

void strip_weights(Document *document, const Policy *policy, Findings *changes) {
  Arena *arena = document->arena;
  Stripper self = {document, policy, take_snapshot(document, arena)};
  Vector listed = arena->exhausted ? (Vector){0} : list_candidates(&self);
  Candidate *candidates = listed.items;
  uint64_t largest = 0;
  for (size_t i = 0; i < listed.count; i++) {
    largest = blank_size(candidates[i].value) > largest ? blank_size(candidates[i].value) : largest;
  }
  const uint8_t *zeros = arena_take_zeroed(arena, (size_t)largest + 1, 1);
  for (size_t i = 0; i < listed.count; i++) {
    Value *blank = &candidates[i].blank;
    blank->data_size = blank_size(blank);
    blank->data = blank->element == ELEMENT_STRING ? empty_strings(arena, blank->data_size) : zeros;
    blank->compressed = false;
  }
  if (!arena->exhausted) {
    self.fingerprint = fingerprint(&self);
    try_zeroing(&self, candidates, listed.count);
  }
  static const Rule kept = {"weights-kept", .severity = NOTE};
  findings_add(changes,
               (Finding){&kept, .place = in_file(),
                         .message = SAY("the scales, the nodes' options and {} constant{s} that "
                                        "shapes or findings rest on are kept",
                                        arg(self.kept))});
}

typedef struct {
  Arena *arena;
  Names numbers;
  Names addresses; // of names that have been numbered, which many values may share
} Renamer;

// Equal names stay equal, since formats link by them.
static Text new_name(Renamer *self, Text name) {
  if (name.length == 0) {
    return name;
  }
  NumberKey key = {{(uintptr_t)name.chars, name.length}};
  uint32_t number = names_claim_key(&self->addresses, self->arena, key, NO_INDEX);
  if (number == NO_INDEX) {
    uint32_t next = (uint32_t)self->numbers.count;
    number = names_claim(&self->numbers, self->arena, name, next);
    number = number == NO_INDEX ? next : number;
    names_claim_key(&self->addresses, self->arena, key, number);
  }
  return numbered_name(self->arena, "t", number);
}

static void rename_resources(Renamer *self, Node *node) {
  static const char *const options[] = {"container", "shared_name", NULL};
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    if (!text_is_one_of(text_of(node->attributes[i].field->name), options)) {
      continue;
    }
    Array old = *node->attributes[i].list;
    Text name = new_name(self, (Text){(const char *)old.bytes, old.count});
    Array list = {(const uint8_t *)name.chars, (uint32_t)name.length, ELEMENT_U8};
    const Array *kept = arena_copy(self->arena, &list, 1, sizeof list);
    Attribute *copies =
        arena_copy(self->arena, node->attributes, node->attribute_count, sizeof *copies);
    if (kept && copies) {
      copies[i].list = kept;
      node->attributes = copies;
    }
  }
}

void replace_names(Document *document) {
  Renamer self = {document->arena};
  for (uint32_t i = 0; i < document->kept_graph_count; i++) {
    EditGraph *graph = graph_of(document, document->kept_graphs[i]);
    graph->name = i == 0 ? text_of("main") : numbered_name(self.arena, "graph_", i);
    for (ValueId id = 0; id < graph->values.count; id++) {
      EditValue *value = value_of(graph, id);
      value->declared.name = value->erased ? (Text){0} : new_name(&self, value->declared.name);
    }
    for (NodeId id = graph->first; id != NO_INDEX; id = node_of(graph, id)->next) {
      node_of(graph, id)->name = (Text){0};
      node_of(graph, id)->location = (Text){0};
      rename_resources(&self, &node_of(graph, id)->node);
    }
  }
  for (size_t i = 0; i < document->symbols.count; i++) {
    ((Text *)document->symbols.items)[i] = numbered_name(self.arena, "size", i);
  }
  document->anonymous = true;
}
