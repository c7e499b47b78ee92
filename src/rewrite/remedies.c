#include "rewrite/remedies.h"

#define CASTABLE_FLOATS (F16 | BF16 | F32 | F64)
#define CASTABLE_INTEGERS (I8 | U8 | I16 | U16 | I32 | U32)

int32_t evident_quantized_axis(const Value *value) {
  const Quantization *quantization = value->quantization;
  if (!quantization || quantization->kind != QUANTIZATION_AFFINE || value->rank <= 0) {
    return -1;
  }
  const Extent *extents = value_stored_extents(value);
  uint32_t count = quantization->scales.count;
  bool exists = quantization->axis >= 0 && quantization->axis < value->rank;
  if (count == 1 || (exists && extents[quantization->axis] == count)) {
    return exists ? -1 : 0;
  }
  int32_t found = -1;
  int32_t candidates = 0;
  for (int32_t axis = 0; axis < value->rank; axis++) {
    found = extents[axis] == count ? axis : found;
    candidates += extents[axis] == count;
  }
  // Where the axis exists, it may be the shape that is stale, unless the data bears that out.
  return candidates == 1 && (!exists || value->constant) ? found : -1;
}

TypeSet type_variable_at(const Node *node, uint32_t position) {
  uint32_t ordinal = 0;
  const Operand *row = operand_row(node->opcode->op, node, position, &ordinal);
  return row && !row->mixed && value_exists(node->operands[position]) ? row->type & (T | U | V | W)
                                                                      : 0;
}

// Before opset 6, Cast names its type by a string.
bool can_cast_inputs(const Node *node) {
  return node->opcode->op && node->opcode->domain.length == 0 && node->opcode->version >= 6;
}

bool is_of_floats(Clash clash) { return type_of_element(clash.element) & CASTABLE_FLOATS; }

bool is_in_clash(Clash clash, const Node *node, const Value *inputs, uint32_t position) {
  bool is_meant = clash.variable ? type_variable_at(node, position) == clash.variable
                                 : position == clash.position;
  return is_meant && inputs[position].element != clash.element &&
         inputs[position].container == CONTAINER_TENSOR &&
         (type_of_element(inputs[position].element) &
          (is_of_floats(clash) ? CASTABLE_FLOATS : CASTABLE_INTEGERS));
}

static bool has_member(Clash clash, const Node *node, const Value *inputs) {
  for (uint32_t i = 0; clash.element != ELEMENT_UNKNOWN && i < node->input_count; i++) {
    if (is_in_clash(clash, node, inputs, i)) {
      return true;
    }
  }
  return false;
}

static Element first_computed_type(const Graph *graph, const Node *node, const Value *inputs,
                                   TypeSet variable) {
  Element element = ELEMENT_UNKNOWN;
  bool computed = false;
  for (uint32_t i = 0; i < node->input_count && !computed; i++) {
    if (type_variable_at(node, i) == variable) {
      computed = !graph->values[node->operands[i]].constant;
      element = computed || !element ? inputs[i].element : element;
    }
  }
  return element;
}

// The narrowest integer type among `allowed` that holds each number of each type that is `given`.
static Element widened(TypeSet given, TypeSet allowed) {
  static const struct {
    TypeSet type;
    TypeSet holds;
  } integers[] = {{I8, I8},
                  {U8, U8},
                  {I16, I8 | U8 | I16},
                  {U16, U8 | U16},
                  {I32, I8 | U8 | I16 | U16 | I32},
                  {U32, U8 | U16 | U32},
                  {I64, CASTABLE_INTEGERS | I64},
                  {U64, U8 | U16 | U32 | U64}};
  for (size_t i = 0; given && i < COUNT_OF(integers); i++) {
    if ((allowed & integers[i].type) && !(given & ~integers[i].holds)) {
      return element_of_type(integers[i].type);
    }
  }
  return ELEMENT_UNKNOWN;
}

