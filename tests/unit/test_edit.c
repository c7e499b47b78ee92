// The editing API, as a compiler's author would call it.
#include <unistd.h>

#include "editing.h"

typedef struct {
  nnvet_model *model;
  nnvet_edit *edit;
  nnvet_graph *graph;
} Opened;

static Opened open_text(const char *text) {
  Opened self = {nnvet_model_from_bytes(text, strlen(text))};
  self.edit = nnvet_edit_open(self.model);
  assert_non_null(self.edit);
  self.graph = nnvet_edit_graph(self.edit, 0);
  return self;
}

static void close_text(Opened self) {
  nnvet_edit_free(self.edit);
  nnvet_model_free(self.model);
}

static bool replace(Opened self, const char *value, const char *with) {
  return nnvet_replace_uses(self.graph, nnvet_find_value(self.graph, value),
                            nnvet_find_value(self.graph, with), NNVET_NONE);
}

static void assert_text_has(nnvet_edit *edit, const char *part) {
  char *text = text_of_edit(edit);
  assert_string_equal(strstr(text, part) ? part : text, part);
  free(text);
}

static void assert_saves(nnvet_edit *edit) {
  char path[] = "saved-XXXXXX";
  close(mkstemp(path));
  nnvet_model *saved = nnvet_edit_save(edit, path);
  unlink(path);
  assert_string_equal(saved ? "" : nnvet_edit_error(edit), "");
  assert_no_findings(saved);
}

static void test_a_model_is_built_from_nothing_in_each_format(void **state) {
  (void)state;
  static const char *const formats[][2] = {{"tflite", "ADD fused_activation_function=RELU"},
                                           {"circle", "ADD"},
                                           {"tosa", "ADD"},
                                           {"onnx", "Add"}};
  for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++) {
    nnvet_edit *edit = nnvet_edit_new(formats[i][0], 13);
    nnvet_graph *graph = nnvet_edit_graph(edit, 0);
    const float ones[] = {1, 1};
    nnvet_id inputs[] = {nnvet_add_value(graph, "x", "f32[2]"),
                         nnvet_add_constant(graph, NULL, "f32[2]", ones, sizeof ones)};
    nnvet_id sum = nnvet_add_value(graph, "y", strcmp(formats[i][0], "onnx") ? "f32[2]" : "?");
    assert_true(nnvet_add_input(graph, inputs[0]));
    assert_int_equal(nnvet_add_node(graph, formats[i][1], inputs, 2, &sum, 1), 0);
    assert_true(nnvet_add_output(graph, sum));
    assert_string_equal(nnvet_describe_value(graph, sum)->type, "f32[2]");
    assert_saves(edit);
    nnvet_edit_free(edit);
  }
  assert_null(nnvet_edit_new("keras", 0));
}

static void test_a_node_that_breaks_its_rules_is_not_added(void **state) {
  (void)state;
  Opened self = open_text("input %a:f32[2], %b:f32[3]\nvalue %y:f32[5]\nvalue %z:f32[3]");
  const nnvet_id inputs[] = {0, 1};
  static const struct {
    const char *op;
    nnvet_id result;
    const char *error;
  } refused[] = {
      {"CONCATENATION", 3, "CONCATENATION: output is [3], expected [5]"},
      {"CONCATENATION", 0, "%0 \"a\" has a source already"},
      {"CONCATENATION", 9, "the graph has no value 9"},
      {"CONCATENATION\nABS", 2, "an operator is one line with its name and its options"},
  };
  for (size_t i = 0; i < sizeof refused / sizeof refused[0]; i++) {
    assert_int_equal(nnvet_add_node(self.graph, refused[i].op, inputs, 2, &refused[i].result, 1),
                     NNVET_NONE);
    assert_string_equal(nnvet_edit_error(self.edit), refused[i].error);
  }
  assert_int_equal(nnvet_add_node(self.graph, "CONCATENATION axis=0", inputs, 2, &(nnvet_id){2}, 1),
                   0);
  assert_string_equal(nnvet_describe_node(self.graph, 0)->options,
                      "axis=0 fused_activation_function=NONE");
  assert_int_equal(nnvet_add_constant(self.graph, "c", "i32[2]", "123", 3), NNVET_NONE);
  assert_string_equal(nnvet_edit_error(self.edit),
                      "the constant has 3 bytes, but its type takes 8");
  close_text(self);
}

static void test_a_refusal_names_both_sides(void **state) {
  (void)state;
  Opened self =
      open_text("input %x:i8[2]{scale=0.5}, %other:i8[2]{scale=0.25}\n"
                "%y:i8[2]{scale=0.5} = RELU %x\n%z:i8[2]{scale=0.5} = RELU %y\noutput %z");
  assert_false(replace(self, "x", "other"));
  assert_string_equal(nnvet_edit_error(self.edit),
                      "%0 \"x\" is i8[2]{scale=0.5}, but %1 \"other\" is i8[2]{scale=0.25}");
  assert_false(replace(self, "x", "z"));
  assert_string_equal(nnvet_edit_error(self.edit),
                      "node 0 (RELU) would read %3 \"z\" in place of %0 \"x\", but is needed to "
                      "compute it, which makes a cycle");
  assert_false(nnvet_erase_node(self.graph, 0));
  assert_string_equal(nnvet_edit_error(self.edit), "%2 \"y\" is still used by node 1 (RELU)");
  close_text(self);
}

