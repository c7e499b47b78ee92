// The inner loops of a run. They are written once, in bodies/, and compiled once for each set of
// instructions and each width of lanes, in sets/. Narrow lanes are int32_t and float, and wide ones
// int64_t and double. The sets are AVX-512 with VNNI, AVX2 with FMA and F16C, and one for any
// processor with 16-byte vectors. Sums of products are in float32, in the specification's order,
// and fused except by the portable set on x86.
#ifndef NNVET_RUN_LOOPS_LOOPS_H
#define NNVET_RUN_LOOPS_LOOPS_H

#include "run/floats.h"

// How elements lie in memory.
typedef enum {
  HELD_AS_I8,
  HELD_AS_I16,
  HELD_AS_I32,
  HELD_AS_I64,
  HELD_AS_F32,
  HELD_AS_F64,
  HOLDER_COUNT
} Holder;

// Elementwise loops.

// The settings of an operator. Each loop reads the few that it needs.
typedef struct {
  int64_t least; // of an integer result
  int64_t most;
  double low; // of a real result
  double high;
  int64_t input_mask; // of the bits that are not copies of a sign
  int64_t input_zero;
  int64_t output_zero;
  int64_t count;     // of a mean's terms, or the steps between two pixels
  const void *table; // of int8_t or int16_t
  Element element;   // of the result
  int32_t bits;      // likewise
  int32_t multiplier;
  int32_t shift;
  int32_t slack; // of inexact rounding: -1 for the least result that it allows, 1 for the greatest
  bool ignores_nan;
  bool rounds;
  bool rounds_twice;
  bool checks_reach;
  bool has_short_shift; // below 32
  bool has_long_shift;
} Knobs;

enum { MOST_INPUTS = 3 };

// No input overlaps the results.
typedef struct {
  const void *inputs[MOST_INPUTS];
  void *results;
  size_t count;
  const Knobs *knobs;
} Batch;

// Returns false if an element breaks a REQUIRE. The results then mean nothing.
typedef bool (*Loop)(const Batch *batch);

// An integer lane holds its element with the sign extended, and a bool as 0 or 1.
typedef enum {
  NO_OPERATION,
  DO_COPY,
  DO_ADD,
  DO_SUBTRACT,
  DO_MULTIPLY,
  DO_MULTIPLY_AND_SHIFT,
  DO_DIVIDE,
  DO_POWER,
  DO_MAXIMUM,
  DO_MINIMUM,
  DO_AND,
  DO_OR,
  DO_XOR,
  DO_SHIFT_LEFT,
  DO_SHIFT_SIGNED,
  DO_SHIFT_UNSIGNED,
  DO_EQUAL,
  DO_GREATER,
  DO_GREATER_EQUAL,
  DO_SELECT,
  DO_ABS,
  DO_NEGATE,
  DO_INVERT,
  DO_NOT,
  DO_CLZ,
  DO_CLAMP,
  DO_CEIL,
  DO_FLOOR,
  DO_RECIPROCAL,
  DO_RSQRT,
  DO_EXP,
  DO_LOG,
  DO_SIN,
  DO_COS,
  DO_ERF,
  DO_TANH,
  DO_SIGMOID,
  DO_LOOK_UP,
  DO_INTERPOLATE,
  DO_RESCALE,
  DO_RESCALE_INEXACTLY,
  DO_MEAN,
  DO_BLEND, // of two inputs, by the third's share of the second
  DO_TO_BOOL,
  DO_TO_INTEGER,
  DO_TO_REAL,
  DO_WRAP, // keeps the bits that the result's type has
  OPERATION_COUNT
} LaneOperation;

// Reductions.

typedef enum {
  FOLD_SUM,
  FOLD_PRODUCT,
  FOLD_MAX,
  FOLD_MIN,
  FOLD_ARGMAX,
  FOLD_ARGMIN,
  FOLD_COUNT
} Folding;

// Rows of `count` lanes, which go into as many totals, one row after another.
typedef struct {
  const void *rows;
  size_t row_count;
  size_t pitch; // in lanes
  size_t count;
  void *totals;
  int32_t *places; // of the rows that have given the totals, in FOLD_ARGMAX and FOLD_ARGMIN
  int32_t first_place;
  bool ignores_nan;
} Fold;

