// Tries `fix --for` on a placed model, so that its report can promise what that would win.
#include "api/objects.h"
#include "editor/editor.h"
#include "report/placement.h"
#include "targets/targets.h"

static void weigh_fitted(Fitting *fitting, nnvet_edit *edit, const Placement *before,
                         const Policy *user) {
  Arena *arena = &edit->memory.arena;
  Revision fitted = take_snapshot(&edit->document, arena);
  Findings read = carry_faults(edit, &fitted, arena);
  if (arena->exhausted) {
    return;
  }
  PlacementRequest request = {&fitted.model, before->device, &read, user};
  Placement after = place_model(&request, &(Outcome){0}, &(Findings){arena});
  fitting->helps = takes_more(&after, before);
  fitting->totals = after.totals;
  fitting->narrows_inputs = edit->log.counts[WARNING] > 0;
}

bool try_fitting(Fitting *fitting, const nnvet_model *model, const Placement *placement,
                 const nnvet_options *options) {
  if (!may_gain_from_fitting(placement)) {
    return true;
  }
  nnvet_edit *edit = nnvet_edit_open(model);
  if (!edit) {
    return false;
  }
  const Target *target = default_target(placement->model->dialect);
  Policy policy = options_policy(&(nnvet_options){0}, target);
  SizeRequest sizes = options_sizes(options);
  fitting->needs_sizes = gives_sizes(&sizes);
  if (run_fixes(edit, &policy, false, &sizes, placement->device) && edit->touched &&
      could_be_saved(edit)) {
    Policy user = options_policy(options, target);
    weigh_fitted(fitting, edit, placement, &user);
  }
  bool is_whole = !edit->memory.arena.exhausted;
  nnvet_edit_free(edit);
  return is_whole;
}
