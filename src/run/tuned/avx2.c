// The loops for x86 processors with AVX2. What does not fill a vector goes to the portable ones.
#include "run/tuned/loops.h"

#if defined(__x86_64__) || defined(__i386__)

#include <immintrin.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2")))

enum { LANES = 8, TWO_VECTORS = 2 * LANES };

AVX2 static inline __m256i load(const void *from) { return _mm256_loadu_si256(from); }
AVX2 static inline void store(void *to, __m256i vector) { _mm256_storeu_si256(to, vector); }

AVX2 static inline __m256i load_widened(const int8_t *bytes, __m256i zero) {
  return _mm256_sub_epi16(_mm256_cvtepi8_epi16(_mm_loadu_si128((const void *)bytes)), zero);
}

AVX2 static inline void widen_half(int16_t *terms, const int8_t *bytes, size_t at, int16_t zero) {
  __m128i widened = _mm_cvtepi8_epi16(_mm_loadl_epi64((const void *)(bytes + at)));
  _mm_storeu_si128((void *)(terms + at), _mm_sub_epi16(widened, _mm_set1_epi16(zero)));
}

AVX2 static void widen_bytes(int16_t *terms, const int8_t *bytes, size_t count, int16_t zero) {
  size_t i = 0;
  for (; i + TWO_VECTORS <= count; i += TWO_VECTORS) {
    store(terms + i, load_widened(bytes + i, _mm256_set1_epi16(zero)));
  }
  if (i < count && count >= LANES) {
    // Two half vectors, which may overlap what is done.
    widen_half(terms, bytes, i + LANES < count ? i : count - LANES, zero);
    widen_half(terms, bytes, count - LANES, zero);
  } else if (i < count) {
    portable_loops.widen_bytes(terms, bytes, count, zero);
  }
}

// Four words of eight columns at a time.
AVX2 static void interleave(char *panel, const char *columns, size_t first, size_t words) {
  size_t pitch = words * WORD_SIZE;
  for (; first + 4 <= words; first += 4) {
    for (size_t column = 0; column < TILE_WIDTH; column += LANES) {
      __m256i in[4];
      for (size_t i = 0; i < 4; i++) {
        const char *from = columns + (column + i) * pitch + first * WORD_SIZE;
        in[i] = _mm256_loadu2_m128i((const void *)(from + 4 * pitch), (const void *)from);
      }
      __m256i early[] = {_mm256_unpacklo_epi32(in[0], in[1]), _mm256_unpacklo_epi32(in[2], in[3])};
      __m256i late[] = {_mm256_unpackhi_epi32(in[0], in[1]), _mm256_unpackhi_epi32(in[2], in[3])};
      __m256i out[] = {
          _mm256_unpacklo_epi64(early[0], early[1]), _mm256_unpackhi_epi64(early[0], early[1]),
          _mm256_unpacklo_epi64(late[0], late[1]), _mm256_unpackhi_epi64(late[0], late[1])};
      for (size_t i = 0; i < 4; i++) {
        store(panel + ((first + i) * TILE_WIDTH + column) * WORD_SIZE, out[i]);
      }
    }
  }
  portable_loops.interleave(panel, columns, first, words);
}

AVX2 static void multiply_integers(const Tile *tile) {
  const int32_t *bias = tile->bias;
  const int32_t *panel = tile->panel;
  __m256i sums[TILE_HEIGHT][2];
#pragma GCC unroll 6
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    sums[row][0] = load(bias);
    sums[row][1] = load(bias + LANES);
  }
  for (size_t word = 0; word < tile->words; word++, panel += TILE_WIDTH) {
    __m256i left = load(panel);
    __m256i right = load(panel + LANES);
#pragma GCC unroll 6
    for (size_t row = 0; row < TILE_HEIGHT; row++) {
      int32_t pair = 0;
      memcpy(&pair, (const char *)tile->rows[row] + word * WORD_SIZE, sizeof pair);
      __m256i terms = _mm256_set1_epi32(pair);
      sums[row][0] = _mm256_add_epi32(sums[row][0], _mm256_madd_epi16(terms, left));
      sums[row][1] = _mm256_add_epi32(sums[row][1], _mm256_madd_epi16(terms, right));
    }
  }
  int32_t *results = tile->sums;
  size_t pitch = tile->pitch;
#pragma GCC unroll 6
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    store(results + row * pitch, sums[row][0]);
    store(results + row * pitch + LANES, sums[row][1]);
  }
}

