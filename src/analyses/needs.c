#include "analyses/needs.h"

#include <stdlib.h>

#include "analyses/npu.h"
#include "check/sizes.h"
#include "targets/ort/tables.h"
#include "targets/targets.h"

static int compare_numbers(int64_t a, int64_t b) { return (a > b) - (a < b); }

int order_of_operators(const Opcode *a, const Opcode *b) {
  int order = text_compare(a->domain, b->domain);
  order = order ? order : text_compare(a->name, b->name);
  // An operator that has a domain has no number of its own.
  return order || a->domain.chars ? order : compare_numbers(a->number, b->number);
}

static int compare_uses(const void *first, const void *second) {
  const Opcode *a = ((const OperatorUse *)first)->opcode;
  const Opcode *b = ((const OperatorUse *)second)->opcode;
  int order = order_of_operators(a, b);
  return order ? order : compare_numbers(a->version, b->version);
}

static void count_nodes(const Model *model, OperatorUse *uses) {
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    uses[i] = (OperatorUse){&model->opcodes[i]};
  }
  for (uint32_t graph = 0; graph < model->graph_count; graph++) {
    for (uint32_t node = 0; node < model->graphs[graph].node_count; node++) {
      const Opcode *opcode = model->graphs[graph].nodes[node].opcode;
      if (opcode->kind != OPCODE_BROKEN && !same_op(opcode->op, &onnx_call_op)) {
        uses[opcode - model->opcodes].nodes++;
      }
    }
  }
}

static OperatorUse described(const Needs *needs, OperatorUse use, const OperatorUse *previous) {
  if (needs->by_opset) {
    const Extension *extension = ort_extension(use.opcode);
    use.supplied = !use.opcode->op && !(extension && extension->runs_on_cpu);
    return use;
  }
  const Kernel *kernel = needs->has_resolver ? opcode_kernel(&tflm_target, use.opcode) : NULL;
  bool stock = needs->runtime && target_fit(needs->runtime, use.opcode->op).available;
  use.registration = kernel ? kernel->registration : NULL;
  use.since = stock ? release_of_opcode(runtime_history(needs), use.opcode) : NO_RELEASE;
  use.supplied = !stock && use.opcode->kind == OPCODE_CUSTOM;
  use.repeated = previous && order_of_operators(previous->opcode, use.opcode) == 0;
  return use;
}

static void list_operators(Needs *needs, Arena *arena) {
  const Model *model = needs->model;
  OperatorUse *uses = arena_take(arena, model->opcode_count, sizeof *uses);
  if (!uses) {
    return;
  }
  count_nodes(model, uses);
  qsort(uses, model->opcode_count, sizeof *uses, compare_uses);
  size_t count = 0;
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    OperatorUse *previous = count > 0 ? &uses[count - 1] : NULL;
    if (previous && compare_uses(previous, &uses[i]) == 0) {
      previous->nodes += uses[i].nodes;
    } else if (uses[i].nodes > 0) {
      uses[count++] = described(needs, uses[i], previous);
    }
  }
  needs->operators = uses;
  needs->operator_count = count;
}

static void find_oldest(Needs *needs, const Findings *read, Arena *arena) {
  Policy policy = {needs->runtime, .ignored_traits = APPLICATION_SUPPLIES,
                   .release = NEWEST_RELEASE};
  Findings findings = findings_under(&policy, read, arena);
  needs->outcome = check_model(needs->model, &findings);
  needs->oldest = findings.counts[ERROR] == 0 ? needs->outcome.oldest : (Need){NO_RELEASE};
}

static void find_features(Needs *needs, const Findings *read, Arena *arena) {
  Findings findings = {arena, &(Policy){default_target(needs->model->dialect)}};
  needs->outcome = check_model(needs->model, &findings);
  needs->faulty = findings.counts[ERROR] + read->counts[ERROR] > 0;
}

static void raise_footprint(Footprint *highest, Footprint other) {
  if (other.known && other.bytes > highest->bytes) {
    *highest = other;
  }
}

// Returns whether another check could give other sizes.
static bool raise_arenas(Needs *needs, const Outcome *outcome, Planning *latest, Arena *arena) {
  Footprint narrow = find_footprint(needs->model, outcome, POINTERS_32, latest, arena);
  Footprint wide = find_footprint(needs->model, outcome, POINTERS_64, latest, arena);
  raise_footprint(&needs->arena_32, narrow);
  raise_footprint(&needs->arena_64, wide);
  return narrow.has_inferred_sizes;
}

// Some kernels of TFLite Micro replace a stored shape, so its own check gives the sizes.
static void find_stored_memory(Needs *needs, Arena *arena) {
  Outcome outcome = needs->model->dialect->declarations_optional ? needs->outcome : (Outcome){0};
  if (needs->has_resolver) {
    Findings findings = {arena, &(Policy){&tflm_target}};
    outcome = check_model(needs->model, &findings);
    needs->micro_errors = findings.counts[ERROR];
    Planning latest = {0};
    bool rests_on_check = raise_arenas(needs, &outcome, &latest, arena);
    // A node that fails there has no shape, but LiteRT's check may give it one.
    if (rests_on_check && findings.counts[ERROR] > 0) {
      raise_arenas(needs, &needs->outcome, &latest, arena);
    }
  }
  needs->peak = find_peak(needs->model, &outcome, arena);
}

static const Target *runtime_with_history(const Dialect *dialect) {
  const Target *const *target = targets;
  while (*target && !((*target)->history && target_reads(*target, dialect))) {
    target++;
  }
  return *target;
}

static void find_sized_memory(Needs *needs, const SizeRequest *sizes, Arena *arena) {
  Policy policy = {default_target(needs->model->dialect), .sizes = sizes};
  Findings findings = {arena, &policy};
  Outcome outcome = check_model(needs->model, &findings);
  needs->at_given_sizes = gives_sizes(sizes);
  needs->formula = peak_formula(needs->model, &outcome, arena);
  needs->cache = find_cache(&outcome);
  if (needs->at_given_sizes) {
    needs->peak = find_peak(needs->model, &outcome, arena);
  }
  if (needs->at_given_sizes && needs->has_resolver) {
    Planning latest = {0};
    needs->arena_32 = find_footprint(needs->model, &outcome, POINTERS_32, &latest, arena);
    needs->arena_64 = find_footprint(needs->model, &outcome, POINTERS_64, &latest, arena);
  }
}

Needs find_needs_in_numbers(const Model *model, const Findings *read, const SizeRequest *sizes,
                            Arena *arena) {
  Needs needs = {model, .runtime = runtime_with_history(model->dialect),
                 .has_resolver = target_reads(&tflm_target, model->dialect),
                 .by_opset = model->dialect->versioning == VERSION_PER_DOMAIN,
                 .edition = dialect_edition(model->dialect, model->edition)};
  if (needs.runtime) {
    find_oldest(&needs, read, arena);
  }
  if (needs.edition) {
    find_features(&needs, read, arena);
  }
  list_operators(&needs, arena);
  needs.npu = needs.has_resolver ? model_npu(model) : NULL;
  find_stored_memory(&needs, arena);
  if (gives_sizes(sizes)) {
    find_sized_memory(&needs, sizes, arena);
  }
  return needs;
}

Needs find_needs(const Model *model, const Findings *read, const SizeRequest *sizes, Arena *arena) {
  Needs needs = find_needs_in_numbers(model, read, sizes, arena);
  if (needs.peak.dynamic && !needs.at_given_sizes) {
    find_sized_memory(&needs, sizes, arena);
  }
  return needs;
}
