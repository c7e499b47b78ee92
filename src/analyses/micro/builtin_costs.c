// What the kernels of the builtin operators take from the arena.
#include "analyses/micro/costs.h"

#define CONVOLUTION_DATA "9i 2P 5i"
#define COMPARISON_DATA "7i b"
#define PADDING_DATA "b 5i b 5i b i"
#define POOL_OPTIONS "10i"
#define REDUCTION_DATA "11i"
#define RESCALING_DATA "4i b 2i"

enum { SOFTMAX_TABLE_LENGTH = 513, LSTM_HIDDEN_STATE = 18, LSTM_CELL_STATE, LSTM_BUFFERS = 4 };
// A longer name is told from others by its address, so that many nodes cannot make it slow.
enum { LONGEST_COMPARED_NAME = 1024 };

static bool has_type(const Setup *s, ValueId id, TypeSet types) {
  return type_of_element(element_of_id(s, id)) & types;
}

// The stored shape is in flash, so a kernel that changes it makes a copy.
static void resizes_result(Setup *s) {
  ValueId result = result_id(s, 0);
  if (value_exists(result)) {
    keep_items(s, 1, int_array_size(rank_of_id(s, result)));
    resize_tensor(s->allocator, s->place.graph, result);
  }
}

static void reshape(Setup *s) {
  const Value *result = value_of_id(s, result_id(s, 0));
  bool stretches = false;
  for (int32_t axis = 0; result && axis < result->rank; axis++) {
    stretches |= value_stored_extents(result)[axis] == -1;
  }
  // Old converters wrote [0] for a scalar, which the kernel mends in place.
  bool is_scalar = result && result->rank == 1 && value_stored_extents(result)[0] == 0;
  if (stretches) {
    resizes_result(s);
  } else if (is_scalar) {
    resize_tensor(s->allocator, s->place.graph, result_id(s, 0));
  }
}

static void keep_multipliers_and_shifts(Setup *s, Extent channels) {
  keep_items(s, channels, INT_SIZE);
  keep_items(s, channels, INT_SIZE);
}

static void unpack_filter(Setup *s) {
  if (has_type(s, input_id(s, 1), I4)) {
    request_scratch(s, elements_of_id(s, input_id(s, 1)), 1);
  }
}

static void convolution(Setup *s) {
  keep_multipliers_and_shifts(s, size_along(s, input_id(s, 1), 0));
  unpack_filter(s);
}

static void depthwise_convolution(Setup *s) {
  keep_multipliers_and_shifts(s, size_along(s, input_id(s, 1), 3));
  unpack_filter(s);
}

static void fully_connected(Setup *s) {
  uint32_t channels = quantized_channels(value_of_id(s, input_id(s, 1)));
  if (channels > 1 && !has_type(s, input_id(s, 0), F32)) {
    keep_multipliers_and_shifts(s, channels);
  }
  unpack_filter(s);
}

static void transposed_convolution(Setup *s) {
  ValueId input = input_id(s, 2);
  ValueId bias = input_id(s, 3);
  keep_multipliers_and_shifts(s, size_along(s, input_id(s, 1), 0));
  if (has_type(s, input, I8 | I16)) {
    Extent sum_size = has_type(s, input, I8) ? sizeof(int32_t) : sizeof(int64_t);
    request_scratch(s, elements_of_id(s, result_id(s, 0)), sum_size);
  }
  if (!has_type(s, input, F32)) {
    view_operands(s, "213o");
  }
  if (has_type(s, input, I16) && has_type(s, bias, I16)) {
    request_scratch(s, elements_of_id(s, bias), sizeof(int64_t));
  }
}

static void keep_transposed(Setup *s, ValueId id) {
  keep_data(s, EVAL_TENSOR_LAYOUT);
  keep_items(s, 1, int_array_size(rank_of_id(s, id)));
  keep_items(s, bytes_of_id(s, id), 1);
}

