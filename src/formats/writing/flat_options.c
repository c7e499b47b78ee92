// Writes a node's options as a table, by their fields.
#include "formats/writing/flat_copier.h"

static SlotKind slot_kind(const Field *field, uint8_t type_size) {
  static const SlotKind kinds[] = {
      [FIELD_BOOL] = SLOT_BYTE,    [FIELD_BYTE] = SLOT_BYTE,     [FIELD_INT] = SLOT_WORD,
      [FIELD_LONG] = SLOT_LONG,    [FIELD_FLOAT] = SLOT_WORD,    [FIELD_GRAPH] = SLOT_STRING,
      [FIELD_INTS] = SLOT_WORDS,   [FIELD_SHORTS] = SLOT_SHORTS, [FIELD_LONGS] = SLOT_LONGS,
      [FIELD_FLOATS] = SLOT_WORDS, [FIELD_STRING] = SLOT_STRING, [FIELD_BYTES] = SLOT_WEIGHTS,
      [FIELD_RETIRED] = SLOT_WORD,
  };
  if (field->kind == FIELD_TYPE) {
    return type_size == 1 ? SLOT_BYTE : SLOT_WORD;
  }
  return kinds[field->kind];
}

Layout flat_options_layout(const Field *fields, uint8_t type_size) {
  Layout layout = {"a node's table of options"};
  for (uint32_t slot = 0; fields && fields[slot].name && slot < MOST_SLOTS; slot++) {
    layout.slots[slot].kind = slot_kind(&fields[slot], type_size);
  }
  return layout;
}

bool same_options(const Node *a, const Node *b) {
  bool same = true;
  for (uint32_t i = 0; a->attributes != b->attributes && i < a->attribute_count; i++) {
    same &= same_attribute(&a->attributes[i], &b->attributes[i]);
  }
  return same;
}

static void record_list(FlatCopier *self, Record *record, uint32_t slot, const Attribute *option) {
  Array list = *option->list;
  if (list.bytes && option->field->kind == FIELD_STRING) {
    record_ref(record, slot,
               flat_put_string(&self->builder, (Text){(const char *)list.bytes, list.count}));
  } else if (list.bytes && option->field->kind == FIELD_BYTES) {
    record_ref(record, slot,
               flat_put_vector(&self->builder, list.bytes, list.count, 1, WEIGHT_ALIGNMENT));
  } else {
    record_ref(record, slot, list.bytes ? flat_put_array(&self->builder, list) : 0);
  }
}

static void record_option(FlatCopier *self, const OptionsJob *job, Record *record, uint32_t slot) {
  const Attribute *option = &job->node->attributes[slot];
  const Field *field = option->field;
  if (field->kind == FIELD_RETIRED || field->kind == FIELD_GRAPH) {
    return;
  }
  if (field_is_list(field)) {
    record_list(self, record, slot, option);
  } else if (field->kind == FIELD_FLOAT) {
    record_unless(record, slot, bits_of_f32((float)option->real), sizeof(float), 0);
  } else if (field->kind == FIELD_TYPE) {
    int64_t number = job->type_number(&self->writing->revision->model, (Element)option->integer);
    record_unless(record, slot, number, job->type_size,
                  option->integer == field->preset ? number : INT64_MIN);
  } else {
    static const uint8_t sizes[] = {[SLOT_BYTE] = 1, [SLOT_WORD] = 4, [SLOT_LONG] = 8};
    record_unless(record, slot, option->integer, sizes[slot_kind(field, 1)], field->preset);
  }
}

Record flat_options_record(FlatCopier *self, const OptionsJob *job) {
  const Node *node = job->node;
  Layout layout = flat_options_layout(node->opcode->fields, job->type_size);
  uint32_t changed = 0;
  for (uint32_t slot = 0; slot < node->attribute_count; slot++) {
    bool same = job->before && node->attributes[slot].field->kind != FIELD_GRAPH &&
                same_attribute(&node->attributes[slot], &job->before->attributes[slot]);
    changed |= same ? 0 : slot_bit(slot);
  }
  Record record = flat_copy_fields(self, job->old, &layout, changed);
  for (uint32_t slot = 0; slot < node->attribute_count; slot++) {
    if (changed & slot_bit(slot)) {
      record_option(self, job, &record, slot);
    }
  }
  return record;
}
