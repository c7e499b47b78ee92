// The tensors that Glow's TFLite loader can give a type.
#include "base/real.h"
#include "check/overlay.h"
#include "dialects/tflite/quantization.h"
#include "targets/glow/glow.h"

static bool has_parameters(const Value *value) {
  const Quantization *found = value->quantization;
  return found && found->scales.count > 0 && found->zero_points.count > 0;
}

// NULL if Glow has a type for it.
static const char *type_complaint(const Value *value) {
  TypeSet type = type_of_element(value->element);
  if (type & ~GLOW_TFLITE_TYPES) {
    return ", which Glow has no type for";
  }
  if ((type & QUANTIZED_TYPES) && !has_parameters(value)) {
    return " with no scale and zero point, which Glow needs";
  }
  if ((type & (F32 | F16 | I64 | BOOL)) && has_parameters(value)) {
    return " with a scale and a zero point, which Glow refuses";
  }
  return NULL;
}

static bool is_convolution(Check *c) {
  return strcmp(checked_op(c)->name, "CONV_2D") == 0 ||
         strcmp(checked_op(c)->name, "DEPTHWISE_CONV_2D") == 0;
}

void check_glow_tflite_operands(Check *c) {
  bool inherits_type = false;
  for (uint32_t i = 0; i < operand_count(c) && !failed(c); i++) {
    Tensor operand = operand_at(c, i);
    const char *complaint = operand.type ? type_complaint(operand.value) : NULL;
    bool is_input = i < input_count(c);
    inherits_type |= is_input && complaint;
    if (complaint && !inherits_type) {
      fail(c, "tensor/unsupported-type",
           SAY("{} is {}{}", arg(operand), types(operand.type), arg(complaint)));
    } else if (!complaint && has_channel_scales(operand) &&
               !(is_input && i > 0 && is_convolution(c))) {
      fail(c, "channel-quantized",
           SAY("{} has {} scales, but Glow takes only one here", arg(operand),
               arg(scale_count(operand))));
      forget_quantization(c, operand);
    }
  }
}

// The loader does not compare the type of a result that is an output, or that has no shape.
void expect_inherited_quantization(Check *c, const char *name) {
  Tensor source = tensor(c, name);
  for (uint32_t i = 0; i < result_count(c) && scale_count(source) == 1 && !failed(c); i++) {
    Tensor result = result_at(c, i);
    if (scale_count(result) != 1 || operand_role(c, result).is_output || result.value->rank == 0) {
      continue;
    }
    if (reals_differ(scale(result), scale(source)) ||
        differ(zero_point(result), zero_point(source))) {
      fail(c, "inherited-quantization",
           SAY("{} has scale {} and zero point {}, but Glow gives it the {} and {} of {}",
               arg(result), arg(scale(result)), arg(zero_point(result)), arg(scale(source)),
               arg(zero_point(source)), arg(source)));
    }
  }
}

void keeps_quantization(Check *c) { expect_inherited_quantization(c, "input"); }

// The loader builds every constant, whether a node reads it or not.
void check_glow_tflite_model(Checker *checker) {
  const Graph *graph = &checker_model(checker)->graphs[0];
  if (checker_model(checker)->graph_count > 1) {
    report(checker, "graph/subgraphs", in_file(),
           SAY("the model has {} graphs, expected 1", arg(checker_model(checker)->graph_count)));
  }
  for (ValueId id = 0; id < graph->value_count; id++) {
    const Value *value = &graph->values[id];
    Role role = value_role(checker, at_value(0, id));
    bool has_data = value->constant && !is(element_count(stored_shape(value)), 0);
    if (role.type_reported || !(has_data || role.is_input)) {
      continue;
    }
    Place place = at_value(0, id);
    if (type_complaint(value) && !role.quantization_reported) {
      report(checker, "tensor/unsupported-type", place,
             SAY("{} is {}{}", value_arg(id), types(type_of_element(value->element)),
                 arg(type_complaint(value))));
    } else if (value->sparsity) {
      report(checker, "tensor/unsupported-type", place,
             SAY("{} is sparse, which Glow has no type for", value_arg(id)));
    }
    check_source_shape(checker, place, stored_shape(value));
  }
}
