// A heap that refuses one chosen allocation, be it the program's, libc's or jansson's.
#ifndef NNVET_TESTS_FAILING_HEAP_H
#define NNVET_TESTS_FAILING_HEAP_H

#include <stdbool.h>
#include <stddef.h>

// The next allocation is number 1. 0 refuses none.
void refuse_allocation(size_t number);
// Whether that one has been reached.
bool allocation_was_refused(void);

#endif