// Returns false if a partial sum does not fit.
typedef bool (*FoldLoop)(const Fold *fold);

// Sums over windows. None is checked for overflow, and each keeps the order of its terms.

// A word is a lane: one real term, two int16_t terms, or four bytes. A panel has up to
// `panel_vectors` vectors of columns for each word.
enum { TILE_HEIGHT = 6, STACK_HEIGHT = 4 };

// Terms that lie side by side in each row of a matrix product.
typedef struct {
  size_t offset; // from the row's start, in bytes
  size_t word;   // of the panel
  int32_t shift; // of the products, in long sums
} TermRun;

typedef struct {
  size_t terms; // offsets in bytes
  size_t sums;
} Row;

// All rows of a matrix product, by one panel of its columns.
typedef struct {
  const char *terms;
  const Row *rows; // with the last one repeated up to a multiple of TILE_HEIGHT
  size_t row_count;
  const TermRun *runs;
  size_t run_count;
  size_t run_words;
  const void *panel; // [word][column]
  size_t vectors;
  const void *bias; // a lane for each column; long sums have none
  char *sums;
} Product;

// Pixels whose channels are kept apart. Whole vectors are read and written, so all have room for
// one more, and the sums for STACK_HEIGHT more pixels.
typedef struct {
  const char *terms;
  const Row *pixels; // in order, with the last one repeated up to a multiple of STACK_HEIGHT
  size_t pixel_count;
  const TermRun *taps;
  size_t tap_count;
  size_t channels;
  const void *weights; // [tap][channel], at `word` lanes; an integer has 16 bits and no sign above
  const void *start;   // a lane that each result starts from
  const void *bias;    // a lane for each channel
  bool ignores_nan;
  char *sums;
} Stack;

// Copies.

// Rows of items. They are contiguous where they go. Distances are in items.
typedef struct {
  char *to;
  const char *from;
  size_t item_size;
  size_t rows;
  size_t columns;
  ptrdiff_t to_pitch;
  ptrdiff_t from_pitch;
  ptrdiff_t from_step;
} Plane;

// Rows of bytes, of which one side is contiguous, and the other chosen by a lane for each row.
typedef struct {
  char *to;
  const char *from;
  size_t row_size;
  const void *indices;
  size_t count;
} Picks;

// The tables.

// For lanes of one kind and width. What the kind lacks is NULL.
typedef struct {
  Loop operations[OPERATION_COUNT];
  FoldLoop folds[FOLD_COUNT];
  void (*multiply)(const Product *product);
  void (*weigh)(const Stack *stack);
  void (*take_largest)(const Stack *stack);
  // Whether all are from `least` to `most`, or are finite.
  bool (*all_within)(const void *lanes, size_t count, int64_t least, int64_t most);
  void (*gather)(const Picks *picks);
  void (*scatter)(const Picks *picks);
} LaneLoops;

typedef struct {
  size_t vector_size;
  size_t panel_vectors;
  bool fuses; // a product of reals with its sum, so that the two are rounded once
  const LaneLoops *lanes[HOLDER_COUNT];
  // From one holder to another. Integers lose their input_zero, and keep their low bits.
  Loop convert[HOLDER_COUNT][HOLDER_COUNT];
  // Between f32 and narrow floats, or their bits at any alignment.
  Loop round_floats;
  Loop pack_floats;
  Loop unpack_floats;
  // An int16_t is 256 times the first and the second.
  Loop high_bytes;
  Loop low_bytes;
  // Of pairs, into int64_t sums. One of two factors has at most 8 bits besides its sign.
  void (*multiply_long)(const Product *product);
  // Of unsigned bytes in the rows and signed ones in the panel, or NULL if that is no quicker.
  void (*multiply_bytes)(const Product *product);
  Loop unsign_bytes; // adds 128
  int32_t (*total_of_bytes)(const int8_t *bytes, size_t count);
  void (*copy_plane)(const Plane *plane);
} Loops;

// The best that the processor runs, and that NNVET_VECTORS allows.
const Loops *best_loops(void);

static inline void convert_items(const Loops *loops, void *to, Holder to_holder, const void *from,
                                 Holder from_holder, size_t count) {
  static const Knobs none = {0};
  loops->convert[from_holder][to_holder](&(Batch){{from}, to, count, &none});
}

#endif
