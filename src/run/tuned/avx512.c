// The busiest loops, for x86 processors with AVX-512. They work as those of avx2.c do.
#include "run/tuned/loops.h"

#if defined(__x86_64__) || defined(__i386__)

#include <immintrin.h>
#include <string.h>

#define AVX512 __attribute__((target("avx512f,avx512bw,avx512vl")))
// For sums of integer products, which this extension makes in one instruction.
#define VNNI __attribute__((target("avx512f,avx512bw,avx512vl,avx512vnni")))

enum { LANES = 16, TWO_VECTORS = 2 * LANES };

// `panels` is a constant, so the sums stay in registers.
VNNI static inline void multiply_panels(const Tile *tile, size_t panels) {
  const int32_t *panel = tile->panel;
  size_t words = tile->words;
  __m512i sums[TILE_HEIGHT][2];
#pragma GCC unroll 6
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    for (size_t i = 0; i < panels; i++) {
      sums[row][i] = _mm512_loadu_si512((const int32_t *)tile->bias + i * TILE_WIDTH);
    }
  }
  for (size_t word = 0; word < words; word++, panel += TILE_WIDTH) {
#pragma GCC unroll 6
    for (size_t row = 0; row < TILE_HEIGHT; row++) {
      int32_t pair = 0;
      memcpy(&pair, (const char *)tile->rows[row] + word * WORD_SIZE, sizeof pair);
      for (size_t i = 0; i < panels; i++) {
        __m512i columns = _mm512_loadu_si512(panel + i * words * TILE_WIDTH);
        sums[row][i] = _mm512_dpwssd_epi32(sums[row][i], _mm512_set1_epi32(pair), columns);
      }
    }
  }
  int32_t *results = tile->sums;
  size_t pitch = tile->pitch;
#pragma GCC unroll 6
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    for (size_t i = 0; i < panels; i++) {
      _mm512_storeu_si512(results + row * pitch + i * TILE_WIDTH, sums[row][i]);
    }
  }
}

VNNI static void multiply_integers(const Tile *tile) { multiply_panels(tile, 1); }
VNNI static void multiply_two_panels(const Tile *tile) { multiply_panels(tile, 2); }

AVX512 static void multiply_floats(const Tile *tile) {
  const float *panel = tile->panel;
  __m512 sums[TILE_HEIGHT];
#pragma GCC unroll 6
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    sums[row] = _mm512_setzero_ps();
  }
  for (size_t word = 0; word < tile->words; word++, panel += TILE_WIDTH) {
    __m512 columns = _mm512_loadu_ps(panel);
#pragma GCC unroll 6
    for (size_t row = 0; row < TILE_HEIGHT; row++) {
      __m512 term = _mm512_set1_ps(((const float *)tile->rows[row])[word]);
      sums[row] = _mm512_add_ps(sums[row], _mm512_mul_ps(term, columns));
    }
  }
  __m512 bias = _mm512_loadu_ps(tile->bias);
  float *results = tile->sums;
  size_t pitch = tile->pitch;
#pragma GCC unroll 6
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    _mm512_storeu_ps(results + row * pitch, _mm512_add_ps(sums[row], bias));
  }
}

// Unpacking deals groups of four channels to these in turn.
typedef struct {
  __m512i low;
  __m512i high;
} Dealt;

AVX512 static inline Dealt side_by_side(__m512i first, __m512i second) {
  return (Dealt){_mm512_unpacklo_epi16(first, second), _mm512_unpackhi_epi16(first, second)};
}

VNNI static inline Dealt with_products(Dealt sums, Dealt inputs, Dealt weights) {
  return (Dealt){_mm512_dpwssd_epi32(sums.low, inputs.low, weights.low),
                 _mm512_dpwssd_epi32(sums.high, inputs.high, weights.high)};
}

AVX512 static inline __m512i inputs_at(const Stack *s, size_t layer, size_t channel) {
  const void *bytes = (const int8_t *)s->layers[layer].inputs + s->offset + channel;
  return _mm512_sub_epi16(_mm512_cvtepi8_epi16(_mm256_loadu_si256(bytes)),
                          _mm512_set1_epi16(s->zero));
}

AVX512 static inline __m512i weights_at(const Stack *s, size_t layer, size_t channel) {
  return _mm512_loadu_si512((const int16_t *)s->layers[layer].weights + channel);
}

