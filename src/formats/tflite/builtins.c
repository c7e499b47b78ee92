// The numbers and option fields of TFLite's builtin operators.
#include "formats/tflite/schema.h"

static const char *const paddings[] = {"SAME", "VALID", NULL};
const char *const tflite_activations[] = {"NONE",     "RELU", "RELU_N1_TO_1", "RELU6", "TANH",
                                          "SIGN_BIT", NULL};
static const char *const projections[] = {"UNKNOWN", "SPARSE", "DENSE", NULL};
static const char *const weights_formats[] = {"DEFAULT", "SHUFFLED4x16INT8", NULL};
static const char *const lstm_kernels[] = {"FULL", "BASIC", NULL};
static const char *const combiners[] = {"SUM", "MEAN", "SQRTN", NULL};
static const char *const mirror_modes[] = {"REFLECT", "SYMMETRIC", NULL};
static const char *const rng_algorithms[] = {"DEFAULT", "PHILOX", "THREEFRY", NULL};
static const char *const reductions[] = {"UNSUPPORTED", "ADD", "MUL", "MINIMUM",
                                         "MAXIMUM",     "ALL", "ANY", NULL};

// A field's place in its list is its slot in the table.
static const OptionsTable add_options = {
    11, LIST(Field, {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
             {"pot_scale_int16", FIELD_BOOL, 1})};
static const OptionsTable arg_max_options = {40,
                                             LIST(Field, {"output_type", FIELD_TYPE, ELEMENT_F32})};
static const OptionsTable arg_min_options = {57,
                                             LIST(Field, {"output_type", FIELD_TYPE, ELEMENT_F32})};
static const OptionsTable batch_matmul_options = {
    101, LIST(Field, {"adj_x", FIELD_BOOL}, {"adj_y", FIELD_BOOL},
              {"asymmetric_quantize_inputs", FIELD_BOOL})};
static const OptionsTable bidirectional_sequence_lstm_options = {
    69, LIST(Field, {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
             {"cell_clip", FIELD_FLOAT}, {"proj_clip", FIELD_FLOAT}, {"merge_outputs", FIELD_BOOL},
             {"time_major", FIELD_BOOL, 1}, {"asymmetric_quantize_inputs", FIELD_BOOL})};
static const OptionsTable bidirectional_sequence_rnn_options = {
    70, LIST(Field, {"time_major", FIELD_BOOL},
             {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
             {"merge_outputs", FIELD_BOOL}, {"asymmetric_quantize_inputs", FIELD_BOOL})};
static const OptionsTable bucketize_options = {115, LIST(Field, {"boundaries", FIELD_FLOATS})};
static const OptionsTable call_options = {16, LIST(Field, {"subgraph", FIELD_INT})};
static const OptionsTable call_once_options = {103,
                                               LIST(Field, {"init_subgraph_index", FIELD_INT})};
static const OptionsTable cast_options = {37, LIST(Field, {"in_data_type", FIELD_TYPE, ELEMENT_F32},
                                                   {"out_data_type", FIELD_TYPE, ELEMENT_F32})};
static const OptionsTable concatenation_options = {
    10, LIST(Field, {"axis", FIELD_INT},
             {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations})};
static const OptionsTable conv_2d_options = {
    1, LIST(Field, {"padding", FIELD_BYTE, .choices = paddings}, {"stride_w", FIELD_INT},
            {"stride_h", FIELD_INT},
            {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
            {"dilation_w_factor", FIELD_INT, 1}, {"dilation_h_factor", FIELD_INT, 1},
            {"quantized_bias_type", FIELD_TYPE, ELEMENT_F32})};
static const OptionsTable conv_3d_options = {
    106, LIST(Field, {"padding", FIELD_BYTE, .choices = paddings}, {"stride_d", FIELD_INT},
              {"stride_w", FIELD_INT}, {"stride_h", FIELD_INT},
              {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
              {"dilation_d_factor", FIELD_INT, 1}, {"dilation_w_factor", FIELD_INT, 1},
              {"dilation_h_factor", FIELD_INT, 1})};
static const OptionsTable cumsum_options = {
    102, LIST(Field, {"exclusive", FIELD_BOOL}, {"reverse", FIELD_BOOL})};
static const OptionsTable depth_to_space_options = {94, LIST(Field, {"block_size", FIELD_INT})};
static const OptionsTable depthwise_conv_2d_options = {
    2, LIST(Field, {"padding", FIELD_BYTE, .choices = paddings}, {"stride_w", FIELD_INT},
            {"stride_h", FIELD_INT}, {"depth_multiplier", FIELD_INT},
            {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
            {"dilation_w_factor", FIELD_INT, 1}, {"dilation_h_factor", FIELD_INT, 1})};
static const OptionsTable div_options = {
    29, LIST(Field, {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations})};
static const OptionsTable embedding_lookup_sparse_options = {
    20, LIST(Field, {"combiner", FIELD_BYTE, .choices = combiners})};
static const OptionsTable fake_quant_options = {
    58, LIST(Field, {"min", FIELD_FLOAT}, {"max", FIELD_FLOAT}, {"num_bits", FIELD_INT},
             {"narrow_range", FIELD_BOOL})};
static const OptionsTable fully_connected_options = {
    8, LIST(Field, {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
            {"weights_format", FIELD_BYTE, .choices = weights_formats},
            {"keep_num_dims", FIELD_BOOL}, {"asymmetric_quantize_inputs", FIELD_BOOL},
            {"quantized_bias_type", FIELD_TYPE, ELEMENT_F32}, {"quant_spec", FIELD_BYTES})};
static const OptionsTable gather_options = {
    23, LIST(Field, {"axis", FIELD_INT}, {"batch_dims", FIELD_INT})};
static const OptionsTable gelu_options = {116, LIST(Field, {"approximate", FIELD_BOOL})};
static const OptionsTable hashtable_options = {107, LIST(Field, {"table_id", FIELD_INT},
                                                         {"key_dtype", FIELD_TYPE, ELEMENT_F32},
                                                         {"value_dtype", FIELD_TYPE, ELEMENT_F32})};
static const OptionsTable if_options = {
    92, LIST(Field, {"then_subgraph_index", FIELD_INT}, {"else_subgraph_index", FIELD_INT})};
static const OptionsTable l2_normalization_options = {
    12, LIST(Field, {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations})};
static const OptionsTable leaky_relu_options = {75, LIST(Field, {"alpha", FIELD_FLOAT})};
static const OptionsTable local_response_normalization_options = {
    13, LIST(Field, {"radius", FIELD_INT}, {"bias", FIELD_FLOAT}, {"alpha", FIELD_FLOAT},
             {"beta", FIELD_FLOAT})};
static const OptionsTable lsh_projection_options = {
    4, LIST(Field, {"type", FIELD_BYTE, .choices = projections})};
static const OptionsTable lstm_options = {
    14, LIST(Field, {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
             {"cell_clip", FIELD_FLOAT}, {"proj_clip", FIELD_FLOAT},
             {"kernel_type", FIELD_BYTE, .choices = lstm_kernels},
             {"asymmetric_quantize_inputs", FIELD_BOOL})};
static const OptionsTable mirror_pad_options = {
    77, LIST(Field, {"mode", FIELD_BYTE, .choices = mirror_modes})};
static const OptionsTable mul_options = {
    21, LIST(Field, {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations})};
static const OptionsTable one_hot_options = {61, LIST(Field, {"axis", FIELD_INT})};
static const OptionsTable pack_options = {
    59, LIST(Field, {"values_count", FIELD_INT}, {"axis", FIELD_INT})};
static const OptionsTable pool_2d_options = {
    5, LIST(Field, {"padding", FIELD_BYTE, .choices = paddings}, {"stride_w", FIELD_INT},
            {"stride_h", FIELD_INT}, {"filter_width", FIELD_INT}, {"filter_height", FIELD_INT},
            {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations})};
static const OptionsTable random_options = {
    114, LIST(Field, {"seed", FIELD_LONG}, {"seed2", FIELD_LONG})};
static const OptionsTable reduce_window_options = {
    SECOND_UNION + 20, LIST(Field, {"reduce_function", FIELD_INT, .choices = reductions})};
static const OptionsTable reducer_options = {27, LIST(Field, {"keep_dims", FIELD_BOOL})};
static const OptionsTable reshape_options = {17, LIST(Field, {"new_shape", FIELD_INTS})};
static const OptionsTable resize_bilinear_options = {
    15, LIST(Field, {"new_height", FIELD_RETIRED}, {"new_width", FIELD_RETIRED},
             {"align_corners", FIELD_BOOL}, {"half_pixel_centers", FIELD_BOOL})};
static const OptionsTable resize_nearest_neighbor_options = {
    74, LIST(Field, {"align_corners", FIELD_BOOL}, {"half_pixel_centers", FIELD_BOOL})};
static const OptionsTable reverse_sequence_options = {
    87, LIST(Field, {"seq_dim", FIELD_INT}, {"batch_dim", FIELD_INT})};
static const OptionsTable rnn_options = {
    7, LIST(Field, {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
            {"asymmetric_quantize_inputs", FIELD_BOOL})};
static const OptionsTable sequence_rnn_options = {
    31, LIST(Field, {"time_major", FIELD_BOOL},
             {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
             {"asymmetric_quantize_inputs", FIELD_BOOL})};
static const OptionsTable shape_options = {55, LIST(Field, {"out_type", FIELD_TYPE, ELEMENT_F32})};
static const OptionsTable skip_gram_options = {18, LIST(Field, {"ngram_size", FIELD_INT},
                                                        {"max_skip_size", FIELD_INT},
                                                        {"include_all_ngrams", FIELD_BOOL})};
static const OptionsTable softmax_options = {9, LIST(Field, {"beta", FIELD_FLOAT})};
static const OptionsTable space_to_depth_options = {19, LIST(Field, {"block_size", FIELD_INT})};
static const OptionsTable sparse_to_dense_options = {50,
                                                     LIST(Field, {"validate_indices", FIELD_BOOL})};
static const OptionsTable split_options = {35, LIST(Field, {"num_splits", FIELD_INT})};
static const OptionsTable split_v_options = {79, LIST(Field, {"num_splits", FIELD_INT})};
static const OptionsTable squeeze_options = {30, LIST(Field, {"squeeze_dims", FIELD_INTS})};
static const OptionsTable stablehlo_case_options = {
    SECOND_UNION + 23, LIST(Field, {"branch_subgraph_indices", FIELD_INTS})};
static const OptionsTable stablehlo_composite_options = {
    SECOND_UNION + 21,
    LIST(Field, {"name", FIELD_STRING}, {"decomposition_subgraph_index", FIELD_INT},
         {"composite_attributes", FIELD_BYTES}, {"composite_attributes_format", FIELD_BYTE},
         {"version", FIELD_INT})};
static const OptionsTable stablehlo_gather_options = {
    SECOND_UNION + 16,
    LIST(Field, {"offset_dims", FIELD_LONGS}, {"collapsed_slice_dims", FIELD_LONGS},
         {"start_index_map", FIELD_LONGS}, {"index_vector_dim", FIELD_LONG},
         {"slice_sizes", FIELD_LONGS}, {"indices_are_sorted", FIELD_BOOL})};
static const OptionsTable stablehlo_pad_options = {
    SECOND_UNION + 10, LIST(Field, {"edge_padding_low", FIELD_LONGS},
                            {"edge_padding_high", FIELD_LONGS}, {"interior_padding", FIELD_LONGS})};
static const OptionsTable stablehlo_reduce_window_options = {
    SECOND_UNION + 13,
    LIST(Field, {"window_dimensions", FIELD_LONGS}, {"window_strides", FIELD_LONGS},
         {"base_dilations", FIELD_LONGS}, {"window_dilations", FIELD_LONGS},
         {"padding", FIELD_LONGS}, {"body_subgraph_index", FIELD_INT})};
static const OptionsTable stablehlo_rng_bit_generator_options = {
    SECOND_UNION + 19, LIST(Field, {"algorithm", FIELD_BYTE, .choices = rng_algorithms})};
static const OptionsTable stablehlo_scatter_options = {
    SECOND_UNION + 7,
    LIST(Field, {"indices_are_sorted", FIELD_BOOL}, {"update_window_dims", FIELD_LONGS},
         {"inserted_window_dims", FIELD_LONGS}, {"scatter_dims_to_operand_dims", FIELD_LONGS},
         {"index_vector_dim", FIELD_LONG}, {"unique_indices", FIELD_BOOL},
         {"update_computation_subgraph_index", FIELD_INT})};
static const OptionsTable strided_slice_options = {
    32,
    LIST(Field, {"begin_mask", FIELD_INT}, {"end_mask", FIELD_INT}, {"ellipsis_mask", FIELD_INT},
         {"new_axis_mask", FIELD_INT}, {"shrink_axis_mask", FIELD_INT}, {"offset", FIELD_BOOL})};
static const OptionsTable sub_options = {
    28, LIST(Field, {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
             {"pot_scale_int16", FIELD_BOOL, 1})};
static const OptionsTable svdf_options = {
    6, LIST(Field, {"rank", FIELD_INT},
            {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
            {"asymmetric_quantize_inputs", FIELD_BOOL})};
static const OptionsTable transpose_conv_options = {
    49, LIST(Field, {"padding", FIELD_BYTE, .choices = paddings}, {"stride_w", FIELD_INT},
             {"stride_h", FIELD_INT},
             {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
             {"quantized_bias_type", FIELD_TYPE, ELEMENT_F32})};
static const OptionsTable unidirectional_sequence_lstm_options = {
    71,
    LIST(Field, {"fused_activation_function", FIELD_BYTE, .choices = tflite_activations},
         {"cell_clip", FIELD_FLOAT}, {"proj_clip", FIELD_FLOAT}, {"time_major", FIELD_BOOL},
         {"asymmetric_quantize_inputs", FIELD_BOOL}, {"diagonal_recurrent_tensors", FIELD_BOOL})};
static const OptionsTable unique_options = {80,
                                            LIST(Field, {"idx_out_type", FIELD_TYPE, ELEMENT_I32})};
static const OptionsTable unpack_options = {64,
                                            LIST(Field, {"num", FIELD_INT}, {"axis", FIELD_INT})};
static const OptionsTable var_handle_options = {
    111, LIST(Field, {"container", FIELD_STRING}, {"shared_name", FIELD_STRING})};
static const OptionsTable while_options = {
    93, LIST(Field, {"cond_subgraph_index", FIELD_INT}, {"body_subgraph_index", FIELD_INT})};

static const Builtin builtins[] = {
    [0] = {"ADD", &add_options},
    [1] = {"AVERAGE_POOL_2D", &pool_2d_options},
    [2] = {"CONCATENATION", &concatenation_options},
    [3] = {"CONV_2D", &conv_2d_options},
    [4] = {"DEPTHWISE_CONV_2D", &depthwise_conv_2d_options},
    [5] = {"DEPTH_TO_SPACE", &depth_to_space_options},
    [6] = {"DEQUANTIZE"},
    [7] = {"EMBEDDING_LOOKUP"},
    [8] = {"FLOOR"},
    [9] = {"FULLY_CONNECTED", &fully_connected_options},
    [10] = {"HASHTABLE_LOOKUP"},
    [11] = {"L2_NORMALIZATION", &l2_normalization_options},
    [12] = {"L2_POOL_2D", &pool_2d_options},
    [13] = {"LOCAL_RESPONSE_NORMALIZATION", &local_response_normalization_options},
    [14] = {"LOGISTIC"},
    [15] = {"LSH_PROJECTION", &lsh_projection_options},
    [16] = {"LSTM", &lstm_options},
    [17] = {"MAX_POOL_2D", &pool_2d_options},
    [18] = {"MUL", &mul_options},
    [19] = {"RELU"},
    [20] = {"RELU_N1_TO_1"},
    [21] = {"RELU6"},
    [22] = {"RESHAPE", &reshape_options},
    [23] = {"RESIZE_BILINEAR", &resize_bilinear_options},
    [24] = {"RNN", &rnn_options},
    [25] = {"SOFTMAX", &softmax_options},
    [26] = {"SPACE_TO_DEPTH", &space_to_depth_options},
    [27] = {"SVDF", &svdf_options},
    [28] = {"TANH"},
    [29] = {"CONCAT_EMBEDDINGS"},
    [30] = {"SKIP_GRAM", &skip_gram_options},
    [31] = {"CALL", &call_options},
    [32] = {"CUSTOM"},
    [33] = {"EMBEDDING_LOOKUP_SPARSE", &embedding_lookup_sparse_options},
    [34] = {"PAD"},
    [35] = {"UNIDIRECTIONAL_SEQUENCE_RNN", &sequence_rnn_options},
    [36] = {"GATHER", &gather_options},
    [37] = {"BATCH_TO_SPACE_ND"},
    [38] = {"SPACE_TO_BATCH_ND"},
    [39] = {"TRANSPOSE"},
    [40] = {"MEAN", &reducer_options},
    [41] = {"SUB", &sub_options},
    [42] = {"DIV", &div_options},
    [43] = {"SQUEEZE", &squeeze_options},
    [44] = {"UNIDIRECTIONAL_SEQUENCE_LSTM", &unidirectional_sequence_lstm_options},
    [45] = {"STRIDED_SLICE", &strided_slice_options},
    [46] = {"BIDIRECTIONAL_SEQUENCE_RNN", &bidirectional_sequence_rnn_options},
    [47] = {"EXP"},
    [48] = {"TOPK_V2"},
    [49] = {"SPLIT", &split_options},
    [50] = {"LOG_SOFTMAX"},
    [51] = {"DELEGATE"},
    [52] = {"BIDIRECTIONAL_SEQUENCE_LSTM", &bidirectional_sequence_lstm_options},
    [53] = {"CAST", &cast_options},
    [54] = {"PRELU"},
    [55] = {"MAXIMUM"},
    [56] = {"ARG_MAX", &arg_max_options},
    [57] = {"MINIMUM"},
    [58] = {"LESS"},
    [59] = {"NEG"},
    [60] = {"PADV2"},
    [61] = {"GREATER"},
    [62] = {"GREATER_EQUAL"},
    [63] = {"LESS_EQUAL"},
    [64] = {"SELECT"},
    [65] = {"SLICE"},
    [66] = {"SIN"},
    [67] = {"TRANSPOSE_CONV", &transpose_conv_options},
    [68] = {"SPARSE_TO_DENSE", &sparse_to_dense_options},
    [69] = {"TILE"},
    [70] = {"EXPAND_DIMS"},
    [71] = {"EQUAL"},
    [72] = {"NOT_EQUAL"},
    [73] = {"LOG"},
    [74] = {"SUM", &reducer_options},
    [75] = {"SQRT"},
    [76] = {"RSQRT"},
    [77] = {"SHAPE", &shape_options},
    [78] = {"POW"},
    [79] = {"ARG_MIN", &arg_min_options},
    [80] = {"FAKE_QUANT", &fake_quant_options},
    [81] = {"REDUCE_PROD", &reducer_options},
    [82] = {"REDUCE_MAX", &reducer_options},
    [83] = {"PACK", &pack_options},
    [84] = {"LOGICAL_OR"},
    [85] = {"ONE_HOT", &one_hot_options},
    [86] = {"LOGICAL_AND"},
    [87] = {"LOGICAL_NOT"},
    [88] = {"UNPACK", &unpack_options},
    [89] = {"REDUCE_MIN", &reducer_options},
    [90] = {"FLOOR_DIV"},
    [91] = {"REDUCE_ANY", &reducer_options},
    [92] = {"SQUARE"},
    [93] = {"ZEROS_LIKE"},
    [94] = {"FILL"},
    [95] = {"FLOOR_MOD"},
    [96] = {"RANGE"},
    [97] = {"RESIZE_NEAREST_NEIGHBOR", &resize_nearest_neighbor_options},
    [98] = {"LEAKY_RELU", &leaky_relu_options},
    [99] = {"SQUARED_DIFFERENCE"},
    [100] = {"MIRROR_PAD", &mirror_pad_options},
    [101] = {"ABS"},
    [102] = {"SPLIT_V", &split_v_options},
    [103] = {"UNIQUE", &unique_options},
    [104] = {"CEIL"},
    [105] = {"REVERSE_V2"},
    [106] = {"ADD_N"},
    [107] = {"GATHER_ND"},
    [108] = {"COS"},
    [109] = {"WHERE"},
    [110] = {"RANK"},
    [111] = {"ELU"},
    [112] = {"REVERSE_SEQUENCE", &reverse_sequence_options},
    [113] = {"MATRIX_DIAG"},
    [114] = {"QUANTIZE"},
    [115] = {"MATRIX_SET_DIAG"},
    [116] = {"ROUND"},
    [117] = {"HARD_SWISH"},
    [118] = {"IF", &if_options},
    [119] = {"WHILE", &while_options},
    [120] = {"NON_MAX_SUPPRESSION_V4"},
    [121] = {"NON_MAX_SUPPRESSION_V5"},
    [122] = {"SCATTER_ND"},
    [123] = {"SELECT_V2"},
    [124] = {"DENSIFY"},
    [125] = {"SEGMENT_SUM"},
    [126] = {"BATCH_MATMUL", &batch_matmul_options},
    [127] = {"PLACEHOLDER_FOR_GREATER_OP_CODES"},
    [128] = {"CUMSUM", &cumsum_options},
    [129] = {"CALL_ONCE", &call_once_options},
    [130] = {"BROADCAST_TO"},
    [131] = {"RFFT2D"},
    [132] = {"CONV_3D", &conv_3d_options},
    [133] = {"IMAG"},
    [134] = {"REAL"},
    [135] = {"COMPLEX_ABS"},
    [136] = {"HASHTABLE", &hashtable_options},
    [137] = {"HASHTABLE_FIND"},
    [138] = {"HASHTABLE_IMPORT"},
    [139] = {"HASHTABLE_SIZE"},
    [140] = {"REDUCE_ALL", &reducer_options},
    [141] = {"CONV_3D_TRANSPOSE", &conv_3d_options},
    [142] = {"VAR_HANDLE", &var_handle_options},
    [143] = {"READ_VARIABLE"},
    [144] = {"ASSIGN_VARIABLE"},
    [145] = {"BROADCAST_ARGS"},
    [146] = {"RANDOM_STANDARD_NORMAL", &random_options},
    [147] = {"BUCKETIZE", &bucketize_options},
    [148] = {"RANDOM_UNIFORM", &random_options},
    [149] = {"MULTINOMIAL", &random_options},
    [150] = {"GELU", &gelu_options},
    [151] = {"DYNAMIC_UPDATE_SLICE"},
    [152] = {"RELU_0_TO_1"},
    [153] = {"UNSORTED_SEGMENT_PROD"},
    [154] = {"UNSORTED_SEGMENT_MAX"},
    [155] = {"UNSORTED_SEGMENT_SUM"},
    [156] = {"ATAN2"},
    [157] = {"UNSORTED_SEGMENT_MIN"},
    [158] = {"SIGN"},
    [159] = {"BITCAST"},
    [160] = {"BITWISE_XOR"},
    [161] = {"RIGHT_SHIFT"},
    [162] = {"STABLEHLO_LOGISTIC"},
    [163] = {"STABLEHLO_ADD"},
    [164] = {"STABLEHLO_DIVIDE"},
    [165] = {"STABLEHLO_MULTIPLY"},
    [166] = {"STABLEHLO_MAXIMUM"},
    [167] = {"STABLEHLO_RESHAPE"},
    [168] = {"STABLEHLO_CLAMP"},
    [169] = {"STABLEHLO_CONCATENATE"},
    [170] = {"STABLEHLO_BROADCAST_IN_DIM"},
    [171] = {"STABLEHLO_CONVOLUTION"},
    [172] = {"STABLEHLO_SLICE"},
    [173] = {"STABLEHLO_CUSTOM_CALL"},
    [174] = {"STABLEHLO_REDUCE"},
    [175] = {"STABLEHLO_ABS"},
    [176] = {"STABLEHLO_AND"},
    [177] = {"STABLEHLO_COSINE"},
    [178] = {"STABLEHLO_EXPONENTIAL"},
    [179] = {"STABLEHLO_FLOOR"},
    [180] = {"STABLEHLO_LOG"},
    [181] = {"STABLEHLO_MINIMUM"},
    [182] = {"STABLEHLO_NEGATE"},
    [183] = {"STABLEHLO_OR"},
    [184] = {"STABLEHLO_POWER"},
    [185] = {"STABLEHLO_REMAINDER"},
    [186] = {"STABLEHLO_RSQRT"},
    [187] = {"STABLEHLO_SELECT"},
    [188] = {"STABLEHLO_SUBTRACT"},
    [189] = {"STABLEHLO_TANH"},
    [190] = {"STABLEHLO_SCATTER", &stablehlo_scatter_options},
    [191] = {"STABLEHLO_COMPARE"},
    [192] = {"STABLEHLO_CONVERT"},
    [193] = {"STABLEHLO_DYNAMIC_SLICE"},
    [194] = {"STABLEHLO_DYNAMIC_UPDATE_SLICE"},
    [195] = {"STABLEHLO_PAD", &stablehlo_pad_options},
    [196] = {"STABLEHLO_IOTA"},
    [197] = {"STABLEHLO_DOT_GENERAL"},
    [198] = {"STABLEHLO_REDUCE_WINDOW", &stablehlo_reduce_window_options},
    [199] = {"STABLEHLO_SORT"},
    [200] = {"STABLEHLO_WHILE"},
    [201] = {"STABLEHLO_GATHER", &stablehlo_gather_options},
    [202] = {"STABLEHLO_TRANSPOSE"},
    [203] = {"DILATE"},
    [204] = {"STABLEHLO_RNG_BIT_GENERATOR", &stablehlo_rng_bit_generator_options},
    [205] = {"REDUCE_WINDOW", &reduce_window_options},
    [206] = {"STABLEHLO_COMPOSITE", &stablehlo_composite_options},
    [207] = {"STABLEHLO_SHIFT_LEFT"},
    [208] = {"STABLEHLO_CBRT"},
    [209] = {"STABLEHLO_CASE", &stablehlo_case_options},
};

const Builtin *tflite_builtin(int32_t number) {
  return number >= 0 && (size_t)number < COUNT_OF(builtins) ? &builtins[number] : NULL;
}
