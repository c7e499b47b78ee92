// Reads a node: its operator, by the opsets that are imported, and its operands, by name.
#include "dialects/onnx/versions.h"
#include "formats/onnx/reader.h"

typedef struct {
  Text op_type;
  Text domain;
  Text overload;
} Identity;

// The default domain has two spellings.
static Text plain_domain(Text domain) {
  return domain.length == 0 || text_is(domain, "ai.onnx") ? text_of("") : domain;
}

// Of two imports of one domain, the later counts.
void onnx_add_import(OnnxReader *reader, Imports *imports, Span import) {
  Import entry = {plain_domain(span_text(proto_find(import, ONNX_IMPORT_DOMAIN)))};
  entry.version = (int64_t)onnx_number(import, ONNX_IMPORT_VERSION);
  uint32_t index = names_get(&imports->indices, entry.domain);
  if (index != NO_INDEX) {
    ((Import *)imports->list.items)[index] = entry;
  } else if (vector_push(&imports->list, reader->arena, &entry, 1, sizeof entry)) {
    names_set(&imports->indices, reader->arena, entry.domain, (uint32_t)imports->list.count - 1);
  }
}

Text onnx_function_key(OnnxReader *reader, Text domain, Text name, Text overload) {
  const Text parts[] = {plain_domain(domain), name, overload};
  reader->scratch.count = 0;
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    vector_push(&reader->scratch, reader->arena, parts[i].chars, parts[i].length, 1);
    vector_push(&reader->scratch, reader->arena, "", 1, 1);
  }
  return (Text){reader->scratch.items, reader->scratch.count};
}

// The checker wants an operator to be the same in a function's opset as in the model's.
static void expect_version_of_model(OnnxReader *reader, const Opcode *opcode, Place place) {
  uint32_t index = names_get(&reader->model_imports->indices, opcode->domain);
  if (index == NO_INDEX) {
    return;
  }
  int32_t opset = clamped_opset(((const Import *)reader->model_imports->list.items)[index].version);
  if (opset != opcode->version && onnx_op_changes(opcode->op->whole, opset, opcode->version)) {
    onnx_report(reader, NULL, "graph/function-opset", place,
                SAY("{} differs between the function's opset {} and the model's {}",
                    arg(opcode->op->name), arg(opcode->version), arg(opset)));
  }
}

static const Opcode *find_opcode(Scope *scope, const Identity *identity, Place place) {
  OnnxReader *reader = scope->reader;
  Text domain = plain_domain(identity->domain);
  const Import *imports = scope->imports->list.items;
  bool is_first = scope->imports->list.count > 0 && text_equal(imports[0].domain, domain);
  uint32_t index = is_first ? 0 : names_get(&scope->imports->indices, domain);
  if (index == NO_INDEX) {
    const Domain *known = dialect_domain(&onnx_dialect, domain);
    const Op *guest =
        known && known->of_runtime ? domain_op(&onnx_dialect, domain, identity->op_type) : NULL;
    onnx_report(reader, guest, "operator/not-imported", place,
                SAY("{} is in the domain {}, of which the {} imports no opset",
                    arg(identity->op_type), arg(domain),
                    arg(scope->in_function ? "function" : "model")));
    return guest ? onnx_opcode(&reader->opcodes, reader->reading, domain, identity->op_type, 1)
                 : reader->broken_opcode;
  }
  int64_t opset = imports[index].version;
  const Opcode *opcode =
      onnx_opcode(&reader->opcodes, reader->reading, domain, identity->op_type, opset);
  if (opcode->op && opcode->op->whole == &onnx_call_op) {
    // The text form's name for a call is no operator of the standard.
    return onnx_add_opcode(&reader->opcodes, reader->reading,
                           (Opcode){opcode->name, domain, .version = opcode->version});
  }
  if (opcode->op && domain.length == 0 && identity->domain.length > 0) {
    onnx_report(reader, NULL, "operator/long-domain", place,
                SAY("{} is in the domain {}, which a node must spell \"\"", arg(identity->op_type),
                    arg(identity->domain)));
  }
  if (opcode->op && scope->in_function) {
    expect_version_of_model(reader, opcode, place);
  }
  return opcode;
}

