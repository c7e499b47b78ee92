// Reads a graph or a function. Every name is declared before any node is read, so that a node which
// is merely out of order is told from one that reads nothing.
#include "formats/onnx/reader.h"

// Each part spans the fields of its kind, and any that lie between them.
typedef struct {
  Scope scope;
  Span nodes;
  Span value_infos;
  Span initializers;
  Span sparse_initializers;
  Span listed_inputs;
  Span listed_outputs;
  uint32_t node_tag;
  uint32_t value_info_tag;
  Vector inputs;  // ValueId
  Vector outputs; // ValueId
  uint32_t node_count;
} Body;

static Place next_value(const Scope *scope) {
  return at_value(scope->index, (ValueId)scope->values.count);
}

static bool types_conflict(const Value *a, const Value *b) {
  bool typed = a->element != ELEMENT_UNKNOWN && b->element != ELEMENT_UNKNOWN;
  return (typed && (a->element != b->element || a->container != b->container)) ||
         shapes_differ(stored_shape(a), stored_shape(b));
}

static void report_conflict(Scope *scope, ValueId id, const Value *declared, const char *role) {
  const Value *value = scope_value(scope, id);
  if (!value->damaged && !declared->damaged && types_conflict(value, declared)) {
    onnx_report(scope->reader, NULL, "graph/declared-type", at_value(scope->index, id),
                SAY("{} is {}{}, but as {} it is declared {}{}", value_arg(id),
                    types(type_of_element(value->element)), arg(stored_shape(value)), arg(role),
                    types(type_of_element(declared->element)), arg(stored_shape(declared))));
  }
}

static void adopt_type(Value *value, const Value *declared) {
  value->damaged |= declared->damaged;
  if (declared->element != ELEMENT_UNKNOWN) {
    value->element = declared->element;
    value->container = declared->container;
  }
  if (declared->rank != UNKNOWN_RANK) {
    value->extents = declared->extents;
    value->rank = declared->rank;
  }
}

static void expect_typed(Scope *scope, ValueId id, const Value *declared, const char *role) {
  bool shapeless = declared->container == CONTAINER_TENSOR && declared->rank == UNKNOWN_RANK;
  if (scope->index == 0 && !declared->damaged &&
      (declared->element == ELEMENT_UNKNOWN || shapeless)) {
    onnx_report(scope->reader, NULL, "graph/untyped", at_value(0, id),
                SAY("{} {} is declared with no {}", arg(role), value_arg(id),
                    arg(declared->element == ELEMENT_UNKNOWN ? "type" : "shape")));
  }
}

// Info is a value's name and the message of its type.
typedef struct {
  Text name;
  Span types; // each occurrence, and any fields between
} Info;

static Info info_of(Span message) {
  Info info = {0};
  Span before = message;
  for (ProtoField field; proto_field(&message, &field); before = message) {
    if (field.tag == ONNX_INFO_NAME) {
      info.name = span_text(field.bytes);
    } else if (field.tag == ONNX_INFO_TYPE) {
      span_extend(&info.types, before, message);
    }
  }
  return info;
}

static Value info_type(Scope *scope, Info info, ValueId id) {
  return onnx_read_type(scope->reader, onnx_message(scope->reader, info.types, ONNX_INFO_TYPE),
                        at_value(scope->index, id));
}

static void add_initializer(Scope *scope, Value value) {
  OnnxReader *reader = scope->reader;
  Place place = next_value(scope);
  if (scope_add(scope, value) != BROKEN_VALUE &&
      names_set(&scope->ids, reader->arena, value.name, place.value) != NO_INDEX) {
    onnx_report(reader, NULL, "graph/repeated-initializer", place,
                SAY("another initializer is already called {}", arg(value.name)));
  }
}

// An input that has an initializer is checked with that, its default.
static void add_input(Body *body, Info info) {
  Scope *scope = &body->scope;
  ValueId id = scope_declare(scope, info.name);
  if (!value_exists(id)) {
    return;
  }
  Value declared = info_type(scope, info, id);
  if (scope->index == 0 && declared.element == ELEMENT_UNKNOWN && !declared.damaged &&
      !scope_value(scope, id)->constant) {
    onnx_report(scope->reader, NULL, "graph/untyped-input", at_value(0, id),
                SAY("input {} is declared with no type", value_arg(id)));
  } else {
    expect_typed(scope, id, &declared, "input");
  }
  if (scope_value(scope, id)->constant) {
    report_conflict(scope, id, &declared, "an input");
  } else {
    adopt_type(scope_value(scope, id), &declared);
  }
  vector_push(&body->inputs, scope->reader->arena, &id, 1, sizeof id);
}

