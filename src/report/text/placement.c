// Prints a placement for people: the obstacles that matter most, the partitions, and a summary.
#include "report/placement.h"

#include <inttypes.h>
#include <stdlib.h>

#include "report/quantities.h"
#include "report/text/colours.h"
#include "words/escape.h"

enum { MOST_OBSTACLES = 5, MOST_OTHERS = 12, MOST_PARTITIONS = 8, MOST_LISTED = 6 };

typedef struct {
  FILE *out;
  const SeatList *list;
  bool colour;
} Printer;

static void write_painted(const Printer *self, const char *code, const char *text) {
  fprintf(self->out, "%s%s%s", self->colour ? code : "", text, self->colour ? RESET : "");
}

static const char *or_unknown(const char *text) { return text ? text : "?"; }

static void write_nodes(FILE *out, const nnvet_obstacle *obstacle) {
  const nnvet_seat *first = obstacle->seats[0];
  fprintf(out, "%s, ", or_unknown(first->op));
  if (first->graph > 0) {
    fprintf(out, "graph %" PRId64 ", ", first->graph);
  }
  fprintf(out, "node%s %" PRId64, plural(obstacle->seat_count), first->node);
  size_t shown = 1;
  for (; shown < obstacle->seat_count && shown < MOST_LISTED &&
         obstacle->seats[shown]->graph == first->graph;
       shown++) {
    fprintf(out, ", %" PRId64, obstacle->seats[shown]->node);
  }
  if (shown < obstacle->seat_count) {
    fprintf(out, " and %zu more", obstacle->seat_count - shown);
  } else if (shown == 1 && first->name) {
    fprintf(out, " \"%s\"", first->name);
  }
}

// Under a limit on partitions, the device may take other nodes then, and no more of them.
static void write_gain(const Printer *self, const nnvet_totals *mended) {
  const nnvet_totals *now = &self->list->totals;
  size_t moved = now->cpu_nodes > mended->cpu_nodes ? now->cpu_nodes - mended->cpu_nodes : 0;
  bool moves_work = mended->cpu_macs < now->cpu_macs;
  write_painted(self, BLUE, "   = ");
  if (moved == 0 && !moves_work) {
    fputs("mending this alone moves nothing to the device\n", self->out);
    return;
  }
  fputs("mending this moves ", self->out);
  if (moved > 0) {
    fprintf(self->out, "%zu node%s%s", moved, plural(moved), moves_work ? " and " : "");
  }
  if (moves_work) {
    fputs(share_quantity(now->cpu_macs - mended->cpu_macs, now->macs).text, self->out);
    fputs(" of the multiply-accumulates", self->out);
  }
  fprintf(self->out, " to the device, and leaves %zu partition%s\n", mended->partitions,
          plural(mended->partitions));
}

static void write_obstacle(const Printer *self, const nnvet_obstacle *obstacle) {
  const nnvet_seat *seat = obstacle->seats[0];
  bool is_error = seat->reason_count > 0 && seat->reasons[0]->severity == NNVET_SEVERITY_ERROR;
  write_painted(self, is_error ? RED : YELLOW, "on the CPU: ");
  write_nodes(self->out, obstacle);
  fputc('\n', self->out);
  for (size_t i = 0; i < seat->reason_count; i++) {
    const nnvet_finding *reason = seat->reasons[i];
    write_painted(self, BLUE, "   | ");
    fprintf(self->out, "%s: %s\n", reason->rule, or_unknown(reason->message));
  }
  for (size_t i = 0; i < seat->reason_count; i++) {
    const char *help = seat->reasons[i]->help;
    for (size_t j = 0; help && j < i; j++) {
      help = seat->reasons[j]->help && strcmp(seat->reasons[j]->help, help) == 0 ? NULL : help;
    }
    if (help) {
      write_painted(self, BLUE, "   = ");
      fprintf(self->out, "help: %s\n", help);
    }
  }
  if (obstacle->mended) {
    write_gain(self, obstacle->mended);
  }
  fputc('\n', self->out);
}

