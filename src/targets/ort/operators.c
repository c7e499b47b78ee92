// Checks that the CPU provider has each operator, in its opset and for its types.
#include "targets/ort/optimizer/optimizer.h"
#include "targets/ort/ort.h"
#include "targets/targets.h"

Tensor cell_operand(Check *c, const TypeCell *cell) {
  return cell->list == INPUT ? input_at(c, cell->index) : result_at(c, cell->index);
}

// The first input that has the type T in the newest opset, or else the first.
static uint8_t main_input(const Op *op) {
  uint8_t index = 0;
  for (const Operand *row = op->inputs; row && row->name; row++) {
    if (row->before == 0 && row->type == T) {
      return index;
    }
    if (row->before == 0) {
      index++;
    }
  }
  return 0;
}

static TypeSet input_types(const KernelRow *row, uint8_t index) {
  for (size_t i = 0; i < COUNT_OF(row->cells) && row->cells[i].types; i++) {
    if (row->cells[i].list == INPUT && row->cells[i].index == index) {
      return row->cells[i].types;
    }
  }
  return ANY_TYPE;
}

TypeSet ort_runnable_types(const Op *op) {
  TypeSet found = 0;
  Rows rows = ort_kernel_rows(op_bare_name(op));
  for (size_t i = rows.first; i < rows.end; i++) {
    bool is_own = strcmp(ort_kernels[i].span.domain, op_domain_name(op)) == 0;
    found |= is_own ? input_types(&ort_kernels[i], main_input(op)) : 0;
  }
  return with_casts(found);
}

static bool has_half_input(Check *c) {
  for (uint32_t i = 0; i < checked_node(c)->input_count; i++) {
    Tensor t = operand_at(c, i);
    // An unknown type may be f16.
    if (t.present && !(t.type & ~F16)) {
      return true;
    }
  }
  return false;
}

// The first cell that the node does not fit, or NULL. `half` is the type that f16 counts as.
static const TypeCell *first_misfit(Check *c, const KernelRow *row, TypeSet half) {
  for (size_t i = 0; i < COUNT_OF(row->cells) && row->cells[i].types; i++) {
    TypeSet type = cell_operand(c, &row->cells[i]).type;
    if ((type == F16 ? half : type) & ~row->cells[i].types) {
      return &row->cells[i];
    }
  }
  return NULL;
}

TypeSet ort_types_for(Check *c, const TypeCell *cell) {
  const Opcode *opcode = checked_node(c)->opcode;
  Rows rows = ort_kernel_rows(opcode->name);
  TypeSet found = 0;
  for (const KernelRow *row = &ort_kernels[rows.first]; row < &ort_kernels[rows.end]; row++) {
    TypeSet own = 0;
    bool fits = span_covers(&row->span, opcode);
    for (size_t i = 0; i < COUNT_OF(row->cells) && row->cells[i].types; i++) {
      if (row->cells[i].list == cell->list && row->cells[i].index == cell->index) {
        own = row->cells[i].types;
      } else {
        fits &= !(cell_operand(c, &row->cells[i]).type & ~row->cells[i].types);
      }
    }
    found |= fits ? own : 0;
  }
  return found;
}

// Where the rows that fit the node longest stop fitting it.
typedef struct {
  TypeCell cell; // has the types of all those rows
  const KernelRow *row;
  ptrdiff_t depth;
} Refusal;

static void add_refusal(Refusal *refusal, const KernelRow *row, const TypeCell *misfit) {
  ptrdiff_t depth = misfit - row->cells;
  if (!refusal->row || depth > refusal->depth) {
    *refusal = (Refusal){*misfit, row, depth};
  } else if (misfit->list == refusal->cell.list && misfit->index == refusal->cell.index) {
    refusal->cell.types |= misfit->types;
  }
}

static void report_types(Check *c, const Refusal *refusal) {
  Tensor t = cell_operand(c, &refusal->cell);
  Tensor first = cell_operand(c, refusal->row->cells);
  TypeSet taken = refusal->cell.types;
  if (checked_op(c)->guest) {
    fail(c, "unsupported-type",
         SAY("{} is {}, but here the CPU provider takes {}", arg(t), types(t.type), types(taken)));
  } else if (refusal->depth == 0 || !first.type) {
    fail(c, "unsupported-type",
         SAY("{} is {}, but in opset {} the CPU provider takes {}", arg(t), types(t.type),
             arg(opset(c)), types(taken)));
  } else {
    fail(c, "unsupported-type",
         SAY("{} is {}, but in opset {} the CPU provider takes {} where {} is {}", arg(t),
             types(t.type), arg(opset(c)), types(taken), arg(first), types(first.type)));
  }
}

