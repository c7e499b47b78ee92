// Checks a model's IR version, opsets and kernels against a release.
#include "ops/history.h"
#include "targets/ort/ort.h"

Release ort_asked_release(const Checker *checker) {
  Release asked = asked_release(checker);
  return asked == NO_RELEASE || asked == NEWEST_RELEASE ? ort_history.newest : asked;
}

bool ort_is_newest(const Checker *checker) {
  return ort_asked_release(checker) >= ort_history.newest;
}

static const Limits *asked_limits(const Checker *checker) {
  Release asked = asked_release(checker);
  size_t index = ort_limit_count - 1;
  while (asked != NO_RELEASE && index > 0 && ort_limits[index].release > asked) {
    index--;
  }
  return &ort_limits[index];
}

// NO_RELEASE if there is none.
static Release first_to_take(Stamp stamp, int64_t version) {
  for (size_t i = 0; i < ort_limit_count; i++) {
    if (ort_limits[i].newest[stamp] >= version) {
      return ort_limits[i].release;
    }
  }
  return NO_RELEASE;
}

static void check_stamp(Checker *checker, Stamp stamp, int64_t version) {
  static const char *const names[] = {"IR version", "opset", ML_DOMAIN " opset"};
  static const char *const causes[] = {"its IR version", "its opset", "its " ML_DOMAIN " opset"};
  const char *rule = stamp == IR_VERSION ? "release/ir-version" : "release/opset";
  Release since = first_to_take(stamp, version);
  if (since == NO_RELEASE) {
    const Limits *newest = &ort_limits[ort_limit_count - 1];
    report(checker, rule, in_file(),
           SAY("the model has {} {}, but no release up to {} takes more than {}", arg(names[stamp]),
               arg(version), release_arg(checker, newest->release),
               arg((int)newest->newest[stamp])));
    return;
  }
  if (require_release(checker, (Need){since, in_file(), .feature = causes[stamp]})) {
    Message message =
        SAY("the model has {} {}, but this release takes up to {}; the first that takes it is {}",
            arg(names[stamp]), arg(version), arg((int)asked_limits(checker)->newest[stamp]),
            release_arg(checker, since));
    report_for_release(checker, rule, (Finding){.place = in_file(), .message = message});
  }
}

// The text form can give each operator an opset, and import none.
static int64_t opset_of(const Model *model, const char *domain) {
  for (uint32_t i = 0; i < model->import_count; i++) {
    if (text_is(model->imports[i].domain, domain)) {
      return model->imports[i].version;
    }
  }
  int64_t newest = 0;
  for (uint32_t i = 0; i < model->opcode_count; i++) {
    const Opcode *opcode = &model->opcodes[i];
    if (text_is(opcode->domain, domain) && opcode->version > newest &&
        !same_op(opcode->op, &onnx_call_op)) {
      newest = opcode->version;
    }
  }
  return newest;
}

// The loader limits some domains in which the CPU provider has no operator. Returns 0 for no limit.
static int64_t newest_opset_of(Text domain) {
  static const char *const unused_domains[] = {
      "ai.onnx.training",           "ai.onnx.preview",  "ai.onnx.preview.training",
      "com.microsoft.experimental", "org.pytorch.aten", NULL};
  if (text_is(domain, "com.ms.internal.nhwc")) {
    return ort_limits[ort_limit_count - 1].newest[DEFAULT_OPSET];
  }
  return is_ort_domain(domain) || text_is_one_of(domain, unused_domains) ? 1 : 0;
}

void ort_check_stamps(Checker *checker) {
  const Model *model = checker_model(checker);
  check_stamp(checker, IR_VERSION, model->ir_version);
  check_stamp(checker, DEFAULT_OPSET, opset_of(model, ""));
  check_stamp(checker, ML_OPSET, opset_of(model, ML_DOMAIN));
  for (uint32_t i = 0; i < model->import_count; i++) {
    Import import = model->imports[i];
    int64_t newest = newest_opset_of(import.domain);
    if (newest > 0 && import.version > newest) {
      report(checker, "release/opset", in_file(),
             SAY("the model imports opset {} of {}, but the runtime takes up to {}",
                 arg(import.version), arg(import.domain), arg(newest)));
    }
  }
}

