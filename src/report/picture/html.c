// Prints one offline page: verdicts, findings with their pictures, memory and outlines.
#include <inttypes.h>

#include "report/picture/gallery.h"
#include "report/picture/markup.h"
#include "report/picture/neighbourhood.h"
#include "report/picture/outline.h"
#include "report/placement.h"
#include "report/sizes.h"
#include "words/escape.h"

enum { MOST_UNFOLDED_NODES = 100, MOST_OPEN_GROUPS = 6, MOST_OPEN_OUTLINES = 4 };

typedef struct {
  FILE *out;
  const Review *review;
  Scribe *scribe;
  Vector wires;
  size_t extras;
} Page;

static void write_part_of_path(const Page *self, Text part) {
  write_escaped(self->scribe->out, part);
  write_taken(self->out, self->scribe);
}

static void write_facts(const Page *self) {
  const char *format = self->review->opinions[0].report->format;
  const Opinion *opinion = outlined_opinion(self->review);
  fprintf(self->out, "<p class=\"faint\">Format: %s", format ? format : "not recognised");
  if (opinion) {
    const Model *model = opinion->report->model;
    size_t nodes = 0;
    for (uint32_t i = 0; i < model->graph_count; i++) {
      nodes += model->graphs[i].node_count;
    }
    fprintf(self->out, " &middot; <a href=\"#outline\">%zu node%s in %" PRIu32 " graph%s</a>",
            nodes, nodes == 1 ? "" : "s", model->graph_count, model->graph_count == 1 ? "" : "s");
  }
  if (valid_opinion(self->review)) {
    fputs(" &middot; <a href=\"#memory\">memory</a>", self->out);
  }
  fprintf(self->out, " &middot; nnvet %s</p>\n", nnvet_version());
}

static void write_head(const Page *self) {
  FILE *out = self->out;
  const char *file = self->review->file;
  const char *slash = strrchr(file, '/');
  size_t folder_length = slash && slash[1] != '\0' ? (size_t)(slash - file) + 1 : 0;
  fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n", out);
  write_policy_and_style(out);
  fputs("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>", out);
  write_part_of_path(self, text_of(file));
  fputs("</title></head>\n<body><h1><span class=\"faint\">", out);
  write_part_of_path(self, (Text){file, folder_length});
  fputs("</span>", out);
  write_part_of_path(self, text_of(file + folder_length));
  fputs("</h1>\n", out);
  write_facts(self);
}

static void write_placement_card(const Page *self, const Report *report) {
  const char *tone = report->placement->totals.nodes[ON_CPU] > 0 ? "warning" : "valid";
  fprintf(self->out, "<li class=\"card %s\">", report->verdict == NNVET_VALID ? tone : "error");
  write_placement_summary(self->scribe->out, report, false);
  write_taken(self->out, self->scribe);
  fputs("</li>\n", self->out);
}

static void write_verdicts(const Page *self) {
  FILE *out = self->out;
  fputs("<ul class=\"verdicts\">\n", out);
  for (size_t i = 0; i < self->review->opinion_count; i++) {
    const Report *report = self->review->opinions[i].report;
    const char *target = report_target_name(report);
    if (report->placement) {
      write_placement_card(self, report);
      continue;
    }
    fprintf(out, "<li class=\"card %s\"><b>%s</b>",
            report->verdict == NNVET_VALID ? "valid" : "error", verdict_name(report->verdict));
    fputs(target ? " for " : "", out);
    write_markup(out, target);
    write_proviso(self->scribe->out, report);
    write_taken(out, self->scribe);
    fputs("<small>", out);
    write_totals(self->scribe->out, report);
    write_taken(out, self->scribe);
    fputs("</small></li>\n", out);
  }
  fputs("</ul>\n", out);
}

// The text is our own, and has commands between backticks.
static void write_remark(const Page *self, const char *label, const char *text) {
  fprintf(self->out, "<li>%s", label);
  for (bool is_code = false; *text; is_code = !is_code) {
    size_t length = strcspn(text, "`");
    fwrite(text, 1, length, self->scribe->out);
    fputs(is_code ? "<code>" : "", self->out);
    write_taken(self->out, self->scribe);
    fputs(is_code ? "</code>" : "", self->out);
    text += length + (text[length] != '\0');
  }
  fputs("</li>\n", self->out);
}

static void write_remarks(const Page *self, const Fault *fault) {
  FILE *out = self->out;
  fputs("<ul>\n", out);
  for (size_t i = 0; i < self->review->opinion_count; i++) {
    if (has_new_consequence(fault, i)) {
      write_remark(self, "", fault->entries[i]->words.consequence);
    }
  }
  for (size_t i = 0; i < self->review->opinion_count; i++) {
    if (has_new_help(fault, i)) {
      write_remark(self, "<b>Remedy:</b> ", fault->entries[i]->words.help);
    }
  }
  if (fault->entry->words.fix) {
    write_remark(self, "<b>Fix:</b> ", fault->entry->fix_advice);
  }
  fputs("</ul>", out);
}

