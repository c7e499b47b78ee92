// `rewrite IN OUT [IN OUT]...` puts models through their format's writer with no net edit. With
// none at all, the library would copy the file.
#include <nnvet/edit.h>
#include <stdlib.h>

static bool rewrite(const char *in, const char *out) {
  nnvet_model *model = nnvet_model_open(in);
  nnvet_edit *edit = model ? nnvet_edit_open(model) : NULL;
  nnvet_graph *graph = edit ? nnvet_edit_graph(edit, 0) : NULL;
  bool touched = graph && nnvet_erase_value(graph, nnvet_add_value(graph, NULL, "f32[1]"));
  nnvet_model *written = touched ? nnvet_edit_save(edit, out) : NULL;
  bool is_written = written != NULL;
  if (!is_written) {
    fprintf(stderr, "%s\n", edit ? nnvet_edit_error(edit) : "there is no graph");
  }
  nnvet_model_free(written);
  nnvet_edit_free(edit);
  nnvet_model_free(model);
  return is_written;
}

int main(int argc, char **argv) {
  bool is_well = argc >= 3 && argc % 2 == 1;
  for (int i = 1; i + 1 < argc; i += 2) {
    is_well &= rewrite(argv[i], argv[i + 1]);
  }
  return is_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
