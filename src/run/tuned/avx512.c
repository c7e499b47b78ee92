// The busiest loops, for x86 processors with AVX-512. They work as those of avx2.c do.
#include "run/tuned/loops.h"

#if defined(__x86_64__) || defined(__i386__)

#include <immintrin.h>
#include <string.h>

#define AVX512 __attribute__((target("avx512f,avx512bw,avx512vl")))

enum { LANES = 16, TWO_VECTORS = 2 * LANES };

// For as many of 32 lanes as there are items left.
static inline uint32_t lanes_for(size_t left) {
  return left < TWO_VECTORS ? (UINT32_C(1) << left) - 1 : UINT32_MAX;
}

AVX512 static void multiply_integers(const Tile *tile) {
  const int32_t *panel = tile->panel;
  __m512i sums[TILE_HEIGHT];
#pragma GCC unroll 6
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    sums[row] = _mm512_loadu_si512(tile->bias);
  }
  for (size_t word = 0; word < tile->words; word++, panel += TILE_WIDTH) {
    __m512i columns = _mm512_loadu_si512(panel);
#pragma GCC unroll 6
    for (size_t row = 0; row < TILE_HEIGHT; row++) {
      int32_t pair = 0;
      memcpy(&pair, (const char *)tile->rows[row] + word * WORD_SIZE, sizeof pair);
      sums[row] = _mm512_add_epi32(sums[row], _mm512_madd_epi16(_mm512_set1_epi32(pair), columns));
    }
  }
  int32_t *results = tile->sums;
  size_t pitch = tile->pitch;
#pragma GCC unroll 6
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    _mm512_storeu_si512(results + row * pitch, sums[row]);
  }
}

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

AVX512 static inline void store_biased(const Stack *s, size_t channel, __m512i sums) {
  __mmask16 lanes = (__mmask16)lanes_for(s->end_channel - channel);
  __m512i bias = _mm512_maskz_loadu_epi32(lanes, (const int32_t *)s->bias + channel);
  _mm512_mask_storeu_epi32((int32_t *)s->results + channel, lanes, _mm512_add_epi32(sums, bias));
}

AVX512 static void weigh_bytes(const Stack *stack) {
  const Stack s = *stack;
  __m512i zero = _mm512_set1_epi16(s.zero);
  // Unpacking deals groups of four channels to `low` and `high` in turn.
  __m512i front = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
  __m512i back = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
  for (size_t c = s.first_channel; c < s.end_channel; c += TWO_VECTORS) {
    __mmask32 lanes = lanes_for(s.end_channel - c);
    __m512i low = _mm512_setzero_si512();
    __m512i high = _mm512_setzero_si512();
    for (size_t i = 0; i < s.layer_count; i++) {
      __m256i bytes =
          _mm256_maskz_loadu_epi8(lanes, (const int8_t *)s.layers[i].inputs + s.offset + c);
      __m512i inputs = _mm512_sub_epi16(_mm512_cvtepi8_epi16(bytes), zero);
      __m512i weights = _mm512_maskz_loadu_epi16(lanes, (const int16_t *)s.layers[i].weights + c);
      __m512i bottoms = _mm512_mullo_epi16(inputs, weights);
      __m512i tops = _mm512_mulhi_epi16(inputs, weights);
      low = _mm512_add_epi32(low, _mm512_unpacklo_epi16(bottoms, tops));
      high = _mm512_add_epi32(high, _mm512_unpackhi_epi16(bottoms, tops));
    }
    store_biased(&s, c, _mm512_permutex2var_epi64(low, front, high));
    if (c + LANES < s.end_channel) {
      store_biased(&s, c + LANES, _mm512_permutex2var_epi64(low, back, high));
    }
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
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
    loops->multiply_integers = multiply_integers;
    loops->multiply_floats = multiply_floats;
    loops->weigh_bytes = weigh_bytes;
    loops->scale = scale;
  }
}

#else

void take_avx512_loops(Loops *loops) { (void)loops; }

#endif
