#include "words/notation.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

#include "words/escape.h"

enum { MOST_CHOICES_LISTED = 6 };

// Estimates how many digits tell a float32 from its neighbours, which spares printing it with
// fewer.
static int digits_to_start_with(double value) {
  const double least = 1e5;
  const double tiniest = 1e-13;
  double size = value < 0 ? -value : value;
  if (!(size > tiniest && size < least)) {
    return FLT_DIG;
  }
  double power = 1;
  while (size * power < least) {
    power *= 10;
  }
  int count = FLT_DIG;
  for (; count < FLT_DECIMAL_DIG; count++, power *= 10) {
    // A tie may be rounded either way.
    int64_t below = (int64_t)(size * power);
    if ((float)((double)below / power) == (float)size ||
        (float)((double)(below + 1) / power) == (float)size) {
      break;
    }
  }
  return count;
}

void write_real(FILE *out, double value, bool single) {
  char digits[32];
  for (int precision = single ? digits_to_start_with(value) : FLT_DIG; precision <= DBL_DECIMAL_DIG;
       precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, value);
    double read_back = strtod(digits, NULL);
    if (single ? (float)read_back == (float)value : read_back == value) {
      break;
    }
  }
  fputs(digits, out);
}

// Most are masks and zero points of one digit, for which fprintf is slow.
static void write_integer(FILE *out, int64_t value) {
  if (value >= 0 && value <= 9) {
    fputc('0' + (int)value, out);
  } else {
    fprintf(out, "%" PRId64, value);
  }
}

static bool is_plain_word(Text name) {
  bool plain = name.length > 0;
  for (size_t i = 0; i < name.length && plain; i++) {
    char c = name.chars[i];
    bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    plain = is_letter || (i > 0 && (c == '_' || c == '.' || (c >= '0' && c <= '9')));
  }
  return plain;
}

// A name that is not a plain word, such as "batch*2", is quoted.
static void write_symbol(FILE *out, Text name, bool whole) {
  if (!whole && name.length > LONGEST_NAME) {
    write_brief_quoted(out, name);
  } else if (is_plain_word(name)) {
    write_escaped(out, name);
  } else {
    write_quoted(out, name);
  }
}

static void write_size(FILE *out, const Model *model, Extent extent, bool whole) {
  if (extent_known(extent)) {
    write_integer(out, extent);
  } else if (extent_is_term(extent)) {
    // The text form reads it back as a name.
    const char *quote = whole && !has_kind(extent, TERM_SYMBOL) ? "\"" : "";
    fputs(quote, out);
    write_expression(out, extent);
    fputs(quote, out);
  } else if (extent_named(extent) && extent_symbol(extent) < model->symbol_count) {
    write_symbol(out, model->symbols[extent_symbol(extent)], whole);
  } else {
    fputc('?', out);
  }
}

static void write_sizes(FILE *out, const Model *model, const Value *value, bool whole) {
  fputs(value->rank == UNKNOWN_RANK ? "[*" : "[", out);
  for (int32_t axis = 0; axis < value->rank; axis++) {
    fputs(axis > 0 ? "," : "", out);
    write_size(out, model, value->extents[axis], whole);
    if (value->defaults && value->defaults[axis] != value->extents[axis]) {
      fprintf(out, "=%" PRId64, value->defaults[axis]);
    }
  }
  fputc(']', out);
}

void write_extent(FILE *out, const Model *model, Extent extent) {
  write_size(out, model, extent, false);
}

void write_extents(FILE *out, const Model *model, const Extent *extents, int32_t rank) {
  write_sizes(out, model, &(Value){.extents = extents, .rank = rank}, false);
}

void write_declared_shape(FILE *out, const Model *model, const Value *value) {
  write_sizes(out, model, value, false);
}

void write_types(FILE *out, TypeSet set) {
  if (set == ANY_TYPE || set == 0) {
    fputs(set ? "any type" : "no type", out);
    return;
  }
  const char *separator = "";
  for (Element element = ELEMENT_F32; element < ELEMENT_COUNT; element++) {
    if (set & TYPE_BIT(element)) {
      fprintf(out, "%s%s", separator, element_name(element));
      separator = "|";
    }
  }
}

void write_containers(FILE *out, Containers set) {
  const char *separator = "";
  for (Container container = CONTAINER_TENSOR; container < CONTAINER_COUNT; container++) {
    if (set >> container & 1) {
      fprintf(out, "%s%s", separator, container_name(container));
      separator = "|";
    }
  }
}

void write_array(FILE *out, Array array, size_t most) {
  fputc('[', out);
  for (size_t i = 0; i < array.count && i < most; i++) {
    if (i > 0) {
      fputc(',', out);
    }
    if (array.element == ELEMENT_STRING) {
      write_quoted(out, array_text(array, i));
    } else if (TYPE_BIT(array.element) & (F32 | F64)) {
      write_real(out, array_real(array, i), array.element == ELEMENT_F32);
    } else {
      write_integer(out, array_integer(array, i));
    }
  }
  fputs(array.count > most ? ",...]" : "]", out);
}

