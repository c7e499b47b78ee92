// Solves a reshape: whether the element counts can agree, and the size that makes them.
#include "shapes/shapes.h"

// Product splits an element count into the sizes that are expressed and those that are not.
typedef struct {
  Dim fixed; // without the zeros
  bool empty;
  int32_t free_count;
  Dim free; // the last size that is not expressed
} Product;

// Leaves out the axes whose bits are set in `cancelled`.
static Product product_of(Shape shape, uint32_t cancelled) {
  Product product = {.fixed = number(1), .free_count = !ranked(shape), .free = unknown()};
  for (int32_t axis = 0; axis < shape.rank; axis++) {
    Dim size = cancelled >> axis & 1 ? number(1) : unplaced(dim(shape, axis));
    if (!is_expressed(size) || !is_size(size)) {
      product.free_count++;
      product.free = size;
    } else if (is(size, 0)) {
      product.empty = true;
    } else {
      product.fixed = mul(product.fixed, size);
    }
  }
  return product;
}

static Count count_of(Product product) {
  return product.empty ? (Count){number(0)} : (Count){product.fixed, product.free_count > 0};
}

// Cancelled has a bit for each axis whose dynamic size is on both sides, and so does not bear on
// whether they agree.
typedef struct {
  uint32_t from;
  uint32_t to;
} Cancelled;

static Cancelled shared_sizes(Shape x, Shape requested, uint32_t copied) {
  Cancelled shared = {0};
  for (int32_t i = 0; i < requested.rank; i++) {
    Dim size = dim(requested, i);
    for (int32_t j = 0; j < x.rank && !is_expressed(size) && !(shared.to >> i & 1); j++) {
      bool same = (i == j && (copied >> i & 1)) || equal(dim(x, j), size);
      if (same && !(shared.from >> j & 1)) {
        shared.from |= UINT32_C(1) << j;
        shared.to |= UINT32_C(1) << i;
      }
    }
  }
  return shared;
}

static Dim counts_agree(Product from, Product to) {
  if (from.empty || to.empty) {
    Product other = from.empty ? to : from;
    return other.empty || other.free_count > 0 ? number(1) : is_zero(other.fixed);
  }
  if (from.free_count > 0) {
    return to.free_count > 0 ? number(1) : is_multiple(to.fixed, from.fixed);
  }
  return to.free_count == 0 ? is_equal(from.fixed, to.fixed) : is_multiple(from.fixed, to.fixed);
}

// A computed size that may be negative is open only where it comes to -1.
static bool misfits_unless_open(Check *c, const char *rule, Product from, Product to) {
  if (!is_symbolic(to.free)) {
    return false;
  }
  Dim fits = is_equal(mul(to.free, count_of(to).factor), count_of(from).factor);
  if (to.free_count > 1 || from.free_count > 0) {
    lose_track(c);
    return false;
  }
  return violated(c, rule, either_true(is_equal(to.free, number(OPEN_SIZE)), fits));
}

// Finds the one size of `to` that is not expressed.
static Dim remaining_size(Product from, Product to) {
  if (to.empty) {
    // Any size would do. For an open one, LiteRT leaves out the zeros on both sides.
    bool is_open = is(to.free, OPEN_SIZE) && from.free_count == 0;
    return is_open ? quotient(from.fixed, to.fixed) : unknown();
  }
  if (from.empty || from.free_count == 0) {
    return quotient(count_of(from).factor, to.fixed);
  }
  return from.free_count == 1 && equal(from.fixed, to.fixed) ? from.free : unknown();
}

Reshape solve_reshape(Check *c, const char *rule, Shape x, Shape requested, uint32_t copied) {
  Reshape solved = {unknown_shape()};
  if (!ranked(requested)) {
    return solved;
  }
  Cancelled shared = FULL_BUILD ? shared_sizes(x, requested, copied) : (Cancelled){0};
  Product from = product_of(x, shared.from);
  Product to = product_of(requested, shared.to);
  if (violated(c, rule, counts_agree(from, to)) || misfits_unless_open(c, rule, from, to)) {
    solved.shape = faulty_shape(c, requested.rank);
    solved.misfit = true;
    solved.from = count_of(from);
    solved.from.is_multiple |= shared.from && !from.empty;
    solved.to = count_of(to);
    solved.to.is_multiple |= shared.to && !to.empty;
    return solved;
  }
  Dim rest = to.free_count == 1 ? remaining_size(from, to) : unknown();
  DimList result = {0};
  for (int32_t axis = 0; axis < requested.rank; axis++) {
    Dim size = dim(requested, axis);
    bool stands = is_size(size) || (copied >> axis & 1) || number_or(size, 0) < OPEN_SIZE;
    append(&result, stands ? size : rest);
  }
  solved.shape = shape_of_list(c, &result);
  return solved;
}

const char *count_prefix(Count count) { return count.is_multiple ? "a multiple of " : ""; }
