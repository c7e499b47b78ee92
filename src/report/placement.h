// A placement in words.
#ifndef NNVET_REPORT_PLACEMENT_H
#define NNVET_REPORT_PLACEMENT_H

#include "devices/placement.h"
#include "nnvet/place.h"
#include "report/report.h"

typedef struct {
  const Report *report;
  bool refused;
  size_t check_errors;
  nnvet_totals totals;
  nnvet_seat *seats; // by graph, then by node
  size_t seat_count;
  nnvet_crossing *crossings;
  size_t crossing_count;
  nnvet_obstacle *obstacles;
  size_t obstacle_count;
} SeatList;

// Fitting says what `nnvet fix --for` would win.
typedef struct Fitting {
  const char *device; // its name, or the path of its file
  bool helps;
  bool needs_sizes;    // those that the placement was given
  bool narrows_inputs; // it makes a dynamic batch static
  Totals totals;       // of the new model
} Fitting;

// An error that the device fails on, as against one that only the user's demand makes.
static inline bool is_refusal(const Entry *entry) { return entry->finding->effect == REFUSED; }

// The report has its words, and may have no placement. Each of these returns false if memory ran
// out.
bool list_seats(SeatList *list, const Report *report, Arena *arena);
bool write_placement_text(FILE *out, const SeatList *list, const Fitting *fitting, const char *file,
                          bool colour);
bool write_placement_json(FILE *out, const SeatList *list, const char *file);
// "29 of 33 nodes on xnnpack, in 5 partitions". The report has a placement.
void write_placement_summary(FILE *out, const Report *report, bool colour);

#endif
