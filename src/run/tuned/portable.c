// Loops that a compiler can turn into the vector instructions of any processor.
#include <math.h>
#include <string.h>

#include "run/kernels/scaling.h"
#include "run/tuned/loops.h"

static void widen_bytes(int16_t *restrict terms, const int8_t *bytes, size_t count, int16_t zero) {
  for (size_t i = 0; i < count; i++) {
    terms[i] = (int16_t)(bytes[i] - zero);
  }
}

static void interleave(char *restrict panel, const char *columns, size_t first, size_t words) {
  for (size_t word = first; word < words; word++) {
    for (size_t column = 0; column < TILE_WIDTH; column++) {
      memcpy(panel + (word * TILE_WIDTH + column) * WORD_SIZE,
             columns + (column * words + word) * WORD_SIZE, WORD_SIZE);
    }
  }
}

// The pragmas keep the loops over columns from being unrolled whole before they are vectorized.
static void multiply_integers(const Tile *tile) {
  const int16_t *panel = tile->panel;
  int32_t sums[TILE_HEIGHT][TILE_WIDTH];
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    memcpy(sums[row], tile->bias, sizeof sums[row]);
  }
  for (size_t word = 0; word < tile->words; word++) {
    int16_t firsts[TILE_WIDTH];
    int16_t seconds[TILE_WIDTH];
#pragma GCC unroll 2
    for (size_t column = 0; column < TILE_WIDTH; column++, panel += 2) {
      firsts[column] = panel[0];
      seconds[column] = panel[1];
    }
    for (size_t row = 0; row < TILE_HEIGHT; row++) {
      const int16_t *terms = (const int16_t *)tile->rows[row] + 2 * word;
#pragma GCC unroll 2
      for (size_t column = 0; column < TILE_WIDTH; column++) {
        sums[row][column] += terms[0] * firsts[column] + terms[1] * seconds[column];
      }
    }
  }
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    memcpy((int32_t *)tile->sums + row * tile->pitch, sums[row], sizeof sums[row]);
  }
}

static void multiply_floats(const Tile *tile) {
  const float *panel = tile->panel;
  const float *bias = tile->bias;
  float sums[TILE_HEIGHT][TILE_WIDTH] = {0};
  for (size_t word = 0; word < tile->words; word++, panel += TILE_WIDTH) {
    for (size_t row = 0; row < TILE_HEIGHT; row++) {
      float term = ((const float *)tile->rows[row])[word];
#pragma GCC unroll 4
      for (size_t column = 0; column < TILE_WIDTH; column++) {
        float product = term * panel[column];
        sums[row][column] += product;
      }
    }
  }
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    float *results = (float *)tile->sums + row * tile->pitch;
    for (size_t column = 0; column < TILE_WIDTH; column++) {
      results[column] = sums[row][column] + bias[column];
    }
  }
}

static void weigh_bytes(const Stack *stack) {
  const Stack s = *stack;
  const int32_t *bias = s.bias;
  int32_t *restrict sums = s.results;
  for (size_t c = s.first_channel; c < s.end_channel; c++) {
    sums[c] = bias[c];
  }
  for (size_t i = 0; i < s.layer_count; i++) {
    const int8_t *inputs = (const int8_t *)s.layers[i].inputs + s.offset;
    const int16_t *weights = s.layers[i].weights;
    for (size_t c = s.first_channel; c < s.end_channel; c++) {
      sums[c] += (int16_t)(inputs[c] - s.zero) * weights[c];
    }
  }
}

static void weigh_floats(const Stack *stack) {
  const Stack s = *stack;
  const float *bias = s.bias;
  float *restrict sums = s.results;
  for (size_t c = s.first_channel; c < s.end_channel; c++) {
    sums[c] = 0;
  }
  for (size_t i = 0; i < s.layer_count; i++) {
    const float *inputs = (const float *)s.layers[i].inputs + s.offset;
    const float *weights = s.layers[i].weights;
    for (size_t c = s.first_channel; c < s.end_channel; c++) {
      float product = inputs[c] * weights[c];
      sums[c] += product;
    }
  }
  for (size_t c = s.first_channel; c < s.end_channel; c++) {
    sums[c] += bias[c];
  }
}

static void largest_bytes(const Stack *stack) {
  const Stack s = *stack;
  int8_t *restrict largest = s.results;
  for (size_t c = s.first_channel; c < s.end_channel; c++) {
    largest[c] = INT8_MIN;
  }
  for (size_t i = 0; i < s.layer_count; i++) {
    const int8_t *inputs = (const int8_t *)s.layers[i].inputs + s.offset;
    for (size_t c = s.first_channel; c < s.end_channel; c++) {
      largest[c] = (int8_t)(inputs[c] > largest[c] ? inputs[c] : largest[c]);
    }
  }
}

static void largest_floats(const Stack *stack) {
  const Stack s = *stack;
  float *restrict largest = s.results;
  for (size_t c = s.first_channel; c < s.end_channel; c++) {
    largest[c] = s.ignores_nan ? NAN : -INFINITY;
  }
  for (size_t i = 0; i < s.layer_count; i++) {
    const float *inputs = (const float *)s.layers[i].inputs + s.offset;
    for (size_t c = s.first_channel; c < s.end_channel; c++) {
      bool forced = isnan(s.ignores_nan ? largest[c] : inputs[c]);
      largest[c] = inputs[c] > largest[c] || forced ? inputs[c] : largest[c];
    }
  }
}

static bool scale(const Scaling *scaling) {
  const Scaling s = *scaling;
  bool taken = true;
  for (size_t i = s.first; i < s.end; i++) {
    Scale own = {s.multipliers[i], s.shifts[i]};
    taken &= scale_takes(own, s.numbers[i]);
    s.results[i] = (int32_t)(scaled(own, s.numbers[i], s.rounds_twice) + s.zero);
  }
  return taken;
}

static void clip_to_bytes(int8_t *restrict bytes, const int32_t *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    int32_t raised = numbers[i] < INT8_MIN ? INT8_MIN : numbers[i];
    bytes[i] = (int8_t)(raised > INT8_MAX ? INT8_MAX : raised);
  }
}

// Not every set of vector instructions has the minimum of signed bytes, so their signs are flipped.
static void clamp_bytes(int8_t *restrict outputs, const int8_t *inputs, size_t count, int8_t least,
                        int8_t most) {
  enum { SIGN_BIT = 0x80 };
  uint8_t low = (uint8_t)(least + SIGN_BIT);
  uint8_t high = (uint8_t)(most + SIGN_BIT);
  for (size_t i = 0; i < count; i++) {
    uint8_t flipped = (uint8_t)(inputs[i] + SIGN_BIT);
    uint8_t raised = flipped < low ? low : flipped;
    uint8_t clamped = raised < high ? raised : high;
    outputs[i] = (int8_t)(clamped - SIGN_BIT);
  }
}

const Loops portable_loops = {
    widen_bytes, interleave,    multiply_integers, multiply_floats,
    weigh_bytes, weigh_floats,  largest_bytes,     largest_floats,
    scale,       clip_to_bytes, clamp_bytes,
};
