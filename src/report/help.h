// Fits a rule's remedy to the node that has broken it.
#ifndef NNVET_REPORT_HELP_H
#define NNVET_REPORT_HELP_H

#include "report/report.h"
#include "words/scribe.h"

// NULL if the finding has no remedy.
const char *help_for(Scribe *scribe, const Report *report, const Finding *finding);

#endif
