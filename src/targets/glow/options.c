// Options and inputs that a loader ignores, refuses or cannot do without.
#include "targets/glow/glow.h"

void expect_assumed(Check *c, const char *name, int64_t assumed) {
  Dim given = attr(c, name);
  if (differ(given, number(assumed))) {
    fail(c, "ignored-option", SAY("{} is {}, which Glow ignores", name_of(given), arg(given)));
  }
}

void expect_option(Check *c, const char *name, int64_t taken, const char *words) {
  Dim given = attr(c, name);
  if (differ(given, number(taken))) {
    fail(c, "unsupported-option",
         SAY("{} is {}, expected {}", name_of(given), arg(given), arg(words)));
  }
}

void expect_attr_set(Check *c, const char *name) {
  if (!has_attr(c, name) && !failed(c)) {
    fail(c, "missing-attr", SAY("{} is not set, and Glow has no default for it", arg(name)));
  }
}

void expect_no_gap(Check *c, const char *name, uint32_t position) {
  const Node *node = checked_node(c);
  if (!failed(c) && position < node->input_count && node->operands[position] == ABSENT_VALUE) {
    fail(c, "absent", SAY("{} is given as \"\", which Glow looks up as a name", arg(name)));
  }
}