static bool takes_opset(const Limits *limits, const Opcode *opcode) {
  Stamp stamp = opcode->domain.length == 0 ? DEFAULT_OPSET : ML_OPSET;
  return opcode->kind == OPCODE_CUSTOM || opcode->version <= limits->newest[stamp];
}

bool ort_has_opset(const Opcode *opcode) {
  return takes_opset(&ort_limits[ort_limit_count - 1], opcode);
}

// An operator with no kernel for a type is replaced by its body, which then needs this one's.
static Text name_in_body(Text name) {
  static const char *const bodies[][2] = {
      {"CastLike", "Cast"}, {"GreaterOrEqual", "Greater"}, {"LessOrEqual", "Less"}};
  for (size_t i = 0; i < COUNT_OF(bodies); i++) {
    if (text_is(name, bodies[i][0])) {
      return text_of(bodies[i][1]);
    }
  }
  return name;
}

static bool is_of_whole_kernel(const Arrival *row) {
  return !row->cell.types && !row->attribute && !row->inputs.bounded && !row->results.bounded;
}

static bool applies_to(Check *c, const Arrival *row) {
  if (!c || is_of_whole_kernel(row)) {
    return is_of_whole_kernel(row);
  }
  if (row->attribute) {
    return has_attr(c, row->attribute);
  }
  if (row->cell.types) {
    return cell_operand(c, &row->cell).type & with_casts(row->cell.types);
  }
  return in_range(row->inputs, input_count(c)) && in_range(row->results, result_count(c));
}

static const Arrival *later_arrival(Check *c, const Opcode *opcode, const Arrival *table, Rows rows,
                                    const Arrival *last) {
  for (const Arrival *row = table + rows.first; row < table + rows.end; row++) {
    if (span_covers(&row->span, opcode) && (!last || row->since > last->since) &&
        applies_to(c, row)) {
      last = row;
    }
  }
  return last;
}

// The last to come of what the node uses, or NULL. `c` is NULL for a node that is not checked.
static const Arrival *last_arrival(Check *c, const Opcode *opcode, Text name) {
  const Arrival *last = later_arrival(c, opcode, ort_arrivals, ort_arrival_rows(name), NULL);
  return c && checked_op(c)->guest
             ? later_arrival(c, opcode, ort_own_arrivals, ort_own_arrival_rows(name), last)
             : last;
}

static const Arrival *node_arrival(Check *c, const Opcode *opcode) {
  const Arrival *own = last_arrival(c, opcode, opcode->name);
  Text inner = name_in_body(opcode->name);
  return own || inner.chars == opcode->name.chars ? own : last_arrival(c, opcode, inner);
}

// Those that the asked release takes for an operand, given the node's other types.
static TypeSet types_in_release(Check *c, const TypeCell *cell) {
  const Opcode *opcode = checked_node(c)->opcode;
  TypeSet taken = ort_types_for(c, cell);
  const Text names[] = {opcode->name, name_in_body(opcode->name)};
  for (size_t k = 0; k < COUNT_OF(names); k++) {
    Rows rows = ort_arrival_rows(names[k]);
    for (const Arrival *row = &ort_arrivals[rows.first]; row < &ort_arrivals[rows.end]; row++) {
      if (row->since > asked_release(checker_of(c)) && span_covers(&row->span, opcode) &&
          row->cell.list == cell->list && row->cell.index == cell->index) {
        taken &= ~with_casts(row->cell.types);
      }
    }
  }
  for (const Milestone *row = ort_history.types; row->feature; row++) {
    taken &= row->since > asked_release(checker_of(c)) ? ~row->usage.any : taken;
  }
  return taken;
}