AVX2 static void multiply_floats(const Tile *tile) {
  const float *panel = tile->panel;
  __m256 sums[TILE_HEIGHT][2];
#pragma GCC unroll 6
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    sums[row][0] = _mm256_setzero_ps();
    sums[row][1] = _mm256_setzero_ps();
  }
  for (size_t word = 0; word < tile->words; word++, panel += TILE_WIDTH) {
    __m256 left = _mm256_loadu_ps(panel);
    __m256 right = _mm256_loadu_ps(panel + LANES);
#pragma GCC unroll 6
    for (size_t row = 0; row < TILE_HEIGHT; row++) {
      __m256 term = _mm256_set1_ps(((const float *)tile->rows[row])[word]);
      sums[row][0] = _mm256_add_ps(sums[row][0], _mm256_mul_ps(term, left));
      sums[row][1] = _mm256_add_ps(sums[row][1], _mm256_mul_ps(term, right));
    }
  }
  __m256 left_bias = _mm256_loadu_ps(tile->bias);
  __m256 right_bias = _mm256_loadu_ps((const float *)tile->bias + LANES);
  float *results = tile->sums;
  size_t pitch = tile->pitch;
#pragma GCC unroll 6
  for (size_t row = 0; row < TILE_HEIGHT; row++) {
    _mm256_storeu_ps(results + row * pitch, _mm256_add_ps(sums[row][0], left_bias));
    _mm256_storeu_ps(results + row * pitch + LANES, _mm256_add_ps(sums[row][1], right_bias));
  }
}

static void finish_stack(void (*portable)(const Stack *), Stack stack, size_t channel) {
  if (channel < stack.end_channel) {
    stack.first_channel = channel;
    portable(&stack);
  }
}

AVX2 static void weigh_bytes(const Stack *stack) {
  const Stack s = *stack;
  __m256i zero = _mm256_set1_epi16(s.zero);
  size_t c = s.first_channel;
  for (; c + TWO_VECTORS <= s.end_channel; c += TWO_VECTORS) {
    // Unpacking works within halves: `low` has channels 0-3 and 8-11, and `high` the others.
    __m256i low = _mm256_setzero_si256();
    __m256i high = _mm256_setzero_si256();
    for (size_t i = 0; i < s.layer_count; i++) {
      __m256i inputs = load_widened((const int8_t *)s.layers[i].inputs + s.offset + c, zero);
      __m256i weights = load((const int16_t *)s.layers[i].weights + c);
      __m256i bottoms = _mm256_mullo_epi16(inputs, weights);
      __m256i tops = _mm256_mulhi_epi16(inputs, weights);
      low = _mm256_add_epi32(low, _mm256_unpacklo_epi16(bottoms, tops));
      high = _mm256_add_epi32(high, _mm256_unpackhi_epi16(bottoms, tops));
    }
    const int32_t *bias = (const int32_t *)s.bias + c;
    int32_t *results = (int32_t *)s.results + c;
    __m256i left = _mm256_permute2x128_si256(low, high, 0x20);
    __m256i right = _mm256_permute2x128_si256(low, high, 0x31);
    store(results, _mm256_add_epi32(left, load(bias)));
    store(results + LANES, _mm256_add_epi32(right, load(bias + LANES)));
  }
  finish_stack(portable_loops.weigh_bytes, s, c);
}

AVX2 static void weigh_floats(const Stack *stack) {
  const Stack s = *stack;
  size_t c = s.first_channel;
  for (; c + TWO_VECTORS <= s.end_channel; c += TWO_VECTORS) {
    __m256 sums[2] = {_mm256_setzero_ps(), _mm256_setzero_ps()};
    for (size_t i = 0; i < s.layer_count; i++) {
      for (size_t half = 0; half < 2; half++) {
        __m256 inputs =
            _mm256_loadu_ps((const float *)s.layers[i].inputs + s.offset + c + half * LANES);
        __m256 weights = _mm256_loadu_ps((const float *)s.layers[i].weights + c + half * LANES);
        sums[half] = _mm256_add_ps(sums[half], _mm256_mul_ps(inputs, weights));
      }
    }
    for (size_t half = 0; half < 2; half++) {
      __m256 bias = _mm256_loadu_ps((const float *)s.bias + c + half * LANES);
      _mm256_storeu_ps((float *)s.results + c + half * LANES, _mm256_add_ps(sums[half], bias));
    }
  }
  finish_stack(portable_loops.weigh_floats, s, c);
}

AVX2 static void largest_bytes(const Stack *stack) {
  const Stack s = *stack;
  size_t c = s.first_channel;
  for (; c + sizeof(__m256i) <= s.end_channel; c += sizeof(__m256i)) {
    __m256i largest = _mm256_set1_epi8(INT8_MIN);
    for (size_t i = 0; i < s.layer_count; i++) {
      largest = _mm256_max_epi8(largest, load((const int8_t *)s.layers[i].inputs + s.offset + c));
    }
    store((int8_t *)s.results + c, largest);
  }
  finish_stack(portable_loops.largest_bytes, s, c);
}

AVX2 static void largest_floats(const Stack *stack) {
  const Stack s = *stack;
  size_t c = s.first_channel;
  for (; c + LANES <= s.end_channel; c += LANES) {
    __m256 largest = _mm256_loadu_ps((const float *)s.layers[0].inputs + s.offset + c);
    for (size_t i = 1; i < s.layer_count; i++) {
      __m256 inputs = _mm256_loadu_ps((const float *)s.layers[i].inputs + s.offset + c);
      __m256 tested = s.ignores_nan ? largest : inputs;
      __m256 taken = _mm256_or_ps(_mm256_cmp_ps(inputs, largest, _CMP_GT_OQ),
                                  _mm256_cmp_ps(tested, tested, _CMP_UNORD_Q));
      largest = _mm256_blendv_ps(largest, inputs, taken);
    }
    _mm256_storeu_ps((float *)s.results + c, largest);
  }
  finish_stack(portable_loops.largest_floats, s, c);
}

