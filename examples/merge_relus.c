// A pass on the editing API: a RELU of a RELU changes nothing, so its readers read the first one.
//
//   merge_relus IN OUT
#include <nnvet/edit.h>
#include <stdlib.h>
#include <strings.h>

// TFLite says RELU, and ONNX Relu.
static bool is_relu(nnvet_graph *graph, nnvet_id node) {
  const nnvet_node *described = nnvet_describe_node(graph, node);
  return described && strcasecmp(described->op, "relu") == 0;
}

static void merge_relus(nnvet_edit *edit, nnvet_graph *graph) {
  nnvet_id next = nnvet_next_node(graph, NNVET_NONE);
  while (next != NNVET_NONE) {
    nnvet_id node = next;
    nnvet_id input = nnvet_node_input(graph, node, 0);
    next = nnvet_next_node(graph, node);
    if (!is_relu(graph, node) || !is_relu(graph, nnvet_value_producer(graph, input))) {
      continue;
    }
    // This is refused if the second one changes the scale, for instance.
    if (nnvet_replace_uses(graph, nnvet_node_result(graph, node, 0), input, NNVET_NONE)) {
      nnvet_erase_node(graph, node);
    } else {
      printf("node %u stays: %s\n", (unsigned)node, nnvet_edit_error(edit));
    }
  }
}

int main(int argc, char **argv) {
  nnvet_model *model = argc == 3 ? nnvet_model_open(argv[1]) : NULL;
  nnvet_edit *edit = model ? nnvet_edit_open(model) : NULL;
  nnvet_model *saved = NULL;
  if (edit) {
    merge_relus(edit, nnvet_edit_graph(edit, 0));
    saved = nnvet_edit_save(edit, argv[2]);
  }
  if (!saved) {
    fprintf(stderr, "%s\n", edit ? nnvet_edit_error(edit) : "usage: merge_relus MODEL OUT");
  }
  int status = saved ? EXIT_SUCCESS : EXIT_FAILURE;
  nnvet_model_free(saved);
  nnvet_edit_free(edit);
  nnvet_model_free(model);
  return status;
}