static void write_fault(Page *self, const FaultGroup *group, const Fault *fault) {
  FILE *out = self->out;
  fprintf(out, "<details%s><summary><b>", fault == group->first ? " open" : "");
  write_markup(out, fault->entry->words.message);
  fputs("</b> <span class=\"targets\">", out);
  // Otherwise the group's heading has named them.
  if (group->count > 1 && self->review->opinion_count > 1) {
    write_fault_targets(self->scribe->out, self->review, fault);
    write_taken(out, self->scribe);
  }
  fputs("</span><small>", out);
  write_whereabouts(self->scribe->out, fault->entry);
  write_taken(out, self->scribe);
  fputs("</small></summary>\n<div class=\"fault\">", out);
  Diagram diagram = draw_neighbourhood(self->scribe, &self->wires, fault);
  write_diagram_figure(out, &diagram, "The graph around this finding");
  write_remarks(self, fault);
  fputs("</div></details>\n", out);
}

static bool concerns(const FaultGroup *group, size_t opinion) {
  const Fault *fault = group->first;
  while (fault && !fault->entries[opinion]) {
    fault = fault->next;
  }
  return fault != NULL;
}

static void write_group_heading(const Page *self, const FaultGroup *group) {
  FILE *out = self->out;
  const Entry *entry = group->first->entry;
  fprintf(out, "<summary><h3><span>%s</span> ", severity_name(entry->finding->severity));
  write_markup(out, entry->words.rule);
  fprintf(out, "</h3> <span class=\"faint\">%zu finding%s", group->count,
          group->count == 1 ? "" : "s");
  const char *separator = " for ";
  for (size_t i = 0; i < self->review->opinion_count; i++) {
    const char *target = report_target_name(self->review->opinions[i].report);
    if (target && concerns(group, i)) {
      fputs(separator, out);
      write_markup(out, target);
      separator = ", ";
    }
  }
  fputs("</span><small>What must hold: ", out);
  write_markup(out, entry->finding->rule->summary);
  fputs("</small></summary>\n", out);
}

static void write_group(Page *self, const FaultGroup *group, bool is_open) {
  FILE *out = self->out;
  fprintf(out, "<details class=\"card finding %s\"%s>",
          tone_name(severity_tone(group->first->entry->finding->severity)), is_open ? " open" : "");
  write_group_heading(self, group);
  Picks picks = pick_faults(group, &self->extras);
  for (size_t i = 0; i < picks.count; i++) {
    write_fault(self, group, picks.faults[i]);
  }
  if (picks.count < group->count) {
    fprintf(out,
            "<p class=\"faint\">And %zu more, which <code>nnvet --format json</code> lists.</p>",
            group->count - picks.count);
  }
  fputs("</details>\n", out);
}

static void write_findings(Page *self) {
  const Review *review = self->review;
  // Where the first target runs the model, what others lack should not bury the outline.
  bool first_fails = review->opinions[0].report->verdict != NNVET_VALID;
  fputs(review->group_count > 0 ? "<h2>Findings</h2>\n" : "", self->out);
  for (size_t i = 0; i < review->group_count; i++) {
    const FaultGroup *group = &review->groups[i];
    write_group(self, group, i < MOST_OPEN_GROUPS && (first_fails || group->first->entries[0]));
  }
}

static void write_outlines(const Page *self, const Opinion *opinion) {
  FILE *out = self->out;
  const Model *model = opinion->report->model;
  fputs("<h2 id=\"outline\">Outline</h2>\n<p class=\"faint\">Weights are left out, and the type in "
        "a box is that of its result.",
        out);
  if (opinion->report->placement) {
    fputs(" Nodes on the device are blue, and those on the CPU are marked.", out);
  } else if (opinion->report->entry_count > 0) {
    fputs(" Nodes with a finding for ", out);
    write_markup(out, report_target_name(opinion->report));
    fputs(" are marked.", out);
  }
  fputs("</p>\n", out);
  for (uint32_t graph = 0; graph < model->graph_count && graph < MOST_OUTLINES; graph++) {
    fprintf(out, "<details class=\"card\"%s><summary>", graph < MOST_OPEN_OUTLINES ? " open" : "");
    write_graph_title(self->scribe->out, model, graph);
    write_taken(out, self->scribe);
    fputs("</summary>\n", out);
    Diagram diagram = draw_outline(self->scribe, opinion, graph, MOST_UNFOLDED_NODES);
    write_diagram_figure(out, &diagram, "The outline of the graph");
    fputs("</details>\n", out);
  }
  if (model->graph_count > MOST_OUTLINES) {
    fprintf(out,
            "<p class=\"faint\">And %" PRIu32 " more, which <code>nnvet show</code> prints.</p>\n",
            model->graph_count - MOST_OUTLINES);
  }
}

void write_html(FILE *out, const Review *review, Scribe *scribe) {
  Page self = {out, review, scribe};
  write_head(&self);
  write_verdicts(&self);
  write_findings(&self);
  if (valid_opinion(review)) {
    write_memory_section(out, scribe, valid_opinion(review));
  }
  if (outlined_opinion(review)) {
    write_outlines(&self, outlined_opinion(review));
  }
  fputs("</body></html>\n", out);
}
