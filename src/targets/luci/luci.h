// What the files of the luci target share.
#ifndef NNVET_TARGETS_LUCI_LUCI_H
#define NNVET_TARGETS_LUCI_LUCI_H

#include "targets/circle/kernels.h"

extern const Kernel luci_validating_kernels[];
extern const Kernel luci_control_kernels[];

// The importer has no shape inference, so it goes by the ranks that the file stores. Reports
// `unsupported-rank` unless the node has failed already.
void expect_stored_rank(Check *c, const char *name, Range allowed);

void check_luci_tensors(Checker *checker);

#endif