static void batch_matmul(Setup *s) {
  if (has_type(s, input_id(s, 0), I8 | I16)) {
    keep_data(s, "7i");
  }
  if (option_count(s, "adj_x") != 0) {
    keep_transposed(s, input_id(s, 0));
  }
  if (option_count(s, "adj_y") == 0) {
    keep_transposed(s, input_id(s, 1));
  }
  resizes_result(s);
}

static void svdf(Setup *s) {
  Extent batches = size_along(s, input_id(s, 0), 0);
  Extent filters = size_along(s, input_id(s, 1), 0);
  Extent rank = option_count(s, "rank");
  request_scratch(s, extent_multiply(batches, filters), INT_SIZE);
  if (has_type(s, input_id(s, 0), I8) && rank > 0) {
    request_scratch(s, extent_multiply(batches, filters / rank), INT_SIZE);
  }
}

static void lstm(Setup *s) {
  Extent batches = size_along(s, input_id(s, 0), option_count(s, "time_major") ? 1 : 0);
  Extent cells = extent_multiply(batches, size_along(s, input_id(s, LSTM_HIDDEN_STATE), 1));
  Extent cell_size = element_bits(element_of_id(s, input_id(s, LSTM_CELL_STATE))) / 8;
  for (int i = 0; i < LSTM_BUFFERS; i++) {
    request_scratch(s, cells, cell_size);
  }
}

static void reduction(Setup *s) {
  request_scratch(s, rank_of_id(s, input_id(s, 0)), INT_SIZE);
  request_scratch(s, elements_of_id(s, input_id(s, 1)), INT_SIZE);
  if (has_type(s, input_id(s, 0), I8)) {
    view_operands(s, "o");
  }
}

static void summation(Setup *s) {
  if (has_type(s, input_id(s, 0), I8 | I16)) {
    request_scratch(s, elements_of_id(s, result_id(s, 0)), INT_SIZE);
  }
  reduction(s);
}

static void add_n(Setup *s) {
  if (has_type(s, result_id(s, 0), I8)) {
    keep_data(s, "10i");
  }
  request_scratch(s, s->node->input_count, s->allocator->pointer);
}

static void cumulative_sum(Setup *s) {
  if (has_type(s, result_id(s, 0), I8)) {
    keep_data(s, "9i");
  }
}

static void softmax(Setup *s) {
  if (has_type(s, input_id(s, 0), I16)) {
    keep_items(s, SOFTMAX_TABLE_LENGTH, sizeof(int16_t));
    keep_items(s, SOFTMAX_TABLE_LENGTH, sizeof(int16_t));
  }
}

static void log_softmax(Setup *s) {
  if (has_type(s, input_id(s, 0), I8)) {
    keep_data(s, "5i 2P");
  }
}

static void embedding_lookup(Setup *s) {
  keep_data(s, "i P");
  resizes_result(s);
}

static void mirror_pad(Setup *s) {
  request_scratch(s, rank_of_id(s, input_id(s, 0)), INT_SIZE);
  request_scratch(s, rank_of_id(s, input_id(s, 0)), INT_SIZE);
}

// Gives equal names one number.
static uint64_t number_of_name(Setup *s, const char *option) {
  Allocator *self = s->allocator;
  const Attribute *attribute = find_option(s, option);
  Array name = attribute ? *attribute->list : (Array){0};
  if (name.count == 0 || name.count > LONGEST_COMPARED_NAME) {
    return name.count == 0 ? 0 : (uintptr_t)name.bytes;
  }
  uint32_t fresh = (uint32_t)self->names.count + 1;
  uint32_t earlier =
      names_claim(&self->names, self->arena, (Text){(const char *)name.bytes, name.count}, fresh);
  return earlier == NO_INDEX ? fresh : earlier;
}

