// What an edit holds.
#ifndef NNVET_API_EDIT_OBJECTS_H
#define NNVET_API_EDIT_OBJECTS_H

#include "api/objects.h"
#include "edit/typed.h"
#include "host/complaint.h"
#include "nnvet/edit.h"

struct nnvet_graph {
  nnvet_edit *edit;
  EditGraph *graph;
};

// Text that is being put together. The zeroed one is empty.
typedef struct {
  char *chars;
  size_t size;
} Draft;

struct nnvet_edit {
  HeapArena memory;
  const nnvet_model *model;
  nnvet_model *own_model; // the empty one that a new model starts from
  Document document;
  Vector graphs;   // nnvet_graph *
  Vector mappings; // Source: the files of external data that has been taken in
  Report changes;
  bool touched;
  bool typed; // the types that the file leaves to inference have been found
  Complaint complaint;
  // The latest descriptions.
  nnvet_node node;
  nnvet_value value;
  nnvet_use use;
  int64_t shape[MAX_RANK];
  Draft node_text;
  Draft value_text;
};

// Each of these complains if it returns false.
bool edit_is_usable(nnvet_edit *edit);
bool edit_may_change(nnvet_edit *edit);
// To be returned after a change.
bool edit_changed(nnvet_edit *edit);

bool is_value(const nnvet_graph *graph, nnvet_id id);
bool is_node(const nnvet_graph *graph, nnvet_id id);
// Infers, once, the types that the file need not declare.
void infer_types(nnvet_edit *edit);

// Complaints are written to a stream (complaints.c), which is NULL if memory ran out. Ending one
// returns false.
FILE *begin_complaint(nnvet_edit *edit);
bool end_complaint(FILE *out);
// "i8[1,8]{scale=0.5}"
void write_full_type(FILE *out, const Document *document, const Value *value);
bool complain_of_value(nnvet_graph *graph, ValueId id, const char *fault);
bool complain_of_verdict(nnvet_graph *graph, Verdict verdict);
// A finding about `model`, after the prefix.
bool complain_of_finding(nnvet_edit *edit, const char *prefix, const Model *model,
                         const Finding *finding);

// Pieces of the text form (notation.c). Both complain if they return false. The node's operands are
// left to the caller, and so are the values that its attributes hold, which are in `held`.
bool parse_value_type(nnvet_edit *edit, const char *type, Value *value);
bool parse_operator(nnvet_edit *edit, const char *op, Node *node, Graph *held);

// Says what differs between a model and its file as it has been read back, or returns NULL.
const char *find_difference(const Revision *revision, const Model *written);
// Copies the files of external data to the folder of `path` (external_copies.c).
bool copy_external_data(nnvet_edit *edit, const Model *model, const char *path);

#endif
