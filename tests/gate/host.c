// Does on the host what board.c does, with the bundle on standard input. Its argument is the size
// of the scratch space.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "nnvet_gate.h"

extern const nnvet_gate_firmware *const registration;

// Both blocks have their exact size, so that a sanitizer sees any byte past them.
static int judge(size_t size, size_t scratch_size) {
  uint8_t padding[4];
  void *model = malloc(size);
  void *scratch = malloc(scratch_size);
  int complete = model && scratch && fread(model, 1, size, stdin) == size &&
                 fread(padding, 1, (0 - size) % 4, stdin) == (0 - size) % 4;
  if (complete) {
    nnvet_gate_finding finding = nnvet_gate(model, size, scratch, scratch_size, registration);
    printf("%" PRIu32 " %" PRIu32 " %zu 0 %s\n", finding.code, (uint32_t)finding.node,
           finding.scratch_used, finding.text ? finding.text : "");
  }
  free(model);
  free(scratch);
  return complete;
}

int main(int count, char **arguments) {
  uint32_t size = 0;
  while (count == 2 && fread(&size, sizeof size, 1, stdin) == 1 && size != UINT32_MAX) {
    if (!judge(size, strtoul(arguments[1], NULL, 10))) {
      return EXIT_FAILURE;
    }
  }
  return size == UINT32_MAX ? EXIT_SUCCESS : EXIT_FAILURE;
}
