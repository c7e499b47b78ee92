// RESCALE with exact rounding. Each job widens a block of elements to i32, scales it, and narrows
// it again. A 16-bit multiplier has a longer reach than the loops check for, so the plain kernel
// may still succeed.
#include "run/kernels/dot.h"
#include "run/kernels/scaling.h"
#include "run/tuned/tuned.h"

enum { BLOCK = 1024 };

typedef struct {
  const Loops *loops;
  const Cells *input;
  const Cells *output;
  int32_t input_mask; // of the bits that are not copies of a sign
  int32_t input_zero;
  bool to_unsigned;
  size_t channels;
  Scaling scaling; // its scales go on past the last channel, so a block can start at any
} Rescale;

// Returns NULL if an i48 does not fit.
static const int32_t *widen(const Rescale *r, size_t first, size_t count, int32_t *restrict room) {
  const void *data = r->input->data;
  int32_t mask = r->input_mask;
  int32_t zero = r->input_zero;
  switch (r->input->holder) {
  case HELD_AS_I8:
    for (size_t i = 0; i < count; i++) {
      room[i] = (((const int8_t *)data)[first + i] & mask) - zero;
    }
    return room;
  case HELD_AS_I16:
    for (size_t i = 0; i < count; i++) {
      room[i] = (((const int16_t *)data)[first + i] & mask) - zero;
    }
    return room;
  case HELD_AS_I32:
    return (const int32_t *)data + first;
  default:
    for (size_t i = 0; i < count; i++) {
      int64_t number = ((const int64_t *)data)[first + i];
      if (number < INT32_MIN || number > INT32_MAX) {
        return NULL;
      }
      room[i] = (int32_t)number;
    }
    return room;
  }
}

static void narrow(const Rescale *r, size_t first, size_t count, const int32_t *results) {
  const Cells output = *r->output;
  if (output.element == ELEMENT_I8 && !r->to_unsigned) {
    r->loops->clip_to_bytes((int8_t *)output.data + first, results, count);
    return;
  }
  int64_t least = r->to_unsigned ? 0 : least_of(output.element);
  int64_t most = least + 2 * most_of(output.element) + 1;
  for (size_t i = 0; i < count; i++) {
    set_integer(&output, first + i, clipped(results[i], least, most));
  }
}

static bool rescale_share(const void *context, Share share) {
  const Rescale *r = context;
  int32_t numbers[BLOCK];
  int32_t results[BLOCK];
  bool narrows = r->output->element != ELEMENT_I32;
  for (size_t first = share.begin * BLOCK; first < share.end * BLOCK; first += BLOCK) {
    Scaling scaling = r->scaling;
    scaling.end = at_most(r->input->count - first, BLOCK);
    scaling.numbers = widen(r, first, scaling.end, numbers);
    scaling.multipliers += first % r->channels;
    scaling.shifts += first % r->channels;
    scaling.results = narrows ? results : (int32_t *)r->output->data + first;
    if (!scaling.numbers || !r->loops->scale(&scaling)) {
      return false;
    }
    if (narrows) {
      narrow(r, first, scaling.end, results);
    }
  }
  return true;
}

static const int32_t *repeated(Step *s, const Rescale *r, const char *name) {
  const Cells *cells = operand(s, name);
  size_t count = at_most(r->channels + BLOCK, r->input->count);
  int32_t *numbers = spare_room(s, count, sizeof *numbers);
  for (size_t i = 0; numbers && i < r->channels; i++) {
    numbers[i] = (int32_t)integer_at(cells, i);
  }
  for (size_t done = r->channels; numbers && done < count; done *= 2) {
    memcpy(numbers + done, numbers, at_most(done, count - done) * sizeof *numbers);
  }
  return numbers;
}

static bool are_all_long(const Cells *shifts) {
  bool all = true;
  for (size_t i = 0; i < shifts->count; i++) {
    all &= integer_at(shifts, i) >= 32;
  }
  return all;
}

bool tuned_rescale(Step *s) {
  if (option(s, "rounding_mode") == ROUND_INEXACT) {
    return false;
  }
  Rescale r = {loops_for(s), operand(s, "input"), operand(s, "output")};
  bool from_unsigned = option(s, "input_unsigned");
  r.to_unsigned = option(s, "output_unsigned");
  r.input_mask = from_unsigned ? (int32_t)(2 * most_of(r.input->element) + 1) : -1;
  r.input_zero = (int32_t)extended_at(operand(s, "input_zp"), 0, from_unsigned);
  r.channels = option(s, "per_channel") ? last_extent(r.input) : 1;
  r.scaling = (Scaling){
      .multipliers = repeated(s, &r, "multiplier"),
      .shifts = repeated(s, &r, "shift"),
      .rounds_twice = option(s, "rounding_mode") == ROUND_DOUBLE,
      .all_long = are_all_long(operand(s, "shift")),
      .zero = (int32_t)extended_at(operand(s, "output_zp"), 0, r.to_unsigned),
  };
  size_t blocks = parts_of(r.input->count, BLOCK);
  return r.scaling.multipliers && r.scaling.shifts &&
         share_out(s, (Task){rescale_share, &r, blocks, shares_for(s, blocks, r.input->count)});
}
