// Clocks and memory, for the programs that time the library.
#ifndef NNVET_BENCH_MEASURING_H
#define NNVET_BENCH_MEASURING_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static inline double nanoseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static inline int compare_times(const void *left, const void *right) {
  double a = *(const double *)left;
  double b = *(const double *)right;
  return (a > b) - (a < b);
}

// Sorts the times.
static inline double median(double *times, size_t count) {
  qsort(times, count, sizeof *times, compare_times);
  return times[count / 2];
}

// Takes the label of a line in Linux's status of the process, such as "VmRSS:".
static inline long status_kibibytes(const char *label) {
  FILE *status = fopen("/proc/self/status", "r");
  char line[256];
  long amount = 0;
  while (status && fgets(line, sizeof line, status)) {
    if (strncmp(line, label, strlen(label)) == 0) {
      amount = strtol(line + strlen(label), NULL, 10);
    }
  }
  if (status) {
    fclose(status);
  }
  return amount;
}

#endif
