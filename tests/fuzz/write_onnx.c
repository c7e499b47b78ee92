// `write_onnx IN OUT [IN OUT]...` saves models in text form as binary ones, and passes over those
// that cannot be. modelkit has no builder of ONNX files.
#include <nnvet/edit.h>

int main(int argc, char **argv) {
  for (int i = 1; i + 1 < argc; i += 2) {
    nnvet_model *model = nnvet_model_open(argv[i]);
    nnvet_edit *edit = model ? nnvet_edit_open(model) : NULL;
    nnvet_model_free(edit ? nnvet_edit_save(edit, argv[i + 1]) : NULL);
    nnvet_edit_free(edit);
    nnvet_model_free(model);
  }
  return 0;
}
