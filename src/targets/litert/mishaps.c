// Sound nodes on which a shortcut in one of LiteRT's kernels fails.
#include "targets/litert/mishaps.h"

#include "check/overlay.h"

// Whether each result's size is sure to be known when the graph is prepared.
static bool is_surely_static(Check *c, const Graph *graph) {
  bool is_static = may_scan(c, graph->node_count);
  for (uint32_t i = 0; is_static && i < graph->node_count; i++) {
    is_static =
        text_is_one_of(graph->nodes[i].opcode->name,
                       WORDS("ADD", "SUB", "MUL", "DIV", "MAXIMUM", "MINIMUM", "TANH", "LOGISTIC",
                             "RELU", "CAST", "CONCATENATION", "FULLY_CONNECTED"));
  }
  return is_static;
}

static Dim leading_size(Shape shape) { return shape.rank == 0 ? number(0) : dim(shape, 0); }

// To let a scalar become [1], the kernel overlooks each change whose leading sizes add up to 1.
static bool is_overlooked(Shape start, Shape next) {
  return is(add(leading_size(start), leading_size(next)), 1);
}

static void while_loop(Check *c) {
  Callee body = failed(c) ? (Callee){0} : callee(c, attr(c, "body_subgraph_index"));
  uint32_t grown = NO_INDEX;
  for (uint32_t i = 0; body.graph && i < tensor_count(c, "argument"); i++) {
    Shape start = tensor_at(c, "argument", i).shape;
    Shape next = callee_output(c, body, i).shape;
    if (shapes_identical(start, next) && ranked(start)) {
      continue;
    }
    if (!is_overlooked(start, next)) {
      return;
    }
    grown = less(element_count(start), element_count(next)) ? i : grown;
  }
  if (grown != NO_INDEX && is_surely_static(c, body.graph)) {
    Tensor start = tensor_at(c, "argument", grown);
    fail(c, "unnoticed-growth",
         SAY("{} is {} and graph {} makes it {}, which the kernel takes for the same size",
             arg(start), arg(start.shape), arg(unplaced(body.index)),
             arg(callee_output(c, body, grown).shape)));
  }
}

// The kernel for u8 divides by the height to see whether its fast path applies.
static void resize_bilinear(Check *c) {
  enum { CHANNELS_AT_ONCE = 8 };
  Tensor x = tensor(c, "input");
  Dim is_spared = either_true(dim(x.shape, 1), modulo(dim(x.shape, 3), number(CHANNELS_AT_ONCE)));
  if (x.type == U8 && !failed(c) && is_set(attr(c, "half_pixel_centers")) &&
      violated(c, "empty-input", is_spared)) {
    fail(c, "empty-input", SAY("{} is {}, which has no pixel to sample", arg(x), arg(x.shape)));
  }
}

const Kernel litert_failing_kernels[] = {
    {"RESIZE_BILINEAR", .check = resize_bilinear},
    {"WHILE",
     .rules = LIST(Rule, {"unnoticed-growth",
                          "No loop variable grows from a scalar or from no rows to one row, unless "
                          "another changes its shape too. The kernel keeps its first size then.",
                          REFUSED_AT_INVOKE,
                          .help = "start the loop with one row, and drop that row afterwards",
                          .symptom = "(WHILE) failed to invoke"}),
     .check = while_loop},
    {0},
};
