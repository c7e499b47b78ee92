// `rewrite IN OUT` puts a model through its format's writer with no net edit. With none at all, the
// library would copy the file.
#include <nnvet/edit.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  nnvet_model *model = argc == 3 ? nnvet_model_open(argv[1]) : NULL;
  nnvet_edit *edit = model ? nnvet_edit_open(model) : NULL;
  nnvet_graph *graph = edit ? nnvet_edit_graph(edit, 0) : NULL;
  bool touched = graph && nnvet_erase_value(graph, nnvet_add_value(graph, NULL, "f32[1]"));
  nnvet_model *written = touched ? nnvet_edit_save(edit, argv[2]) : NULL;
  if (!written) {
    fprintf(stderr, "%s\n", edit ? nnvet_edit_error(edit) : "there is no graph");
  }
  int status = written ? EXIT_SUCCESS : EXIT_FAILURE;
  nnvet_model_free(written);
  nnvet_edit_free(edit);
  nnvet_model_free(model);
  return status;
}
