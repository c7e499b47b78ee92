// CLAMP, and ADD where it does not broadcast. Memory sets the pace of 32-bit elements, so they need
// no more than the vector instructions that the compiler can assume.
#include <math.h>

#include "run/tuned/tuned.h"

enum { BYTES_PER_EFFORT = 4 };

typedef struct {
  const void *first;
  const void *second;
  void *output;
  double least;
  double most;
  bool ignores_nan;
  const Loops *loops;
} Elementwise;

static bool share_elements(Step *s, bool (*work)(const void *, Share), Elementwise e) {
  const Cells *output = operand(s, "output");
  unsigned shares = shares_for(s, output->count, cells_size(output) / BYTES_PER_EFFORT);
  e.output = output->data;
  e.loops = loops_for(s);
  return share_out(s, (Task){work, &e, output->count, shares});
}

static bool clamp_bytes(const void *context, Share share) {
  const Elementwise *e = context;
  e->loops->clamp_bytes((int8_t *)e->output + share.begin, (const int8_t *)e->first + share.begin,
                        share.end - share.begin, (int8_t)e->least, (int8_t)e->most);
  return true;
}

static bool clamp_floats(const void *context, Share share) {
  const Elementwise *e = context;
  const float *inputs = e->first;
  float *restrict outputs = e->output;
  float least = (float)e->least;
  float most = (float)e->most;
  float for_nan = NAN;
  if (e->ignores_nan) {
    for_nan = least < most ? least : most;
  }
  for (size_t i = share.begin; i < share.end; i++) {
    float raised = least > inputs[i] ? least : inputs[i];
    float clamped = raised < most ? raised : most;
    outputs[i] = isnan(inputs[i]) ? for_nan : clamped;
  }
  return true;
}

bool tuned_clamp(Step *s) {
  const Cells *input = operand(s, "input");
  if (input->holder != HELD_AS_I8 && input->holder != HELD_AS_F32) {
    return false;
  }
  Elementwise e = {input->data, .least = option_number(s, "min_val", input->element),
                   .most = option_number(s, "max_val", input->element),
                   .ignores_nan = option(s, "nan_mode") == NAN_IGNORE};
  return share_elements(s, holds_reals(input) ? clamp_floats : clamp_bytes, e);
}

// A sum has overflowed if its sign is that of neither operand.
static bool add_integers(const void *context, Share share) {
  const Elementwise *e = context;
  const uint32_t *a = e->first;
  const uint32_t *b = e->second;
  uint32_t *restrict sums = e->output;
  uint32_t flipped = 0;
  for (size_t i = share.begin; i < share.end; i++) {
    sums[i] = a[i] + b[i];
    flipped |= (a[i] ^ sums[i]) & (b[i] ^ sums[i]);
  }
  return flipped <= INT32_MAX;
}

static bool add_floats(const void *context, Share share) {
  const Elementwise *e = context;
  const float *a = e->first;
  const float *b = e->second;
  float *restrict sums = e->output;
  for (size_t i = share.begin; i < share.end; i++) {
    sums[i] = a[i] + b[i];
  }
  return true;
}

bool tuned_add(Step *s) {
  const Cells *first = operand(s, "input1");
  const Cells *second = operand(s, "input2");
  const Cells *output = operand(s, "output");
  bool is_f32 = output->element == ELEMENT_F32 && output->holder == HELD_AS_F32;
  if (first->count != output->count || second->count != output->count ||
      (!is_f32 && output->element != ELEMENT_I32)) {
    return false;
  }
  return share_elements(s, is_f32 ? add_floats : add_integers,
                        (Elementwise){first->data, second->data});
}
