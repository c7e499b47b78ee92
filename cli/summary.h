// The table that closes a batch: how often each rule is broken, and where first.
#ifndef NNVET_CLI_SUMMARY_H
#define NNVET_CLI_SUMMARY_H

#include <nnvet/nnvet.h>

typedef struct SummaryRow SummaryRow;

typedef struct {
  SummaryRow *rows; // by severity and name
  size_t count;
} Summary;

// Files are told apart by the address of `path`, which must outlive the summary. The reports of
// one file are added in a row.
void summary_add(Summary *self, const nnvet_report *report, const char *path);
// Prints nothing if there were no findings. Nothing may be added afterwards.
void summary_write(Summary *self, FILE *out);
void summary_free(Summary *self);

#endif
