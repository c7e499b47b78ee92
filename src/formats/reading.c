#include "formats/reading.h"

void reading_report(Reading *self, const char *rule, Place place, Message message) {
  if (self->status == READ_WHOLE) {
    Finding finding = {rule_named(file_rules, rule), .place = place, .message = message};
    findings_add(&self->findings, finding);
  }
}

void reading_stop(Reading *self, ReadStatus status, const char *rule, Place place,
                  Message message) {
  if (self->status == READ_WHOLE) {
    self->findings = (Findings){self->findings.arena};
    reading_report(self, rule, place, message);
    self->status = status;
  }
}

bool reading_may_visit(Reading *self, uint64_t count) {
  if (count > self->entries_left) {
    reading_stop(
        self, READ_REFUSED, "file/limit", in_file(),
        SAY("the file shares its parts to describe more entries than its {} byte{s} can hold",
            arg(self->model.file_size)));
    return false;
  }
  self->entries_left -= count;
  return true;
}

void *reading_take(Reading *self, size_t count, size_t entry_size) {
  return reading_may_visit(self, count) ? arena_take(self->findings.arena, count, entry_size)
                                        : NULL;
}