// Returns whether the release lacks it, and has not refused the whole opset already.
static bool lacks(Checker *checker, const Arrival *arrival, const Opcode *opcode, Place place) {
  const char *feature = arrival->cell.types           ? "a kernel for its types"
                        : is_of_whole_kernel(arrival) ? "a kernel for its opset"
                                                      : "its attributes and operands";
  return require_release(checker, (Need){arrival->since, place, opcode, feature}) &&
         takes_opset(asked_limits(checker), opcode);
}

static void report_arrival(Checker *checker, const char *rule, const Op *op, Place place,
                           Message message) {
  report_for_release(
      checker, rule,
      (Finding){.op = op, .effect = REFUSED_AT_LOAD, .place = place, .message = message});
}

static const char *help_for_types(TypeSet given, TypeSet taken) {
  return given == I8 && taken == U8
             ? "quantize it to uint8, as with QuantType.QUInt8, or use a newer runtime"
             : "cast it to one of those types, or use a newer runtime";
}

void ort_check_node_arrival(Check *c) {
  Checker *checker = checker_of(c);
  const Opcode *opcode = checked_node(c)->opcode;
  const Arrival *arrival =
      node_fit(checker, checked_node(c))->timeline ? node_arrival(c, opcode) : NULL;
  if (!arrival || !lacks(checker, arrival, opcode, checked_place(c)) || !refuse_in_release(c)) {
    return;
  }
  Arg since = release_arg(checker, arrival->since);
  TypeSet taken = arrival->cell.types ? types_in_release(c, &arrival->cell) : 0;
  if (taken) {
    Tensor t = cell_operand(c, &arrival->cell);
    Message message = SAY("{} is {}, but this release takes {}; the first that takes {} is {}",
                          arg(t), types(t.type), types(taken), types(t.type), since);
    report_for_release(checker, "release-feature",
                       (Finding){.op = checked_op(c),
                                 .help = help_for_types(t.type, taken),
                                 .effect = REFUSED_AT_LOAD,
                                 .place = checked_place(c),
                                 .message = message});
  } else if (arrival->cell.types) {
    Tensor t = cell_operand(c, &arrival->cell);
    report_arrival(
        checker, "release-feature", checked_op(c), checked_place(c),
        SAY("{} is {}, for which this release has no kernel; the first that has one is {}", arg(t),
            types(t.type), since));
  } else if (arrival->attribute) {
    report_arrival(
        checker, "release-feature", checked_op(c), checked_place(c),
        SAY("the node sets {}, which this release does not know; the first that does is {}",
            arg(arrival->attribute), since));
  } else if (!is_of_whole_kernel(arrival)) {
    bool of_inputs = arrival->inputs.bounded;
    report_arrival(checker, "release-feature", checked_op(c), checked_place(c),
                   SAY("the node has {} {}, empty names included, which this release does not "
                       "take; the first that does is {}",
                       arg(of_inputs ? input_count(c) : result_count(c)),
                       arg(of_inputs ? "inputs" : "results"), since));
  } else if (checked_op(c)->guest) {
    ort_check_extension_arrival(checker, opcode, checked_place(c));
  } else {
    report_arrival(
        checker, "release-operator", checked_op(c), checked_place(c),
        SAY("this release has no kernel for {} in opset {}; the first that has one is {}",
            arg(checked_op(c)->name), arg(opcode->version), since));
  }
}

void ort_check_extension_arrival(Checker *checker, const Opcode *opcode, Place place) {
  const Arrival *arrival = last_arrival(NULL, opcode, opcode->name);
  if (arrival && lacks(checker, arrival, opcode, place)) {
    report_arrival(checker, "release/custom-operator", NULL, place,
                   SAY("this release has no kernel for {}; the first that has one is {}",
                       arg(opcode->name), release_arg(checker, arrival->since)));
  }
}
