// Finds the operator that a domain, a name and an opset mean.
#ifndef NNVET_FORMATS_ONNX_OPCODES_H
#define NNVET_FORMATS_ONNX_OPCODES_H

#include "base/names.h"
#include "base/vector.h"
#include "dialects/onnx/dialect.h"
#include "formats/reading.h"

// By its public name. Its operator has only the rows of the opset, which are kept in the arena.
// With no operator, its kind is OPCODE_CUSTOM in another domain, OPCODE_NEWER in a newer opset, and
// else OPCODE_BUILTIN.
Opcode onnx_opcode_named(Arena *arena, const Dialect *dialect, uint8_t opset, Text name);

// Those that a model has used so far. The zeroed list is empty.
typedef struct {
  Names latest; // of each name
  Vector entries;
} OnnxOpcodes;

// Finds one in the same way, once for all nodes. Its number is its place in the list. Never NULL.
const Opcode *onnx_opcode(OnnxOpcodes *self, Reading *reading, Text domain, Text name,
                          int64_t opset);

// Precedent is the attributes of an earlier node, and the bytes that they were read from.
typedef struct {
  Text bytes;
  const Attribute *attributes;
  uint32_t count;
  uint32_t omitted;
} Precedent;

enum { MOST_PRECEDENTS = 4 };

typedef struct {
  Precedent items[MOST_PRECEDENTS];
  uint32_t count; // of all so far; each takes the place of the oldest
} Precedents;

// Returns those of one of the list's codes. They move when a code is added.
Precedents *onnx_precedents(OnnxOpcodes *self, const Opcode *opcode);

// Adds one that no name leads to.
const Opcode *onnx_add_opcode(OnnxOpcodes *self, Reading *reading, Opcode opcode);
// Gives the model its operator codes, and points its nodes at them.
void onnx_install_opcodes(const OnnxOpcodes *self, Reading *reading);
// The version that an operator code has for an imported opset.
int32_t clamped_opset(int64_t opset);

#endif
