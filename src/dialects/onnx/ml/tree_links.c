// Follows the branches of a tree ensemble from its roots.
#include "base/names.h"
#include "check/overlay.h"
#include "dialects/onnx/ml/ml.h"

enum { FALSE_BRANCH, TRUE_BRANCH, BRANCH_COUNT };

typedef struct {
  uint32_t children[BRANCH_COUNT]; // positions, or NO_INDEX
  uint32_t parent;
  uint32_t root_mark; // one more than the root from which it was met, or 0
  uint8_t followed;   // branches
  bool is_on_path;
} TreeNode;

typedef struct {
  TreeNode *nodes; // NULL if memory ran out
  // Trees may have nodes in common, which are then followed for each.
  bool overlaps;
  SharedNodes shared;
} Forest;

static const SharedNodes none_shared = {-1, -1};

static Forest make_forest(Check *c, uint32_t count, bool overlaps) {
  TreeNode *nodes = arena_take_zeroed(checker_arena(checker_of(c)), count, sizeof *nodes);
  return (Forest){nodes, overlaps, none_shared};
}

// Returns false if the node has been met.
static bool enter(Forest *self, uint32_t position, uint32_t parent, uint32_t root) {
  TreeNode *node = &self->nodes[position];
  if (self->overlaps ? node->root_mark == root + 1 : node->root_mark != 0) {
    return false;
  }
  node->parent = parent;
  node->root_mark = root + 1;
  node->followed = 0;
  node->is_on_path = true;
  return true;
}

static void walk(Check *c, Forest *self, uint32_t root) {
  uint32_t at = enter(self, root, NO_INDEX, root) ? root : NO_INDEX;
  while (at != NO_INDEX && may_scan(c, 1)) {
    TreeNode *node = &self->nodes[at];
    if (node->followed == BRANCH_COUNT) {
      node->is_on_path = false;
      at = node->parent;
      continue;
    }
    int side = node->followed++;
    uint32_t child = node->children[side];
    if (child == NO_INDEX) {
      continue;
    }
    if (self->nodes[child].is_on_path) {
      fail(c, "tree-links",
           SAY("a branch of the tree node at position {} leads back to that at {}", arg(at),
               arg(child)));
      return;
    }
    if (enter(self, child, at, root)) {
      at = child;
    } else {
      self->shared.by_any_branch = at;
      self->shared.by_false_branch = side == FALSE_BRANCH ? at : self->shared.by_false_branch;
    }
  }
}

// Directory finds a node by its ids. Most ids are the node's place in its tree, and need no entry.
typedef struct {
  Arena *arena;
  Array trees;
  Array ids;
  Names starts; // of each tree
  Names others;
  int64_t latest_tree;
  uint32_t latest_start; // NO_INDEX if that tree has none
} Directory;

static NumberKey key_of(int64_t tree, int64_t id) {
  return (NumberKey){{(uint64_t)tree, (uint64_t)id}};
}

static uint32_t find_node(Directory *self, int64_t tree, int64_t id) {
  if (tree != self->latest_tree || self->latest_start == NO_INDEX) {
    self->latest_tree = tree;
    self->latest_start = names_get_key(&self->starts, key_of(tree, 0));
  }
  if (self->latest_start != NO_INDEX && id >= 0 && id < self->ids.count - self->latest_start) {
    uint32_t position = self->latest_start + (uint32_t)id;
    if (array_integer(self->trees, position) == tree && array_integer(self->ids, position) == id) {
      return position;
    }
  }
  return names_get_key(&self->others, key_of(tree, id));
}

static bool starts_tree(const Directory *self, uint32_t position) {
  return position == 0 ||
         array_integer(self->trees, position) != array_integer(self->trees, position - 1);
}

static void list_nodes(Check *c, Directory *self) {
  for (uint32_t i = 0; i < self->ids.count && !failed(c); i++) {
    int64_t tree = array_integer(self->trees, i);
    int64_t id = array_integer(self->ids, i);
    if (starts_tree(self, i)) {
      names_claim_key(&self->starts, self->arena, key_of(tree, 0), i);
    }
    uint32_t found = find_node(self, tree, id);
    if (found == NO_INDEX) {
      names_claim_key(&self->others, self->arena, key_of(tree, id), i);
    } else if (found != i) {
      fail(c, "tree-links",
           SAY("tree {} has node {} twice, at positions {} and {}", arg(tree), arg(id), arg(i),
               arg(found)));
    }
  }
}

