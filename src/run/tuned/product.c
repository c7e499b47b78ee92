// MATMUL and the dense convolutions as matrix products. A convolution's row is the patch of one
// output pixel, and its column the weights of one output channel. Each job multiplies a band of
// rows by a group of columns, both packed so that they stay in the cache.
#include <math.h>

#include "run/kernels/window.h"
#include "run/tuned/rescale.h"
#include "run/tuned/terms.h"

enum {
  BAND_HEIGHT = 4 * TILE_HEIGHT,
  TWO_TILES = 2 * TILE_WIDTH,
  GROUP_WORDS = 1 << 15,
  LONGEST_SUM = 1 << 18,   // which limits the room for packing
  MOST_TAPS_PER_USED = 32, // beyond this, the plain kernel gains more by skipping padding
  WORDS_PER_EFFORT = 8,
};

typedef struct {
  Factor left;
  Factor right;
  const Cells *output;
  const Window *window; // NULL if the rows lie in `left` as they are
  bool is_matmul;
  size_t height; // of one matrix
  size_t width;
  size_t depth;
  const Cells *bias; // NULL for none
  // The rest is worked out from that.
  const Loops *loops;
  const Rescale *rescale; // that takes the sums, or NULL
  void (*multiply)(const Tile *tile);
  void (*multiply_two)(const Tile *tile); // panels at once, or NULL
  size_t words;
  size_t safe_words; // of a sum that is wider than a word
  size_t group_width;
  const char *spread_bias; // zeros, for wide sums
  char *room;              // for each share: a group, a band, then their sums if they are rescaled
} Product;

// Rows are numbered through all matrices.
typedef struct {
  size_t row;
  size_t column;
  size_t height;
  size_t width;
} Block;

// Where the sums of a block go, if they are words.
typedef struct {
  char *first;
  size_t pitch; // in sums
} Sums;

static bool has_wide_sums(const Product *p) { return p->output->holder == HELD_AS_I64; }
static size_t row_size(const Product *p) { return p->words * WORD_SIZE; }

static size_t share_size(const Product *p) {
  size_t sums = p->rescale ? BAND_HEIGHT * p->group_width : 0;
  return (p->group_width + BAND_HEIGHT) * row_size(p) + sums * WORD_SIZE;
}

// For lines that follow each other. The last word of a row may have only one term.
static void pack_lines(const Product *p, char *rows, const Factor *factor, Line line,
                       size_t count) {
  if (line.step == 1 && p->depth * term_size(factor) == row_size(p)) {
    copy_terms(p->loops, rows, factor, line, count * p->depth);
    return;
  }
  for (size_t i = 0; i < count; i++, rows += row_size(p), line.at += p->depth) {
    memset(rows + row_size(p) - WORD_SIZE, 0, WORD_SIZE);
    copy_terms(p->loops, rows, factor, line, p->depth);
  }
}

// The last panel is filled up with copies of the last column.
static void pack_group(const Product *p, Block block, char *group, char *spare) {
  size_t start = p->is_matmul ? matrix_start(&p->right.cells, p->output, block.row / p->height) : 0;
  for (size_t first = 0; first < block.width; first += TILE_WIDTH) {
    for (size_t i = 0; i < TILE_WIDTH; i++) {
      size_t column = at_most(block.column + first + i, p->width - 1);
      Line line = p->is_matmul ? (Line){start + column, p->width} : (Line){column * p->depth, 1};
      pack_lines(p, spare + i * row_size(p), &p->right, line, 1);
    }
    p->loops->interleave(group + first * row_size(p), spare, 0, p->words);
  }
}

// Taps along the width are copied together if they lie on neighbouring pixels.
static void pack_patch(const Product *p, Patch patch, char *row) {
  size_t channels = last_extent(&p->left.cells);
  size_t count = channels;
  Overlap *across = &patch.overlaps[ACROSS];
  if (!p->window->transposed && p->window->axes[ACROSS].dilation == 1 && across->count > 0) {
    count *= across->count;
    across->count = 1;
  }
  for (Taps taps = taps_of(&patch); taps.left > 0; taps_advance(&taps)) {
    copy_terms(p->loops, row + taps.tap * channels * term_size(&p->left), &p->left,
               (Line){taps.pixel * channels, 1}, count);
  }
}

// Returns the rows, which need no packing if they are floats that lie in `left` as they are.
static const char *pack_band(const Product *p, Block block, char *band) {
  if (p->window) {
    memset(band, 0, block.height * row_size(p));
    Patch patch = patch_at(p->window, block.row);
    for (size_t i = 0; i < block.height; i++, patch_advance(&patch)) {
      pack_patch(p, patch, band + i * row_size(p));
    }
    return band;
  }
  size_t start = p->is_matmul ? matrix_start(&p->left.cells, p->output, block.row / p->height) : 0;
  start += block.row % p->height * p->depth;
  if (holds_reals(p->output)) {
    return (const char *)p->left.cells.data + start * sizeof(float);
  }
  pack_lines(p, band, &p->left, (Line){start, 1}, block.height);
  return band;
}

