// Why a call of the API was refused, in words.
#ifndef NNVET_HOST_COMPLAINT_H
#define NNVET_HOST_COMPLAINT_H

#include <stdbool.h>
#include <stdio.h>

enum { LONGEST_COMPLAINT = 2048 };

// The zeroed one is empty. A longer text is cut.
typedef struct {
  char text[LONGEST_COMPLAINT];
} Complaint;

// All return false, so that a caller can return what they do. Text from a model is escaped first.
__attribute__((format(printf, 2, 3))) bool complain(Complaint *self, const char *format, ...);
// Adds to what it says.
__attribute__((format(printf, 2, 3))) bool complain_further(Complaint *self, const char *format,
                                                            ...);
// `error` is an errno value, as source.h and output_file.h give them.
bool complain_of_error(Complaint *self, const char *doing, int error);

#endif