static void test_replacing_one_result_leaves_the_others_and_moves_the_interface(void **state) {
  (void)state;
  Opened self = open_text("%a:f32[3] %b:f32[3] = UNPACK %x:f32[2,3] num=2\n"
                          "%sum:f32[3] = ADD %a, %b\noutput %a, %sum\n"
                          "signature \"s\" input \"x\"=%x output \"first\"=%a");
  nnvet_id a = nnvet_find_value(self.graph, "a");
  nnvet_id negated = nnvet_add_value(self.graph, "negated", "f32[3]");
  nnvet_id node = nnvet_add_node(self.graph, "NEG", &a, 1, &negated, 1);
  assert_true(nnvet_replace_uses(self.graph, a, negated, node));
  assert_text_has(self.edit,
                  "%4:f32[3]{name=\"a\"} = NEG %0\n  %3:f32[3]{name=\"sum\"} = ADD %4, %1");
  assert_text_has(self.edit,
                  "output %4\n  output %3\n  signature \"s\" input \"x\"=%2 output \"first\"=%4");
  assert_saves(self.edit);
  close_text(self);
}

static void test_onnx_values_are_compared_as_inferred_and_captures_follow(void **state) {
  (void)state;
  Opened self =
      open_text("nnvet 1 onnx\nimport \"\" 13\ngraph \"main\"\ninput %x:f32[n], %c:bool[]\n"
                "%a:? = Abs %x\n%b:? = Neg %x\n%s:? = Shape %x\n"
                "%y:f32[n] = If %c captures %a then_branch=1 else_branch=2\noutput %y\n"
                "graph \"t\"\n%t:? = Relu %a:?{captured=1}\noutput %t\n"
                "graph \"e\"\n%e:? = Exp %a:?{captured=1}\noutput %e");
  assert_false(replace(self, "a", "s"));
  assert_string_equal(nnvet_edit_error(self.edit), "%2 \"a\" is f32[n], but %4 \"s\" is i64[1]");
  assert_true(replace(self, "a", "b"));
  assert_true(nnvet_erase_node(self.graph, 0));
  assert_saves(self.edit);
  close_text(self);
}

static void test_a_value_that_a_tosa_block_names_cannot_be_replaced(void **state) {
  (void)state;
  Opened self = open_text("nnvet 1 tosa\ninput %x:f32[2], %w:f32[2], %c:bool[]\n"
                          "%y:f32[2] = COND_IF %c then_graph=1 else_graph=1\noutput %y\n"
                          "graph\n%t:f32[2] = ABS %x:f32[2]{captured}\noutput %t");
  assert_false(replace(self, "x", "w"));
  assert_string_equal(nnvet_edit_error(self.edit), "%0 \"x\" is used by name in an inner block");
  assert_saves(self.edit);
  close_text(self);
}

static void test_a_new_graph_can_be_called_and_a_value_renamed(void **state) {
  (void)state;
  Opened self = open_text("input %p:bool[], %x:f32[2]");
  nnvet_graph *branch = nnvet_edit_add_graph(self.edit, "branch");
  nnvet_id given = nnvet_add_value(branch, "given", "f32[2]");
  nnvet_id negated = nnvet_add_value(branch, "negated", "f32[2]");
  assert_true(nnvet_add_input(branch, given));
  assert_int_equal(nnvet_add_node(branch, "NEG", &given, 1, &negated, 1), 0);
  assert_true(nnvet_add_output(branch, negated));

  const char *op = "IF then_subgraph_index=1 else_subgraph_index=1";
  nnvet_id result = nnvet_add_value(self.graph, "y", "f32[2]");
  assert_int_equal(nnvet_add_node(self.graph, op, (nnvet_id[]){0, 1}, 2, &result, 1), 0);
  assert_true(nnvet_add_output(self.graph, result));
  assert_true(nnvet_rename_value(self.graph, result, "chosen"));
  assert_text_has(self.edit, "%2:f32[2]{name=\"chosen\"} = IF %0, %1");
  assert_text_has(self.edit, "graph 1 \"branch\"");
  assert_saves(self.edit);
  close_text(self);
}

static void test_a_fix_lists_its_changes(void **state) {
  (void)state;
  Opened self = open_text("%y:f32[3] = ABS %x:f32[2]\noutput %y");
  assert_true(nnvet_edit_fix(self.edit, NULL, false, NULL, 0));
  assert_string_equal(nnvet_edit_change(self.edit, 0)->rule, "stale-shape");
  assert_null(nnvet_edit_change(self.edit, 1));
  close_text(self);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_model_is_built_from_nothing_in_each_format),
      cmocka_unit_test(test_a_node_that_breaks_its_rules_is_not_added),
      cmocka_unit_test(test_a_refusal_names_both_sides),
      cmocka_unit_test(test_replacing_one_result_leaves_the_others_and_moves_the_interface),
      cmocka_unit_test(test_onnx_values_are_compared_as_inferred_and_captures_follow),
      cmocka_unit_test(test_a_value_that_a_tosa_block_names_cannot_be_replaced),
      cmocka_unit_test(test_a_new_graph_can_be_called_and_a_value_renamed),
      cmocka_unit_test(test_a_fix_lists_its_changes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
