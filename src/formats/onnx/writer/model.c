// Writes the model's header, its graph and its functions.
#include "formats/onnx/writer/writer.h"

// New enough for every type, unless the opset asks for more.
static uint64_t ir_version_for(const Model *model) {
  static const struct {
    int64_t opset;
    uint64_t ir_version;
  } firsts[] = {{25, 13}, {24, 12}, {23, 11}, {21, 10}, {19, 9}};
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    for (size_t k = 0; k < COUNT_OF(firsts); k++) {
      if (model->opcodes[i].domain.length == 0 && model->opcodes[i].version >= firsts[k].opset) {
        return firsts[k].ir_version;
      }
    }
  }
  return 8;
}

// A function that has become the main graph has its own opsets, and of two imports the later
// counts.
static void put_imports_of_function(Writing *writing, Span model, Span function) {
  Names written = {0};
  for (ProtoField field; proto_field(&model, &field);) {
    if (field.tag == ONNX_MODEL_IMPORT) {
      names_set(&written, writing->arena, span_text(field.bytes), 0);
    }
  }
  for (ProtoField field; proto_field(&function, &field);) {
    if (field.tag == ONNX_FUNCTION_IMPORT &&
        names_get(&written, span_text(field.bytes)) == NO_INDEX) {
      proto_put_bytes(&writing->file, ONNX_MODEL_IMPORT, field.bytes.next, span_size(field.bytes));
    }
  }
}

static void introduce_function(OnnxWriter *self) {
  proto_put_text(self->out, ONNX_FUNCTION_NAME, new_function_name(self, self->index));
  proto_put_text(self->out, ONNX_FUNCTION_DOMAIN, text_of(NEW_FUNCTION_DOMAIN));
  put_function_imports(self);
  put_blank_parameters(self);
}

static void put_functions(const OnnxWriter *top) {
  for (uint32_t i = 1; i < top->revision->model.graph_count; i++) {
    OnnxWriter writer = writer_for(top, i);
    if (writer.is_function) {
      OpenMessage message = proto_open(top->out, ONNX_MODEL_FUNCTION);
      put_function(&writer);
      if (!writer.old.next) {
        introduce_function(&writer);
      }
      proto_close(top->out, message);
    }
  }
}

static void mark_held_graphs(const Model *model, const Node *node, bool *marks) {
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    const Attribute *option = &node->attributes[i];
    if (option->field->kind == FIELD_GRAPH && node_sets_attribute(node, i) &&
        (uint64_t)option->integer < model->graph_count) {
      marks[option->integer] = true;
    }
  }
}

// With no source, a graph is a function if a node calls it, or if it stands alone.
static const bool *find_new_functions(const Model *model, Arena *arena) {
  bool *called = arena_take_zeroed(arena, model->graph_count, sizeof *called);
  bool *nested = arena_take_zeroed(arena, model->graph_count, sizeof *nested);
  for (uint32_t index = 0; called && nested && index < model->graph_count; index++) {
    const Graph *graph = &model->graphs[index];
    for (ValueId id = 0; id < graph->value_count; id++) {
      nested[index] |= graph->values[id].captured;
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
      mark_held_graphs(model, &graph->nodes[i], is_call(&graph->nodes[i]) ? called : nested);
    }
  }
  for (uint32_t index = 0; called && nested && index < model->graph_count; index++) {
    called[index] = index > 0 && (called[index] || !nested[index]);
  }
  return called;
}

void write_onnx(Writing *writing) {
  const Revision *revision = writing->revision;
  const Model *model = &revision->model;
  Rope *out = &writing->file;
  Span old = revision->source ? (Span){model->file, model->file + model->file_size} : (Span){0};
  OnnxWriter top = {writing, out, revision, writing_names(writing)};
  if (!revision->source) {
    top.new_functions = find_new_functions(model, writing->arena);
  }
  Concealed concealed = {0};
  if (revision->concealed) {
    concealed.nodes =
        arena_take_zeroed(writing->arena, revision->concealed->graph_count, sizeof(Vector));
    top.concealed = &concealed;
  }
  if (model->ir_version != 0 && model->ir_version < ONNX_OLDEST_IR) {
    writing_refuse(writing, in_file(),
                   SAY("the model has IR version {}; nnvet writes {} and later",
                       arg(model->ir_version), arg(ONNX_OLDEST_IR)));
  }
  if (!writing_goes_on(writing)) {
    return;
  }
  proto_put_number(out, ONNX_MODEL_IR_VERSION,
                   model->ir_version ? (uint64_t)model->ir_version : ir_version_for(model));
  OnnxWriter main_graph = writer_for(&top, 0);
  main_graph.depth = 0;
  OpenMessage message = proto_open(out, ONNX_MODEL_GRAPH);
  put_graph(&main_graph);
  proto_close(out, message);
  Span rest = old;
  for (ProtoField field; proto_field(&rest, &field);) {
    bool written = field.tag == ONNX_MODEL_IR_VERSION || field.tag == ONNX_MODEL_GRAPH ||
                   field.tag == ONNX_MODEL_FUNCTION;
    if (revision->excerpt ? field.tag == ONNX_MODEL_IMPORT : !written) {
      proto_put_field(out, &field);
    }
  }
  if (main_graph.is_function) {
    put_imports_of_function(writing, old, main_graph.old);
  }
  put_model_imports(&top);
  put_functions(&top);
  if (out->size > INT32_MAX) {
    writing_refuse(writing, in_file(), SAY("a protobuf cannot have 2 GiB or more"));
  }
}
