// Exporters make names such as "52", "Gemm_7", "Gemm__7" and "node_Gemm_7" from a running number,
// which changes when nodes are added. Baselines are stored without them, so the test must not
// change.
#ifndef NNVET_REPORT_SERIAL_NAMES_H
#define NNVET_REPORT_SERIAL_NAMES_H

#include "base/base.h"

bool is_serial_name(Text name, Text op);

#endif
