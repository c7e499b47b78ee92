// What the public API's opaque types hold.
#ifndef NNVET_API_OBJECTS_H
#define NNVET_API_OBJECTS_H

#include "api/heap_arena.h"
#include "api/source.h"
#include "formats/reading.h"
#include "report/report.h"

struct nnvet_model {
  HeapArena memory;
  Source source;
  Reading reading;
};

struct nnvet_options {
  const Target *target;
  Release release;
  TargetName target_name; // as it was given
  char **ignored;
  size_t ignored_count;
  bool strict;
  bool lenient;
};

struct nnvet_report {
  HeapArena memory;
  Report report;
};

#endif