// Bits 31 to 62 of a * b + nudge, which has 64-bit lanes.
AVX2 static inline __m256i high_product(__m256i a, __m256i b, __m256i nudge) {
  enum { ODD_LANES_TWICE = 0xF5, ODD_LANES = 0xAA };
  __m256i even = _mm256_add_epi64(_mm256_mul_epi32(a, b), nudge);
  __m256i odd = _mm256_add_epi64(_mm256_mul_epi32(_mm256_shuffle_epi32(a, ODD_LANES_TWICE),
                                                  _mm256_shuffle_epi32(b, ODD_LANES_TWICE)),
                                 nudge);
  return _mm256_blend_epi32(_mm256_srli_epi64(even, 31), _mm256_add_epi64(odd, odd), ODD_LANES);
}

// The same, but rounded. A negative number's is one less, since its nudge is negative.
AVX2 static inline __m256i rounded_product(__m256i numbers, __m256i multipliers) {
  __m256i high = high_product(numbers, multipliers, _mm256_set1_epi64x(1 << 30));
  return _mm256_add_epi32(high, _mm256_srai_epi32(numbers, 31));
}

// AVX2 has no signed 64-bit shift. So a shift below 32 is made up to 32 by raising the number,
// which loses nothing exactly if the number is in reach. The rest of a longer one follows the
// product.
AVX2 static bool scale(const Scaling *scaling) {
  Scaling s = *scaling;
  __m256i width = _mm256_set1_epi32(32);
  __m256i none = _mm256_setzero_si256();
  __m256i lost = none;
  for (; s.first + LANES <= s.end; s.first += LANES) {
    __m256i numbers = load(s.numbers + s.first);
    __m256i multipliers = load(s.multipliers + s.first);
    __m256i shifts = load(s.shifts + s.first);
    __m256i high = s.rounds_twice ? rounded_product(numbers, multipliers)
                                  : high_product(numbers, multipliers, none);
    if (!s.all_long) {
      __m256i left = _mm256_subs_epu16(width, shifts);
      __m256i raised = _mm256_sllv_epi32(numbers, left);
      lost = _mm256_or_si256(lost, _mm256_xor_si256(_mm256_srav_epi32(raised, left), numbers));
      high = _mm256_blendv_epi8(high, high_product(raised, multipliers, none),
                                _mm256_cmpgt_epi32(width, shifts));
    }
    __m256i halves = _mm256_srav_epi32(high, _mm256_subs_epu16(shifts, width));
    __m256i results = _mm256_srai_epi32(_mm256_add_epi32(halves, _mm256_set1_epi32(1)), 1);
    store(s.results + s.first, _mm256_add_epi32(results, _mm256_set1_epi32(s.zero)));
  }
  Scaling rest = s;
  return _mm256_testz_si256(lost, lost) && portable_loops.scale(&rest);
}

AVX2 static void clip_to_bytes(int8_t *bytes, const int32_t *numbers, size_t count) {
  // Packing works within halves, which leaves groups of four out of order.
  __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  size_t i = 0;
  for (; i + sizeof(__m256i) <= count; i += sizeof(__m256i)) {
    const int32_t *middle = numbers + i + TWO_VECTORS;
    __m256i front = _mm256_packs_epi32(load(numbers + i), load(numbers + i + LANES));
    __m256i back = _mm256_packs_epi32(load(middle), load(middle + LANES));
    store(bytes + i, _mm256_permutevar8x32_epi32(_mm256_packs_epi16(front, back), order));
  }
  portable_loops.clip_to_bytes(bytes + i, numbers + i, count - i);
}

AVX2 static void clamp_bytes(int8_t *outputs, const int8_t *inputs, size_t count, int8_t least,
                             int8_t most) {
  size_t i = 0;
  for (; i + sizeof(__m256i) <= count; i += sizeof(__m256i)) {
    __m256i raised = _mm256_max_epi8(load(inputs + i), _mm256_set1_epi8(least));
    store(outputs + i, _mm256_min_epi8(raised, _mm256_set1_epi8(most)));
  }
  portable_loops.clamp_bytes(outputs + i, inputs + i, count - i, least, most);
}

void take_avx2_loops(Loops *loops) {
  if (__builtin_cpu_supports("avx2")) {
    *loops = (Loops){widen_bytes, interleave,    multiply_integers, multiply_floats,
                     weigh_bytes, weigh_floats,  largest_bytes,     largest_floats,
                     scale,       clip_to_bytes, clamp_bytes};
  }
}

#else

void take_avx2_loops(Loops *loops) { (void)loops; }

#endif
