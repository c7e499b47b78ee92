// Says where a device runs each node of a checked model. It changes no verdict of the check.
#ifndef NNVET_DEVICES_PLACEMENT_H
#define NNVET_DEVICES_PLACEMENT_H

#include "devices/device.h"
#include "devices/expression/view.h"
#include "words/scribe.h"

// A folded node is computed beforehand, or dropped.
typedef enum { ON_DEVICE, ON_CPU, FOLDED, SITE_COUNT } Site;

// Seat is where one node runs.
typedef struct {
  Site site;
  uint32_t partition; // counted through the whole model, or NO_INDEX unless it is on the device
  uint32_t obstacle;  // the place of its Obstacle, or NO_INDEX
  double macs;        // multiply-accumulates
  bool is_foldable; // it is folded, unless the device folds only in a subgraph that it takes whole
  bool keeps_order; // among the others that do
} Seat;

// Such a node breaks no constraint, and is on the CPU because others are.
static inline bool is_bystander(Seat seat) {
  return seat.site == ON_CPU && seat.obstacle == NO_INDEX;
}

// Crossing is a tensor that passes between the CPU, for which NO_INDEX stands, and a partition.
typedef struct {
  uint32_t graph;
  ValueId value;
  uint32_t from;
  uint32_t to;
  Extent bytes;
  bool is_first; // of those of its tensor
} Crossing;

// Totals sums up a placement.
typedef struct {
  size_t nodes[SITE_COUNT];
  uint32_t partitions;
  double macs;
  double cpu_macs;
} Totals;

// Obstacle joins the nodes of one operator that the same rules keep off the device.
typedef struct {
  Place first;
  uint32_t node_count;
  double macs;
  bool is_weighed; // only the most promising are
  Totals mended;   // if these nodes were on the device
} Obstacle;

typedef struct Placement {
  const Model *model;
  const Device *device;
  const Section *section;
  Seat **seats; // for each graph and node
  Totals totals;
  Vector crossings;
  Vector obstacles; // those whose mending wins most come first
  size_t errors;    // that the check has found, and that do not fail the device
  bool refused;
} Placement;

// PlacementRequest holds what a placement starts from.
typedef struct {
  const Model *model;
  const Device *device;
  const Findings *read; // the reader's
  const Policy *user;   // for its sizes and accepted operators
  bool is_required;     // only the nodes of those operators may fall back
} PlacementRequest;

// Checks the model, which the device must read, and adds each reason and refusal to `findings`.
// The result has no seats if the outcome names a limit, and is void if the arena is exhausted.
Placement place_model(const PlacementRequest *request, Outcome *outcome, Findings *findings);

extern const Rule placement_rules[];

// Rows (rows.c).

// Kind is what a section says of one operator code.
typedef struct {
  bool is_had;        // by the device
  uint32_t same;      // the first code that has its name, whatever the version
  const Vector *rows; // const Constraint *, for each Consequence
} Kind;

// Judge holds nodes against a section's rows.
typedef struct {
  const PlacementRequest *request;
  const Section *section;
  NodeView view;
  Findings *findings;
  Scribe scribe;
  const Kind *kinds;  // for each operator code
  Rule *own_rules;    // each of placement_rules as a warning and as an error
  uint64_t signature; // of the latest node's reasons
  bool refused;
  size_t tolerated_errors;
} Judge;

// Returns false if memory ran out. Otherwise it must be closed, and must not move until then.
bool judge_open(Judge *self, const PlacementRequest *request, const Outcome *outcome,
                Findings *findings);
void judge_close(Judge *self);
// Takes the view's node.
Site judge_node(Judge *self);
// Returns whether a row marks the results of the view's node.
bool judge_marks(Judge *self);
// Reports what fails the model now that the site of the view's node is final.
void judge_seated(Judge *self, Site site);
// Whether some row is about tolerating that fault of the node.
bool may_tolerate(const Judge *self, const Node *node, const Rule *rule);
// Whether one does, for the view's node.
bool judge_tolerates(Judge *self, const Rule *rule);
// Reports one of placement_rules for the view's node.
void add_reason(Judge *self, const char *name, Message message);

// The check's faults (faults.c).

// GraphFaults holds those of one subgraph's nodes.
typedef struct {
  Vector *names;   // for each node: Datum; or NULL
  Vector disputed; // const Finding *: they fail the model unless a row or the seat excuses them
} GraphFaults;

// Refuses the model for those that nothing can excuse. Returns one for each subgraph, or NULL if
// memory ran out.
GraphFaults *take_faults(Judge *judge, const Findings *checked);
// Puts a node of the view's subgraph in view.
void look_at(NodeView *view, const GraphFaults *faults, uint32_t node);
// The seats are final.
void settle_disputes(Judge *judge, const GraphFaults *faults, const Seat *seats);

// Partitions (partitions.c).

// Folds the foldable nodes, or sends them to the CPU. Returns how many others are there.
size_t settle_folds(const Graph *graph, Seat *seats, const Section *section);
// Gives each node on the device its partition, counting from `first`. Returns how many there are.
uint32_t find_partitions(const Graph *graph, uint32_t index, const Outcome *outcome, Seat *seats,
                         uint32_t first, Arena *arena);
// Sends the nodes of all but the `most` largest of these to the CPU. Returns how many are left.
uint32_t keep_largest_partitions(const Graph *graph, Seat *seats, uint32_t first, uint32_t count,
                                 uint32_t most, Arena *arena);
void add_crossings(Vector *crossings, const NodeView *view, const Seat *seats, Arena *arena);
void add_totals(Totals *totals, const Graph *graph, const Seat *seats);

// Works out what mending each obstacle would win, and sorts them by that (priorities.c).
void rank_obstacles(Placement *self, const Outcome *outcome, Arena *arena);

#endif
