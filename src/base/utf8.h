// Decodes UTF-8.
#ifndef NNVET_BASE_UTF8_H
#define NNVET_BASE_UTF8_H

#include "base/base.h"

// Returns the length of the character at `at`, or 0 if it is malformed. `left` is at least 1.
static inline size_t utf8_decode(const uint8_t *at, size_t left, uint32_t *code) {
  static const uint32_t shortest[] = {0, 0, 0x80, 0x800, 0x10000};
  *code = at[0];
  if (at[0] < 0x80) {
    return 1;
  }
  size_t length = 0;
  while (length < 5 && (at[0] << length & 0x80)) {
    length++;
  }
  if (length < 2 || length > 4 || length > left) {
    return 0;
  }
  *code &= 0x7FU >> length;
  for (size_t i = 1; i < length; i++) {
    if ((at[i] & 0xC0) != 0x80) {
      return 0;
    }
    *code = *code << 6 | (at[i] & 0x3FU);
  }
  bool surrogate = *code >= 0xD800 && *code < 0xE000;
  return *code >= shortest[length] && *code <= 0x10FFFF && !surrogate ? length : 0;
}

static inline bool is_ascii(Text text) {
  const uint8_t *bytes = (const uint8_t *)text.chars;
  uint64_t bits = load_tail(bytes, text.length);
  for (size_t at = 0; at + sizeof bits < text.length; at += sizeof bits) {
    bits |= load_u64(bytes + at);
  }
  return (bits & UINT64_C(0x8080808080808080)) == 0;
}

static inline bool is_utf8(Text text) {
  const uint8_t *bytes = (const uint8_t *)text.chars;
  for (size_t at = is_ascii(text) ? text.length : 0; at < text.length;) {
    size_t length = utf8_decode(bytes + at, text.length - at, &(uint32_t){0});
    if (length == 0) {
      return false;
    }
    at += length;
  }
  return true;
}

#endif