static void write_obstacles(const Printer *self) {
  const SeatList *list = self->list;
  for (size_t i = 0; i < list->obstacle_count && i < MOST_OBSTACLES + MOST_OTHERS; i++) {
    const nnvet_seat *seat = list->obstacles[i].seats[0];
    if (i < MOST_OBSTACLES) {
      write_obstacle(self, &list->obstacles[i]);
    } else {
      fputs("also ", self->out);
      write_nodes(self->out, &list->obstacles[i]);
      fprintf(self->out, ": %s\n",
              seat->reason_count > 0 ? or_unknown(seat->reasons[0]->message) : "");
    }
  }
  if (list->obstacle_count > MOST_OBSTACLES + MOST_OTHERS) {
    fprintf(self->out, "and %zu more kinds, which --format json lists\n",
            list->obstacle_count - MOST_OBSTACLES - MOST_OTHERS);
  }
  fputs(list->obstacle_count > MOST_OBSTACLES ? "\n" : "", self->out);
}

// Those that could be folded have one reason, and the rest another.
static void write_bystanders(const Printer *self, bool are_foldable) {
  const SeatList *list = self->list;
  const nnvet_finding *first = NULL;
  size_t count = 0;
  for (const nnvet_seat *seat = list->seats; seat < list->seats + list->seat_count; seat++) {
    Seat own = list->report->placement->seats[seat->graph][seat->node];
    if (is_bystander(own) && own.is_foldable == are_foldable) {
      first = first || seat->reason_count == 0 ? first : seat->reasons[0];
      count++;
    }
  }
  if (first) {
    fprintf(self->out, "also on the CPU: %zu node%s with no obstacle of %s own\n", count,
            plural(count), count == 1 ? "its" : "their");
    write_painted(self, BLUE, "   | ");
    fprintf(self->out, "%s: %s\n\n", first->rule, or_unknown(first->message));
  }
}

// A tensor has a crossing for each place that it goes to, and is listed once.
static void write_traffic(FILE *out, const SeatList *list, int64_t partition, bool inward) {
  const Crossing *found = list->report->placement->crossings.items;
  size_t count = 0;
  for (const nnvet_crossing *own = list->crossings; own < list->crossings + list->crossing_count;
       own++) {
    bool is_listed = inward ? own->to == partition
                            : own->from == partition && found[own - list->crossings].is_first;
    if (is_listed && count++ < MOST_LISTED) {
      fprintf(out, "%s%%%" PRId64, count > 1 ? ", " : inward ? "; in " : "; out ", own->value);
      if (own->bytes >= 0) {
        fprintf(out, " (%" PRId64 " B)", own->bytes);
      }
    }
  }
  if (count > MOST_LISTED) {
    fprintf(out, " and %zu more", count - MOST_LISTED);
  }
}

static void write_partition(const Printer *self, int64_t partition) {
  const SeatList *list = self->list;
  const nnvet_seat *first = NULL;
  const nnvet_seat *last = NULL;
  size_t count = 0;
  for (const nnvet_seat *seat = list->seats; seat < list->seats + list->seat_count; seat++) {
    if (seat->partition == partition) {
      first = first ? first : seat;
      last = seat;
      count++;
    }
  }
  if (!first) {
    return;
  }
  fprintf(self->out, "partition %" PRId64 ": ", partition);
  if (first->graph > 0) {
    fprintf(self->out, "graph %" PRId64 ", ", first->graph);
  }
  if (count == 1) {
    fprintf(self->out, "node %" PRId64, first->node);
  } else {
    fprintf(self->out, "%zu nodes from %" PRId64 " to %" PRId64, count, first->node, last->node);
  }
  write_traffic(self->out, list, partition, true);
  write_traffic(self->out, list, partition, false);
  fputc('\n', self->out);
}

