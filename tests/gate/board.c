// A Cortex-M4 firmware. It judges each model of a bundle, and prints the
// finding and the room that it took.
#include "nnvet_gate.h"

enum { SCRATCH_SIZE = 64 << 10, STACK_WATCHED = 2048, PAINT = 0x5A5A5A5A };
enum { WRITE_STRING = 4, EXIT = 0x18, EXITED = 0x20026 };

// The linker's script places these. The bundle has a size and the bytes for each model, and then
// -1.
extern uint32_t stack_top[];
extern const uint32_t bundle[];
extern uint8_t scratch[];

// What `nnvet needs` prints.
extern const nnvet_gate_firmware *const registration;

static void call_host(uint32_t operation, uintptr_t argument) {
  register uint32_t r0 __asm__("r0") = operation;
  register uintptr_t r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

static void print(uint32_t number, char separator) {
  char digits[12] = {[10] = separator};
  char *first = &digits[10];
  do {
    *--first = (char)('0' + number % 10);
    number /= 10;
  } while (number > 0);
  call_host(WRITE_STRING, (uintptr_t)first);
}

static void judge(const void *model, size_t size) {
  volatile uint32_t *top;
  __asm__ volatile("mov %0, sp" : "=r"(top));
  for (int depth = 1; depth <= STACK_WATCHED; depth++) {
    top[-depth] = PAINT;
  }
  nnvet_gate_finding finding = nnvet_gate(model, size, scratch, SCRATCH_SIZE, registration);
  int depth = STACK_WATCHED;
  while (top[-depth] == PAINT) {
    depth--;
  }
  print(finding.code, ' ');
  print((uint32_t)finding.node, ' ');
  print(finding.scratch_used, ' ');
  print(4 * (uint32_t)depth, '\n');
}

static void reset(void) {
  for (const uint32_t *next = bundle; *next != UINT32_MAX; next += 1 + (*next + 3) / 4) {
    judge(next + 1, *next);
  }
  call_host(EXIT, EXITED);
}

__attribute__((section(".vectors"), used)) static const struct {
  uint32_t *stack;
  void (*reset)(void);
} vectors = {stack_top, reset};
