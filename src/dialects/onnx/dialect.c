#include "dialects/onnx/dialect.h"

#include "check/overlay.h"
#include "dialects/onnx/ort/ops.h"

enum { NEWEST_OPSET = 29, NEWEST_ML_OPSET = 5 };

static const Op *const *const families[] = {
    onnx_arithmetic_ops,
    onnx_unary_ops,
    onnx_conversion_ops,
    onnx_quantization_ops,
    onnx_generation_ops,
    onnx_reduction_ops,
    onnx_reshaping_ops,
    onnx_layout_ops,
    onnx_slicing_ops,
    onnx_indexing_ops,
    onnx_convolution_ops,
    onnx_pooling_ops,
    onnx_resizing_ops,
    onnx_image_ops,
    onnx_signal_ops,
    onnx_strings_ops,
    onnx_matrix_ops,
    onnx_einsum_ops,
    onnx_normalization_ops,
    onnx_losses_ops,
    onnx_recurrent_ops,
    onnx_attention_ops,
    onnx_control_ops,
    onnx_loops_ops,
    onnx_sequence_ops,
    onnx_ml_ops,
    onnx_trees_ops,
    ort_activation_ops,
    ort_attention_ops,
    ort_multi_head_ops,
    ort_grouped_attention_ops,
    ort_rotary_ops,
    ort_linear_attention_ops,
    ort_normalization_ops,
    ort_mixing_ops,
    ort_matrix_ops,
    ort_blocks_ops,
    ort_experts_ops,
    ort_quantized_ops,
    ort_convolution_ops,
    ort_nchwc_ops,
    ort_recurrent_ops,
    ort_tensors_ops,
    ort_tokens_ops,
    ort_search_ops,
    NULL,
};

static const Domain standard_domain = {"", NEWEST_OPSET};
const Domain onnx_ml_domain = {ML_DOMAIN, NEWEST_ML_OPSET};

const Domain microsoft_domain = {"com.microsoft", 1, .of_runtime = true};
const Domain nchwc_domain = {"com.microsoft.nchwc", 1, .of_runtime = true};

int64_t onnx_newest_opset(Text domain) {
  const Domain *found = dialect_domain(&onnx_dialect, domain);
  return found ? found->newest_opset : 0;
}

int32_t opset(Check *c) {
  const Opcode *opcode = checked_node(c)->opcode;
  return opcode->domain.length == 0 ? opcode->version : NEWEST_OPSET;
}

bool onnx_was_experimental(Text name) {
  static const char *const names[] = {"ATen",
                                      "Affine",
                                      "ConstantFill",
                                      "Crop",
                                      "DynamicSlice",
                                      "GRUUnit",
                                      "GivenTensorFill",
                                      "ImageScaler",
                                      "ParametricSoftplus",
                                      "Scale",
                                      "ScaledTanh",
                                      NULL};
  return text_is_one_of(name, names);
}

static void report_undefined(Checker *checker, const Opcode *opcode, Place place) {
  const Op *op = dialect_op(&onnx_dialect, opcode->name);
  Arg name = arg(opcode->name);
  Arg imported = arg(opcode->version);
  if (!op || op == &onnx_call_op || op->guest) {
    const Op *meant = onnx_similar_op(checker, opcode);
    report(checker, "operator/undefined", place,
           SAY("{} is no operator of the standard{}{}{}", name, arg(meant ? "; did you mean " : ""),
               arg(meant ? meant->name : ""), arg(meant ? "?" : "")));
  } else if (!text_is(opcode->domain, op_domain_name(op))) {
    report(checker, "operator/undefined", place,
           SAY("{} belongs in the domain \"{}\", but the node has {}", name,
               arg(op_domain_name(op)), arg(opcode->domain)));
  } else if (opcode->version < op_versions(op).min) {
    report(checker, "operator/undefined", place,
           SAY("{} came in opset {}, but the model imports {}", name, arg(op_versions(op).min),
               imported));
  } else {
    report(checker, "operator/undefined", place,
           SAY("{} was removed in opset {}, and the model imports {}", name,
               arg((int)op->removed_in), imported));
  }
}

static void report_unchecked(Checker *checker, const Node *node, uint32_t graph, uint32_t index) {
  const Opcode *opcode = node->opcode;
  Place place = at_node(graph, index);
  if (opcode->kind == OPCODE_CUSTOM) {
    report(
        checker, "operator/custom-domain", place,
        SAY("{} is in the domain {}, and is not checked", arg(opcode->name), arg(opcode->domain)));
  } else if (opcode->kind == OPCODE_NEWER) {
    report(checker, "operator/newer-opset", place,
           SAY("the model imports opset {}, but nnvet knows up to {}, so the node is not checked",
               arg(opcode->version), arg(onnx_newest_opset(opcode->domain))));
  } else if (opcode->kind == OPCODE_BUILTIN && onnx_was_experimental(opcode->name)) {
    report(checker, "operator/unchecked", place,
           SAY("{} was only ever experimental, and is not checked", arg(opcode->name)));
  } else if (opcode->kind == OPCODE_BUILTIN) {
    report_undefined(checker, opcode, place);
  }
}

const Dialect onnx_dialect = {
    .name = "onnx",
    .families = families,
    .rules = onnx_rules,
    .types = ONNX_TYPES | VARIANT,
    .widened_types = F16 | BF16,
    .versioning = VERSION_PER_DOMAIN,
    .domains = (const Domain *const[]){&standard_domain, &onnx_ml_domain, &microsoft_domain,
                                       &nchwc_domain, NULL},
    .dynamic_sizes = SIZES_NAMED,
    .largest_dimension = LARGEST_EXTENT - 1,
    .unordered = true,
    .inputs_have_defaults = true,
    .declarations_optional = true,
    .lists_captures = true,
    .skips_dead_shapes = true,
    .report_unchecked = report_unchecked,
};