AVX512 static inline void store_biased(const Stack *s, size_t channel, __m512i sums) {
  __m512i bias = _mm512_loadu_si512((const int32_t *)s->bias + channel);
  _mm512_storeu_si512((int32_t *)s->results + channel, _mm512_add_epi32(sums, bias));
}

// One instruction multiplies and adds two layers.
VNNI static inline void weigh_channels(const Stack *s, size_t c) {
  __m512i none = _mm512_setzero_si512();
  Dealt sums = {none, none};
  size_t i = 0;
  for (; i + 2 <= s->layer_count; i += 2) {
    sums = with_products(sums, side_by_side(inputs_at(s, i, c), inputs_at(s, i + 1, c)),
                         side_by_side(weights_at(s, i, c), weights_at(s, i + 1, c)));
  }
  if (i < s->layer_count) {
    sums = with_products(sums, side_by_side(inputs_at(s, i, c), none),
                         side_by_side(weights_at(s, i, c), none));
  }
  __m512i front = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
  __m512i back = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
  store_biased(s, c, _mm512_permutex2var_epi64(sums.low, front, sums.high));
  store_biased(s, c + LANES, _mm512_permutex2var_epi64(sums.low, back, sums.high));
}

// The last vector may overlap the one before it.
VNNI static void weigh_many_bytes(const Stack *stack) {
  const Stack s = *stack;
  size_t last = s.end_channel - TWO_VECTORS;
  for (size_t c = s.first_channel; c < s.end_channel; c += TWO_VECTORS) {
    weigh_channels(&s, c < last ? c : last);
  }
}

// Bits 31 to 62 of a * b + nudge, which has 64-bit lanes.
AVX512 static inline __m512i high_product(__m512i a, __m512i b, __m512i nudge) {
  enum { ODD_LANES = 0xAAAA };
  __m512i even = _mm512_add_epi64(_mm512_mul_epi32(a, b), nudge);
  __m512i odd = _mm512_add_epi64(_mm512_mul_epi32(_mm512_shuffle_epi32(a, _MM_PERM_DDBB),
                                                  _mm512_shuffle_epi32(b, _MM_PERM_DDBB)),
                                 nudge);
  return _mm512_mask_blend_epi32(ODD_LANES, _mm512_srli_epi64(even, 31),
                                 _mm512_add_epi64(odd, odd));
}

AVX512 static bool scale(const Scaling *scaling) {
  Scaling s = *scaling;
  __m512i width = _mm512_set1_epi32(32);
  __m512i none = _mm512_setzero_si512();
  __m512i nudge = s.rounds_twice ? _mm512_set1_epi64(1 << 30) : none;
  unsigned lost = 0;
  for (; s.first + LANES <= s.end; s.first += LANES) {
    __m512i numbers = _mm512_loadu_si512(s.numbers + s.first);
    __m512i multipliers = _mm512_loadu_si512(s.multipliers + s.first);
    __m512i shifts = _mm512_loadu_si512(s.shifts + s.first);
    __m512i high = high_product(numbers, multipliers, nudge);
    high = s.rounds_twice ? _mm512_add_epi32(high, _mm512_srai_epi32(numbers, 31)) : high;
    if (!s.all_long) {
      __m512i left = _mm512_subs_epu16(width, shifts);
      __m512i raised = _mm512_sllv_epi32(numbers, left);
      lost |= _mm512_cmpneq_epi32_mask(_mm512_srav_epi32(raised, left), numbers);
      high = _mm512_mask_blend_epi32(_mm512_cmpgt_epi32_mask(width, shifts), high,
                                     high_product(raised, multipliers, none));
    }
    __m512i halves = _mm512_srav_epi32(high, _mm512_subs_epu16(shifts, width));
    __m512i results = _mm512_srai_epi32(_mm512_add_epi32(halves, _mm512_set1_epi32(1)), 1);
    _mm512_storeu_si512(s.results + s.first, _mm512_add_epi32(results, _mm512_set1_epi32(s.zero)));
  }
  Scaling rest = s;
  return lost == 0 && portable_loops.scale(&rest);
}

void take_avx512_loops(Loops *loops) {
  if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vl")) {
    return;
  }
  loops->multiply_floats = multiply_floats;
  loops->scale = scale;
  if (__builtin_cpu_supports("avx512vnni")) {
    loops->multiply_two_panels = multiply_two_panels;
    loops->multiply_integers = multiply_integers;
    loops->weigh_many_bytes = weigh_many_bytes;
  }
}

#else

void take_avx512_loops(Loops *loops) { (void)loops; }

#endif
