// The Circle format's own rules, which hold whichever of ONE's runtimes reads the file.
#include "dialects/circle/dialect.h"
#include "targets/targets.h"

const Target circle_target = {
    .name = "circle",
    .summary = "the format's own rules; declared shapes must hold",
    .evidence = "built from reading",
    .dialects = DIALECTS(&circle_dialect),
};
