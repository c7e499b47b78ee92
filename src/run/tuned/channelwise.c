// DEPTHWISE_CONV2D and the pools, which keep channels apart. Each job is one output pixel. A mean
// is a depthwise sum whose weights are all 1.
#include "run/kernels/scaling.h"
#include "run/kernels/window.h"
#include "run/tuned/rescale.h"
#include "run/tuned/terms.h"

enum { TERMS_PER_EFFORT = 4, MOST_PIXELS_PER_OUTPUT = 16, CACHE_LINE = 64 };

typedef struct {
  Window window;
  Factor input;
  const Cells *output;
  void (*combine)(const Stack *stack);
  Stack stack; // what all pixels have in common
  const char *weights;
  size_t tap_size; // in the weights
  bool averages;
  int64_t output_zero;
  const Rescale *rescale; // that takes the sums, or NULL
  char *room;             // for each share: layers, then sums
} Channelwise;

// Sums gather until they fill a block of the RESCALE.
static size_t share_size(const Channelwise *c) {
  size_t sums = last_extent(c->output) + (c->rescale ? RESCALE_BLOCK : 0);
  size_t size = most_taps(&c->window) * sizeof(Layer) + sums * WORD_SIZE;
  return parts_of(size, CACHE_LINE) * CACHE_LINE;
}

static void store_means(const Channelwise *c, const Stack *stack, size_t first) {
  size_t channels = stack->end_channel;
  if (holds_reals(c->output)) {
    const float *sums = stack->results;
    for (size_t i = 0; i < channels; i++) {
      set_real(c->output, first + i, sums[i] / (double)stack->layer_count);
    }
    return;
  }
  const int32_t *sums = stack->results;
  int8_t *restrict means = (int8_t *)c->output->data + first;
  Scale scale = scale_dividing_by((uint32_t)stack->layer_count);
  for (size_t i = 0; i < channels; i++) {
    means[i] = (int8_t)clipped(scaled(scale, sums[i], false) + c->output_zero, INT8_MIN, INT8_MAX);
  }
}

static void list_layers(const Channelwise *c, const Patch *patch, Layer *layers) {
  size_t pixel_size = last_extent(c->output) * holder_size(c->input.cells.holder);
  for (Taps taps = taps_of(patch); taps.left > 0; taps_advance(&taps)) {
    *layers++ = (Layer){(const char *)c->input.cells.data + taps.pixel * pixel_size,
                        c->weights ? c->weights + taps.tap * c->tap_size : NULL};
  }
}

// Along a row, the layers stay the same but for an offset, until other taps lie on the input.
static bool combine_share(const void *context, Share share) {
  const Channelwise *c = context;
  size_t channels = last_extent(c->output);
  size_t output_size = channels * holder_size(c->output->holder);
  Layer *layers = (void *)(c->room + share.number * share_size(c));
  int32_t *sums = (void *)(layers + most_taps(&c->window));
  size_t gathered = 0;
  bool keeps_sums = c->rescale || c->averages;
  char *output = c->output->data;
  Stack stack = c->stack;
  stack.layers = layers;
  Patch patch = patch_at(&c->window, share.begin);
  Overlap listed = {0};
  for (size_t pixel = share.begin; pixel < share.end; pixel++, patch_advance(&patch)) {
    Overlap across = patch.overlaps[ACROSS];
    if (pixel == share.begin || patch.position[ACROSS] == 0 || across.count != listed.count ||
        across.first_tap != listed.first_tap) {
      list_layers(c, &patch, layers);
      listed = across;
    }
    stack.offset = (across.first_pixel - listed.first_pixel) * channels;
    stack.layer_count = patch_size(&patch);
    stack.results = keeps_sums ? (void *)(sums + gathered) : output + pixel * output_size;
    c->combine(&stack);
    if (c->rescale) {
      gathered += channels;
      bool full = gathered + channels > RESCALE_BLOCK || pixel + 1 == share.end;
      if (full && !rescale_sums(c->rescale, sums, (pixel + 1) * channels - gathered, gathered)) {
        return false;
      }
      gathered = full ? 0 : gathered;
    } else if (c->averages) {
      store_means(c, &stack, pixel * channels);
    } else if (c->weights && needs_rounding(c->output)) {
      round_sums(c->output, pixel * channels, channels);
    }
  }
  return true;
}

