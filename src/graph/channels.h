// Tests all channels of a tensor's quantization at once. Each test is vectorized, and a rule
// needs to search for the faulty channel only if there is one.
#ifndef NNVET_GRAPH_CHANNELS_H
#define NNVET_GRAPH_CHANNELS_H

#include "graph/graph.h"

// The bits of positive, normal floats are one run of numbers.
static inline bool is_normal_scale(uint32_t bits) {
  const uint32_t least = UINT32_C(0x00800000);
  const uint32_t infinity = UINT32_C(0x7F800000);
  return bits - least < infinity - least;
}

static inline bool has_only_normal_scales(const Quantization *parameters) {
  const uint8_t *bytes = parameters->scales.bytes;
  unsigned all = 1;
  for (size_t i = 0; i < parameters->scales.count; i++) {
    all &= is_normal_scale(load_u32(bytes + sizeof(float) * i));
  }
  return all;
}

// The file has 64 bits, of which the runtime keeps the low 32.
static inline int32_t channel_zero_point(const Quantization *parameters, uint32_t channel) {
  return (int32_t)load_u32(parameters->zero_points.bytes + sizeof(int64_t) * channel);
}

static inline bool has_only_zero_points_of_zero(const Quantization *parameters) {
  const uint8_t *bytes = parameters->zero_points.bytes;
  size_t size = sizeof(int64_t) * parameters->zero_points.count;
  // Each byte equals the next.
  return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

#endif
