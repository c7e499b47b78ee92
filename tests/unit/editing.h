// What the tests of the editing API share.
#ifndef NNVET_TESTS_EDITING_H
#define NNVET_TESTS_EDITING_H

#include <nnvet/edit.h>
#include <stdlib.h>
#include <string.h>

#include "testing.h"

// The model as it stands, in text form. The caller frees it.
static inline char *text_of_edit(nnvet_edit *edit) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  nnvet_model *model = nnvet_edit_snapshot(edit);
  assert_true(nnvet_model_write_text(model, out));
  nnvet_model_free(model);
  fclose(out);
  return text;
}

// Frees the model.
static inline void assert_no_findings(nnvet_model *model) {
  assert_non_null(model);
  nnvet_report *report = nnvet_check(model, NULL);
  const nnvet_finding *first = nnvet_report_finding(report, 0);
  assert_string_equal(first ? first->message : "", "");
  nnvet_report_free(report);
  nnvet_model_free(model);
}

#endif