// The handle points into the kernel's data, so the planner gives it no room.
static void variable_handle(Setup *s) {
  Allocator *self = s->allocator;
  NumberKey key = {{number_of_name(s, "container")}};
  key.numbers[1] = number_of_name(s, "shared_name");
  uint32_t fresh = (uint32_t)self->variables.count;
  uint32_t earlier = names_claim_key(&self->variables, self->arena, key, fresh);
  if (earlier == NO_INDEX) {
    vector_push(&self->variable_has_room, self->arena, &(bool){false}, 1, sizeof(bool));
  }
  if (value_exists(result_id(s, 0)) && !self->arena->exhausted) {
    uint32_t number = earlier == NO_INDEX ? fresh : earlier;
    tenant_of(self, s->place.graph, result_id(s, 0))->variable = 1 + number;
  }
}

// The first assignment gives a variable its size.
static void assign_variable(Setup *s) {
  Allocator *self = s->allocator;
  ValueId handle = input_id(s, 0);
  uint32_t variable = value_exists(handle) ? tenant_of(self, s->place.graph, handle)->variable : 0;
  bool *has_room = self->variable_has_room.items;
  if (variable > 0 && !has_room[variable - 1]) {
    has_room[variable - 1] = true;
    keep_buffer(self, SHARE_VARIABLES, bytes_of_id(s, input_id(s, 1)));
  }
}

