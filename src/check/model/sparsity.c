// Checks that a sparse constant's index arrays describe its shape and stay inside its data.
#include "check/checker.h"

typedef struct {
  Checker *checker;
  Place place;
  const Value *value;
  const Sparsity *sparsity;
  // The size of each original dimension in blocks, then of each block dimension.
  Extent sizes[2 * MAX_RANK];
} Layout;

static bool refuse(Layout *layout, Message message) {
  report(layout->checker, "tensor/sparsity", layout->place, message);
  return false;
}

static Arg subject(const Layout *layout) { return value_arg(layout->place.value); }

static bool check_order(Layout *layout) {
  const Sparsity *sparsity = layout->sparsity;
  int64_t rank = layout->value->rank;
  int64_t levels = rank + sparsity->block_map.count;
  if (rank < 1 || sparsity->block_map.count > rank || sparsity->order.count != levels ||
      sparsity->level_count != levels) {
    return refuse(layout, SAY("{} has {} sparse level{s} in an order of {}, expected {}: its rank "
                              "plus its block dimensions",
                              subject(layout), arg(sparsity->level_count),
                              arg(sparsity->order.count), arg(levels)));
  }
  uint64_t seen = 0;
  for (int64_t level = 0; level < levels; level++) {
    int64_t axis = array_integer(sparsity->order, (size_t)level);
    if (axis < 0 || axis >= levels || (axis < rank) != (level < rank) || (seen >> axis & 1)) {
      return refuse(layout, SAY("the traversal order of {} has {} at position {}, expected each "
                                "dimension once and block dimensions last",
                                subject(layout), arg(axis), arg(level)));
    }
    seen |= UINT64_C(1) << axis;
  }
  return true;
}

static bool divide_into_blocks(Layout *layout) {
  const Sparsity *sparsity = layout->sparsity;
  uint32_t rank = (uint32_t)layout->value->rank;
  memcpy(layout->sizes, value_stored_extents(layout->value), rank * sizeof(Extent));
  for (uint32_t level = rank; level < sparsity->level_count; level++) {
    size_t block = (size_t)array_integer(sparsity->order, level);
    int64_t axis = array_integer(sparsity->block_map, block - rank);
    int64_t size = sparsity->levels[level].dense_size;
    if (axis < 0 || axis >= rank || size <= 0 || layout->sizes[axis] % size != 0) {
      return refuse(layout,
                    SAY("{} has blocks of {} along dimension {}, which do not tile {}",
                        subject(layout), arg(size), arg(axis), arg(value_shape(layout->value))));
    }
    layout->sizes[axis] /= size;
    layout->sizes[block] = size;
  }
  return true;
}

// Takes a negative index for a large one. Each loop is vectorized.
static uint32_t greatest_index(Array indices) {
  uint8_t of_bytes = 0;
  for (size_t i = 0; indices.element == ELEMENT_U8 && i < indices.count; i++) {
    of_bytes = indices.bytes[i] > of_bytes ? indices.bytes[i] : of_bytes;
  }
  uint32_t greatest = of_bytes;
  for (size_t i = 0; indices.element == ELEMENT_U16 && i < indices.count; i++) {
    uint32_t index = load_u16(indices.bytes + sizeof(uint16_t) * i);
    greatest = index > greatest ? index : greatest;
  }
  for (size_t i = 0; indices.element == ELEMENT_I32 && i < indices.count; i++) {
    uint32_t index = load_u32(indices.bytes + sizeof(uint32_t) * i);
    greatest = index > greatest ? index : greatest;
  }
  return greatest;
}

// `rows` is how many entries the levels above hold. It becomes how many this one holds.
static bool check_compressed(Layout *layout, uint32_t index, Extent size, Extent *rows) {
  const SparseLevel *level = &layout->sparsity->levels[index];
  if (!may_read(layout->checker, (uint64_t)level->segments.count + level->indices.count)) {
    return false;
  }
  if (level->segments.count != *rows + 1) {
    return refuse(layout, SAY("level {} of {} has {} segment bound{s}, expected {}", arg(index),
                              subject(layout), arg(level->segments.count), arg(*rows + 1)));
  }
  int64_t end = 0;
  for (uint32_t i = 0; i < level->segments.count; i++) {
    int64_t bound = array_integer(level->segments, i);
    if (bound < end || bound > level->indices.count) {
      return refuse(layout,
                    SAY("level {} of {} has segment bound {}, expected {} to {}", arg(index),
                        subject(layout), arg(bound), arg(end), arg(level->indices.count)));
    }
    end = bound;
  }
  bool all_fit = size <= INT32_MAX && greatest_index(level->indices) < size;
  for (int64_t i = 0; !all_fit && i < end; i++) {
    int64_t position = array_integer(level->indices, (size_t)i);
    if (position < 0 || position >= size) {
      return refuse(layout, SAY("level {} of {} has index {}, expected 0 to {}", arg(index),
                                subject(layout), arg(position), arg(size - 1)));
    }
  }
  *rows = end;
  return true;
}

static bool check_levels(Layout *layout) {
  const Sparsity *sparsity = layout->sparsity;
  Extent rows = 1;
  for (uint32_t index = 0; index < sparsity->level_count; index++) {
    const SparseLevel *level = &sparsity->levels[index];
    Extent size = layout->sizes[array_integer(sparsity->order, index)];
    if (level->compressed) {
      if (!check_compressed(layout, index, size, &rows)) {
        return false;
      }
    } else if (level->dense_size != size) {
      return refuse(layout, SAY("level {} of {} has size {}, expected {}", arg(index),
                                subject(layout), arg(level->dense_size), arg(size)));
    } else {
      rows = extent_multiply(rows, size);
    }
  }
  Extent needed = bytes_of_elements(layout->value->element, rows);
  if (layout->value->data_size < (uint64_t)needed) {
    return refuse(layout,
                  SAY("{} has {} byte{s} of data, but its {} stored elements take {}",
                      subject(layout), arg(layout->value->data_size), arg(rows), arg(needed)));
  }
  return true;
}

bool check_sparsity(Checker *checker, uint32_t graph, ValueId id) {
  const Value *value = &checker->model->graphs[graph].values[id];
  Layout layout = {checker, at_value(graph, id), value, value->sparsity};
  for (int32_t axis = 0; axis < value->rank; axis++) {
    if (!extent_known(value_stored_extents(value)[axis])) {
      return refuse(&layout, SAY("{} is sparse, but its shape is not fixed", subject(&layout)));
    }
  }
  return check_order(&layout) && divide_into_blocks(&layout) && check_levels(&layout);
}
