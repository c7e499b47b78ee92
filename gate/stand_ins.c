// Stands in for the library's files that the gate leaves out.
#include "check/checker.h"
#include "dialects/tflite/dialect.h"
#include "formats/tflite/reader.h"
#include "inspection.h"
#include "targets/targets.h"

// check/setting.c: there is one dialect, one target and one policy.

const Policy gate_policy = {&tflm_target, .errors_only = true};

const Dialect *checker_dialect(const Checker *checker) { return &tflite_dialect; }
const Target *checker_target(const Checker *checker) { return &tflm_target; }
const Policy *checker_policy(const Checker *checker) { return &gate_policy; }

// ops/editions.c: the dialect has none.

const Edition *dialect_edition(const Dialect *dialect, uint8_t number) { return NULL; }

// formats/tflite/circle_schema.c, check/model/registered.c and the look-ups of ops/: the firmware
// lists the operators.

static const nnvet_gate_operator *entry_named(const Dialect *dialect, Text name) {
  const nnvet_gate_operator *const *entry = firmware_of(dialect)->operators;
  while (*entry && !text_is(name, (*entry)->kernel.op)) {
    entry++;
  }
  return *entry;
}

const Op *dialect_op(const Dialect *dialect, Text name) {
  const nnvet_gate_operator *entry = entry_named(dialect, name);
  return entry ? entry->op : NULL;
}

const Kernel *target_kernel(const Target *target, const Op *op) { return op ? op->kernel : NULL; }

const Builtin *schema_builtin(const Dialect *dialect, int32_t number) {
  const nnvet_gate_operator *const *entry = firmware_of(dialect)->operators;
  while (*entry && (*entry)->number != number) {
    entry++;
  }
  return *entry ? &(*entry)->builtin : NULL;
}

Element circle_own_element(int32_t number) { return ELEMENT_UNKNOWN; }

bool check_registered(Checker *checker, const Opcode *opcode, Place place) {
  const Dialect *dialect = checker->model->dialect;
  const char *const *own = firmware_of(dialect)->custom_operators;
  if (opcode->op || opcode->kind == OPCODE_BROKEN) {
    return false;
  }
  const nnvet_gate_operator *entry = entry_named(dialect, opcode->name);
  bool is_listed = (entry && entry->kernel.opaque) || (own && text_is_one_of(opcode->name, own));
  if (opcode->kind != OPCODE_CUSTOM || !is_listed) {
    report(checker, "operator/unregistered", place, SAY("the firmware lacks the operator"));
  }
  return true;
}

bool list_unchecked(Checker *checker, const Node *node, Place place) { return false; }

// findings/message_parts.c: there are no messages.

Arg marked_by(Message message) { return (Arg){ARG_END}; }
Message copy_message(Arena *arena, Message message) { return message; }
MessageOverlap message_overlap(Message a, Message b) { return NO_OVERLAP; }

// formats/tflite/packed_weights.c and check/model/sparsity.c: TFLite Micro can use none of these,
// so they are refused without being read.

static void refuse_unread(Reader *reader, Place place) {
  reading_stop(reader->reading, READ_REFUSED, "file/limit", place, SAY("tflm cannot use it"));
}

void read_sparsity(Reader *reader, Table table, Value *value, Place place) {
  if (value->constant) {
    refuse_unread(reader, place);
  }
}

void read_details(Reader *reader, Table details, Quantization *quantization, Place place) {
  refuse_unread(reader, place);
}

void read_external_buffers(Reader *reader, Table root) {
  Tables groups = flat_tables(&reader->flat, root, MODEL_EXTERNAL_GROUPS);
  Tables tables = flat_tables(&reader->flat, root, MODEL_EXTERNAL_BUFFERS);
  if (reader_sound(reader, NULL, NO_INDEX) && groups.count + tables.count > 0) {
    refuse_unread(reader, in_file());
  }
}

void list_external_data(Reader *reader, ExternalData data, Place place) {}
bool check_sparsity(Checker *checker, uint32_t graph, ValueId id) { return false; }

// check/sizes: each size is the one that the file stores, so only the last three are reached.

bool follows_sizes(const Checker *checker) { return false; }
void visit_with_sizes(Checker *checker, Findings *findings) {}
void bind_inputs(Checker *checker, uint32_t graph) {}
void prepare_sizes(Check *c) {}
void finish_sizes(Check *c) {}
Dim enter_path(Check *c, Dim taken) { return taken; }
void leave_path(Check *c, Dim outer) {}
bool is_sure_to_run(const Checker *checker) { return true; }
bool fails_unfolded(Check *c) { return false; }
bool is_opaque_unfolded(Check *c) { return false; }
bool note_condition(Check *c, const char *rule, Dim holds) { return false; }
bool is_resized(const Checker *checker) { return false; }
void lose_track(Check *c) {}
Dim data_size(Check *c, const char *stem, Dim most) { return unknown(); }

// check/model/releases.c: only the newest release is known, so none of these is reached.

void find_timelines(Checker *checker, Fit *fits) {}
void check_unused_opcode_release(Checker *checker, const Opcode *opcode, const Fit *fit) {}
void check_node_release(Check *c) {}
bool uses_retired_kernel(Check *c) { return false; }

// targets/tflm/ethos.c: a payload is not read, so this is not reached.

void check_ethos_node(Checker *checker, Place place, const char **first_npu) {}

// ops/delegate.c and check/model/delegation.c: there is no delegate, so none of these is reached.

Policy delegated_policy(const Policy *policy) { return *policy; }
void place_nodes(Checker *checker) {}
bool is_delegated(const Checker *checker, Place place) { return false; }
void delegate_node(Check *c) {}
void waive_for_function(Check *c, const char *rule) {}
bool is_waived_here(const Check *c, const char *rule) { return false; }
