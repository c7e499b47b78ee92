// Thousands of seeded edits, of which many must be refused. After each, the use lists agree with
// the operands both ways and the model is valid; after a refused one, it is as it was.
#include <unistd.h>

#include "editing.h"

enum { GRAPHS_PER_FORMAT = 4, EDITS_PER_GRAPH = 250, MOST_VALUES = 1024 };

typedef struct {
  nnvet_edit *edit;
  nnvet_graph *graph;
  const char *const *ops; // one of one input, and one of two
  uint64_t state;
  nnvet_id values_made;
  nnvet_id nodes_made;
  size_t cycles;
  size_t mismatches;
  size_t accepted;
} Player;

static uint32_t draw(Player *self, uint32_t count) {
  self->state = self->state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(self->state >> 33) % count;
}

// It may have been erased, or never have been.
static nnvet_id any_value(Player *self) { return draw(self, self->values_made + 1); }
static nnvet_id any_node(Player *self) { return draw(self, self->nodes_made + 1); }

static nnvet_id live_value(Player *self) {
  nnvet_id id = nnvet_next_value(self->graph, any_value(self) - 1);
  return id == NNVET_NONE ? 0 : id;
}

static size_t count_listed_uses(nnvet_graph *graph, nnvet_id value) {
  size_t count = 0;
  for (nnvet_id id = NNVET_NONE; (id = nnvet_next_use(graph, value, id)) != NNVET_NONE; count++) {
    const nnvet_use *use = nnvet_describe_use(graph, id);
    assert_int_equal(use->kind == NNVET_USE_OUTPUT
                         ? nnvet_graph_output(graph, use->position)
                         : nnvet_node_input(graph, use->user, use->position),
                     value);
  }
  return count;
}

static void assert_lists_agree(nnvet_graph *graph) {
  size_t named[MOST_VALUES] = {0};
  for (nnvet_id node = NNVET_NONE; (node = nnvet_next_node(graph, node)) != NNVET_NONE;) {
    for (size_t i = 0; nnvet_node_input(graph, node, i) != NNVET_NONE; i++) {
      named[nnvet_node_input(graph, node, i)]++;
    }
    assert_int_equal(nnvet_value_producer(graph, nnvet_node_result(graph, node, 0)), node);
  }
  for (size_t i = 0; nnvet_graph_output(graph, i) != NNVET_NONE; i++) {
    named[nnvet_graph_output(graph, i)]++;
  }
  for (nnvet_id value = 0; value < MOST_VALUES; value++) {
    assert_int_equal(count_listed_uses(graph, value), named[value]);
  }
}

// The judge of cycles: whether `value` is computed with `node`.
// NOLINTNEXTLINE(misc-no-recursion)
static bool needs(nnvet_graph *graph, nnvet_id value, nnvet_id node, bool *seen) {
  nnvet_id producer = nnvet_value_producer(graph, value);
  if (producer == NNVET_NONE || seen[value]) {
    return false;
  }
  seen[value] = true;
  return producer == node || needs(graph, nnvet_node_input(graph, producer, 0), node, seen) ||
         needs(graph, nnvet_node_input(graph, producer, 1), node, seen);
}

static bool set_input(Player *self) {
  nnvet_id node = any_node(self);
  nnvet_id value = draw(self, 8) ? live_value(self) : any_value(self);
  bool cyclic = needs(self->graph, value, node, (bool[MOST_VALUES]){false});
  bool done = nnvet_set_input(self->graph, node, draw(self, 2), value);
  assert_false(done && cyclic);
  assert_false(!done && !cyclic && strstr(nnvet_edit_error(self->edit), "cycle"));
  return done;
}

static bool add_node(Player *self) {
  nnvet_id inputs[] = {live_value(self), live_value(self)};
  uint32_t count = 1 + draw(self, 2);
  nnvet_id result = nnvet_add_value(self->graph, NULL, draw(self, 4) ? "f32[2]" : "f32[3]");
  self->values_made = result + 1;
  if (nnvet_add_node(self->graph, self->ops[count - 1], inputs, count, &result, 1) == NNVET_NONE) {
    assert_true(nnvet_erase_value(self->graph, result));
    return false;
  }
  self->nodes_made++;
  return true;
}

static bool edit_at_random(Player *self) {
  uint32_t kind = draw(self, 20);
  nnvet_id value = draw(self, 8) ? live_value(self) : any_value(self);
  if (kind < 10) {
    return add_node(self);
  }
  if (kind < 14) {
    return set_input(self);
  }
  if (kind < 17) {
    nnvet_id with = live_value(self);
    return nnvet_replace_uses(self->graph, value, with, any_node(self));
  }
  if (kind == 17) {
    return nnvet_erase_node(self->graph, any_node(self));
  }
  return kind == 18 ? nnvet_add_output(self->graph, value) : nnvet_erase_value(self->graph, value);
}

static void play(Player *self, const char *format) {
  self->edit = nnvet_edit_new(format, 0);
  self->graph = nnvet_edit_graph(self->edit, 0);
  self->nodes_made = 0;
  self->values_made = 2;
  assert_true(nnvet_add_input(self->graph, nnvet_add_value(self->graph, "x", "f32[2]")));
  assert_true(nnvet_add_input(self->graph, nnvet_add_value(self->graph, "y", "f32[3]")));
  char *before = text_of_edit(self->edit);
  for (int i = 0; i < EDITS_PER_GRAPH; i++) {
    bool done = edit_at_random(self);
    char *after = text_of_edit(self->edit);
    if (done) {
      assert_no_findings(nnvet_edit_snapshot(self->edit));
    } else {
      assert_string_equal(after, before);
    }
    assert_lists_agree(self->graph);
    self->accepted += done;
    self->cycles += !done && strstr(nnvet_edit_error(self->edit), "cycle");
    self->mismatches += !done && strstr(nnvet_edit_error(self->edit), ", but %");
    free(before);
    before = after;
  }
  free(before);
  char path[] = "edited-XXXXXX";
  close(mkstemp(path));
  nnvet_model *saved = nnvet_edit_save(self->edit, path);
  unlink(path);
  assert_no_findings(saved);
  nnvet_edit_free(self->edit);
}

static void test_random_edits(void **state) {
  (void)state;
  static const char *const formats[][3] = {{"tflite", "ABS", "ADD"},
                                           {"circle", "ABS", "ADD"},
                                           {"tosa", "ABS", "ADD"},
                                           {"onnx", "Abs", "Add"}};
  Player player = {.state = 1};
  for (size_t i = 0; i < GRAPHS_PER_FORMAT * sizeof formats / sizeof formats[0]; i++) {
    player.ops = formats[i / GRAPHS_PER_FORMAT] + 1;
    play(&player, formats[i / GRAPHS_PER_FORMAT][0]);
  }
  print_message("%zu accepted, %zu cycles, %zu mismatches\n", player.accepted, player.cycles,
                player.mismatches);
  assert_true(player.accepted > 500 && player.cycles > 20 && player.mismatches > 20);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_edits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
