#include "formats/opcodes.h"

#include "formats/onnx/opcodes.h"
#include "formats/tflite/schema.h"
#include "formats/tosa/schema.h"

Opcode opcode_named(Arena *arena, const Dialect *dialect, uint8_t edition, Text name) {
  if (dialect == &tosa_dialect) {
    return tosa_opcode(arena, edition, tosa_code_named(edition, name));
  }
  if (dialect == &onnx_dialect) {
    const Op *op = dialect_op(dialect, name);
    Text domain = text_of(op && op->domain ? op->domain : "");
    return onnx_opcode_in(arena, domain, name, edition);
  }
  return schema_opcode_named(dialect, name);
}
