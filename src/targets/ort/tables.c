// Looks operators up in the tables.
#include "targets/ort/tables.h"

static const char *name_in_row(const void *table, size_t row_size, size_t index) {
  const void *row = (const char *)table + index * row_size;
  return ((const OpsetSpan *)row)->op;
}

// Orders as strcmp does. It runs for each node, and most names differ in their first letter.
static int compare_name(const char *listed, Text name) {
  if (name.length > 0 && listed[0] != name.chars[0]) {
    return (unsigned char)listed[0] - (unsigned char)name.chars[0];
  }
  size_t i = 0;
  while (i < name.length && listed[i] && listed[i] == name.chars[i]) {
    i++;
  }
  if (i == name.length || !listed[i]) {
    return (listed[i] != 0) - (i < name.length);
  }
  return (unsigned char)listed[i] - (unsigned char)name.chars[i];
}

static Rows rows_named(const void *table, size_t row_size, size_t count, Text name) {
  Rows rows = {0, count};
  while (rows.first < rows.end) {
    size_t middle = rows.first + (rows.end - rows.first) / 2;
    if (compare_name(name_in_row(table, row_size, middle), name) < 0) {
      rows.first = middle + 1;
    } else {
      rows.end = middle;
    }
  }
  // Compilers merge equal literals, so most later rows are matched by their pointer.
  for (const char *matched = NULL; rows.end < count; rows.end++) {
    const char *listed = name_in_row(table, row_size, rows.end);
    if (listed != matched && compare_name(listed, name) != 0) {
      break;
    }
    matched = listed;
  }
  return rows;
}

Rows ort_kernel_rows(Text name) {
  return rows_named(ort_kernels, sizeof *ort_kernels, ort_kernel_count, name);
}

Rows ort_arrival_rows(Text name) {
  return rows_named(ort_arrivals, sizeof *ort_arrivals, ort_arrival_count, name);
}

Rows ort_own_arrival_rows(Text name) {
  return rows_named(ort_own_arrivals, sizeof *ort_own_arrivals, ort_own_arrival_count, name);
}

// The runtime's own domains have one opset, and importing another is a fault of the model.
bool span_covers(const OpsetSpan *span, const Opcode *opcode) {
  return (opcode->kind == OPCODE_CUSTOM ||
          (opcode->version >= span->first_opset && opcode->version <= span->last_opset)) &&
         compare_name(span->domain, opcode->domain) == 0;
}

const Extension *ort_extension(const Opcode *opcode) {
  Rows rows = rows_named(ort_extensions, sizeof *ort_extensions, ort_extension_count, opcode->name);
  for (size_t i = rows.first; i < rows.end; i++) {
    if (span_covers(&ort_extensions[i].span, opcode)) {
      return &ort_extensions[i];
    }
  }
  return NULL;
}

bool is_ort_domain(Text domain) {
  const Domain *known = dialect_domain(&onnx_dialect, domain);
  for (size_t i = 0; (!known || known->of_runtime) && i < ort_extension_count; i++) {
    if (ort_extensions[i].runs_on_cpu && text_is(domain, ort_extensions[i].span.domain)) {
      return true;
    }
  }
  return false;
}
