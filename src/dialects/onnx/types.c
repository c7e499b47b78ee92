// Type rows that several families share. Each is named for what it starts with, and for the opset
// that first widened it.
#include "dialects/onnx/ops.h"

const TypeRow floats_until_13[] = {{FLOATS}, {BF16, .since = 13}, {0}};
const TypeRow floats_until_22[] = {{FLOATS}, {BF16, .since = 22}, {0}};
const TypeRow floats_with_bf16[] = {{FLOATS | BF16}, {0}};
const TypeRow numbers_until_13[] = {{NUMBERS}, {BF16, .since = 13}, {0}};
const TypeRow classic_until_13[] = {{CLASSIC_TYPES}, {BF16, .since = 13}, {0}};
const TypeRow classic_until_28[] = {{CLASSIC_TYPES}, {BF16, .since = 28}, {0}};
const TypeRow classic_with_bf16[] = {{CLASSIC_TYPES | BF16}, {0}};
const TypeRow any_with_float8_in_19[] = {
    {CLASSIC_TYPES}, {BF16, .since = 13}, {FLOAT8S, .since = 19}, NARROW_TYPE_ROWS, {0}};
const TypeRow any_with_float8_in_21[] = {
    {CLASSIC_TYPES}, {BF16, .since = 13}, {FLOAT8S, .since = 21}, NARROW_TYPE_ROWS, {0}};
