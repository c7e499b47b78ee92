// Prints the page's contents as one Graphviz graph, with a cluster for each picture.
#include <inttypes.h>

#include "report/picture/gallery.h"
#include "report/picture/neighbourhood.h"
#include "report/picture/outline.h"
#include "report/sizes.h"
#include "words/escape.h"

// Graphviz takes minutes for thousands of nodes, and refuses a string of more than 16 KB.
enum { MOST_UNFOLDED_NODES = 400, LONGEST_PARAGRAPH = 400, WRAP_COLUMN = 64 };

typedef struct {
  FILE *out;
  const Review *review;
  Scribe *scribe;
  Vector wires;
  size_t extras;
  size_t cluster_count;
} Printer;

// In a label, a backslash starts a substitution and an ampersand an entity.
static void write_character(FILE *out, char c) {
  if (c == '"' || c == '\\') {
    fputc('\\', out);
  }
  fputc(c, out);
  fputs(c == '&' ? "amp;" : "", out);
}

// Wraps what has been written to the scribe, and goes on in a new string, to keep each short.
static void write_paragraph(const Printer *self) {
  const char *text = shorten(self->scribe, take_string(self->scribe), LONGEST_PARAGRAPH);
  size_t column = 0;
  for (const char *at = text; at && *at; at++) {
    if (*at == ' ' && column + strcspn(at + 1, " ") >= WRAP_COLUMN) {
      fputs("\\l ", self->out);
      column = 1;
    }
    write_character(self->out, *at);
    column++;
  }
  fputs(text ? "\\l\"\n      + \"" : "", self->out);
}

static const char *tone_colour(Tone tone) {
  static const char *const colours[] = {"#57606a", "#0969da", "#9a6700", "#cf222e"};
  return colours[tone];
}

static void write_box(const Printer *self, const Box *box, size_t index) {
  static const char *const styles[] = {
      [BOX_NODE] = "filled",          [BOX_FOLD] = "filled,bold",
      [BOX_VALUE] = "filled,rounded", [BOX_CONSTANT] = "filled,rounded,dashed",
      [BOX_PORT] = "filled,rounded",  [BOX_REST] = "filled,rounded,dotted",
  };
  static const char *const fills[] = {
      [BOX_NODE] = "#ddeaff",     [BOX_FOLD] = "#ddeaff", [BOX_VALUE] = "#ffffff",
      [BOX_CONSTANT] = "#f6f8fa", [BOX_PORT] = "#dafbe1", [BOX_REST] = "#ffffff",
  };
  static const char *const tints[] = {NULL, "#ddeaff", "#fff8c5", "#ffebe9"};
  bool is_plain = box->tone == TONE_PLAIN;
  fprintf(self->out, "    b%zu_%zu [label=\"", self->cluster_count, index);
  for (uint32_t i = 0; i < box->line_count; i++) {
    fputs(i > 0 ? "\\n" : "", self->out);
    for (const char *at = box->lines[i].text; *at; at++) {
      write_character(self->out, *at);
    }
  }
  fprintf(self->out, "\", style=\"%s\", fillcolor=\"%s\", color=\"%s\"%s];\n", styles[box->kind],
          is_plain ? fills[box->kind] : tints[box->tone], tone_colour(box->tone),
          is_plain ? "" : ", penwidth=3");
}

// Its label follows.
static void open_cluster(Printer *self) {
  fprintf(self->out, "  subgraph cluster_%zu {\n    label=\"", ++self->cluster_count);
}

static void close_cluster(const Printer *self, const Diagram *diagram) {
  FILE *out = self->out;
  size_t cluster = self->cluster_count;
  fputs("\";\n", out);
  if (diagram->boxes.count == 0) {
    // Graphviz drops a cluster with no node.
    fprintf(out, "    b%zu_0 [shape=point, style=invis];\n", cluster);
  }
  for (size_t i = 0; i < diagram->boxes.count; i++) {
    write_box(self, diagram_box(diagram, i), i);
  }
  for (size_t i = 0; i < diagram->links.count; i++) {
    const Link *link = diagram_link(diagram, i);
    fprintf(out, "    b%zu_%" PRIu32 " -> b%zu_%" PRIu32, cluster, link->from, cluster, link->to);
    if (link->tone != TONE_PLAIN) {
      fprintf(out, " [color=\"%s\", penwidth=3]", tone_colour(link->tone));
    }
    fputs(";\n", out);
  }
  fputs("  }\n", out);
}