static void write_partitions(const Printer *self) {
  const nnvet_totals *totals = &self->list->totals;
  if (totals->cpu_nodes == 0 || totals->partitions == 0) {
    return;
  }
  for (size_t i = 0; i < totals->partitions && i < MOST_PARTITIONS; i++) {
    write_partition(self, (int64_t)i);
  }
  if (totals->partitions > MOST_PARTITIONS) {
    fprintf(self->out, "and %zu more, which --format json lists\n",
            totals->partitions - MOST_PARTITIONS);
  }
  fputc('\n', self->out);
}

void write_placement_summary(FILE *out, const Report *report, bool colour) {
  const Totals *totals = &report->placement->totals;
  const char *code = totals->nodes[ON_CPU] > 0 ? YELLOW : GREEN;
  code = report->verdict == NNVET_VALID ? code : RED;
  size_t running = totals->nodes[ON_DEVICE] + totals->nodes[ON_CPU];
  fputs(colour ? code : "", out);
  if (report->placement->refused) {
    fprintf(out, "refused%s by %s", colour ? RESET : "", report_target_name(report));
    return;
  }
  fprintf(out, "%zu of %zu node%s%s on %s", totals->nodes[ON_DEVICE], running, plural(running),
          colour ? RESET : "", report_target_name(report));
  if (totals->partitions > 1) {
    fprintf(out, ", in %" PRIu32 " partitions", totals->partitions);
  }
  if (totals->nodes[FOLDED] > 0) {
    fprintf(out, "; %zu more folded", totals->nodes[FOLDED]);
  }
  if (totals->nodes[ON_CPU] > 0 && totals->macs > 0) {
    fputs("; the CPU has ", out);
    fputs(share_quantity(totals->cpu_macs, totals->macs).text, out);
    fputs(" of the multiply-accumulates", out);
  }
  size_t errors = report->placement->errors;
  if (errors > 0) {
    const Section *section = report->placement->section;
    fprintf(out, "; but `nnvet --target %s%s` finds %zu error%s", section->target->name,
            section->target->delegate && !section->delegates ? " --no-delegates" : "", errors,
            plural(errors));
  }
  fputs(report->verdict == NNVET_VALID ? "" : "; --require-on is not met", out);
}

static bool write_refusals(const Printer *self, const char *file) {
  Report refusals = *self->list->report;
  Entry *entries = malloc((refusals.entry_count + 1) * sizeof *entries);
  size_t count = 0;
  for (size_t i = 0; entries && i < refusals.entry_count; i++) {
    if (is_refusal(&refusals.entries[i])) {
      entries[count++] = refusals.entries[i];
    }
  }
  refusals.entries = entries;
  refusals.entry_count = count;
  bool written = entries && write_findings_text(self->out, &refusals, file, self->colour);
  free(entries);
  return written;
}

static void write_fitting(const Printer *self, const Fitting *fitting) {
  const size_t *nodes = fitting->totals.nodes;
  size_t running = nodes[ON_DEVICE] + nodes[ON_CPU];
  write_painted(self, BLUE, "fix: ");
  fputs("`nnvet fix --for ", self->out);
  write_escaped(self->out, text_of(fitting->device));
  fprintf(self->out, "`%s puts %zu of %zu node%s on the device",
          fitting->needs_sizes ? " with the same sizes" : "", nodes[ON_DEVICE], running,
          plural(running));
  fputs(fitting->narrows_inputs ? ", but makes the batch static\n\n" : "\n\n", self->out);
}

bool write_placement_text(FILE *out, const SeatList *list, const Fitting *fitting, const char *file,
                          bool colour) {
  Printer self = {out, list, colour};
  if (!list->report->placement) {
    return write_report_text(out, list->report, file, colour);
  }
  if (list->refused && !write_refusals(&self, file)) {
    return false;
  }
  if (!list->refused) {
    write_obstacles(&self);
    write_bystanders(&self, false);
    write_bystanders(&self, true);
    write_partitions(&self);
  }
  if (fitting->helps) {
    write_fitting(&self, fitting);
  }
  write_escaped(out, text_of(file));
  fputs(": ", out);
  write_placement_summary(out, list->report, colour);
  fputc('\n', out);
  return true;
}
