// The inner loops of the tuned paths, once in portable C and once for each set of instructions.
// Lanes are output channels, so each sum keeps the plain kernel's order. No loop fuses a product
// with a sum, and none checks a sum for overflow.
#ifndef NNVET_RUN_TUNED_LOOPS_H
#define NNVET_RUN_TUNED_LOOPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A word is a float, or two consecutive integer terms as int16_t, less their zero point. A sum or a
// bias is a float or an int32_t.
enum { WORD_SIZE = 4, TILE_HEIGHT = 6, TILE_WIDTH = 16, MANY_CHANNELS = 32 };

// A block of a matrix product.
typedef struct {
  const void *rows[TILE_HEIGHT];
  const void *panel; // [word][column]
  size_t words;
  const void *bias;
  void *sums;
  size_t pitch; // of the sums' rows, in sums
} Tile;

// The channels of an input pixel, and their weights, which are floats or int16_t.
typedef struct {
  const void *inputs;
  const void *weights;
} Layer;

// The pixels that go into one output pixel, channel by channel. A maximum has at least one.
typedef struct {
  const Layer *layers;
  size_t layer_count;
  size_t offset; // of all their inputs, in elements
  size_t first_channel;
  size_t end_channel;
  int16_t zero; // of the inputs
  bool ignores_nan;
  const void *bias;
  void *results;
} Stack;

// Numbers with a scale each.
typedef struct {
  const int32_t *numbers;
  const int32_t *multipliers;
  const int32_t *shifts;
  int32_t *results;
  size_t first;
  size_t end;
  bool rounds_twice;
  bool all_long; // no shift is below 32
  int32_t zero;  // of the results
} Scaling;

typedef struct {
  void (*widen_bytes)(int16_t *terms, const int8_t *bytes, size_t count, int16_t zero);
  // Makes a panel of TILE_WIDTH columns that lie one after another, from word `first` on.
  void (*interleave)(char *panel, const char *columns, size_t first, size_t words);
  void (*multiply_integers)(const Tile *tile);
  void (*multiply_floats)(const Tile *tile);
  void (*weigh_bytes)(const Stack *stack);
  void (*weigh_floats)(const Stack *stack);
  void (*largest_bytes)(const Stack *stack);
  void (*largest_floats)(const Stack *stack);
  // Returns false if a number is beyond the reach of its scale.
  bool (*scale)(const Scaling *scaling);
  void (*clip_to_bytes)(int8_t *bytes, const int32_t *numbers, size_t count);
  void (*clamp_bytes)(int8_t *outputs, const int8_t *inputs, size_t count, int8_t least,
                      int8_t most);
  // These are NULL unless vectors are wide enough to gain by them.
  void (*multiply_two_panels)(const Tile *tile); // of integers, which follow each other
  void (*weigh_many_bytes)(const Stack *stack);  // in MANY_CHANNELS or more
} Loops;

extern const Loops portable_loops;
// These change nothing if the processor lacks the instructions.
void take_avx2_loops(Loops *loops);
void take_avx512_loops(Loops *loops);

#endif
