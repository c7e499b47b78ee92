#include "show.h"

#include <stdlib.h>

#include "reports.h"

int show_picture(const Command *command) {
  const char *path = command->operands[0];
  Reports reports = check_path(path, &command->requests, true);
  int status = EXIT_SUCCESS;
  // The picture goes to a file, so the reason is also given where the user sees it.
  if (!nnvet_model_has_graph(reports.model) && !nnvet_model_is_package(reports.model)) {
    status = report_no_graph(reports.model, path, false);
  }
  for (size_t i = 0; status == EXIT_SUCCESS && i < reports.count; i++) {
    if (nnvet_report_verdict(reports.items[i]) == NNVET_UNREADABLE) {
      nnvet_report_write(reports.items[i], path, text_format_for(stderr), stderr);
      status = NNVET_UNREADABLE;
    }
  }
  bool written = command->output == AS_HTML
                     ? nnvet_write_html(reports.items, reports.count, path, stdout)
                     : nnvet_write_dot(reports.items, reports.count, path, stdout);
  if (!written) {
    die_of_output();
  }
  reports_free(&reports);
  return status;
}
