// The editor stands between the editing API and a document. It checks each change, words each
// refusal, and saves only what reads back as it was meant.
#ifndef NNVET_EDITOR_EDITOR_H
#define NNVET_EDITOR_EDITOR_H

#include "devices/device.h"
#include "host/complaint.h"
#include "host/output_file.h"
#include "loading/model_file.h"
#include "nnvet/edit.h"
#include "report/report.h"
#include "rewrite/passes/fixer.h"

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
  const ModelFile *model;
  ModelFile *own_model; // the empty one that a new model starts from
  Document document;
  Vector graphs;  // nnvet_graph *
  void *zeros;    // what the constants of a stripped excerpt point to
  Findings log;   // of the latest pass
  Report changes; // the same in words
  bool touched;
  bool unfit_to_save; // an excerpt was refused halfway
  bool typed;         // the types that the file leaves to inference have been found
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
// Whether it may be saved, or become a model.
bool edit_may_leave(nnvet_edit *edit);
// To be returned after a change.
bool edit_changed(nnvet_edit *edit);

bool is_value(const nnvet_graph *graph, nnvet_id id);
bool is_node(const nnvet_graph *graph, nnvet_id id);
// Complains unless the graph has the value.
bool require_value(nnvet_graph *graph, nnvet_id id);
// Returns false if memory ran out.
bool put_log_into_words(nnvet_edit *edit);
// Infers, once, the types that the file need not declare.
void infer_types(nnvet_edit *edit);

// Complains unless a graph of one node or one value passes a check (new_nodes.c). `inferred`, which
// may be NULL, receives the type of each value.
bool passes_alone(nnvet_edit *edit, const char *subject, Graph *graph, Value *inferred);
// Adds a node if it passes its operator's rules. `held` has the values that its attributes hold.
nnvet_id add_checked_node(nnvet_graph *graph, const char *op, Node node, const Graph *held);

// Both complain if they return false, and leave what they have changed in the log (passes.c).
// `device` may be NULL.
bool run_fixes(nnvet_edit *edit, const Policy *policy, bool unsafe, const SizeRequest *request,
               const Device *device);
bool run_extraction(nnvet_graph *graph, const Policy *policy, const nnvet_excerpt *excerpt);

// Makes the exact rewrites that move nodes onto a device, which reads the format (fitting.c).
void fit_to_device(Fixer *fixer, const Device *device);
// A quick guess at whether that is worth a trial.
bool may_gain_from_fitting(const Placement *placement);
bool takes_more(const Placement *after, const Placement *before);

// Returns the file as it has been read back, or NULL after a complaint (saving.c).
ModelFile *save_edit(nnvet_edit *edit, const char *path);
// Whether it could be saved in its own format. Writes nothing.
bool could_be_saved(nnvet_edit *edit);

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

// What the source's reader has found in the parts that the revision still has as they were, under
// the revision's numbers (faults.c).
Findings carry_faults(const nnvet_edit *edit, const Revision *revision, Arena *arena);
// Complains unless the text, as it has been read back, gives every target the findings of `meant`.
bool text_keeps_faults(nnvet_edit *edit, const Reading *meant, const Reading *written);
// Complains if a binary file lacks a fault that the reader found in `meant` and that no edit has
// cured. For an excerpt, it logs one that needs more of the model.
bool file_keeps_faults(nnvet_edit *edit, const Reading *meant, const Reading *written,
                       Arena *arena);
// Says that stripping would lose the fault. Returns false.
bool complain_of_secret(nnvet_edit *edit, const Finding *finding);

// Says what differs between a model and its file as it has been read back, or returns NULL
// (difference.c).
const char *find_difference(const Revision *revision, const Model *written, Arena *arena);

// The files that a model names (side_files.c). Whether the path is the model's own file, or one of
// those, or would be taken for one by a model that is written there.
bool is_needed_by(const ModelFile *model, const char *path, Arena *arena);
// Writes the draft's side files beside it, and then gives it its name; or complains, and leaves
// nothing. `written` is the draft as it has been read back, and `path` is as it was given.
bool commit_with_side_files(nnvet_edit *edit, OutputFile *draft, const Model *written,
                            const char *path);

#endif
