// Gives results their types, in a dialect whose files need not declare them.
#include "check/checker.h"

static Containers allowed_containers(const Operand *row) {
  if (!row || !row->name) {
    return ANY_CONTAINER;
  }
  return row->containers ? row->containers : TENSOR;
}

void check_input_containers(Check *c) {
  const Operand *row = c->op->inputs;
  for (uint32_t position = 0; position < c->node->input_count; position++, row = next_row(row)) {
    ValueId id = c->node->operands[position];
    const Inferred *inferred = value_exists(id) ? &c->state->values[id] : NULL;
    if (inferred && inferred->facts.element != ELEMENT_UNKNOWN &&
        !(allowed_containers(row) >> inferred->facts.container & 1)) {
      Tensor t = operand_at(c, position);
      fail(c, "type",
           SAY("the kind of {} is {}, expected {}", arg(t), containers(t.container),
               containers(allowed_containers(row))));
      // Its shape means something else too.
      c->bad_operand_list = true;
      c->bad_types = true;
      return;
    }
  }
}

// NULL if the result is absent, or is another node's or no node's to write.
static Inferred *own_result(Check *c, Tensor result) {
  Inferred *inferred = inferred_operand(c, result);
  return inferred && !c->bad_types && !c->bad_operand_list && !inferred->role.type_reported &&
                 inferred->role.producer == c->place.node
             ? inferred
             : NULL;
}

// Whatever reads it would report the same fault again.
static void forget_type(Inferred *inferred) {
  inferred->facts.element = ELEMENT_UNKNOWN;
  inferred->facts.type_disputed = true;
}

void infer_container(Check *c, Tensor result, Containers container) {
  Inferred *inferred = own_result(c, result);
  Container only = container_of_set(container);
  if (!inferred || inferred->facts.type_disputed || container == 0) {
    return;
  }
  Containers declared = (Containers)(1U << result.value->container);
  if (result.value->element != ELEMENT_UNKNOWN && !(declared & container)) {
    dispute(c, "result-type", result,
            (Dispute){unknown_shape(), unknown_shape(), .of_container = true},
            SAY("{} is declared as {}, but the operator makes it {}", arg(result),
                containers(declared), containers(container)));
    forget_type(inferred);
  } else if (only != CONTAINER_COUNT) {
    inferred->facts.container = (uint8_t)only;
    inferred->facts.container_known = true;
  }
}

static void narrow_element(Check *c, Tensor result, TypeSet allowed) {
  Inferred *inferred = own_result(c, result);
  if (!inferred || inferred->facts.type_disputed || allowed == 0) {
    return;
  }
  TypeSet declared = type_of_element(result.value->element);
  if (declared & ~allowed) {
    dispute_type(c, result, declared, allowed);
    forget_type(inferred);
  } else if (!declared) {
    inferred->facts.element = (uint8_t)element_of_type(allowed);
  }
}

void infer_allowed_type(Check *c, uint32_t position, const Operand *row, TypeSet allowed) {
  Tensor result = operand_at(c, position);
  infer_container(c, result, allowed_containers(row));
  // The operator's function may name one of several.
  if (element_of_type(allowed) != ELEMENT_UNKNOWN) {
    narrow_element(c, result, allowed);
  }
}

void check_declared_types(Check *c) {
  for (uint32_t i = 0; i < c->node->result_count; i++) {
    uint32_t position = c->node->input_count + i;
    ValueId id = c->node->operands[position];
    if (value_exists(id) && c->graph->values[id].element != ELEMENT_UNKNOWN) {
      narrow_element(c, operand_at(c, position), allowed_result_types(c, position));
    }
  }
}

void infer_element(Check *c, Tensor result, TypeSet type) {
  Inferred *inferred = own_result(c, result);
  TypeSet allowed = inferred ? allowed_result_types(c, (uint32_t)result.shape.owner) : 0;
  if (inferred && type && !(type & allowed)) {
    fail(c, "type", SAY("{} would be {}, expected {}", arg(result), types(type), types(allowed)));
    forget_type(inferred);
  }
  narrow_element(c, result, type & allowed);
}

void infer_like(Check *c, Tensor result, Tensor source) {
  infer_container(c, result, source.container);
  infer_element(c, result, source.type);
  Inferred *inferred = own_result(c, result);
  if (inferred) {
    set_shape(inferred, source.shape);
  }
}

void infer_copy(Check *c, Tensor result, Tensor source) {
  infer_like(c, result, source);
  Inferred *inferred = own_result(c, result);
  const Inferred *copied = inferred_operand(c, source);
  if (inferred && source.type) {
    set_alias(&inferred->facts, is_constant(source) ? source.value : NULL);
    inferred->facts.contents = copied ? copied->facts.contents : NULL;
    inferred->facts.content_count = copied ? copied->facts.content_count : 0;
  }
}