const KernelCost builtin_costs[] = {
    {"ABS", "*", .data = RESCALING_DATA},
    {"ADD", "*", .options = "i b", .data = "b 14i"},
    {"ADD_N", "*", .prepare = add_n},
    {"ARG_MAX", "", .options = "i"},
    {"ARG_MIN", "", .options = "i"},
    {"ASSIGN_VARIABLE", "1", .data = "i", .prepare = assign_variable},
    {"AVERAGE_POOL_2D", "*", .options = POOL_OPTIONS, .data = "8i"},
    {"BATCH_MATMUL", "*", .options = "3b", .data = "3P 3b", .prepare = batch_matmul},
    {"BATCH_TO_SPACE_ND", "0o"},
    {"BROADCAST_ARGS", "*"},
    {"BROADCAST_TO", "*"},
    {"CALL_ONCE", "", .options = "i", .data = "i b"},
    {"CAST", "*", .options = "2i"},
    {"CEIL", "*"},
    {"CONCATENATION", "0*", .options = "2i", .data = "i 2P 13i"},
    {"CONV_2D", "o01012o", .options = "7i", .data = CONVOLUTION_DATA, .prepare = convolution},
    {"COS", "*"},
    {"CUMSUM", "*", .options = "2b", .prepare = cumulative_sum},
    {"DEPTHWISE_CONV_2D", "o01012o", .options = "7i", .data = CONVOLUTION_DATA,
     .prepare = depthwise_convolution},
    {"DEPTH_TO_SPACE", "*", .options = "i", .prepare = resizes_result},
    {"DEQUANTIZE", "*", .data = "2q 3i"},
    {"DIV", "*", .options = "i", .data = "7i"},
    {"DYNAMIC_UPDATE_SLICE", "*"},
    {"ELU", "*", .data = "256b"},
    {"EMBEDDING_LOOKUP", "*", .prepare = embedding_lookup},
    {"EQUAL", "01", .data = COMPARISON_DATA},
    {"EXP", "*"},
    {"EXPAND_DIMS", "*"},
    {"FILL", "*"},
    {"FLOOR", ""},
    {"FLOOR_DIV", "*"},
    {"FLOOR_MOD", "*"},
    {"FULLY_CONNECTED", "*", .options = "2i 2b i 2P", .data = "9i 2P b 2i",
     .prepare = fully_connected},
    {"GATHER", "*", .options = "2i", .prepare = resizes_result},
    {"GATHER_ND", "*", .prepare = resizes_result},
    {"GREATER", "01", .data = COMPARISON_DATA},
    {"GREATER_EQUAL", "01", .data = COMPARISON_DATA},
    {"HARD_SWISH", "*", .data = "3h i h i"},
    {"IF", "0", .options = "2i", .data = "2i"},
    {"L2_NORMALIZATION", "*", .options = "i", .data = "i"},
    {"L2_POOL_2D", "*", .options = POOL_OPTIONS, .prepare = resizes_result},
    {"LEAKY_RELU", "*", .options = "i", .data = "6i"},
    {"LESS", "01", .data = COMPARISON_DATA},
    {"LESS_EQUAL", "01", .data = COMPARISON_DATA},
    {"LOG", "*"},
    {"LOGICAL_AND", ""},
    {"LOGICAL_NOT", "*"},
    {"LOGICAL_OR", ""},
    {"LOGISTIC", "*", .data = "4i"},
    {"LOG_SOFTMAX", "*", .prepare = log_softmax},
    {"MAXIMUM", ""},
    {"MAX_POOL_2D", "*", .options = POOL_OPTIONS, .data = "8i"},
    {"MEAN", "*01", .options = "b", .data = REDUCTION_DATA, .prepare = summation},
    {"MINIMUM", ""},
    {"MIRROR_PAD", "*", .options = "i", .data = "5i", .prepare = mirror_pad},
    {"MUL", "*", .options = "i", .data = "9i"},
    {"NEG", ""},
    {"NOT_EQUAL", "01", .data = COMPARISON_DATA},
    {"PACK", "", .options = "2i"},
    {"PAD", "*", .data = PADDING_DATA},
    {"PADV2", "*", .data = PADDING_DATA},
    {"PRELU", "*", .data = "7i"},
    {"QUANTIZE", "*", .data = "i q 3i"},
    {"READ_VARIABLE", "0"},
    {"REDUCE_ALL", "*01", .options = "b", .data = REDUCTION_DATA, .prepare = reduction},
    {"REDUCE_MAX", "*01", .options = "b", .data = REDUCTION_DATA, .prepare = reduction},
    {"REDUCE_MIN", "*01", .options = "b", .data = REDUCTION_DATA, .prepare = reduction},
    {"RELU", "*", .data = "b 6i"},
    {"RELU6", "0", .data = "2i"},
    {"RESHAPE", "0o", .options = "9i", .prepare = reshape},
    {"RESIZE_BILINEAR", "*", .options = "2b"},
    {"RESIZE_NEAREST_NEIGHBOR", "*", .options = "2b"},
    {"REVERSE_V2", "*"},
    {"ROUND", "*"},
    {"RSQRT", "*", .data = RESCALING_DATA},
    {"SELECT_V2", "*", .data = "b"},
    {"SHAPE", "", .options = "i"},
    {"SIN", "*"},
    {"SLICE", "*"},
    {"SOFTMAX", "*", .options = "i", .data = "q 7i 5P", .prepare = softmax},
    {"SPACE_TO_BATCH_ND", "0o", .data = "i"},
    {"SPACE_TO_DEPTH", "*", .options = "i", .prepare = resizes_result},
    {"SPLIT", "0", .options = "i"},
    {"SPLIT_V", "2", .options = "i"},
    {"SQRT", "*"},
    {"SQUARE", "*"},
    {"SQUARED_DIFFERENCE", "*", .data = "b 13q"},
    {"SQUEEZE", "0o", .options = "9i"},
    {"STRIDED_SLICE", "*", .options = "5i b", .data = "b 5i b 5i b 5i 5h b"},
    {"SUB", "*", .options = "i b", .data = "b 12i"},
    {"SUM", "*01", .options = "b", .data = REDUCTION_DATA, .prepare = summation},
    {"SVDF", "*", .options = "2i b", .data = "9i", .prepare = svdf},
    {"TANH", "0*", .data = "4i"},
    {"TRANSPOSE", "*"},
    {"TRANSPOSE_CONV", "o21", .options = "5i", .data = "b 8h 13i 2P",
     .prepare = transposed_convolution},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", "*", .options = "3i 3b", .data = "89i 39q 4i",
     .prepare = lstm},
    {"UNPACK", "", .options = "2i"},
    {"VAR_HANDLE", "", .options = "2P", .data = "i", .survey = variable_handle},
    {"WHILE", "", .options = "2i", .data = "2i"},
    {"ZEROS_LIKE", "*"},
    {0},
};