static void write_verdicts(Printer *self) {
  const Review *review = self->review;
  FILE *words = self->scribe->out;
  open_cluster(self);
  write_escaped(words, text_of(review->file));
  write_paragraph(self);
  for (size_t i = 0; i < review->opinion_count; i++) {
    const Report *report = review->opinions[i].report;
    const char *target = report_target_name(report);
    fprintf(words, "%s%s%s", verdict_name(report->verdict), target ? " for " : "",
            target ? target : "");
    write_proviso(words, report);
    fputs(": ", words);
    write_totals(words, report);
    write_paragraph(self);
  }
  const Opinion *valid = valid_opinion(review);
  if (valid) {
    Peak peak = find_peak(valid->report->model, valid->outcome, self->scribe->arena);
    write_peak_sentence(words, valid->report, peak);
    write_paragraph(self);
  }
  close_cluster(self, &(Diagram){0});
}

static void write_fault(Printer *self, const Fault *fault, size_t left_out) {
  FILE *words = self->scribe->out;
  const Entry *entry = fault->entry;
  open_cluster(self);
  fprintf(words, "%s[%s]: %s", severity_name(entry->finding->severity), entry->words.rule,
          entry->words.message);
  write_paragraph(self);
  write_whereabouts(words, entry);
  write_paragraph(self);
  fputs(report_target_name(self->review->opinions[0].report) ? "for " : "", words);
  write_fault_targets(words, self->review, fault);
  write_paragraph(self);
  for (size_t i = 0; i < self->review->opinion_count; i++) {
    if (has_new_help(fault, i)) {
      fprintf(words, "help: %s", fault->entries[i]->words.help);
      write_paragraph(self);
    }
  }
  if (left_out > 0) {
    fprintf(words, "and %zu more, which nnvet --format json lists", left_out);
    write_paragraph(self);
  }
  Diagram diagram = draw_neighbourhood(self->scribe, &self->wires, fault);
  close_cluster(self, &diagram);
}

static void write_group(Printer *self, const FaultGroup *group) {
  Picks picks = pick_faults(group, &self->extras);
  for (size_t i = 0; i < picks.count; i++) {
    write_fault(self, picks.faults[i], i + 1 == picks.count ? group->count - picks.count : 0);
  }
}

static void write_outlines(Printer *self, const Opinion *opinion) {
  const Model *model = opinion->report->model;
  for (uint32_t graph = 0; graph < model->graph_count && graph < MOST_OUTLINES; graph++) {
    open_cluster(self);
    write_graph_title(self->scribe->out, model, graph);
    if (graph + 1 == MOST_OUTLINES && model->graph_count > MOST_OUTLINES) {
      fprintf(self->scribe->out, "; and %" PRIu32 " more, which nnvet show prints",
              model->graph_count - MOST_OUTLINES);
    }
    write_paragraph(self);
    Diagram diagram = draw_outline(self->scribe, opinion, graph, MOST_UNFOLDED_NODES);
    close_cluster(self, &diagram);
  }
}

void write_dot(FILE *out, const Review *review, Scribe *scribe) {
  Printer self = {out, review, scribe};
  fputs("digraph nnvet {\n"
        "  graph [fontname=\"Helvetica\", fontsize=11, labeljust=l, color=\"#d0d7de\",\n"
        "         nodesep=0.2, ranksep=0.3, packmode=\"array_it3\"];\n"
        "  node [shape=box, fontname=\"Courier\", fontsize=10, height=0.3];\n"
        "  edge [color=\"#57606a\", arrowsize=0.6];\n",
        out);
  write_verdicts(&self);
  for (size_t i = 0; i < review->group_count; i++) {
    write_group(&self, &review->groups[i]);
  }
  if (outlined_opinion(review)) {
    write_outlines(&self, outlined_opinion(review));
  }
  fputs("}\n", out);
}