static Element common_integer_type(const Node *node, const Value *inputs, TypeSet variable) {
  const Op *op = node->opcode->op;
  TypeSet given = 0;
  for (uint32_t i = 0; i < node->input_count; i++) {
    given |= type_variable_at(node, i) == variable ? type_of_element(inputs[i].element) : 0;
  }
  TypeSet allowed = op->types ? types_allowed(op->types, variable) : ANY_TYPE;
  // A result must not get a type that no input has, in which it would wrap around elsewhere.
  for (uint32_t i = 0; i < node->result_count; i++) {
    allowed &= type_variable_at(node, node->input_count + i) == variable ? given : ANY_TYPE;
  }
  return widened(given, allowed);
}

// Of an input whose types the operator names outright, such as a Reshape's shape.
static Clash find_narrow_input(const Node *node, const Value *inputs) {
  for (uint32_t i = 0; i < node->input_count; i++) {
    uint32_t ordinal = 0;
    const Operand *row = operand_row(node->opcode->op, node, i, &ordinal);
    Clash clash = {widened(type_of_element(inputs[i].element), row ? row->type : 0), .position = i};
    if (clash.element != ELEMENT_UNKNOWN && is_in_clash(clash, node, inputs, i)) {
      return clash;
    }
  }
  return (Clash){0};
}

Clash find_clash(const Graph *graph, const Node *node, const Value *inputs) {
  for (TypeSet variable = T; variable != 0; variable <<= 1) {
    Clash clash = {first_computed_type(graph, node, inputs, variable), variable};
    if (!is_of_floats(clash)) {
      clash.element = common_integer_type(node, inputs, variable);
    }
    if (has_member(clash, node, inputs)) {
      return clash;
    }
  }
  return find_narrow_input(node, inputs);
}

static bool has_one_scale(const Graph *graph, ValueId id, TypeSet types) {
  const Value *value = value_exists(id) ? &graph->values[id] : &(Value){0};
  const Quantization *quantization = value->quantization;
  return (type_of_element(value->element) & types) && quantization &&
         quantization->kind == QUANTIZATION_AFFINE && quantization->scales.count == 1 &&
         quantization->zero_points.count == 1 && array_real(quantization->scales, 0) > 0;
}

static bool all_have_one_scale(const Graph *graph, const Node *node, TypeSet types) {
  bool all = node->result_count == 1;
  for (uint32_t i = 0; i < node->input_count + node->result_count; i++) {
    all &= has_one_scale(graph, node->operands[i], types);
  }
  return all;
}

static bool is_among(ValueId id, const ValueId *ids, uint32_t count) {
  // An interface is short, but for a file that is made to be slow.
  enum { MOST_SEARCHED = 256 };
  for (uint32_t i = 0; i < count && i < MOST_SEARCHED; i++) {
    if (ids[i] == id) {
      return true;
    }
  }
  return false;
}

static bool converts_interface(const Graph *graph, const Node *node) {
  if (node->input_count != 1 || !all_have_one_scale(graph, node, I8 | U8)) {
    return false;
  }
  ValueId from = node->operands[0];
  ValueId to = node->operands[1];
  if (graph->values[from].element == graph->values[to].element) {
    return false;
  }
  return graph->values[from].element == ELEMENT_U8
             ? is_among(from, graph->inputs, graph->input_count)
             : is_among(to, graph->outputs, graph->output_count);
}

static bool is_plain_product(const Node *node) {
  bool plain = node->input_count == 3 && node->result_count == 1 && node->undecided == 0;
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    const Attribute *option = &node->attributes[i];
    Text name = text_of(option->field->name);
    if (text_is(name, "alpha") || text_is(name, "beta")) {
      plain &= option->real == (text_is(name, "alpha") ? 1 : 0);
    } else if (text_starts_with(name, "trans")) {
      plain &= option->integer == 0;
    }
  }
  return plain;
}

