// Refuses what the text form or the editing API can say about a value, but its format cannot. What
// is unchanged from a binary file needs no such check.
#include "dialects/onnx/dialect.h"
#include "dialects/tosa/dialect.h"
#include "formats/writing/writing.h"

static bool is_tflite_family(const Dialect *dialect) {
  return dialect != &onnx_dialect && dialect != &tosa_dialect;
}

static const char *foreign_property(const Dialect *dialect, const Value *value) {
  if (is_tflite_family(dialect)) {
    return NULL;
  }
  if (value->variable && !dialect->variables_have_data) {
    return "state";
  }
  if (value->quantization) {
    return "quantization parameters";
  }
  return value->sparsity ? "sparse levels" : NULL;
}

// Whether a reader takes this size, which is negative, for an unknown one.
static bool reads_as_unknown(const Dialect *dialect, const Value *value, Extent size) {
  if (!is_tflite_family(dialect)) {
    return dialect == &onnx_dialect ? !value->constant : size == -1;
  }
  bool has_signature = false;
  for (int32_t axis = 0; axis < value->rank; axis++) {
    has_signature |= !extent_known(value->extents[axis]);
  }
  return element_bits(value->element) == 0 || (has_signature && size == -1);
}

static void refuse_value(Writing *self, uint32_t graph, ValueId id) {
  const Dialect *dialect = self->revision->model.dialect;
  const Value *value = &self->revision->model.graphs[graph].values[id];
  const char *property = foreign_property(dialect, value);
  if (property) {
    writing_refuse(
        self, at_value(graph, id),
        SAY("{} has {}, which a tensor of this format cannot have", value_arg(id), arg(property)));
  }
  const Value *source = source_value(self->revision, graph, id);
  bool copied = source && same_declared_shape(value, source);
  for (int32_t axis = 0; !copied && axis < value->rank; axis++) {
    Extent size = value->extents[axis];
    if (extent_known(size) && size < 0 && reads_as_unknown(dialect, value, size)) {
      writing_refuse(self, at_value(graph, id),
                     SAY("{} has the size {}, which in this file would mean an unknown one",
                         value_arg(id), arg(size)));
    }
  }
}

void refuse_unwritable_values(Writing *self) {
  const Model *model = &self->revision->model;
  for (uint32_t graph = 0; graph < model->graph_count; graph++) {
    for (ValueId id = 0; id < model->graphs[graph].value_count; id++) {
      refuse_value(self, graph, id);
    }
  }
}
