#include "run/tuned/terms.h"

void copy_terms(const Loops *loops, void *restrict terms, const Factor *factor, Line line,
                size_t count) {
  const Cells cells = factor->cells;
  if (line.step == 1 && cells.holder == HELD_AS_I8) {
    loops->widen_bytes(terms, (const int8_t *)cells.data + line.at, count, (int16_t)factor->zero);
  } else if (line.step == 1) {
    size_t size = term_size(factor);
    memcpy(terms, (const char *)cells.data + line.at * size, count * size);
  } else if (holds_reals(&cells)) {
    for (size_t i = 0; i < count; i++) {
      ((float *)terms)[i] = ((const float *)cells.data)[line.at + i * line.step];
    }
  } else {
    for (size_t i = 0; i < count; i++) {
      ((int16_t *)terms)[i] = (int16_t)(integer_at(&cells, line.at + i * line.step) - factor->zero);
    }
  }
}

static int64_t largest_term(const Factor *factor) {
  int64_t above = most_of(factor->cells.element) - factor->zero;
  int64_t below = factor->zero - least_of(factor->cells.element);
  return above > below ? above : below;
}

size_t safe_term_count(const Factor *first, const Factor *second, const Cells *bias) {
  int64_t room = INT32_MAX;
  for (size_t i = 0; bias && i < bias->count; i++) {
    int64_t number = integer_at(bias, i);
    int64_t left = INT32_MAX - (number < 0 ? -number : number);
    room = left < room ? left : room;
  }
  return room > 0 ? (size_t)(room / largest_term(first) / (second ? largest_term(second) : 1)) : 0;
}

void *spread_bias(Step *s, const Cells *bias, size_t count) {
  char *spread = spare_room(s, count, WORD_SIZE);
  if (!spread) {
    return NULL;
  }
  memset(spread, 0, count * WORD_SIZE);
  if (bias && bias->count > 1) {
    memcpy(spread, bias->data, bias->count * WORD_SIZE);
  }
  for (size_t i = 0; bias && bias->count == 1 && i < count; i++) {
    memcpy(spread + i * WORD_SIZE, bias->data, WORD_SIZE);
  }
  return spread;
}

void round_sums(const Cells *output, size_t first, size_t count) {
  for (size_t i = first; i < first + count; i++) {
    set_real(output, i, real_at(output, i));
  }
}
