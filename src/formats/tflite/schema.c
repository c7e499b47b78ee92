#include "formats/tflite/schema.h"

#include "dialects/tflite/dialect.h"

static const Element elements[] = {
    ELEMENT_F32,  ELEMENT_F16,      ELEMENT_I32,     ELEMENT_U8,     ELEMENT_I64,    ELEMENT_STRING,
    ELEMENT_BOOL, ELEMENT_I16,      ELEMENT_C64,     ELEMENT_I8,     ELEMENT_F64,    ELEMENT_C128,
    ELEMENT_U64,  ELEMENT_RESOURCE, ELEMENT_VARIANT, ELEMENT_U32,    ELEMENT_U16,    ELEMENT_I4,
    ELEMENT_BF16, ELEMENT_I2,       ELEMENT_U4,      ELEMENT_F8E4M3, ELEMENT_F8E5M2,
};

static const Element sparse_index_elements[] = {ELEMENT_UNKNOWN, ELEMENT_I32, ELEMENT_U16,
                                                ELEMENT_U8};

// The custom operators that LiteRT registers, with the keys that their kernels read.
static const struct {
  const char *name;
  const Field *keys;
} customs[] = {
    {"TFLite_Detection_PostProcess",
     LIST(Field, {"max_detections", FIELD_INT}, {"max_classes_per_detection", FIELD_INT},
          {"detections_per_class", FIELD_INT, 100}, {"use_regular_nms", FIELD_BOOL},
          {"nms_score_threshold", FIELD_FLOAT}, {"nms_iou_threshold", FIELD_FLOAT},
          {"num_classes", FIELD_INT}, {"y_scale", FIELD_FLOAT}, {"x_scale", FIELD_FLOAT},
          {"h_scale", FIELD_FLOAT}, {"w_scale", FIELD_FLOAT})},
    {"AudioSpectrogram", LIST(Field, {"window_size", FIELD_LONG}, {"stride", FIELD_LONG},
                              {"magnitude_squared", FIELD_BOOL})},
    {"Mfcc",
     LIST(Field, {"upper_frequency_limit", FIELD_LONG}, {"lower_frequency_limit", FIELD_LONG},
          {"filterbank_channel_count", FIELD_LONG}, {"dct_coefficient_count", FIELD_LONG})},
    {"NumericVerify", LIST(Field, {"tolerance", FIELD_FLOAT}, {"log_if_failed", FIELD_BOOL})},
    {"aeq.hadamard_rotation",
     LIST(Field, {"hadamard_size", FIELD_INT}, {"random_binary_vector", FIELD_LONGS})},
};

Element tflite_element(int32_t number) {
  return number >= 0 && (size_t)number < COUNT_OF(elements) ? elements[number] : ELEMENT_UNKNOWN;
}

Element tflite_sparse_index_element(int32_t kind) {
  bool listed = kind >= 0 && (size_t)kind < COUNT_OF(sparse_index_elements);
  return listed ? sparse_index_elements[kind] : ELEMENT_UNKNOWN;
}

static const Field *custom_keys(Text name) {
  for (size_t i = 0; i < COUNT_OF(customs); i++) {
    if (text_is(name, customs[i].name)) {
      return customs[i].keys;
    }
  }
  return NULL;
}

Opcode tflite_opcode(int32_t number, Text custom_name, int32_t version) {
  Opcode opcode = {.kind = OPCODE_NEWER, .number = number, .version = version};
  const Builtin *builtin = tflite_builtin(number);
  if (number == BUILTIN_CUSTOM) {
    opcode.kind = OPCODE_CUSTOM;
    opcode.name = custom_name;
    // A custom operator that is called "ADD" is not ADD.
    opcode.op = custom_keys(custom_name) ? dialect_op(&tflite_dialect, custom_name) : NULL;
  } else if (builtin) {
    opcode.kind = OPCODE_BUILTIN;
    opcode.name = text_of(builtin->name);
    opcode.op = dialect_op(&tflite_dialect, opcode.name);
  }
  return opcode;
}

const Field *tflite_fields(const Opcode *opcode) {
  if (opcode->kind == OPCODE_CUSTOM) {
    return opcode->op ? custom_keys(opcode->name) : NULL;
  }
  const Builtin *builtin = opcode->kind == OPCODE_BUILTIN ? tflite_builtin(opcode->number) : NULL;
  return builtin && builtin->options ? builtin->options->fields : NULL;
}
