#include "reports.h"

#include <stdlib.h>

#include "terminal.h"

Reports check_path(const char *path, const Requests *requests, bool every_target) {
  Reports self = {open_model(path), checked(calloc(requests->count + 1, sizeof(nnvet_report *)))};
  for (size_t i = 0; (every_target || !requests->implied) && i < requests->count; i++) {
    const Request *request = &requests->items[i];
    if (!request->if_suited || nnvet_model_suits(self.model, request->options)) {
      self.items[self.count++] = checked(nnvet_check(self.model, request->options));
    }
  }
  if (self.count == 0) {
    self.items[self.count++] = checked(nnvet_check(self.model, requests->by_format));
  }
  return self;
}

void reports_free(Reports *self) {
  for (size_t i = 0; i < self->count; i++) {
    nnvet_report_free((nnvet_report *)self->items[i]);
  }
  free(self->items);
  nnvet_model_free(self->model);
  *self = (Reports){0};
}
