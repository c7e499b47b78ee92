#include "formats/onnx/opcodes.h"

typedef struct {
  const Opcode *opcode;
  uint32_t earlier; // with the same name, or NO_INDEX
  Precedents precedents;
} OpcodeEntry;

int32_t clamped_opset(int64_t opset) {
  if (opset < 0) {
    return 0;
  }
  return opset > INT32_MAX ? INT32_MAX : (int32_t)opset;
}

static Opcode opcode_in(Arena *arena, Text domain, Text name, int64_t opset) {
  Opcode opcode = {name, domain, .kind = OPCODE_BUILTIN, .version = clamped_opset(opset)};
  const Domain *known = dialect_domain(&onnx_dialect, domain);
  const Op *op = domain_op(&onnx_dialect, domain, name);
  if (op && op->forerunner && opset < op_versions(op).min) {
    op = op->forerunner;
  }
  if (!known || known->of_runtime) {
    opcode.kind = OPCODE_CUSTOM;
  } else if (op != &onnx_call_op && opset > known->newest_opset) {
    opcode.kind = OPCODE_NEWER;
  }
  // A runtime's domain has one opset, whichever is imported.
  uint8_t edition = opcode.kind == OPCODE_CUSTOM ? 1 : (uint8_t)opcode.version;
  if (opcode.kind != OPCODE_NEWER && op &&
      holds_in(edition, (uint8_t)op_versions(op).min, op->removed_in)) {
    opcode.op = op_in_opset(arena, op, edition);
    opcode.fields = opcode.op ? opcode.op->keys : NULL;
  }
  return opcode;
}

const Opcode *onnx_add_opcode(OnnxOpcodes *self, Reading *reading, Opcode opcode) {
  static const Opcode for_want_of_memory = {.kind = OPCODE_BROKEN};
  Arena *arena = reading->findings.arena;
  opcode.number = (int32_t)self->entries.count;
  OpcodeEntry entry = {arena_copy(arena, &opcode, 1, sizeof opcode), NO_INDEX};
  bool kept = entry.opcode && vector_push(&self->entries, arena, &entry, 1, sizeof entry);
  return kept ? entry.opcode : &for_want_of_memory;
}

const Opcode *onnx_opcode(OnnxOpcodes *self, Reading *reading, Text domain, Text name,
                          int64_t opset) {
  // A name has this many meanings only in a file that is made to be slow, and gets a new code then.
  enum { MOST_SEARCHED = 32 };
  const OpcodeEntry *entries = self->entries.items;
  uint32_t latest = names_get(&self->latest, name);
  uint32_t index = latest;
  for (int searched = 0; index != NO_INDEX && searched < MOST_SEARCHED; searched++) {
    const Opcode *known = entries[index].opcode;
    if (known->version == clamped_opset(opset) && text_equal(known->domain, domain)) {
      return known;
    }
    index = entries[index].earlier;
  }
  Arena *arena = reading->findings.arena;
  const Opcode *added = onnx_add_opcode(self, reading, opcode_in(arena, domain, name, opset));
  if (!arena->exhausted) {
    ((OpcodeEntry *)self->entries.items)[added->number].earlier = latest;
    names_set(&self->latest, arena, name, (uint32_t)added->number);
  }
  return added;
}

Precedents *onnx_precedents(OnnxOpcodes *self, const Opcode *opcode) {
  return &((OpcodeEntry *)self->entries.items)[opcode->number].precedents;
}

void onnx_install_opcodes(const OnnxOpcodes *self, Reading *reading) {
  Model *model = &reading->model;
  Opcode *opcodes = arena_take(reading->findings.arena, self->entries.count, sizeof *opcodes);
  if (!opcodes) {
    return;
  }
  for (size_t i = 0; i < self->entries.count; i++) {
    opcodes[i] = *((const OpcodeEntry *)self->entries.items)[i].opcode;
  }
  for (uint32_t graph = 0; graph < model->graph_count; graph++) {
    for (uint32_t i = 0; i < model->graphs[graph].node_count; i++) {
      Node *node = &model->graphs[graph].nodes[i];
      node->opcode = &opcodes[node->opcode->number];
    }
  }
  model->opcodes = opcodes;
  model->opcode_count = (uint32_t)self->entries.count;
}

Opcode onnx_opcode_named(Arena *arena, const Dialect *dialect, uint8_t opset, Text name) {
  const Op *op = dialect_op(dialect, name);
  return opcode_in(arena, text_of(op ? op_domain_name(op) : ""), op ? op_bare_name(op) : name,
                   opset);
}