void write_label(FILE *out, const Graph *graph, ValueId id) {
  if (!value_exists(id)) {
    fputc(id == ABSENT_VALUE ? '_' : '!', out);
  } else if (graph->source) {
    fputc('%', out);
    write_escaped(out, graph->source->labels[id]);
  } else {
    fprintf(out, "%%%" PRIu32, id);
  }
}

static void write_type_of(FILE *out, const Model *model, const Value *value, bool whole) {
  bool inferred = value->element == ELEMENT_UNKNOWN && !value->damaged;
  if (value->container != CONTAINER_TENSOR && !inferred) {
    fprintf(out, "%s:", container_name(value->container));
  }
  fputs(inferred ? "?" : element_name(value->element), out);
  if (!inferred || value->rank != UNKNOWN_RANK) {
    write_sizes(out, model, value, whole);
  }
}

void write_type(FILE *out, const Model *model, const Value *value) {
  write_type_of(out, model, value, false);
}

void write_whole_type(FILE *out, const Model *model, const Value *value) {
  write_type_of(out, model, value, true);
}

void write_typed_label(FILE *out, const Model *model, const Graph *graph, ValueId id) {
  write_label(out, graph, id);
  if (value_exists(id)) {
    fputc(':', out);
    write_type(out, model, &graph->values[id]);
  }
}

void write_rule_name(FILE *out, const Op *op, const Rule *rule) {
  const Op *owner = rule_owner(op, rule);
  fprintf(out, "%s%s%s", owner ? owner->name : "", owner ? "/" : "", rule->name);
}

void write_opcode(FILE *out, const Opcode *opcode) {
  if (opcode->domain.chars && opcode->op) {
    fputs(opcode->op->name, out);
  } else if (opcode->domain.chars && opcode->kind != OPCODE_BROKEN) {
    fputs("custom ", out);
    write_quoted(out, opcode->domain);
    fputc(' ', out);
    write_quoted(out, opcode->name);
  } else if (opcode->kind == OPCODE_BUILTIN) {
    write_escaped(out, opcode->name);
  } else if (opcode->kind == OPCODE_CUSTOM) {
    fputs("custom ", out);
    write_quoted(out, opcode->name);
  } else if (opcode->kind == OPCODE_NEWER) {
    fprintf(out, "builtin %" PRId32, opcode->number);
  } else {
    fputs("broken", out);
  }
}

void write_operator_name(FILE *out, const Opcode *opcode) {
  if (opcode->kind == OPCODE_NEWER || opcode->name.length == 0) {
    write_opcode(out, opcode);
  } else {
    write_brief(out, opcode->name);
  }
}

void write_operator_title(FILE *out, const Opcode *opcode) {
  write_brief(out, opcode->domain);
  fputs(opcode->domain.length > 0 ? "." : "", out);
  write_operator_name(out, opcode);
}

void write_field_number(FILE *out, const Field *field, int64_t value) {
  if (field && field->kind == FIELD_TYPE) {
    fputs(element_name((Element)value), out);
    return;
  }
  if (field && field->kind == FIELD_BOOL) {
    fputs(value ? "true" : "false", out);
    return;
  }
  for (int64_t i = 0; field && field->choices && field->choices[i]; i++) {
    if (i == value) {
      fputs(field->choices[i], out);
      return;
    }
  }
  fprintf(out, "%" PRId64, value);
}

void write_range(FILE *out, const Field *field, Range range) {
  int64_t span = (int64_t)range.max - range.min;
  if (span <= 1 || (field && field->choices && span < MOST_CHOICES_LISTED)) {
    for (int64_t value = range.min; value <= range.max; value++) {
      if (value > range.min) {
        fputs(value == range.max ? " or " : ", ", out);
      }
      write_field_number(out, field, value);
    }
  } else if (range.max == NO_LIMIT) {
    fprintf(out, "at least %" PRId32, range.min);
  } else if (range.min == 0) {
    fprintf(out, "at most %" PRId32, range.max);
  } else {
    fprintf(out, "%" PRId32 " to %" PRId32, range.min, range.max);
  }
}

void write_attribute(FILE *out, const Graph *graph, const Node *node, uint32_t index,
                     size_t most_items) {
  const Attribute *attribute = &node->attributes[index];
  const Field *field = attribute->field;
  fprintf(out, "%s=", field->name);
  if (node->undecided >> index & 1) {
    fputc('?', out);
  } else if (field_is_value(field)) {
    write_label(out, graph,
                node->omitted >> index & 1 ? ABSENT_VALUE : (ValueId)attribute->integer);
  } else if (field->kind == FIELD_FLOAT) {
    write_real(out, attribute->real, true);
  } else if (!field_is_list(field)) {
    write_field_number(out, field, attribute->integer);
  } else if (field_item_element(field) != ELEMENT_U8) {
    write_array(out, *attribute->list, most_items);
  } else {
    size_t count = attribute->list->count;
    write_quoted(
        out, (Text){(const char *)attribute->list->bytes, count < most_items ? count : most_items});
  }
}