Repair conversion_for(const Model *model, const Finding *finding) {
  if (finding->place.node == NO_INDEX || finding->severity != ERROR || !finding->op) {
    return NO_REPAIR;
  }
  const Graph *graph = &model->graphs[finding->place.graph];
  const Node *node = &graph->nodes[finding->place.node];
  Text op = node->opcode->name;
  bool applies = false;
  switch (finding->rule->repair) {
  case REQUANTIZE_INPUTS:
    applies = text_is(op, "CONCATENATION") && all_have_one_scale(graph, node, I8);
    break;
  case DROP_QUANTIZE:
    applies =
        text_is(op, "QUANTIZE") && finding->place.graph == 0 && converts_interface(graph, node);
    break;
  case DROP_ADDEND:
    applies = is_plain_product(node);
    break;
  case CAST_INPUTS:
    applies = finding->inputs && can_cast_inputs(node) &&
              find_clash(graph, node, finding->inputs).element != ELEMENT_UNKNOWN;
    break;
  default:
    break;
  }
  return applies ? finding->rule->repair : NO_REPAIR;
}

unsigned traits_of(const Findings *findings) {
  unsigned traits = 0;
  for (const Finding *finding = findings->first; finding; finding = finding->next) {
    traits |= finding->rule->traits & ~(finding->severity == ERROR ? 0U : IS_DAMAGE);
  }
  return traits;
}

Prospects prospects_of(const Model *model, const Target *target, const Findings *findings) {
  unsigned traits = traits_of(findings);
  Prospects prospects = {model, target, ties_of(model), .has_cycle = traits & IS_CYCLE};
  prospects.may_restructure = !prospects.ties.numbering && !(traits & (IS_DAMAGE | HIDES_USES));
  return prospects;
}

static bool has_dynamic_input(const Graph *graph) {
  enum { MOST_SEARCHED = 256 };
  for (uint32_t i = 0; i < graph->input_count && i < MOST_SEARCHED; i++) {
    const Value *input = value_exists(graph->inputs[i]) ? &graph->values[graph->inputs[i]] : NULL;
    if (input && !extent_known(extents_product(input->extents, input->rank))) {
      return true;
    }
  }
  return false;
}

bool may_rest_on_stored_size(const Model *model, const Target *target, const Finding *finding) {
  // A node is short, but for a file that is made to be slow.
  enum { MOST_SEARCHED = 256 };
  Place place = finding->place;
  if (target->shapes != SHAPES_FIXED || finding->severity != ERROR || place.node == NO_INDEX ||
      (finding->rule->traits & ABOUT_OPERATOR)) {
    return false;
  }
  const Graph *graph = &model->graphs[place.graph];
  const Node *node = &graph->nodes[place.node];
  for (uint32_t i = 0; i < node_operand_count(node) && i < MOST_SEARCHED; i++) {
    const Value *value = value_exists(node->operands[i]) ? &graph->values[node->operands[i]] : NULL;
    if (value && value->defaults) {
      return true;
    }
  }
  return false;
}

static bool may_hold_sizes(const Graph *graph, ValueId id) {
  const Value *value = value_exists(id) ? &graph->values[id] : &(Value){0};
  return value->rank <= 1 && (type_of_element(value->element) & (BOOL | I32 | I64));
}

bool may_fold_away(const Prospects *prospects, const Finding *finding) {
  const Model *model = prospects->model;
  const Node *node = finding->place.node == NO_INDEX
                         ? NULL
                         : &model->graphs[finding->place.graph].nodes[finding->place.node];
  if (!node || node->result_count == 0 || finding->severity != ERROR || finding->recorded) {
    return false;
  }
  return model->dialect->dynamic_sizes == SIZES_IN_SIGNATURE && prospects->may_restructure &&
         !prospects->ties.sizes &&
         may_hold_sizes(&model->graphs[finding->place.graph], node_results(node)[0]) &&
         has_dynamic_input(&model->graphs[0]);
}