static void report_no_kernel(Check *c, Rows rows) {
  const Opcode *opcode = checked_node(c)->opcode;
  int32_t earlier = 0;
  int32_t later = INT32_MAX;
  for (size_t i = rows.first; i < rows.end; i++) {
    const OpsetSpan *span = &ort_kernels[i].span;
    if (!text_is(opcode->domain, span->domain)) {
      continue;
    }
    if (span->last_opset < opcode->version && span->last_opset > earlier) {
      earlier = span->last_opset;
    }
    if (span->first_opset > opcode->version && span->first_opset < later) {
      later = span->first_opset;
    }
  }
  Arg name = arg(opcode->op->name);
  if (earlier == 0 && later == INT32_MAX) {
    fail(c, "operator/unsupported", SAY("the CPU provider cannot run {} in any opset", name));
  } else {
    fail(c, "operator/unsupported",
         SAY("the CPU provider cannot run {} in opset {}, though it can in {}", name,
             arg(opcode->version), arg(later < INT32_MAX ? later : earlier)));
  }
}

static void check_kernel(Check *c) {
  const Opcode *opcode = checked_node(c)->opcode;
  Rows rows = ort_kernel_rows(opcode->name);
  Refusal refusal = {0};
  for (size_t i = rows.first; i < rows.end; i++) {
    const KernelRow *row = &ort_kernels[i];
    if (!span_covers(&row->span, opcode)) {
      continue;
    }
    const TypeCell *misfit = first_misfit(c, row, F16);
    // The loader puts casts around a node that has no kernel for f16. They fail in older opsets.
    if (misfit && has_half_input(c) && opset(c) >= FIRST_NUMBERED_CAST) {
      misfit = first_misfit(c, row, F32);
    }
    if (!misfit) {
      return;
    }
    add_refusal(&refusal, row, misfit);
  }
  if (refusal.row) {
    report_types(c, &refusal);
  } else {
    report_no_kernel(c, rows);
  }
}

// The optimizer drops a node that copies its input, unless it joins the graph's two ends.
static bool may_be_dropped(Check *c) {
  Text name = checked_node(c)->opcode->name;
  // It also folds the Shape of fixed sizes, for which it needs no kernel.
  if (text_is(name, "Shape")) {
    return fully_known(input_at(c, 0).shape);
  }
  if (!text_is(name, "Identity") && !text_is(name, "Dropout") && !text_is(name, "Cast")) {
    return false;
  }
  Tensor from = input_at(c, 0);
  Tensor to = result_at(c, 0);
  bool passes_through =
      (operand_role(c, from).is_input || is_constant(from)) && operand_role(c, to).is_output;
  return from.type == to.type && from.value && to.value && !passes_through;
}

// The table has the body that Gelu gets by default, in which Erf has no kernel for f64. It has no
// body of the runtime's own operators.
static bool has_other_body(Check *c) {
  Text name = checked_node(c)->opcode->name;
  if (!checked_op(c)->guest) {
    return text_is(name, "Gelu") && input_at(c, 0).type == F64 && !is(attr(c, "approximate"), 0);
  }
  return text_is(name, "LayerNormalization") ||
         (text_is_one_of(name, WORDS("FastGelu", "QuickGelu")) && input_at(c, 0).type == F64);
}

void ort_check_node(Check *c) {
  ort_follow_declarations(c);
  // A branch that is never taken may be dropped too, and so is a function that nothing calls.
  bool needs_kernel = may_run(c) && !checked_op(c)->stands_for_calls && !has_other_body(c);
  if (failed(c) || !needs_kernel || !ort_has_opset(checked_node(c)->opcode) || may_be_dropped(c)) {
    return;
  }
  check_kernel(c);
  if (!failed(c)) {
    ort_check_node_arrival(c);
    ort_check_fusions(c);
  }
}

static void report_lacking(Checker *checker, const Opcode *opcode, Place place) {
  Arg name = arg(opcode->name);
  Arg domain = arg(domain_title(opcode->domain));
  if (ort_extension(opcode)) {
    report(checker, "operator/custom-provider", place,
           SAY("the runtime defines {} in {}, but only for other providers than the CPU's", name,
               domain));
  } else if (opcode->kind == OPCODE_BUILTIN || is_ort_domain(opcode->domain)) {
    const Op *meant = onnx_similar_op(checker, opcode);
    report(checker, "operator/custom", place,
           SAY("the runtime has no {} in opset {} of {}{}{}{}", name, arg(opcode->version), domain,
               arg(meant ? "; did you mean " : ""), arg(meant ? meant->name : ""),
               arg(meant ? "?" : "")));
  } else {
    report(checker, "operator/custom", place,
           SAY("{} is in the domain {}, which the runtime does not have", name, domain));
  }
}

bool ort_report_unchecked(Checker *checker, const Node *node, uint32_t graph, uint32_t index) {
  const Opcode *opcode = node->opcode;
  Place place = at_node(graph, index);
  if (opcode->kind == OPCODE_BROKEN || !ort_has_opset(opcode)) {
    return true;
  }
  const Extension *extension = ort_extension(opcode);
  const Op *namesake = dialect_op(&onnx_dialect, opcode->name);
  if (!extension && opcode->kind != OPCODE_CUSTOM && namesake && !namesake->guest) {
    // It is the standard's, in another opset or domain.
    return false;
  }
  if (!extension || !extension->runs_on_cpu) {
    report_lacking(checker, opcode, place);
    return true;
  }
  ort_check_extension_arrival(checker, opcode, place);
  // The standard's findings say well enough that the node is not checked.
  return onnx_target.report_unchecked(checker, node, graph, index);
}
