#include "check/overlay.h"
#include "dialects/onnx/ops.h"

const Operand x_row[] = {{"X", T}, {0}};
const Operand y_row[] = {{"Y", T}, {0}};
const Operand data_row[] = {{"data", T}, {0}};
const Operand input_row[] = {{"input", T}, {0}};
const Operand output_row[] = {{"output", T}, {0}};
const Field consumed_inputs[] = {CONSUMED_INPUTS(6), {0}};
const Field gelu_keys[] = {{"approximate", FIELD_CHOICE, .choices = WORDS("none", "tanh")}, {0}};

void same_shape(Check *c) { infer(c, "Y", input(c, "X")); }

const char *one_attribute_of(Check *c, const char *const *names) {
  const char *found = NULL;
  for (const char *const *name = names; *name; name++) {
    Tensor given = attr_tensor(c, *name);
    // Exporters write an empty list for none.
    if (!given.present || is(element_count(given.shape), 0)) {
      continue;
    }
    if (found) {
      fail(c, "alternatives",
           SAY("the node has both {} and {}, expected one", arg(found), arg(*name)));
      return NULL;
    }
    found = *name;
  }
  if (!found && !failed(c) && checked_node(c)->options != OPTIONS_DAMAGED) {
    fail(c, "alternatives",
         SAY("the node has neither {} nor {}, expected one", arg(names[0]), arg(names[1])));
  }
  return found;
}

bool has_attr_or_input(Check *c, const char *name) {
  return has_attr(c, name) || tensor(c, name).present;
}

Ints attr_or_input(Check *c, const char *name) {
  Tensor given = tensor(c, name);
  return given.present ? ints(c, given) : attr_ints(c, name);
}

void expect_single(Check *c, Tensor t) {
  if (violated(c, "scalar", is_equal(element_count(t.shape), number(1)))) {
    fail(c, "scalar", SAY("{} is {}, expected one element", arg(t), arg(t.shape)));
  }
}

void expect_scalar(Check *c, Tensor t) {
  expect_single(c, t);
  if (!failed(c)) {
    expect_rank(c, t.shape, 0, 0);
  }
}

Dim strict_flag(Check *c, const char *name) {
  return is_between(attr(c, name), 0, 1) ? attr(c, name) : unknown();
}

bool is_stored(Check *c, Tensor t) { return peek_numbers(c, t).count > 0; }

bool has_fixed_shape(Check *c, Tensor t) {
  return fully_known(t.shape) && (!follows_input_sizes(c) || fully_known(declared_shape(t)));
}

void expect_scalars_if_stored(Check *c, const char *const *names) {
  bool stored = true;
  for (const char *const *name = names; *name; name++) {
    stored &= is_stored(c, tensor(c, *name));
  }
  for (; stored && *names && !failed(c); names++) {
    expect_scalar(c, tensor(c, *names));
  }
}

void infer_stated_type(Check *c, const char *result, const char *attribute) {
  if (tensor(c, result).present && !failed(c) && has_attr(c, attribute) &&
      is(attr(c, attribute), ELEMENT_UNKNOWN)) {
    fail(c, "attr", SAY("{} is 0, which is not the number of a type", arg(attribute)));
  }
  infer_element(c, tensor(c, result), attr_type(c, attribute));
}

Dim scalar_input(Check *c, const char *name, Dim absent) {
  Tensor given = tensor(c, name);
  if (!given.present) {
    return absent;
  }
  expect_single(c, given);
  return is(element_count(given.shape), 1) ? item(ints(c, given), 0) : unknown();
}

void expect_positive(Check *c, const char *rule, const char *name) {
  if (has_attr(c, name) && attr_real(c, name) <= 0) {
    fail(c, rule, SAY("{} is {}, expected more than 0", arg(name), arg(attr_real(c, name))));
  }
}

void expect_broadcasts_to(Check *c, Shape b, Shape a) {
  if (cannot_broadcast_to(c, "broadcast", b, a)) {
    fail(c, "broadcast",
         SAY("{} is {}, which does not broadcast to {}", owner_of(b), arg(b), arg(a)));
  }
}

Dim whole_input(Check *c, const char *name) {
  Tensor given = tensor(c, name);
  Dim whole = scalar_input(c, name, unknown());
  double real = given.type & FLOATS ? real_item(c, given, 0) : unknown_real();
  if (real_abs(real) < INT32_MAX && !failed(c)) {
    whole = read_at((int64_t)real, origin_at(FROM_ONLY_ITEM, given.shape.owner, 0));
  }
  return whole;
}

void expect_single_or_vector(Check *c, Tensor t, Dim count) {
  if (differ(element_count(t.shape), number(1)) &&
      shapes_clash(c, "parameter-shape", t.shape, SHAPE(c, count))) {
    fail(c, "parameter-shape",
         SAY("{} is {}, expected one element or [{}]", arg(t), arg(t.shape), arg(count)));
  }
}

Shape merged(Check *c, const char *rule, Shape actual, Shape expected) {
  Shape shape = expect_shape(c, rule, actual, expected);
  DimList sizes = {.unknown_length = !ranked(shape)};
  for (int32_t axis = 0; axis < shape.rank; axis++) {
    append(&sizes, either(dim(expected, axis), dim(shape, axis)));
  }
  return shape_of_list(c, &sizes);
}
