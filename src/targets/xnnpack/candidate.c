// Reads the operands and options of a node that nothing has checked yet.
#include "targets/xnnpack/support.h"

const Value *candidate_operand(const Candidate *self, uint32_t position) {
  const Node *node = self->node;
  bool is_listed = position < node->input_count + node->result_count;
  ValueId id = is_listed ? node->operands[position] : ABSENT_VALUE;
  return value_exists(id) ? &self->graph->values[id] : NULL;
}

const Value *candidate_result(const Candidate *self) {
  return candidate_operand(self, self->node->input_count);
}

const Attribute *candidate_attribute(const Candidate *self, const char *name) {
  uint32_t index = attribute_index(self->node, name);
  return index == NO_INDEX ? NULL : &self->node->attributes[index];
}

Dim candidate_option(const Candidate *self, const char *name) {
  const Attribute *attribute = candidate_attribute(self, name);
  return attribute ? number(attribute->integer) : unknown();
}

Dim candidate_item(const Candidate *self, uint32_t position, int64_t index) {
  const Value *value = candidate_operand(self, position);
  if (!(type_of(value) & (I32 | I64)) || !value->data || index < 0) {
    return unknown();
  }
  uint64_t item_size = element_bits(value->element) / 8;
  if ((uint64_t)index >= value->data_size / item_size) {
    return unknown();
  }
  const uint8_t *bytes = value->data + item_size * (uint64_t)index;
  page_in(self->model->pager, bytes, item_size);
  return number(array_integer((Array){bytes, 1, value->element}, 0));
}
