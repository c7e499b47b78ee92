#include "targets/onert/kernels.h"
const Kernel onert_circle_kernels[] = {{0}};
