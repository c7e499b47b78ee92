#include "analyses/micro/allocator.h"

#include "analyses/memory.h"

#define TENSOR_VIEW_LAYOUT "i P 2i 3P 2i b"
#define QUANTIZATION_LAYOUT "2P i"

typedef struct {
  Extent size;
  Extent alignment;
} Measure;

Extent aligned(Extent size, Extent alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

static Extent member_size(const Allocator *self, char letter) {
  switch (letter) {
  case 'P':
    return self->pointer;
  case 'q':
    return sizeof(int64_t);
  case 'i':
    return sizeof(int32_t);
  case 'h':
    return sizeof(int16_t);
  default:
    return 1;
  }
}

static Measure measure(const Allocator *self, Layout layout) {
  Measure whole = {0, 1};
  Extent count = 0;
  for (const char *next = layout; *next; next++) {
    if (*next >= '0' && *next <= '9') {
      count = 10 * count + (*next - '0');
    } else if (*next != ' ') {
      Extent size = member_size(self, *next);
      whole.size = aligned(whole.size, size) + size * (count > 0 ? count : 1);
      whole.alignment = size > whole.alignment ? size : whole.alignment;
      count = 0;
    }
  }
  whole.size = aligned(whole.size, whole.alignment);
  return whole;
}

Extent layout_size(const Allocator *self, Layout layout) { return measure(self, layout).size; }

Extent int_array_size(Extent length) { return INT_SIZE * (1 + length); }

static void keep(Allocator *self, Share share, Extent bytes, Extent alignment) {
  Extent tail = aligned(extent_add(self->tail, bytes), alignment);
  self->shares[share] += tail - self->tail;
  self->tail = tail;
}

void keep_records(Allocator *self, Share share, Layout layout, Extent count) {
  Measure each = measure(self, layout);
  keep(self, share, extent_multiply(each.size, count), each.alignment);
}

void keep_buffer(Allocator *self, Share share, Extent bytes) {
  keep(self, share, bytes, BUFFER_ALIGNMENT);
}

uint32_t quantized_channels(const Value *value) {
  const Quantization *parameters = value ? value->quantization : NULL;
  return parameters && parameters->zero_points.count > 0 ? parameters->scales.count : 0;
}

void measure_views(Allocator *self) {
  self->view_size = layout_size(self, TENSOR_VIEW_LAYOUT);
  self->quantization_size = layout_size(self, QUANTIZATION_LAYOUT);
}

void keep_view(Allocator *self, const Value *value) {
  keep_records(self, SHARE_INTERPRETER, TENSOR_VIEW_LAYOUT, 1);
  if (quantized_channels(value) > 0) {
    keep_records(self, SHARE_INTERPRETER, QUANTIZATION_LAYOUT, 1);
    keep(self, SHARE_INTERPRETER, int_array_size(quantized_channels(value)), INT_SIZE);
  }
}

void borrow_view(Allocator *self, const Value *value) {
  if (!value) {
    return;
  }
  Extent bytes = self->view_size;
  if (quantized_channels(value) > 0) {
    bytes += self->quantization_size + int_array_size(quantized_channels(value));
  }
  self->temporary = extent_add(aligned(self->temporary, self->pointer), bytes);
}

Tenant *tenant_of(const Allocator *self, uint32_t graph, ValueId id) {
  return &self->tenants[self->first_tensor[graph] + id];
}

void resize_tensor(Allocator *self, uint32_t graph, ValueId id) {
  tenant_of(self, graph, id)->resized = true;
  self->has_inferred_sizes = true;
}

Shape allocated_shape(const Allocator *self, uint32_t graph, ValueId id) {
  static const Extent empty[] = {0};
  if (!value_exists(id)) {
    return (Shape){empty, 1, NO_OWNER};
  }
  const Value *value = &self->model->graphs[graph].values[id];
  Shape inferred = inferred_shape(value_facts(self->outcome, graph, id));
  bool is_replaced = tenant_of(self, graph, id)->resized || has_given_sizes(self->outcome);
  return is_replaced && fully_known(inferred)
             ? inferred
             : (Shape){value_stored_extents(value), value->rank, NO_OWNER};
}

Extent allocated_elements(Allocator *self, uint32_t graph, ValueId id) {
  Shape shape = allocated_shape(self, graph, id);
  Extent count = fully_known(shape) ? extents_product(shape.extents, shape.rank) : UNKNOWN_EXTENT;
  self->unsized |= !extent_known(count);
  return count > 0 ? count : 0;
}

Extent allocated_bytes(Allocator *self, uint32_t graph, ValueId id) {
  if (!value_exists(id)) {
    return 0;
  }
  Element element = self->model->graphs[graph].values[id].element;
  // The runtime does not pack narrow elements, and a handle is a number.
  Extent each = element == ELEMENT_RESOURCE ? INT_SIZE : (element_bits(element) + 7) / 8;
  self->unsized |= each == 0;
  return extent_multiply(allocated_elements(self, graph, id), each);
}
