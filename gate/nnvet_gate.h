// Checks a .tflite model on the device, before TFLite Micro sees it. It needs no heap and no stdio,
// and has no state of its own. It says that a model is well formed, not that it is the right one:
// it does not replace a signature or a checksum.
//
// Compile nnvet_gate.c with -ffunction-sections -fdata-sections, and link with --gc-sections, so
// that only the operators which you name take room. Define NNVET_GATE_TEXT there to keep each
// rule's sentence.
#ifndef NNVET_GATE_H
#define NNVET_GATE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// One is declared below for each call of MicroMutableOpResolver. `nnvet needs` lists a model's.
typedef struct nnvet_gate_operator nnvet_gate_operator;

// In the order of tflite::TensorType.
typedef enum {
  NNVET_GATE_F32,
  NNVET_GATE_F16,
  NNVET_GATE_I32,
  NNVET_GATE_U8,
  NNVET_GATE_I64,
  NNVET_GATE_STRING,
  NNVET_GATE_BOOL,
  NNVET_GATE_I16,
  NNVET_GATE_C64,
  NNVET_GATE_I8,
  NNVET_GATE_F64,
  NNVET_GATE_C128,
  NNVET_GATE_U64,
  NNVET_GATE_RESOURCE,
  NNVET_GATE_VARIANT,
  NNVET_GATE_U32,
  NNVET_GATE_U16,
  NNVET_GATE_I4,
  NNVET_GATE_BF16,
  NNVET_GATE_I2,
  NNVET_GATE_U4,
  NNVET_GATE_F8E4M3,
  NNVET_GATE_F8E5M2,
} nnvet_gate_type;

enum { NNVET_GATE_MAX_RANK = 8, NNVET_GATE_ANY = -1 };

// An input or an output as the firmware expects it.
typedef struct {
  int32_t type;                       // an nnvet_gate_type, or NNVET_GATE_ANY
  int32_t rank;                       // or NNVET_GATE_ANY, for any shape
  int32_t shape[NNVET_GATE_MAX_RANK]; // each may be NNVET_GATE_ANY
  float scale;                        // 0 for any scale and any zero point
  int32_t zero_point;
} nnvet_gate_tensor;

typedef struct {
  const nnvet_gate_operator *const *operators; // ends in NULL
  const nnvet_gate_tensor *inputs;             // NULL for any
  size_t input_count;
  const nnvet_gate_tensor *outputs; // NULL for any
  size_t output_count;
  // NULL, or the names of the firmware's own custom operators, and then NULL. They are not checked.
  const char *const *custom_operators;
} nnvet_gate_firmware;

typedef struct {
  uint32_t code; // 0 if the model may be run; otherwise `nnvet explain CODE` says why not
  int32_t graph; // each is -1 if it does not apply
  int32_t node;
  int32_t tensor;
  size_t scratch_used;
  const char *text; // what must hold, or NULL without NNVET_GATE_TEXT
} nnvet_gate_finding;

// Gives the first error. The scratch space is free again afterwards, so the tensor arena will do.
nnvet_gate_finding nnvet_gate(const void *model, size_t model_size, void *scratch,
                              size_t scratch_size, const nnvet_gate_firmware *firmware);

// OPERATORS

#ifdef __cplusplus
}
#endif

#endif
