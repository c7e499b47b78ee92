// Checks a graph, and runs it.
#include <errno.h>
#include <stdlib.h>

#include "api/run_object.h"

// A report that starts with what the check has found.
static nnvet_report *begin_report(nnvet_run *self) {
  nnvet_report *report = malloc(sizeof *report);
  if (report) {
    *report = (nnvet_report){heap_arena_new(), self->checked->report};
    report->report.entry_count = 0;
    report->findings = (Findings){&report->memory.arena, &self->policy};
    for (const Finding *found = self->checked->findings.first; found; found = found->next) {
      findings_add(&report->findings, *found);
    }
  }
  return report;
}

static bool end_report(nnvet_run *self, nnvet_report *report) {
  nnvet_report_free(self->latest);
  self->latest = NULL;
  if (report) {
    report->report.verdict =
        self->machine.stopped ? NNVET_UNREADABLE : verdict_of(&report->findings);
    report->report.not_run = self->machine.stopped;
  }
  if (!report || self->memory.arena.exhausted || !put_into_words(report)) {
    nnvet_report_free(report);
    return complain(&self->complaint, "out of memory");
  }
  self->latest = report;
  return true;
}

static void describe_ports(nnvet_run *self) {
  Arena *arena = &self->memory.arena;
  size_t count = self->machine.ports.count;
  self->ports = arena_take(arena, count, sizeof *self->ports);
  self->fed_from = arena_take_zeroed(arena, count, sizeof *self->fed_from);
  for (size_t i = 0; i < count && !arena->exhausted; i++) {
    const RunPort *port = machine_port(&self->machine, i);
    const Cells *cells = &port->cells;
    size_t item_size = array_item_size(cells);
    self->ports[i] = (nnvet_port){
        .name = arena_string(arena, port->name),
        .role = (nnvet_port_role)port->role,
        .element = element_name(cells->element),
        .array_type = array_type_for(cells),
        .rank = cells->rank,
        .shape = cells->extents,
        .size = cells->count > SIZE_MAX / item_size ? SIZE_MAX : cells->count * item_size,
    };
    if (self->ports[i].name) {
      names_claim(&self->port_names[port->role], arena, text_of(self->ports[i].name), (uint32_t)i);
    }
  }
  self->port_count = count;
}

// Kernels read constants where they lie, so all of the file is paged in.
static bool load_constants(nnvet_run *self, Findings *findings) {
  const Source *source = &self->model->source;
  page_in(source->pager, source->bytes, source->size);
  if (model_is_intact(self->model)) {
    return true;
  }
  Reading reading = {.findings = {findings->arena}};
  refuse_source(&reading, errno);
  findings_join(findings, &reading.findings);
  self->machine.stopped = true;
  return false;
}

static bool plan(nnvet_run *self) {
  nnvet_report *report = begin_report(self);
  self->runnable =
      report && machine_plan(&self->machine, &self->checked->outcome, &report->findings);
  self->runnable = self->runnable && load_constants(self, &report->findings);
  if (self->runnable) {
    machine_prepare(&self->machine);
    describe_ports(self);
  }
  return end_report(self, report);
}

nnvet_run *nnvet_run_new(const nnvet_model *model, const nnvet_options *options,
                         nnvet_arithmetic arithmetic) {
  nnvet_run *self = malloc(sizeof *self);
  if (!self) {
    return NULL;
  }
  // Kernels trust the rules, so none may be ignored.
  nnvet_options every_rule = {.lacking = options ? options->lacking : 0};
  *self = (nnvet_run){heap_arena_new(), model, check_one(model, &every_rule)};
  self->machine = (Machine){
      .model = &model->reading.model,
      .arena = &self->memory.arena,
      .settings = {NNVET_RUN_ITERATION_LIMIT, .arithmetic = (Arithmetic)arithmetic},
      .budget = {NNVET_RUN_MEMORY_LIMIT},
  };
  bool valid = self->checked && self->checked->report.verdict == NNVET_VALID;
  if (valid) {
    self->policy = (Policy){self->checked->report.target, .lacking = every_rule.lacking};
  }
  if (!self->checked || (valid && !plan(self))) {
    nnvet_run_free(self);
    return NULL;
  }
  return self;
}

void nnvet_run_free(nnvet_run *run) {
  if (run) {
    machine_release(&run->machine);
    nnvet_report_free(run->latest);
    nnvet_report_free(run->checked);
    heap_arena_free(&run->memory);
    free(run);
  }
}

const nnvet_report *nnvet_run_report(const nnvet_run *run) {
  return run->latest ? run->latest : run->checked;
}

const char *nnvet_run_error(const nnvet_run *run) { return run->complaint.text; }

void nnvet_run_set_memory_limit(nnvet_run *run, uint64_t bytes) {
  run->machine.budget.limit = bytes;
}

void nnvet_run_set_iteration_limit(nnvet_run *run, uint64_t count) {
  run->machine.settings.most_repeats = count;
}

void nnvet_run_set_threads(nnvet_run *run, unsigned count) {
  run->machine.settings.threads = count < NNVET_RUN_MOST_THREADS ? count : NNVET_RUN_MOST_THREADS;
}

void nnvet_run_set_plain(nnvet_run *run, bool plain) { run->machine.settings.plain = plain; }

void nnvet_run_set_lenient(nnvet_run *run, bool lenient) { run->lenient = lenient; }

void nnvet_run_set_progress(nnvet_run *run, void (*tell)(void *context, size_t done, size_t total),
                            void *context) {
  run->machine.settings.progress = tell;
  run->machine.settings.context = context;
}

const nnvet_port *nnvet_run_port(const nnvet_run *run, size_t index) {
  return index < run->port_count ? &run->ports[index] : NULL;
}

size_t nnvet_run_find_port(const nnvet_run *run, nnvet_port_role role, const char *name) {
  uint32_t index = names_get(&run->port_names[role], text_of(name));
  return index == NO_INDEX ? SIZE_MAX : index;
}

nnvet_verdict nnvet_run_execute(nnvet_run *run) {
  run->complaint.text[0] = '\0';
  if (run->runnable) {
    nnvet_report *report = begin_report(run);
    if (report) {
      machine_run(&run->machine, &report->findings);
    }
    if (!end_report(run, report)) {
      return NNVET_UNREADABLE;
    }
  }
  return nnvet_report_verdict(nnvet_run_report(run));
}