static void declare_results(Scope *scope, const Text *names, size_t count) {
  for (size_t i = 0; i < count; i++) {
    ValueId id = names[i].length > 0 ? scope_declare(scope, names[i]) : ABSENT_VALUE;
    vector_push(&scope->results, scope->reader->arena, &id, 1, sizeof id);
    if (value_exists(id) && scope->parent && scope_inherits(scope, names[i])) {
      onnx_report(scope->reader, NULL, "graph/shadowed", at_value(scope->index, id),
                  SAY("{} is already a value of an enclosing graph", value_arg(id)));
    }
  }
}

static void declare_all_results(Body *body) {
  Scope *scope = &body->scope;
  Text waiting[NAMES_FORESEEN];
  size_t count = 0;
  Span rest = body->nodes;
  for (ProtoField node; onnx_next(scope->reader, &rest, &node);) {
    for (ProtoField field; node.tag == body->node_tag && proto_field(&node.bytes, &field);) {
      if (field.tag == ONNX_NODE_OUTPUT) {
        waiting[count] = span_text(field.bytes);
        names_foresee(&scope->ids, waiting[count++]);
      }
      if (count == NAMES_FORESEEN) {
        declare_results(scope, waiting, count);
        count = 0;
      }
    }
  }
  declare_results(scope, waiting, count);
}

// Gives results their names, and then the types that value_info declares for them.
static void declare_computed(Body *body) {
  Scope *scope = &body->scope;
  OnnxReader *reader = scope->reader;
  scope->defined = (ValueId)scope->values.count;
  declare_all_results(body);
  Span rest = body->value_infos;
  for (ProtoField field; onnx_next(reader, &rest, &field);) {
    if (field.tag != body->value_info_tag) {
      continue;
    }
    Info info = info_of(field.bytes);
    uint32_t id = names_get(&scope->ids, info.name);
    if (id != NO_INDEX && id >= scope->defined) {
      Value declared = info_type(scope, info, id);
      adopt_type(scope_value(scope, id), &declared);
    }
  }
}

static ValueId add_output(Body *body, Text name) {
  Scope *scope = &body->scope;
  ValueId id = scope_find(scope, name, in_graph(scope->index), "the graph's output",
                          (uint32_t)body->outputs.count);
  vector_push(&body->outputs, scope->reader->arena, &id, 1, sizeof id);
  return id;
}

static void add_typed_output(Body *body, Info info) {
  Scope *scope = &body->scope;
  ValueId id = add_output(body, info.name);
  if (!value_exists(id)) {
    return;
  }
  Value declared = info_type(scope, info, id);
  expect_typed(scope, id, &declared, "output");
  if (id < scope->defined) {
    report_conflict(scope, id, &declared, "an output");
  } else {
    adopt_type(scope_value(scope, id), &declared);
  }
}

static void reserve(Body *body, uint32_t other_values) {
  Scope *scope = &body->scope;
  size_t count = (size_t)body->node_count + other_values;
  vector_reserve(&scope->values, scope->reader->arena, count, sizeof(Value));
  vector_reserve(&scope->results, scope->reader->arena, body->node_count, sizeof(ValueId));
  names_reserve(&scope->ids, scope->reader->arena, count);
}

// Runtimes turn a Constant into an initializer, which has no use for the node's name.
static void expect_distinct_names(Scope *scope, const Node *nodes, const Text *names,
                                  uint32_t count) {
  Names seen = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (names[i].length == 0 || text_is(nodes[i].opcode->name, "Constant")) {
      continue;
    }
    names_reserve(&seen, scope->reader->arena, count);
    if (count - i > NAMES_FORESEEN) {
      names_foresee(&seen, names[i + NAMES_FORESEEN]);
    }
    uint32_t earlier = names_set(&seen, scope->reader->arena, names[i], i);
    if (earlier != NO_INDEX) {
      onnx_report(scope->reader, NULL, "graph/repeated-node", at_node(scope->index, i),
                  SAY("node {} is already called {}", arg(earlier), arg(names[i])));
    }
  }
}

