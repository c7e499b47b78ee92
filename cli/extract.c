#include <stdlib.h>
#include <string.h>

#include "rewrite.h"
#include "terminal.h"

// The values of one repeated option.
typedef struct {
  const char **given;
  size_t count;
  nnvet_id *ids;
  size_t id_count;
} Listed;

static Listed listed_new(int argc) {
  return (Listed){checked(calloc((size_t)argc, sizeof(char *)))};
}

static void listed_free(Listed *self) {
  free(self->given);
  free(self->ids);
}

static void find_values(Listed *self, const nnvet_graph *graph) {
  self->ids = checked(calloc(self->count + 1, sizeof *self->ids));
  for (; self->id_count < self->count; self->id_count++) {
    self->ids[self->id_count] = nnvet_find_value(graph, self->given[self->id_count]);
    if (self->ids[self->id_count] == NNVET_NONE) {
      die("the graph has no value", self->given[self->id_count],
          "give a name or a label, as `nnvet show` prints them");
    }
  }
}

// Each is "N" or "FIRST-LAST". A range is cut at the first node that does not exist.
static void find_nodes(Listed *self, nnvet_graph *graph) {
  size_t total = 0;
  for (nnvet_id id = NNVET_NONE; (id = nnvet_next_node(graph, id)) != NNVET_NONE;) {
    total++;
  }
  for (size_t i = 0; i < self->count; i++) {
    const char *dash = strchr(self->given[i] + (self->given[i][0] != '\0'), '-');
    size_t length = dash ? (size_t)(dash - self->given[i]) : strlen(self->given[i]);
    char *start = checked(strndup(self->given[i], length));
    size_t first = (size_t)parse_count(start, INT32_MAX, "bad node number");
    size_t last = dash ? (size_t)parse_count(dash + 1, INT32_MAX, "bad node number") : first;
    free(start);
    if (last < first) {
      die("the range of nodes ends before it starts", self->given[i], NULL);
    }
    first = last >= total ? last : first;
    self->ids =
        checked(realloc(self->ids, (self->id_count + last - first + 1) * sizeof *self->ids));
    while (first <= last) {
      self->ids[self->id_count++] = (nnvet_id)first++;
    }
  }
}

int extract_command(int argc, char **argv) {
  static const struct option known[] = {
      REWRITE_FLAGS,
      {"node", required_argument, NULL, 'N'},
      {"from", required_argument, NULL, 'F'},
      {"to", required_argument, NULL, 'T'},
      {"graph", required_argument, NULL, 'G'},
      {"strip-weights", no_argument, NULL, 'W'},
      {0},
  };
  Rewrite job = rewrite_new(argc);
  Listed nodes = listed_new(argc);
  Listed from = listed_new(argc);
  Listed to = listed_new(argc);
  const char *index = "0";
  bool strip = false;
  for (int flag = 0; (flag = next_own_flag(&job, argc, argv, known)) != -1;) {
    if (flag == 'N' || flag == 'F' || flag == 'T') {
      Listed *values = flag == 'F' ? &from : &to;
      Listed *list = flag == 'N' ? &nodes : values;
      list->given[list->count++] = optarg;
    }
    index = flag == 'G' ? optarg : index;
    strip |= flag == 'W';
  }
  if ((nodes.count > 0) == (from.count + to.count > 0)) {
    die("give either --node, or --from and --to", NULL, SEE_HELP);
  }
  rewrite_open(&job, argc, argv);
  nnvet_graph *graph =
      nnvet_edit_graph(job.edit, (size_t)parse_count(index, INT32_MAX, "bad graph number"));
  if (!graph) {
    die("the model has no graph", index, NULL);
  }
  find_nodes(&nodes, graph);
  find_values(&from, graph);
  find_values(&to, graph);
  nnvet_excerpt excerpt = {nodes.ids, nodes.id_count, from.ids, from.id_count,
                           to.ids,    to.id_count,    strip};
  if (!nnvet_edit_extract(graph, job.options, &excerpt)) {
    die("cannot extract from", job.input, nnvet_edit_error(job.edit));
  }
  listed_free(&nodes);
  listed_free(&from);
  listed_free(&to);
  // An excerpt that is faulty is what was asked for.
  rewrite_finish(&job);
  return EXIT_SUCCESS;
}
