// Allocator counts what TFLite Micro's allocator would hand out. Lasting data grows down from the
// arena's end. Its start holds temporary data while the model is prepared, and then the plan.
#ifndef NNVET_ANALYSES_MICRO_ALLOCATOR_H
#define NNVET_ANALYSES_MICRO_ALLOCATOR_H

#include "analyses/micro/footprint.h"
#include "analyses/micro/planner.h"
#include "base/names.h"

enum { BUFFER_ALIGNMENT = 16, INT_SIZE = 4 };

// Layout lists a structure's members as Python's `struct` does, so that it holds for any pointer
// size: "9i 2P b". P is a pointer or a size_t, and b, h, i and q have 1, 2, 4 and 8 bytes.
// Layouts are those of a build with USE_TFLM_COMPRESSION, which adds a few members.
typedef const char *Layout;

#define EVAL_TENSOR_LAYOUT "2P i"

typedef struct KernelCost KernelCost;

// Tenant is what the allocator knows about a tensor.
typedef struct {
  uint32_t variable; // one more than the number of the variable whose handle it is, or 0
  bool resized;      // its kernel replaces the stored shape
} Tenant;

typedef struct {
  const Model *model;
  const Outcome *outcome;
  Arena *arena;
  Extent pointer;
  const size_t *first_tensor; // of each graph, among those of all; then their number
  const KernelCost **costs;   // for each operator code
  Tenant *tenants;
  Vector buffers; // PlannedBuffer: one for each tensor, and then the scratch buffers
  Extent tail;
  Extent temporary; // for the node that is being prepared
  Extent highest;   // that the arena has held so far
  Extent shares[SHARE_COUNT];
  Names names;              // of variables and their containers
  Names variables;          // by both
  Vector variable_has_room; // bool
  size_t foreign_nodes;
  bool unsized; // some size is not known
  bool has_inferred_sizes;
  Extent view_size;
  Extent quantization_size;
} Allocator;

Extent aligned(Extent size, Extent alignment);
Extent layout_size(const Allocator *self, Layout layout);
// Counts the bytes of a TfLiteIntArray.
Extent int_array_size(Extent length);

// Both take lasting room: for structures at their own alignment, or for a buffer.
void keep_records(Allocator *self, Share share, Layout layout, Extent count);
void keep_buffer(Allocator *self, Share share, Extent bytes);

// A tensor is viewed as a TfLiteTensor, with a copy of its zero points.
void measure_views(Allocator *self);
void keep_view(Allocator *self, const Value *value);
void borrow_view(Allocator *self, const Value *value);

// Takes an operand that exists.
Tenant *tenant_of(const Allocator *self, uint32_t graph, ValueId id);
// Gives it the shape that the check has inferred.
void resize_tensor(Allocator *self, uint32_t graph, ValueId id);
// These answer for an absent operand as for an empty tensor.
Shape allocated_shape(const Allocator *self, uint32_t graph, ValueId id);
Extent allocated_elements(Allocator *self, uint32_t graph, ValueId id);
Extent allocated_bytes(Allocator *self, uint32_t graph, ValueId id);

// Returns the channels that the runtime sees, or 0 if it takes the tensor as not quantized.
uint32_t quantized_channels(const Value *value);

#endif
