// Writes what a stripped excerpt keeps of the attributes of an operator that only another provider
// of ONNX Runtime has. No rules tell its structure from its data, so only these names and words
// stay.
#include "formats/onnx/writer/writer.h"

enum { MOST_NUMBERS = 8 };

static const char *const sizes_and_flags[] = {"K",
                                              "N",
                                              "accuracy_level",
                                              "axes",
                                              "axis",
                                              "bits",
                                              "block_size",
                                              "ceil_mode",
                                              "channels_last",
                                              "count_include_pad",
                                              "dilations",
                                              "do_rotary",
                                              "gather_axis",
                                              "group",
                                              "groups",
                                              "hidden_size",
                                              "interleaved",
                                              "kernel_shape",
                                              "kv_num_heads",
                                              "local_window_size",
                                              "num_heads",
                                              "opset",
                                              "pads",
                                              "qkv_hidden_sizes",
                                              "quantize_axis",
                                              "rotary_embedding_dim",
                                              "rotary_interleaved",
                                              "stash_type",
                                              "strides",
                                              "transA",
                                              "transB",
                                              "transBatchA",
                                              "transBatchB",
                                              "unidirectional",
                                              NULL};

static const char *const choices[] = {"activation", "auto_pad", "direction", NULL};

static const char *const words[] = {"Clip",          "HardSigmoid", "LeakyRelu", "NOTSET", "Relu",
                                    "SAME_LOWER",    "SAME_UPPER",  "Sigmoid",   "Tanh",   "VALID",
                                    "bidirectional", "forward",     "reverse",   NULL};

typedef struct {
  uint64_t items[MOST_NUMBERS];
  size_t count; // may be more than it holds
} Numbers;

static void add_number(Numbers *self, uint64_t number) {
  if (self->count < MOST_NUMBERS) {
    self->items[self->count] = number;
  }
  self->count++;
}

static Numbers numbers_of(Span attribute, uint32_t type) {
  Numbers found = {0};
  bool is_list = type == onnx_attribute_type(FIELD_LONGS);
  for (ProtoField field; proto_field(&attribute, &field);) {
    if (type == onnx_attribute_type(FIELD_LONG) && field.tag == ONNX_ATTRIBUTE_INT) {
      found = (Numbers){{field.number}, 1};
    } else if (is_list && field.tag == PROTO_TAG(ONNX_ATTRIBUTE_INTS, WIRE_VARINT)) {
      add_number(&found, field.number);
    } else if (is_list && field.tag == PROTO_TAG(ONNX_ATTRIBUTE_INTS, WIRE_BYTES)) {
      ProtoDamage damage = {0};
      for (uint64_t number = 0;
           span_size(field.bytes) > 0 && proto_varint(&field.bytes, &number, &damage);) {
        add_number(&found, number);
      }
    }
  }
  return found;
}

void put_runtime_option(Rope *out, Span attribute) {
  uint32_t type = onnx_stated_type(attribute);
  Text name = span_text(proto_find(attribute, ONNX_ATTRIBUTE_NAME));
  Text word = span_text(proto_find(attribute, ONNX_ATTRIBUTE_STRING));
  Numbers numbers = numbers_of(attribute, type);
  bool is_choice = type == onnx_attribute_type(FIELD_STRING) && text_is_one_of(name, choices) &&
                   text_is_one_of(word, words);
  if (!is_choice && !(text_is_one_of(name, sizes_and_flags) && numbers.count > 0 &&
                      numbers.count <= MOST_NUMBERS)) {
    return;
  }
  OpenMessage message = proto_open(out, ONNX_NODE_ATTRIBUTE);
  proto_put_text(out, ONNX_ATTRIBUTE_NAME, name);
  if (is_choice) {
    proto_put_text(out, ONNX_ATTRIBUTE_STRING, word);
  }
  uint32_t tag = type == onnx_attribute_type(FIELD_LONG)
                     ? ONNX_ATTRIBUTE_INT
                     : PROTO_TAG(ONNX_ATTRIBUTE_INTS, WIRE_VARINT);
  for (size_t i = 0; i < numbers.count; i++) {
    proto_put_number(out, tag, numbers.items[i]);
  }
  proto_put_number(out, ONNX_ATTRIBUTE_TYPE, type);
  proto_close(out, message);
}
