// Writes the model's header, its graph and its functions.
#include "dialects/onnx/dialect.h"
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

static void put_import(Rope *out, Import import) {
  OpenMessage message = proto_open(out, ONNX_MODEL_IMPORT);
  proto_put_text(out, ONNX_IMPORT_DOMAIN, import.domain);
  proto_put_number(out, ONNX_IMPORT_VERSION, (uint64_t)import.version);
  proto_close(out, message);
}

// The source's are copied. A new node may be the first of its domain.
static void put_new_imports(Writing *writing) {
  const Revision *revision = writing->revision;
  const Model *model = &revision->model;
  Names imported = {0};
  for (uint32_t i = 0; i < model->import_count; i++) {
    names_set(&imported, writing->arena, model->imports[i].domain, i);
    if (!revision->source) {
      put_import(&writing->file, model->imports[i]);
    }
  }
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    const Opcode *opcode = &model->opcodes[i];
    bool is_new = !revision->source || revision->opcodes[i] >= revision->source->opcode_count;
    if (is_new && names_claim(&imported, writing->arena, opcode->domain, i) == NO_INDEX) {
      put_import(&writing->file, (Import){opcode->domain, opcode->version});
    }
  }
  if (imported.count == 0) {
    put_import(&writing->file, (Import){text_of(""), onnx_newest_opset(text_of(""))});
  }
}

// A function that has become the main graph has its own opsets, and of two imports the later
// counts.
static void put_imports_of_function(Writing *writing, Span model, Span function) {
  Names written = {0};
  for (ProtoField field; proto_step(&model, &field);) {
    if (field.tag == ONNX_MODEL_IMPORT) {
      names_set(&written, writing->arena, span_text(field.bytes), 0);
    }
  }
  for (ProtoField field; proto_step(&function, &field);) {
    if (field.tag == ONNX_FUNCTION_IMPORT &&
        names_get(&written, span_text(field.bytes)) == NO_INDEX) {
      proto_put_bytes(&writing->file, ONNX_MODEL_IMPORT, field.bytes.next, span_size(field.bytes));
    }
  }
}

static void put_functions(const OnnxWriter *top) {
  for (uint32_t i = 1; i < top->revision->model.graph_count; i++) {
    OnnxWriter writer = writer_for(top, i);
    if (writer.is_function) {
      OpenMessage message = proto_open(top->out, ONNX_MODEL_FUNCTION);
      put_function(&writer);
      proto_close(top->out, message);
    }
  }
}

// The text form gives each node an opset, but a file has one for each domain.
static void refuse_mixed_opsets(Writing *writing) {
  const Model *model = &writing->revision->model;
  Names versions = {0};
  for (uint32_t i = 0; i < model->import_count; i++) {
    names_set(&versions, writing->arena, model->imports[i].domain,
              (uint32_t)model->imports[i].version);
  }
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    const Opcode *opcode = &model->opcodes[i];
    bool is_call = opcode->op && opcode->op->whole == &onnx_call_op;
    bool is_imported = opcode->kind != OPCODE_BROKEN && !is_call;
    uint32_t own = (uint32_t)opcode->version;
    uint32_t imported =
        is_imported ? names_claim(&versions, writing->arena, opcode->domain, own) : NO_INDEX;
    if (imported != NO_INDEX && imported != own) {
      writing_refuse(writing, in_file(),
                     SAY("{} is of opset {}, but the file would import opset {}", arg(opcode->name),
                         arg(own), arg(imported)));
    }
  }
}

void write_onnx(Writing *writing) {
  const Revision *revision = writing->revision;
  const Model *model = &revision->model;
  Rope *out = &writing->file;
  Span old = revision->source ? (Span){model->file, model->file + model->file_size} : (Span){0};
  OnnxWriter top = {writing, out, revision, writing_names(writing)};
  if (!revision->source) {
    refuse_mixed_opsets(writing);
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
  for (ProtoField field; proto_step(&rest, &field);) {
    bool written = field.tag == ONNX_MODEL_IR_VERSION || field.tag == ONNX_MODEL_GRAPH ||
                   field.tag == ONNX_MODEL_FUNCTION;
    if (revision->excerpt ? field.tag == ONNX_MODEL_IMPORT : !written) {
      proto_put_field(out, &field);
    }
  }
  if (main_graph.is_function) {
    put_imports_of_function(writing, old, main_graph.old);
  }
  put_new_imports(writing);
  put_functions(&top);
  if (out->size > INT32_MAX) {
    writing_refuse(writing, in_file(), SAY("a protobuf cannot have 2 GiB or more"));
  }
}
