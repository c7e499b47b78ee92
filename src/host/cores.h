// How many threads can run at once.
#ifndef NNVET_HOST_CORES_H
#define NNVET_HOST_CORES_H

// The cores that this process may use. At least 1.
unsigned usable_cores(void);

#endif