static void multiply_narrow(const Product *p, Tile *tile, Block block, Sums sums) {
  bool whole = block.height == TILE_HEIGHT && block.width == TILE_WIDTH;
  union {
    int32_t integers[TILE_HEIGHT][TILE_WIDTH];
    float floats[TILE_HEIGHT][TILE_WIDTH];
  } edge;
  tile->sums = whole ? (void *)sums.first : &edge;
  tile->pitch = whole ? sums.pitch : TILE_WIDTH;
  p->multiply(tile);
  for (size_t i = 0; !whole && i < block.height; i++) {
    memcpy(sums.first + i * sums.pitch * WORD_SIZE, edge.integers[i], block.width * WORD_SIZE);
  }
  tile->sums = NULL;
}

// An i48 is summed in stretches that fit i32.
static void multiply_wide(const Product *p, Tile tile, Block block) {
  int32_t stretch[TILE_HEIGHT][TILE_WIDTH];
  int64_t sums[TILE_HEIGHT][TILE_WIDTH] = {0};
  tile.sums = stretch;
  tile.pitch = TILE_WIDTH;
  for (size_t left = p->words; left > 0; left -= tile.words) {
    tile.words = at_most(left, p->safe_words);
    p->multiply(&tile);
    tile.panel = (const char *)tile.panel + tile.words * TILE_WIDTH * WORD_SIZE;
    for (size_t i = 0; i < TILE_HEIGHT; i++) {
      tile.rows[i] = (const char *)tile.rows[i] + tile.words * WORD_SIZE;
      for (size_t j = 0; j < TILE_WIDTH; j++) {
        sums[i][j] += stretch[i][j];
      }
    }
  }
  for (size_t j = 0; j < block.width; j++) {
    int64_t bias = p->bias ? integer_at(p->bias, p->bias->count > 1 ? block.column + j : 0) : 0;
    for (size_t i = 0; i < block.height; i++) {
      set_integer(p->output, (block.row + i) * p->width + block.column + j, sums[i][j] + bias);
    }
  }
}

// The last tile is filled up with copies of the last row.
static void multiply_block(const Product *p, Block block, const char *group, const char *band,
                           Sums sums) {
  for (size_t row = 0; row < block.height; row += TILE_HEIGHT) {
    Tile tile = {.words = p->words};
    for (size_t i = 0; i < TILE_HEIGHT; i++) {
      tile.rows[i] = band + at_most(row + i, block.height - 1) * row_size(p);
    }
    size_t column = 0;
    if (p->multiply_two && row + TILE_HEIGHT <= block.height) {
      for (; column + TWO_TILES <= block.width; column += TWO_TILES) {
        tile.panel = group + column * row_size(p);
        tile.bias = p->spread_bias + (block.column + column) * WORD_SIZE;
        tile.sums = sums.first + (row * sums.pitch + column) * WORD_SIZE;
        tile.pitch = sums.pitch;
        p->multiply_two(&tile);
      }
    }
    for (; column < block.width; column += TILE_WIDTH) {
      Block part = {block.row + row, block.column + column,
                    at_most(block.height - row, TILE_HEIGHT),
                    at_most(block.width - column, TILE_WIDTH)};
      tile.panel = group + column * row_size(p);
      tile.bias = p->spread_bias + part.column * WORD_SIZE;
      if (has_wide_sums(p)) {
        multiply_wide(p, tile, part);
      } else {
        char *first = sums.first + (row * sums.pitch + column) * WORD_SIZE;
        multiply_narrow(p, &tile, part, (Sums){first, sums.pitch});
      }
    }
  }
  for (size_t row = block.row; needs_rounding(p->output) && row < block.row + block.height; row++) {
    round_sums(p->output, row * p->width + block.column, block.width);
  }
}

static Sums sums_for(const Product *p, Block block, char *spare) {
  if (p->rescale) {
    return (Sums){spare, block.width};
  }
  return (Sums){(char *)p->output->data + (block.row * p->width + block.column) * WORD_SIZE,
                p->width};
}

static bool rescale_block(const Product *p, Block block, const int32_t *sums) {
  size_t first = block.row * p->width + block.column;
  if (block.width == p->width) {
    return rescale_sums(p->rescale, sums, first, block.height * block.width);
  }
  for (size_t i = 0; i < block.height; i++) {
    if (!rescale_sums(p->rescale, sums + i * block.width, first + i * p->width, block.width)) {
      return false;
    }
  }
  return true;
}

