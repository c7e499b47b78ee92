// Checks operator codes and nodes against the release that the policy names, and keeps track of
// the oldest release that would do.
#include "check/checker.h"

#define RESTAMP_HELP                                                                               \
  "lower the operator's version in the file, convert with an older release, or use a newer "       \
  "runtime"

static Release asked_release(const Checker *checker) { return checker->findings->policy->release; }

static Arg release_arg(Checker *checker, Release release) {
  ReleaseName name = release_name(checker->target->history, release);
  const ReleaseName *kept = arena_copy(checker->arena, &name, 1, sizeof name);
  return arg(kept ? kept->text : "");
}

// Returns whether the release that was asked for is too old.
static bool require(Checker *checker, Need need) {
  if (need.release > checker->outcome.oldest.release) {
    checker->outcome.oldest = need;
  }
  return need.release > asked_release(checker);
}

static bool add_finding(Checker *checker, const char *rule, const Need *need, Finding finding) {
  finding.rule = rule_named(operator_rules, rule);
  finding.op = need->opcode->op;
  finding.place = need->place;
  finding.of_release = true;
  findings_add(checker->findings, finding);
  return true;
}

static bool is_stated(const Usage *usage) {
  TypeSet named = usage->result;
  for (uint32_t i = 0; i < USAGE_INPUTS; i++) {
    named |= usage->inputs[i];
  }
  return named || usage->rank || usage->option || usage->test;
}

static bool has_types(Check *c, const Usage *usage) {
  uint32_t count = c->node->input_count;
  for (uint32_t i = 0; i < USAGE_INPUTS; i++) {
    if (usage->inputs[i] && (i >= count || !(tensor_in_position(c, i).type & usage->inputs[i]))) {
      return false;
    }
  }
  return !usage->result || (tensor_in_position(c, count).type & usage->result);
}

static bool reaches_rank(Check *c, int32_t least) {
  for (uint32_t i = 0; i < c->node->input_count + c->node->result_count; i++) {
    if (tensor_in_position(c, i).shape.rank >= least) {
      return true;
    }
  }
  return false;
}

static bool uses(Check *c, const Usage *usage) {
  return is_stated(usage) && has_types(c, usage) &&
         (!usage->rank || reaches_rank(c, usage->rank)) &&
         (!usage->option || is_set(attr(c, usage->option))) && (!usage->test || usage->test(c));
}

// What the file's stamp demands. `c` is NULL unless there is a sound node to ask.
typedef struct {
  const Milestone *milestone; // the feature that the node uses, or else the version's first
  bool needless;              // the node is known to use none of the version's features
} Stamp;

static Stamp read_stamp(Check *c, const Timeline *timeline, int32_t version) {
  Stamp stamp = {version_milestone(timeline, version), c != NULL};
  for (const Milestone *row = stamp.milestone; c && row && row->version == version; row++) {
    if (uses(c, &row->usage)) {
      return (Stamp){row};
    }
    stamp.needless &= is_stated(&row->usage);
  }
  return stamp;
}

static bool report_operator(Checker *checker, const Need *need) {
  Message message = SAY("this release has no {}; the first that has it is {}",
                        arg(need->opcode->op->name), release_arg(checker, need->release));
  Effect effect = checker->target->history->without_operator;
  return add_finding(checker, "release-operator", need,
                     (Finding){.message = message, .effect = effect});
}

static bool report_version(Checker *checker, const Need *need, const char *help) {
  const char *remark = need->needless ? ", which this node does not use" : "";
  Message message = SAY("version {} of {} needs release {}; it stands for {}{}",
                        arg(need->opcode->version), arg(need->opcode->op->name),
                        release_arg(checker, need->release), arg(need->feature), arg(remark));
  return add_finding(checker, "release-version", need,
                     (Finding){.message = message, .help = need->needless ? RESTAMP_HELP : help});
}

// Returns whether the release refuses the code. Only a first visit reports that.
static bool check_code(Checker *checker, Check *c, Need need, const Timeline *timeline) {
  bool sound = c && !c->failed;
  bool repeated = c && c->state->visits > 1;
  Stamp stamp = read_stamp(sound ? c : NULL, timeline, need.opcode->version);
  if (stamp.milestone && stamp.milestone->since > timeline->since) {
    need.release = stamp.milestone->since;
    need.feature = stamp.milestone->feature;
    need.by_version = true;
    need.needless = stamp.needless;
    return require(checker, need) &&
           (repeated || report_version(checker, &need, stamp.milestone->help));
  }
  need.release = timeline->since;
  need.feature = "the operator itself";
  return require(checker, need) && (repeated || report_operator(checker, &need));
}

static Release kernel_release(const Milestone *row) {
  return row->kernel ? row->kernel : row->since;
}

// Of the features that the node uses, the one that came last.
static const Milestone *newest_feature(Check *c, const Timeline *timeline) {
  const Milestone *newest = NULL;
  for (const Milestone *row = timeline->milestones; row && row->feature; row++) {
    bool newer = !newest || kernel_release(row) > kernel_release(newest);
    if (newer && row->dropped <= asked_release(c->checker) && uses(c, &row->usage)) {
      newest = row;
    }
  }
  return newest;
}

static bool report_feature(Check *c, const Need *need, const Milestone *row) {
  Checker *checker = c->checker;
  Arg since = release_arg(checker, need->release);
  Message absent = SAY("this release's {} does not take {}; the first that does is {}",
                       arg(c->op->name), arg(row->feature), since);
  Message dropped = SAY("{} lost {} on {}, and regained it on {}", arg(c->op->name),
                        arg(row->feature), release_arg(checker, row->dropped), since);
  return add_finding(checker, "release-feature", need,
                     (Finding){.message = row->dropped ? dropped : absent,
                               .effect = row->effect ? row->effect : REFUSED,
                               .help = row->help,
                               .caveat = checker->caveat});
}

void check_node_release(Check *c) {
  Checker *checker = c->checker;
  const Timeline *timeline = c->fit->timeline;
  Need need = {.place = c->place, .opcode = c->node->opcode};
  bool refused = check_code(checker, c, need, timeline);
  const Milestone *row = c->failed ? NULL : newest_feature(c, timeline);
  if (row) {
    need.release = kernel_release(row);
    need.feature = row->feature;
    // A kernel that never runs forces nothing.
    bool too_old = checker->caveat == CAVEAT_NEVER_CALLED ? need.release > asked_release(checker)
                                                          : require(checker, need);
    bool repeated = c->state->node_failed[c->place.node];
    refused = refused || (too_old && (repeated || report_feature(c, &need, row)));
  }
  // The node's results stay as they were inferred, so that the nodes after it are checked in full.
  c->state->node_failed[c->place.node] |= refused;
}

void check_unused_opcode_release(Checker *checker, const Opcode *opcode, const Fit *fit) {
  check_code(checker, NULL, (Need){.place = in_file(), .opcode = opcode}, fit->timeline);
}
