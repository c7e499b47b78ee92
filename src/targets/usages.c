#include "targets/usages.h"

#include "dialects/tflite/quantization.h"

bool is_grouped(Check *c) { return differ(dim(input(c, "input"), 3), dim(input(c, "filter"), 3)); }

bool has_channel_filter(Check *c) { return has_channel_scales(tensor(c, "filter")); }

bool lacks_bias(Check *c) { return !tensor(c, "bias").present; }
