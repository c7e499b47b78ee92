// RESCALE with exact rounding. Each job widens a block of elements to i32, scales it, and narrows
// it again. A 16-bit multiplier has a longer reach than the loops check for, so the plain kernel
// may still succeed.
#include "run/tuned/rescale.h"

#include "run/kernels/dot.h"
#include "run/kernels/scaling.h"
#include "run/machine.h"

struct Rescale {
  const Loops *loops;
  const Cells *input;
  const Cells *output;
  int32_t input_mask; // of the bits that are not copies of a sign
  int32_t input_zero;
  bool to_unsigned;
  size_t channels;
  Scaling scaling; // its scales go on past the last channel, so a block can start at any
};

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
      if (!fits_i32(number)) {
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

static bool scale_block(const Rescale *r, const int32_t *numbers, size_t first, size_t count) {
  _Alignas(VECTOR_ALIGNMENT) int32_t results[RESCALE_BLOCK];
  bool narrows = r->output->element != ELEMENT_I32;
  Scaling scaling = r->scaling;
  scaling.numbers = numbers;
  scaling.end = count;
  scaling.multipliers += first % r->channels;
  scaling.shifts += first % r->channels;
  scaling.results = narrows ? results : (int32_t *)r->output->data + first;
  if (!r->loops->scale(&scaling)) {
    return false;
  }
  if (narrows) {
    narrow(r, first, count, results);
  }
  return true;
}

bool rescale_sums(const Rescale *r, const int32_t *sums, size_t first, size_t count) {
  for (size_t done = 0; done < count; done += RESCALE_BLOCK) {
    if (!scale_block(r, sums + done, first + done, at_most(count - done, RESCALE_BLOCK))) {
      return false;
    }
  }
  return true;
}

static bool rescale_share(const void *context, Share share) {
  const Rescale *r = context;
  int32_t room[RESCALE_BLOCK];
  for (size_t block = share.begin; block < share.end; block++) {
    size_t first = block * RESCALE_BLOCK;
    size_t count = at_most(r->input->count - first, RESCALE_BLOCK);
    const int32_t *numbers = widen(r, first, count, room);
    if (!numbers || !scale_block(r, numbers, first, count)) {
      return false;
    }
  }
  return true;
}

static const int32_t *repeated(Step *s, const Rescale *r, const char *name) {
  const Cells *cells = operand(s, name);
  size_t count = at_most(r->channels + RESCALE_BLOCK, r->input->count);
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

static bool prepare(Step *s, Rescale *r) {
  if (option(s, "rounding_mode") == ROUND_INEXACT) {
    return false;
  }
  *r = (Rescale){loops_for(s), operand(s, "input"), operand(s, "output")};
  bool from_unsigned = option(s, "input_unsigned");
  r->to_unsigned = option(s, "output_unsigned");
  r->input_mask = from_unsigned ? (int32_t)(2 * most_of(r->input->element) + 1) : -1;
  r->input_zero = (int32_t)extended_at(operand(s, "input_zp"), 0, from_unsigned);
  r->channels = option(s, "per_channel") ? last_extent(r->input) : 1;
  r->scaling = (Scaling){
      .multipliers = repeated(s, r, "multiplier"),
      .shifts = repeated(s, r, "shift"),
      .rounds_twice = option(s, "rounding_mode") == ROUND_DOUBLE,
      .all_long = are_all_long(operand(s, "shift")),
      .zero = (int32_t)extended_at(operand(s, "output_zp"), 0, r->to_unsigned),
  };
  return r->scaling.multipliers && r->scaling.shifts;
}

bool tuned_rescale(Step *s) {
  Rescale r;
  if (!prepare(s, &r)) {
    return false;
  }
  size_t blocks = parts_of(r.input->count, RESCALE_BLOCK);
  return share_out(s, (Task){rescale_share, &r, blocks, shares_for(s, blocks, r.input->count)});
}

const Rescale *rescale_after(Step *s) { return s->rescale; }

bool tuned_with_rescale(TunedPath path, Step *s, Step *rescale) {
  Rescale r;
  s->rescale = &r;
  bool taken = prepare(rescale, &r) && path(s);
  s->rescale = NULL;
  return taken;
}
