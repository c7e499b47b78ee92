#include "report/picture/gallery.h"

#include <inttypes.h>

#include "report/picture/scene.h"

enum { MOST_DRAWN_OF_RULE = 8, MOST_EXTRAS = 64, KIBIBYTE = 1024 };

size_t count_drawn(const FaultGroup *group, size_t *extras) {
  size_t more = (group->count < MOST_DRAWN_OF_RULE ? group->count : MOST_DRAWN_OF_RULE) - 1;
  more = more < MOST_EXTRAS - *extras ? more : MOST_EXTRAS - *extras;
  *extras += more;
  return 1 + more;
}

static const Opinion *first_with_graph(const Review *review, bool must_be_valid) {
  for (size_t i = 0; i < review->opinion_count; i++) {
    const Report *report = review->opinions[i].report;
    if (report->has_graph && report->model->graph_count > 0 &&
        (!must_be_valid || report->verdict == NNVET_VALID)) {
      return &review->opinions[i];
    }
  }
  return NULL;
}

const Opinion *outlined_opinion(const Review *review) { return first_with_graph(review, false); }
const Opinion *valid_opinion(const Review *review) { return first_with_graph(review, true); }

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

void write_totals(FILE *out, const Report *report) {
  const char *separator = "";
  for (Severity severity = ERROR; severity < SEVERITY_COUNT; severity++) {
    size_t count = report->counts[severity];
    if (count > 0) {
      fprintf(out, "%s%zu %s%s%s", separator, count, severity_name(severity),
              severity == UNPREDICTABLE ? " case" : "", plural(count));
      separator = ", ";
    }
  }
  fputs(*separator ? "" : "no findings", out);
  fputs(report->failed_by_strictness ? ", under --strict" : "", out);
  if (report->unchecked > 0) {
    fprintf(out, ", %zu node%s unchecked", report->unchecked, plural(report->unchecked));
  }
  write_oldest_release(out, report);
}

void write_whereabouts(FILE *out, const Entry *entry) {
  const nnvet_finding *words = &entry->words;
  const char *separator = "";
  if (words->member) {
    fputs(words->member, out);
    separator = ", ";
  }
  if (words->line >= 0) {
    fprintf(out, "%sline %" PRId64, separator, words->line);
    separator = ", ";
  }
  fputs(words->graph >= 0 ? separator : "", out);
  write_place(out, entry);
  if (words->location) {
    fprintf(out, ", from %s", words->location);
  }
}

void write_size(FILE *out, double bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  for (; bytes >= KIBIBYTE && unit + 1 < COUNT_OF(units); unit++) {
    bytes /= KIBIBYTE;
  }
  fprintf(out, "%.*f %s", unit > 0, bytes, units[unit]);
}

void write_peak_sentence(FILE *out, const Report *report, Peak peak) {
  fprintf(out, "For %s, the activations peak at %s%" PRId64 " bytes", report_target_name(report),
          peak.unsized > 0 ? "no less than " : "", peak.bytes);
  if (peak.bytes >= KIBIBYTE) {
    fputs(" (", out);
    write_size(out, (double)peak.bytes);
    fputc(')', out);
  }
  if (peak.place.node != NO_INDEX && peak.bytes > 0) {
    fputs(", in ", out);
    write_operator_name(out, report->model->graphs[peak.place.graph].nodes[peak.place.node].opcode);
    fprintf(out, " #%" PRIu32 " of graph %" PRIu32, peak.place.node, peak.place.graph);
  }
  fputc('.', out);
  if (peak.unsized > 0) {
    fprintf(out, " The file does not fix the size of %zu tensor%s.", peak.unsized,
            plural(peak.unsized));
  } else if (peak.dynamic) {
    fputs(" Dynamic sizes are counted as the file stores them.", out);
  }
}
