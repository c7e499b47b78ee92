// Prints a model's needs for people.
#include <inttypes.h>

#include "check/release_names.h"
#include "report/escape.h"
#include "report/needs.h"
#include "report/notation.h"
#include "report/report.h"

enum { OPERATOR_WIDTH = 30, KIBIBYTE = 1024 };

static void write_operator_use(FILE *out, const Needs *needs, const OperatorUse *use) {
  Opcode unversioned = *use->opcode;
  unversioned.version = 1;
  size_t width =
      unversioned.name.length + (unversioned.kind == OPCODE_CUSTOM ? strlen("custom \"\"") : 0);
  fputs("  ", out);
  write_opcode(out, &unversioned);
  fprintf(out, "%*s", width < OPERATOR_WIDTH ? (int)(OPERATOR_WIDTH - width) : 0, "");
  if (!needs->edition) {
    fprintf(out, " version %-2" PRId32, use->opcode->version);
  }
  fprintf(out, " %6zu node%s", use->nodes, use->nodes == 1 ? "" : "s");
  if (use->since != NO_RELEASE && use->since != needs->history->oldest) {
    ReleaseName name = release_name(needs->history, use->since);
    fprintf(out, "%s  since %s", use->nodes == 1 ? " " : "", name.text);
  }
  fputc('\n', out);
}

static void write_node(FILE *out, const Model *model, Place place) {
  const Graph *graph = &model->graphs[place.graph];
  const Node *node = &graph->nodes[place.node];
  if (place.graph != 0) {
    fprintf(out, "graph %" PRIu32 ", ", place.graph);
  }
  fprintf(out, "node %" PRIu32 ", ", place.node);
  write_opcode(out, node->opcode);
  Text name = subject_name(graph, node, ABSENT_VALUE);
  if (name.length > 0) {
    fputc(' ', out);
    write_brief_quoted(out, name);
  }
}

static bool has_supplied_operator(const Needs *needs) {
  for (size_t i = 0; i < needs->operator_count; i++) {
    if (needs->operators[i].supplied) {
      return true;
    }
  }
  return false;
}

static void write_oldest(FILE *out, const Needs *needs) {
  const Need *need = &needs->oldest;
  if (need->release == NO_RELEASE) {
    fputs("\nOldest LiteRT release: none runs this model; `nnvet check` says why\n", out);
    return;
  }
  ReleaseName name = release_title(needs->history, need->release);
  fprintf(out, "\nOldest LiteRT release: %s%s\n", name.text,
          need->release == needs->history->oldest ? " or earlier" : "");
  if (has_supplied_operator(needs)) {
    fputs("  only if the application supplies the custom or Flex operators, which may need a later "
          "one\n",
          out);
  }
  if (!need->opcode) {
    return;
  }
  fputs("  because of ", out);
  if (need->place.node == NO_INDEX) {
    fputs("the unused operator code ", out);
    write_opcode(out, need->opcode);
  } else {
    write_node(out, needs->model, need->place);
  }
  if (need->feature) {
    fprintf(out, need->needless ? ", whose version stands for %s, which it does not use" : ": %s",
            need->feature);
  }
  fputc('\n', out);
}

static void write_tosa(FILE *out, const Needs *needs) {
  TosaNeed list[MAX_FEATURES];
  size_t count = list_tosa_needs(needs, list);
  fprintf(out, "\nTOSA %s:\n", needs->edition->name);
  for (size_t i = 0; i < count; i++) {
    const char *name = list[i].name ? list[i].name : "beyond any";
    bool forced = list[i].forced_by.node != NO_INDEX;
    fprintf(out, forced ? "  %-9s %-16s for " : "  %-9s %s", list[i].kind, name);
    if (forced) {
      write_node(out, needs->model, list[i].forced_by);
    }
    fputc('\n', out);
  }
  if (needs->faulty || needs->outcome.unchecked > 0) {
    fputs("  It may need more: `nnvet check` lists nodes that are faulty or unchecked.\n", out);
  }
}

static void write_peak(FILE *out, const Needs *needs) {
  Peak peak = needs->peak;
  fprintf(out, "\nPeak activation memory: %" PRId64 " bytes (%.1f KiB)\n", peak.bytes,
          (double)peak.bytes / KIBIBYTE);
  if (peak.place.node != NO_INDEX) {
    fputs("  at ", out);
    write_node(out, needs->model, peak.place);
    fputc('\n', out);
  }
  fprintf(out, "  An arena needs more: this leaves out %s.\n", PEAK_LEAVES_OUT);
  if (peak.dynamic) {
    fputs("  Dynamic sizes are counted as the file stores them.\n", out);
  }
}

void write_needs_text(FILE *out, const Needs *needs, const char *file) {
  write_escaped(out, text_of(file));
  fputs(" needs\n\nOperators:\n", out);
  for (size_t i = 0; i < needs->operator_count; i++) {
    write_operator_use(out, needs, &needs->operators[i]);
  }
  fputs(needs->operator_count == 0 ? "  none\n" : "", out);
  if (needs->history) {
    write_oldest(out, needs);
  }
  if (needs->edition) {
    write_tosa(out, needs);
  }
  if (needs->has_resolver) {
    fputs("\nTFLite Micro resolver:\n", out);
    write_resolver(out, needs, "  ");
  }
  write_peak(out, needs);
}