static void read_nodes(Body *body, Span message, Text name) {
  Scope *scope = &body->scope;
  OnnxReader *reader = scope->reader;
  Node *nodes = arena_take(reader->arena, body->node_count, sizeof *nodes);
  Text *names = arena_take(reader->arena, body->node_count, sizeof *names);
  uint32_t count = 0;
  Span rest = body->nodes;
  for (ProtoField field; onnx_next(reader, &rest, &field);) {
    if (field.tag == body->node_tag) {
      nodes[count] = onnx_read_node(scope, field.bytes, count, &names[count]);
      count++;
    }
  }
  if (!scope->in_function) {
    expect_distinct_names(scope, nodes, names, count);
  }
  ((Graph *)reader->graphs.items)[scope->index] = (Graph){
      .name = name,
      .values = scope->values.items,
      .nodes = nodes,
      .inputs = body->inputs.items,
      .outputs = body->outputs.items,
      .node_names = names,
      .message = message.next,
      .message_size = (uint32_t)span_size(message),
      .value_count = (uint32_t)scope->values.count,
      .node_count = count,
      .input_count = (uint32_t)body->inputs.count,
      .output_count = (uint32_t)body->outputs.count,
      .is_function = body->node_tag == ONNX_FUNCTION_NODE,
  };
}

// Before IR 4, an initializer is only the default of an input.
static void expect_listed_initializers(Body *body, ValueId initializers) {
  Scope *scope = &body->scope;
  bool *listed = arena_take_zeroed(scope->reader->arena, scope->values.count, sizeof *listed);
  for (size_t i = 0; listed && i < body->inputs.count; i++) {
    listed[((const ValueId *)body->inputs.items)[i]] = true;
  }
  for (ValueId id = 0; listed && id < initializers; id++) {
    if (!listed[id]) {
      onnx_report(scope->reader, NULL, "graph/unlisted-initializer", at_value(scope->index, id),
                  SAY("{} is not among the graph's inputs, which IR 3 requires", value_arg(id)));
    }
  }
}

static void declare_sources(Body *body) {
  Scope *scope = &body->scope;
  OnnxReader *reader = scope->reader;
  Span rest = body->initializers;
  for (ProtoField field; onnx_next(reader, &rest, &field);) {
    if (field.tag == ONNX_GRAPH_INITIALIZER) {
      add_initializer(scope, onnx_read_tensor(reader, field.bytes, next_value(scope)));
    }
  }
  rest = body->sparse_initializers;
  for (ProtoField field; onnx_next(reader, &rest, &field);) {
    if (field.tag == ONNX_GRAPH_SPARSE_INITIALIZER) {
      add_initializer(scope, onnx_read_sparse_tensor(reader, field.bytes, next_value(scope)));
    }
  }
  ValueId initializers = (ValueId)scope->values.count;
  rest = body->listed_inputs;
  for (ProtoField field; onnx_next(reader, &rest, &field);) {
    if (field.tag == ONNX_GRAPH_INPUT) {
      add_input(body, info_of(field.bytes));
    }
  }
  ValueId unnamed = names_get(&scope->ids, text_of(""));
  if (unnamed != NO_INDEX) {
    onnx_report(reader, NULL, "graph/unnamed-value", at_value(scope->index, unnamed),
                SAY("{} has no name", value_arg(unnamed)));
  }
  if (reader->reading->model.ir_version == ONNX_OLDEST_IR) {
    expect_listed_initializers(body, initializers);
  }
}