static uint32_t expect_node(Check *c, Directory *self, int64_t tree, Ints ids, uint32_t index) {
  uint32_t found = find_node(self, tree, array_integer(ids.stored, index));
  if (found == NO_INDEX && !failed(c) && !self->arena->exhausted) {
    Dim id = item(ids, index);
    fail(c, "tree-links",
         SAY("{} is {}, but tree {} has no such node", name_of(id), arg(id), arg(tree)));
  }
  return found;
}

static void expect_weighted_nodes(Check *c, Directory *self, Array trees, Ints ids) {
  for (uint32_t i = 0; i < trees.count && i < ids.stored.count && !failed(c); i++) {
    expect_node(c, self, array_integer(trees, i), ids, i);
  }
}

SharedNodes follow_old_trees(Check *c, const char *weight_trees, const char *weight_nodes) {
  Directory directory = {checker_arena(checker_of(c)), attr_array(c, "nodes_treeids"),
                         attr_array(c, "nodes_nodeids"), .latest_start = NO_INDEX};
  Ints links[BRANCH_COUNT] = {attr_ints(c, "nodes_falsenodeids"),
                              attr_ints(c, "nodes_truenodeids")};
  Array modes = attr_array(c, "nodes_modes");
  uint32_t count = directory.ids.count;
  bool is_known = directory.trees.count == count && modes.count == count &&
                  links[FALSE_BRANCH].stored.count == count &&
                  links[TRUE_BRANCH].stored.count == count;
  Forest forest = make_forest(c, count, false);
  if (!is_known || !forest.nodes || !may_scan(c, count)) {
    return none_shared;
  }
  list_nodes(c, &directory);
  bool tests_equality = false;
  for (uint32_t i = 0; i < count && !failed(c); i++) {
    bool is_leaf = text_is(array_text(modes, i), "LEAF");
    tests_equality |= text_is(array_text(modes, i), "BRANCH_EQ");
    for (int side = 0; side < BRANCH_COUNT; side++) {
      forest.nodes[i].children[side] =
          is_leaf ? NO_INDEX
                  : expect_node(c, &directory, array_integer(directory.trees, i), links[side], i);
    }
  }
  if (weight_trees) {
    expect_weighted_nodes(c, &directory, attr_array(c, weight_trees), attr_ints(c, weight_nodes));
  }
  for (uint32_t i = 0; i < count && !failed(c); i++) {
    if (starts_tree(&directory, i) && may_scan(c, 1)) {
      walk(c, &forest, i);
    }
  }
  // A runtime may join a chain of such tests, and drop all but one of their equal branches.
  return tests_equality ? none_shared : forest.shared;
}

static bool link_branches(Check *c, TreeNode *nodes, uint32_t count, int side) {
  Array ids = attr_array(c, side == TRUE_BRANCH ? "nodes_truenodeids" : "nodes_falsenodeids");
  Array leaves = attr_array(c, side == TRUE_BRANCH ? "nodes_trueleafs" : "nodes_falseleafs");
  for (uint32_t i = 0; ids.count == count && leaves.count == count && i < count; i++) {
    uint64_t child = (uint64_t)array_integer(ids, i);
    nodes[i].children[side] =
        array_integer(leaves, i) == 0 && child < count ? (uint32_t)child : NO_INDEX;
  }
  return ids.count == count && leaves.count == count;
}

SharedNodes follow_trees(Check *c) {
  uint32_t count = attr_array(c, "nodes_featureids").count;
  Array roots = attr_array(c, "tree_roots");
  Forest forest = make_forest(c, count, true);
  bool is_known = forest.nodes && link_branches(c, forest.nodes, count, FALSE_BRANCH) &&
                  link_branches(c, forest.nodes, count, TRUE_BRANCH);
  for (uint32_t i = 0; is_known && i < roots.count && !failed(c) && may_scan(c, 1); i++) {
    uint64_t root = (uint64_t)array_integer(roots, i);
    if (root < count) {
      walk(c, &forest, (uint32_t)root);
    }
  }
  return forest.shared;
}
