// Small types that every layer uses.
#ifndef NNVET_BASE_BASE_H
#define NNVET_BASE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/config.h"

// A constant array that ends in a zeroed element.
#define LIST(Type, ...) ((const Type[]){__VA_ARGS__, {0}})

// A constant array of strings that ends in NULL.
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Marks a function that a sound model never reaches, so that its callers keep their own path short.
#ifdef __GNUC__
#define RARE __attribute__((cold))
// For the few functions that run for each field of a file.
#define ALWAYS_INLINE __attribute__((always_inline))
#else
#define RARE
#define ALWAYS_INLINE
#endif

// Marks an index that names nothing.
#define NO_INDEX UINT32_MAX

// Bytes from a model: not terminated, and not known to be UTF-8.
typedef struct {
  const char *chars;
  size_t length;
} Text;

static inline Text text_of(const char *string) { return (Text){string, strlen(string)}; }

static inline bool text_equal(Text a, Text b) {
  return a.length == b.length &&
         (a.length == 0 || a.chars == b.chars || memcmp(a.chars, b.chars, a.length) == 0);
}

static inline bool text_is(Text text, const char *string) {
  return text_equal(text, text_of(string));
}

// `strings` ends in NULL.
static inline bool text_is_one_of(Text text, const char *const *strings) {
  while (*strings && !text_is(text, *strings)) {
    strings++;
  }
  return *strings != NULL;
}

// Orders texts as strcmp does strings.
static inline int text_compare(Text a, Text b) {
  size_t common = a.length < b.length ? a.length : b.length;
  int order = common > 0 ? memcmp(a.chars, b.chars, common) : 0;
  return order ? order : (a.length > b.length) - (a.length < b.length);
}

static inline bool text_starts_with(Text text, const char *prefix) {
  size_t length = strlen(prefix);
  return text.chars && text.length >= length && memcmp(text.chars, prefix, length) == 0;
}

// Little-endian loads at any alignment. Compilers turn each into one instruction.
static inline uint16_t load_u16(const uint8_t *at) { return (uint16_t)(at[0] | at[1] << 8); }

static inline uint32_t load_u32(const uint8_t *at) {
  return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t load_u64(const uint8_t *at) {
  return load_u32(at) | (uint64_t)load_u32(at + 4) << 32;
}

// Packs up to 8 bytes with no loop. Two texts of one length differ if their words do.
static inline uint64_t load_short(const uint8_t *at, size_t size) {
  if (size >= sizeof(uint32_t)) {
    return load_u32(at) | (uint64_t)load_u32(at + size - sizeof(uint32_t)) << 32;
  }
  return size > 0 ? at[0] | (uint64_t)at[size / 2] << 8 | (uint64_t)at[size - 1] << 16 : 0;
}

// Gives the last word of any bytes. With the whole words before it, it covers each byte.
static inline uint64_t load_tail(const uint8_t *at, size_t size) {
  return size > sizeof(uint64_t) ? load_u64(at + size - sizeof(uint64_t)) : load_short(at, size);
}

static inline void store_u64(uint8_t *at, uint64_t value) {
  for (unsigned i = 0; i < sizeof value; i++) {
    at[i] = (uint8_t)(value >> (8 * i));
  }
}

static inline float f32_of_bits(uint32_t bits) {
  union {
    uint32_t bits;
    float real;
  } pun = {bits};
  return pun.real;
}

static inline float load_f32(const uint8_t *at) { return f32_of_bits(load_u32(at)); }

static inline uint32_t bits_of_f32(float real) {
  union {
    float real;
    uint32_t bits;
  } pun = {real};
  return pun.bits;
}

static inline double load_f64(const uint8_t *at) {
  union {
    uint64_t bits;
    double real;
  } pun = {load_u64(at)};
  return pun.real;
}

#endif