// Finds the parts, makes room for their values, and returns the graph's name.
static Text survey(Body *body, Span graph) {
  Text name = {0};
  uint32_t sources = 0;
  Span before = graph;
  for (ProtoField field; proto_field(&graph, &field); before = graph) {
    if (field.tag == ONNX_GRAPH_NODE) {
      span_extend(&body->nodes, before, graph);
      body->node_count++;
    } else if (field.tag == ONNX_GRAPH_INITIALIZER) {
      span_extend(&body->initializers, before, graph);
      sources++;
    } else if (field.tag == ONNX_GRAPH_SPARSE_INITIALIZER) {
      span_extend(&body->sparse_initializers, before, graph);
      sources++;
    } else if (field.tag == ONNX_GRAPH_INPUT) {
      span_extend(&body->listed_inputs, before, graph);
      sources++;
    } else if (field.tag == ONNX_GRAPH_OUTPUT) {
      span_extend(&body->listed_outputs, before, graph);
    } else if (field.tag == ONNX_GRAPH_VALUE_INFO) {
      span_extend(&body->value_infos, before, graph);
    } else if (field.tag == ONNX_GRAPH_NAME) {
      name = span_text(field.bytes);
    } else if (field.tag == ONNX_GRAPH_ANNOTATION) {
      body->scope.reader->reading->model.hides_uses = true;
    }
  }
  reserve(body, sources);
  return name;
}

void onnx_read_graph(OnnxReader *reader, Span graph, uint32_t index, Scope *parent,
                     const Imports *imports) {
  Body body = {{reader, parent, imports, index},
               .node_tag = ONNX_GRAPH_NODE,
               .value_info_tag = ONNX_GRAPH_VALUE_INFO};
  body.scope.in_function = parent && parent->in_function;
  Text name = survey(&body, graph);
  if (name.length == 0) {
    onnx_report(reader, NULL, "graph/unnamed", in_graph(index), SAY("the graph has no name"));
  }
  declare_sources(&body);
  declare_computed(&body);
  Span rest = body.listed_outputs;
  for (ProtoField field; onnx_next(reader, &rest, &field);) {
    if (field.tag == ONNX_GRAPH_OUTPUT) {
      add_typed_output(&body, info_of(field.bytes));
    }
  }
  read_nodes(&body, graph, name);
}

static void add_parameter(OnnxReader *reader, Text name, uint32_t function) {
  if (names_set(&reader->parameters, reader->arena, name, 0) != NO_INDEX) {
    onnx_report(reader, NULL, "graph/function-attributes", in_graph(function),
                SAY("the function declares the attribute {} twice", arg(name)));
  }
}

static void add_function_output(Body *body, Names *seen, Text name) {
  OnnxReader *reader = body->scope.reader;
  Place place = in_graph(body->scope.index);
  ValueId id = add_output(body, name);
  if (names_set(seen, reader->arena, name, 0) != NO_INDEX) {
    onnx_report(reader, NULL, "graph/function-outputs", place,
                SAY("the function returns {} twice", arg(name)));
  } else if (id < body->scope.defined) {
    onnx_report(reader, NULL, "graph/returned-input", place,
                SAY("the function returns its input {} as it is", arg(name)));
  }
}

void onnx_read_function(OnnxReader *reader, Span function, uint32_t index) {
  Imports imports = {0};
  Body body = {{reader, NULL, &imports, index, .in_function = true},
               .nodes = function,
               .value_infos = function,
               .node_tag = ONNX_FUNCTION_NODE,
               .value_info_tag = ONNX_FUNCTION_VALUE_INFO};
  reader->parameters = (Names){0};
  Span rest = function;
  for (ProtoField field; onnx_next(reader, &rest, &field);) {
    body.node_count += field.tag == ONNX_FUNCTION_NODE;
    if (field.tag == ONNX_FUNCTION_IMPORT) {
      onnx_add_import(reader, &imports, field.bytes);
    } else if (field.tag == ONNX_FUNCTION_ATTRIBUTE) {
      add_parameter(reader, span_text(field.bytes), index);
    } else if (field.tag == ONNX_FUNCTION_DEFAULT) {
      add_parameter(reader, span_text(proto_find(field.bytes, ONNX_ATTRIBUTE_NAME)), index);
    } else if (field.tag == ONNX_FUNCTION_INPUT) {
      ValueId id = scope_declare(&body.scope, span_text(field.bytes));
      vector_push(&body.inputs, reader->arena, &id, 1, sizeof id);
    }
  }
  reserve(&body, (uint32_t)body.inputs.count);
  declare_computed(&body);
  Names returned = {0};
  rest = function;
  for (ProtoField field; onnx_next(reader, &rest, &field);) {
    if (field.tag == ONNX_FUNCTION_OUTPUT) {
      add_function_output(&body, &returned, span_text(field.bytes));
    }
  }
  read_nodes(&body, function, span_text(proto_find(function, ONNX_FUNCTION_NAME)));
}