// Whether the right shape is in doubt: it is impossible, it has open sizes where none are
// declared, or the finding only bounds one that rests on an operand from outside.
static bool lacks_answer(const Model *model, const Finding *finding) {
  const Dispute *sides = finding->dispute;
  if (sides && ranked(sides->expected)) {
    bool is_bare = sides->declared.rank == 0 && !model->dialect->declarations_optional;
    bool lacks = is_bare && !fully_known(sides->expected);
    for (int32_t axis = 0; axis < sides->expected.rank; axis++) {
      lacks |= less(dim(sides->expected, axis), number(0));
    }
    return lacks;
  }
  const Graph *graph = &model->graphs[finding->place.graph];
  const Node *node = finding->place.node == NO_INDEX ? NULL : &graph->nodes[finding->place.node];
  if (finding->severity != ERROR || !node || node->input_count < 2 ||
      !value_exists(node->operands[1])) {
    return false;
  }
  const Value *sizes = &graph->values[node->operands[1]];
  return !sizes->constant && (type_of_element(sizes->element) & (I32 | I64 | SIZES));
}

static Remedy remedy_for_declaration(const Prospects *prospects, const Finding *finding) {
  // A graph that is called with several shapes is left as it is.
  if (prospects->ties.sizes || finding->caveat != CAVEAT_NONE || finding->place.graph != 0) {
    return REMEDY_NONE;
  }
  if (finding->rule->repair != DECLARE_TYPE) {
    Remedy remedy = finding->rule->repair == DECLARE_SHAPE ? REMEDY_SAFE : REMEDY_UNSAFE;
    return lacks_answer(prospects->model, finding) ? REMEDY_NONE : remedy;
  }
  if (!prospects->model->dialect->declarations_optional || !finding->dispute ||
      finding->dispute->of_container) {
    return REMEDY_NONE;
  }
  return finding->dispute->of_output ? REMEDY_UNSAFE : REMEDY_SAFE;
}

// These repairs add or drop nodes and values.
static Remedy remedy_by_restructuring(const Prospects *prospects, const Finding *finding) {
  const Model *model = prospects->model;
  Repair repair = finding->rule->repair;
  if (repair == DROP_UNUSED) {
    return REMEDY_SAFE;
  }
  if (repair == FREE_SIZE) {
    return REMEDY_UNSAFE;
  }
  if (repair == SET_INPUT_SHAPE && !prospects->ties.sizes && has_dynamic_input(&model->graphs[0])) {
    return REMEDY_INPUT_SHAPE;
  }
  return conversion_for(model, finding) != NO_REPAIR ? REMEDY_UNSAFE : REMEDY_NONE;
}

Remedy remedy_for(const Prospects *prospects, const Finding *finding) {
  const Model *model = prospects->model;
  Repair repair = finding->rule->repair;
  Place place = finding->place;
  if (repair == LOWER_IR_VERSION && !finding->recorded) {
    return REMEDY_SAFE;
  }
  if (place.graph == NO_INDEX || finding->recorded) {
    return REMEDY_NONE;
  }
  if (repair == WRITE_PADS) {
    return finding->severity == ERROR ? REMEDY_SAFE : REMEDY_NONE;
  }
  if (repair == NO_REPAIR || (is_about_declaration(finding->rule) && place.graph != 0)) {
    return may_rest_on_stored_size(model, prospects->target, finding) ? REMEDY_SAFE : REMEDY_NONE;
  }
  if (repair == MOVE_QUANTIZED_AXIS) {
    return place.value != NO_INDEX &&
                   evident_quantized_axis(&model->graphs[place.graph].values[place.value]) >= 0
               ? REMEDY_SAFE
               : REMEDY_NONE;
  }
  if (repair == SORT_NODES) {
    return prospects->has_cycle || prospects->ties.numbering ? REMEDY_NONE : REMEDY_SAFE;
  }
  if (is_about_declaration(finding->rule)) {
    return remedy_for_declaration(prospects, finding);
  }
  return prospects->may_restructure ? remedy_by_restructuring(prospects, finding) : REMEDY_NONE;
}