// Jobs go through the bands, then the groups, then the matrices.
static bool multiply_share(const void *context, Share share) {
  const Product *p = context;
  char *group = p->room + share.number * share_size(p);
  char *band = group + p->group_width * row_size(p);
  void *spare = band + BAND_HEIGHT * row_size(p);
  size_t bands = parts_of(p->height, BAND_HEIGHT);
  size_t groups = parts_of(p->width, p->group_width);
  for (size_t job = share.begin; job < share.end; job++) {
    size_t row = job % bands * BAND_HEIGHT;
    size_t column = job / bands % groups * p->group_width;
    Block block = {job / bands / groups * p->height + row, column,
                   at_most(p->height - row, BAND_HEIGHT),
                   at_most(p->width - column, p->group_width)};
    if (job == share.begin || row == 0) {
      pack_group(p, block, group, band);
    }
    multiply_block(p, block, group, pack_band(p, block, band), sums_for(p, block, spare));
    if (p->rescale && !rescale_block(p, block, spare)) {
      return false;
    }
  }
  return true;
}

static bool cannot_overflow(Product *p) {
  if (!has_wide_sums(p)) {
    return p->depth <= safe_term_count(&p->left, &p->right, p->bias);
  }
  size_t safe_terms = safe_term_count(&p->left, &p->right, NULL);
  p->safe_words = safe_terms / 2;
  if (p->safe_words == 0) {
    return false;
  }
  int64_t room = most_of(ELEMENT_I48) - (int64_t)parts_of(p->depth, safe_terms) * INT32_MAX;
  for (size_t i = 0; p->bias && i < p->bias->count; i++) {
    if (integer_at(p->bias, i) > room || integer_at(p->bias, i) < -room) {
      return false;
    }
  }
  return room >= 0;
}

static bool multiply(Step *s, Product *p) {
  bool real = holds_reals(p->output);
  if (p->output->holder == HELD_AS_F64 || p->depth < 1 || p->depth > LONGEST_SUM ||
      (!real && !cannot_overflow(p))) {
    return false;
  }
  p->loops = loops_for(s);
  p->rescale = rescale_after(s);
  p->multiply = real ? p->loops->multiply_floats : p->loops->multiply_integers;
  p->multiply_two = real || has_wide_sums(p) ? NULL : p->loops->multiply_two_panels;
  p->words = real ? p->depth : parts_of(p->depth, 2);
  size_t panels = parts_of(p->width, TILE_WIDTH);
  size_t groups = parts_of(panels, parts_of(GROUP_WORDS, p->words * TILE_WIDTH));
  p->group_width = parts_of(panels, groups) * TILE_WIDTH;
  size_t jobs = p->output->count / p->width / p->height * parts_of(p->width, p->group_width) *
                parts_of(p->height, BAND_HEIGHT);
  uint64_t effort = (uint64_t)p->output->count * p->words / WORDS_PER_EFFORT + p->right.cells.count;
  unsigned shares = shares_for(s, jobs, effort);
  p->spread_bias = spread_bias(s, has_wide_sums(p) ? NULL : p->bias, panels * TILE_WIDTH);
  p->room = spare_room(s, shares, share_size(p));
  return p->spread_bias && p->room && share_out(s, (Task){multiply_share, p, jobs, shares});
}

bool tuned_matmul(Step *s) {
  Product p = {factor_of(s, "A", "A_zp"), factor_of(s, "B", "B_zp"), operand(s, "output")};
  p.is_matmul = true;
  p.height = (size_t)p.output->extents[p.output->rank - 2];
  p.width = last_extent(p.output);
  p.depth = last_extent(&p.left.cells);
  return multiply(s, &p);
}

// Over all patches, how many taps there are for each one that lies on the input.
static double taps_per_used(const Window *window) {
  double ratio = 1;
  for (int axis = 0; axis < WINDOW_AXES; axis++) {
    const Slide *slide = &window->axes[axis];
    double used = 0;
    for (int64_t position = 0; position < slide->positions; position++) {
      used += (double)overlap_at(window, axis, position).count;
    }
    ratio *= used > 0 ? (double)slide->kernel * (double)slide->positions / used : INFINITY;
  }
  return ratio;
}

// Padding is multiplied like any term, which adds nothing unless a weight is not finite.
static bool can_multiply_padding(const Cells *weight) {
  bool finite = true;
  for (size_t i = 0; holds_reals(weight) && i < weight->count; i++) {
    finite &= isfinite(real_at(weight, i)) != 0;
  }
  return finite;
}

static bool convolve(Step *s, Window window) {
  Product p = {factor_of(s, "input", "input_zp"), factor_of(s, "weight", "weight_zp"),
               operand(s, "output"), &window};
  p.width = last_extent(p.output);
  p.height = p.output->count / p.width;
  p.depth = p.right.cells.count / p.width;
  p.bias = operand(s, "bias");
  double waste = taps_per_used(&window);
  if (waste > MOST_TAPS_PER_USED || (waste > 1 && !can_multiply_padding(&p.right.cells))) {
    return false;
  }
  // A kernel of one tap that visits each pixel in turn needs no patches.
  size_t channels = last_extent(&p.left.cells);
  if (waste == 1 && p.depth == channels && p.height * channels == p.left.cells.count) {
    p.window = NULL;
  }
  return multiply(s, &p);
}

bool tuned_convolution(Step *s) { return convolve(s, convolution_window(s, 1)); }
bool tuned_transposed(Step *s) { return convolve(s, transposed_window(s)); }