static bool combine(Step *s, Channelwise *c) {
  size_t pixels = c->output->count / last_extent(c->output);
  uint64_t effort = (uint64_t)c->output->count * most_taps(&c->window) / TERMS_PER_EFFORT;
  unsigned shares = shares_for(s, pixels, effort);
  c->stack.end_channel = last_extent(c->output);
  c->stack.zero = (int16_t)c->input.zero;
  c->rescale = rescale_after(s);
  c->room = spare_room(s, shares, share_size(c));
  return c->room && share_out(s, (Task){combine_share, c, pixels, shares});
}

// The limit on sizes keeps share_size from overflowing.
static bool is_taken(const Channelwise *c) {
  Holder holder = c->input.cells.holder;
  size_t most = SIZE_MAX / 4 / sizeof(Layer);
  return (holder == HELD_AS_I8 || holder == HELD_AS_F32) && most_taps(&c->window) < most &&
         last_extent(c->output) < most;
}

static bool weigh(Step *s, Channelwise *c, const Factor *weight, const Cells *bias) {
  bool real = holds_reals(c->output);
  if (!real && most_taps(&c->window) > safe_term_count(&c->input, weight, bias)) {
    return false;
  }
  const Loops *loops = loops_for(s);
  c->combine = real ? loops->weigh_floats : loops->weigh_bytes;
  if (!real && loops->weigh_many_bytes && last_extent(c->output) >= MANY_CHANNELS) {
    c->combine = loops->weigh_many_bytes;
  }
  c->stack.bias = spread_bias(s, bias, last_extent(c->output));
  return c->weights && c->stack.bias && combine(s, c);
}

// Gives the input a channel for each of the output's, unless strides pass over most of it.
static bool repeat_channels(Step *s, Channelwise *c, size_t copies) {
  Cells *input = &c->input.cells;
  size_t size = holder_size(input->holder);
  bool worthwhile = input->count / MOST_PIXELS_PER_OUTPUT <= c->output->count / copies;
  char *repeated = worthwhile ? spare_room(s, input->count, copies * size) : NULL;
  if (!repeated) {
    return false;
  }
  for (size_t i = 0; i < input->count; i++) {
    for (size_t j = i * copies; j < (i + 1) * copies; j++) {
      if (holds_reals(input)) {
        ((float *)repeated)[j] = ((const float *)input->data)[i];
      } else {
        repeated[j] = ((const char *)input->data)[i];
      }
    }
  }
  input->data = repeated;
  return true;
}

bool tuned_depthwise(Step *s) {
  Channelwise c = {convolution_window(s, 0), factor_of(s, "input", "input_zp"),
                   operand(s, "output")};
  Factor weight = factor_of(s, "weight", "weight_zp");
  size_t copies = last_extent(&weight.cells);
  if (!is_taken(&c) || (copies > 1 && !repeat_channels(s, &c, copies))) {
    return false;
  }
  char *weights = spare_room(s, weight.cells.count, term_size(&weight));
  if (weights) {
    copy_terms(loops_for(s), weights, &weight, (Line){0, 1}, weight.cells.count);
  }
  c.weights = weights;
  c.tap_size = last_extent(c.output) * term_size(&weight);
  return weigh(s, &c, &weight, operand(s, "bias"));
}

bool tuned_average(Step *s) {
  Channelwise c = {pool_window(s), factor_of(s, "input", "input_zp"), operand(s, "output")};
  if (!is_taken(&c)) {
    return false;
  }
  void *ones = spare_room(s, last_extent(c.output), term_size(&c.input));
  for (size_t i = 0; ones && i < last_extent(c.output); i++) {
    if (holds_reals(c.output)) {
      ((float *)ones)[i] = 1;
    } else {
      ((int16_t *)ones)[i] = 1;
    }
  }
  c.weights = ones;
  c.averages = true;
  c.output_zero = factor_of(s, "output", "output_zp").zero;
  return weigh(s, &c, NULL, NULL);
}

bool tuned_maximum(Step *s) {
  Channelwise c = {pool_window(s), factor_of(s, "input", NULL), operand(s, "output")};
  c.combine = holds_reals(c.output) ? loops_for(s)->largest_floats : loops_for(s)->largest_bytes;
  c.stack.ignores_nan = option(s, "nan_mode") == NAN_IGNORE;
  return is_taken(&c) && combine(s, &c);
}
