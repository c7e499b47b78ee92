// What the public API's opaque types hold.
#ifndef NNVET_API_OBJECTS_H
#define NNVET_API_OBJECTS_H

#include "base/vector.h"
#include "check/sizes.h"
#include "devices/device.h"
#include "loading/model_file.h"
#include "ops/history.h"
#include "report/report.h"
#include "report/target_name.h"

struct nnvet_options {
  const Target *target;
  NamedRelease release;
  TargetName target_name; // as it was given
  char **ignored;
  size_t ignored_count;
  Vector accepted;         // const char *
  Vector shapes;           // GivenShape
  Vector sizes;            // GivenSize
  bool sizes_from_project; // and the shapes
  bool lists_shapes;
  bool lists_interface; // which an nnpackage does not have
  Features lacking;
  Features limited; // the kinds of feature of which the user has named some
  bool strict;
  bool has_baseline; // so an error need not settle the verdict
  bool lenient;
  bool no_delegates;
  bool no_trials;
  bool wide_pointers;
  const char *npu; // the name of an Ethos-U, or NULL for any
  bool has_arena_size;
  uint64_t arena_size;
  const Device *device; // if it is not NULL, the report is of a placement
  bool requires_device;
  Resolver *resolver; // NULL if none was given
  HeapArena memory;   // holds it, and the lists above
};

struct nnvet_device {
  HeapArena memory;
  Device device;
  const char *name_or_path;
  bool is_sound;
  Complaint complaint;
};

struct nnvet_report {
  HeapArena memory;
  Report report;
  Findings findings; // with no policy, once the check is over
  Outcome outcome;
  nnvet_report **members; // of a package; some may be NULL
  size_t member_count;
  HeapArena static_model; // holds the report's model, if that is a specialized copy
};

void set_named_target(nnvet_options *options, NamedTarget named);
// The one that the options name, or else the dialect's default.
const Target *options_target(const nnvet_options *options, const Dialect *dialect);
Policy options_policy(const nnvet_options *options, const Target *target);
SizeRequest options_sizes(const nnvet_options *options);
// Keeps those of the options that placing heeds, and shares their lists. `options` may be NULL.
nnvet_options placing_options(const nnvet_options *options);
// Copies the sizes, shapes and accepted operators into the arena.
void own_lists(nnvet_options *options, Arena *arena);
// Of a package, this checks only the manifest. `options` is not NULL.
nnvet_report *check_one(const nnvet_model *model, const nnvet_options *options);
// The same, but it never specializes the model.
nnvet_report *check_as_declared(const nnvet_model *model, const nnvet_options *options);

// Gives the report of a placement. `options` may be NULL (placement.c).
nnvet_report *check_on_device(const nnvet_model *model, const Device *device,
                              const nnvet_options *options, bool required);

typedef struct Fitting Fitting;
// Fills in one that has only its device. Returns false if memory ran out (fitting.c).
bool try_fitting(Fitting *fitting, const nnvet_model *model, const Placement *placement,
                 const nnvet_options *options);

// Checks a model whose interface is listed. Its report has no graph if that cannot be done
// (survey.c).
nnvet_report *check_for_survey(const nnvet_model *model, const nnvet_options *options);

// Dynamic TOSA models (static_check.c).

bool is_dynamic_tosa(const nnvet_model *model);
nnvet_report *check_allowing_dynamic_sizes(const nnvet_model *model, const nnvet_options *options);
// Returns the static model if the request settles it, and then takes the named sizes out of the
// request. Otherwise the model is as it was read.
Model model_at_sizes(const nnvet_model *model, SizeRequest *request, Arena *arena);
// Checks the static model that has those shapes, as `specialize` takes them.
nnvet_report *check_at_shapes(const nnvet_model *model, const nnvet_options *options,
                              const Shape *shapes);

// `self` holds the findings about the manifest. Returns false if memory ran out.
bool add_member_reports(nnvet_report *self, const nnvet_model *model, const nnvet_options *options);
nnvet_verdict verdict_of(const Findings *findings);
// Gives the report an entry for each of its findings. Returns false if memory ran out.
bool put_into_words(nnvet_report *self);

#endif