static bool holds_graph(OnnxReader *reader, Span attributes) {
  bool found = false;
  for (ProtoField field; onnx_next(reader, &attributes, &field);) {
    uint32_t type = field.tag == ONNX_NODE_ATTRIBUTE ? onnx_stated_type(field.bytes) : 0;
    found |= type == ONNX_ATTRIBUTE_IS_GRAPH || type == ONNX_ATTRIBUTE_IS_GRAPHS;
  }
  return found;
}

// An operator of the standard goes before a local function of its name.
static void resolve_operator(Scope *scope, Span message, const Identity *identity, Node *node,
                             Place place) {
  OnnxReader *reader = scope->reader;
  node->opcode = find_opcode(scope, identity, place);
  const Op *op = node->opcode->op;
  uint32_t function =
      reader->functions.count == 0 || node->opcode == reader->broken_opcode || (op && !op->guest)
          ? NO_INDEX
          : names_get(&reader->functions, onnx_function_key(reader, identity->domain,
                                                            identity->op_type, identity->overload));
  if (op && function == NO_INDEX) {
    onnx_read_attributes(scope, message, node, place);
    return;
  }
  reader->reading->model.hides_uses |= holds_graph(reader, message);
  if (function != NO_INDEX) {
    Attribute callee = {reader->call_opcode->fields, .integer = function};
    node->opcode = reader->call_opcode;
    node->attributes = arena_copy(reader->arena, &callee, 1, sizeof callee);
    node->attribute_count = 1;
  }
}

static void read_inputs(Scope *scope, Span message, ValueId *inputs, Place place) {
  uint32_t count = 0;
  for (ProtoField field; onnx_next(scope->reader, &message, &field);) {
    Text name = span_text(field.bytes);
    if (field.tag == ONNX_NODE_INPUT) {
      inputs[count] =
          name.length > 0 ? scope_find(scope, name, place, "input", count) : ABSENT_VALUE;
      count++;
    }
  }
}

// They have been declared, in the order of their nodes.
static void take_results(Scope *scope, ValueId *results, uint32_t count) {
  for (uint32_t i = 0; i < count && scope->results_read < scope->results.count; i++) {
    ValueId id = ((const ValueId *)scope->results.items)[scope->results_read++];
    results[i] = id;
    scope->defined = value_exists(id) && id >= scope->defined ? id + 1 : scope->defined;
  }
}

Node onnx_read_node(Scope *scope, Span node_message, uint32_t index, Text *name) {
  OnnxReader *reader = scope->reader;
  Place place = at_node(scope->index, index);
  Identity identity = {0};
  Node node = {0};
  Span input_fields = {0};
  Span attribute_fields = {0};
  Span before = node_message;
  *name = (Text){0};
  for (ProtoField field; proto_field(&node_message, &field); before = node_message) {
    if (field.tag == ONNX_NODE_INPUT) {
      node.input_count++;
      span_extend(&input_fields, before, node_message);
    } else if (field.tag == ONNX_NODE_OUTPUT) {
      node.result_count++;
    } else if (field.tag == ONNX_NODE_ATTRIBUTE) {
      span_extend(&attribute_fields, before, node_message);
    } else if (field.tag == ONNX_NODE_NAME) {
      *name = span_text(field.bytes);
    } else if (field.tag == ONNX_NODE_OP_TYPE) {
      identity.op_type = span_text(field.bytes);
    } else if (field.tag == ONNX_NODE_DOMAIN) {
      identity.domain = span_text(field.bytes);
    } else if (field.tag == ONNX_NODE_OVERLOAD) {
      identity.overload = span_text(field.bytes);
    }
  }
  scope->captures.count = 0;
  resolve_operator(scope, attribute_fields, &identity, &node, place);
  node.capture_count = (uint32_t)scope->captures.count;
  ValueId *operands = arena_take(reader->arena, node_operand_count(&node), sizeof *operands);
  if (!operands) {
    return node;
  }
  if (node.capture_count > 0) {
    memcpy(operands + node.input_count + node.result_count, scope->captures.items,
           node.capture_count * sizeof *operands);
  }
  read_inputs(scope, input_fields, operands, place);
  take_results(scope, operands + node.input_count, node.result_count);
  node.operands = operands;
  return node;
}
