// Restates the table that the target `litert` has for XNNPACK as the rows of a device file.
#include "devices/device.h"
#include "host/heap_arena.h"
#include "targets/xnnpack/support.h"
#include "words/scribe.h"

typedef struct {
  Scribe scribe;
  json_t *rows;
  json_t *by_text; // operators that ask the same share a row
  const Support *support;
  json_t *name;
  bool failed;
} Translator;

// What it requires has been written to the scribe. `each` may be NULL.
static json_t *add_row(Translator *self, const char *rule, const char *each, const char *help) {
  const char *require = take_string(&self->scribe);
  fprintf(self->scribe.out, "%s %s", each ? each : "", require ? require : "");
  const char *key = take_string(&self->scribe);
  json_t *row = key ? json_object_get(self->by_text, key) : NULL;
  if (key && !row) {
    row = json_pack("{ss s[] ss* ss ss}", "rule", rule, "operators", "each", each, //
                    "require", require, "help", help);
    // jansson leaves out an optional string that it has no memory for.
    self->failed |= each && !json_object_get(row, "each");
    row = json_object_set_new(self->by_text, key, row) == 0 ? row : NULL;
    self->failed |= json_array_append(self->rows, row) != 0;
  }
  self->failed |= json_array_append(json_object_get(row, "operators"), self->name) != 0;
  return row;
}

static void write_bounds(FILE *out, const char *subject, Range range) {
  if (range.min == range.max) {
    fprintf(out, "%s == %d", subject, range.min);
  } else if (range.max == NO_LIMIT) {
    fprintf(out, "%s >= %d", subject, range.min);
  } else {
    fprintf(out, "%d <= %s <= %d", range.min, subject, range.max);
  }
}

static void add_operand_rows(Translator *self, const char *each, const Requirement *asked) {
  FILE *out = self->scribe.out;
  if (asked->types) {
    fputs("tensor.type in (", out);
    for (Element element = ELEMENT_F32; element < ELEMENT_COUNT; element++) {
      if (asked->types & TYPE_BIT(element)) {
        fprintf(out, "%s,", element_name(element));
      }
    }
    fputc(')', out);
    add_row(self, "type", each, "give this part of the model one of these types");
  }
  if (asked->rank.bounded) {
    write_bounds(out, "tensor.rank", asked->rank);
    fputs(" and tensor.elements > 0", out);
    add_row(self, "rank", each, "reshape the tensor around this node");
  }
  if (asked->source != ANY_SOURCE) {
    fputs(asked->source == STORED ? "tensor.constant" : "is_weight", out);
    json_t *row = add_row(self, "constant", each,
                          "store it as a constant; `nnvet fix --for xnnpack` does where it can");
    self->failed |=
        json_object_set_new(row, "message", json_string("{tensor} is not constant")) != 0;
  }
}

static void add_support_rows(Translator *self) {
  static const char *const inputs[LISTED_INPUTS] = {"inputs[:1]", "inputs[1:2]", "inputs[2:3]",
                                                    "inputs[3:4]", "inputs[4:5]"};
  const Support *support = self->support;
  FILE *out = self->scribe.out;
  write_bounds(out, "len(inputs)", support->input_count);
  add_row(self, "input-count", NULL, "split the node into several");
  if (support->result_count.bounded) {
    write_bounds(out, "len(outputs)", support->result_count);
    add_row(self, "result-count", NULL, "split the node into several");
  }
  for (size_t i = 0; i < LISTED_INPUTS; i++) {
    if (support->inputs[i]) {
      add_operand_rows(self, inputs[i], support->inputs[i]);
    }
  }
  if (support->results) {
    add_operand_rows(self, "outputs", support->results);
  }
  // An option with choices is a word in an expression, so the delegate's own test keeps those.
  for (const Attr *option = support->options; option && option->name; option++) {
    write_bounds(out, option->name, option->range);
    if (text_is_one_of(text_of(option->name), WORDS("padding", "weights_format"))) {
      take_string(&self->scribe);
    } else {
      add_row(self, "option", NULL, "write the layer without this option");
    }
  }
  if (support->clamps) {
    fputs("fused_activation_function not in (TANH, SIGN_BIT)", out);
    add_row(self, "activation", NULL, "make the activation a node of its own");
  }
}

bool add_xnnpack_rows(json_t *section) {
  HeapArena memory = heap_arena_new();
  Translator self = {.rows = json_object_get(section, "constraints"), .by_text = json_object()};
  json_t *operators = json_object_get(section, "operators");
  bool is_open = scribe_open(&self.scribe, &memory.arena);
  for (int is_custom = 0; is_open && is_custom < 2; is_custom++) {
    for (self.support = is_custom ? xnnpack_customs : xnnpack_builtins; self.support->op;
         self.support++) {
      self.name = json_pack("s+", is_custom ? "custom:" : "", self.support->op);
      self.failed |= json_array_append(operators, self.name) != 0;
      add_support_rows(&self);
      json_decref(self.name);
    }
  }
  if (is_open) {
    scribe_close(&self.scribe);
  }
  json_decref(self.by_text);
  self.failed |= memory.arena.exhausted;
  heap_arena_free(&memory);
  return !self.failed;
}
