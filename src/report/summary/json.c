// Prints a summary, with the report, as one line of JSON.
#include "report/json/json_values.h"
#include "report/summary/summary.h"

static json_t *shape(const Value *value) {
  json_t *list = value->rank == UNKNOWN_RANK ? json_null() : json_array();
  for (int32_t axis = 0; list && axis < value->rank; axis++) {
    list = json_appended(list, json_size(value->extents[axis]));
  }
  return list;
}

static json_t *quantization(const Quantization *scaling) {
  if (!scaling) {
    return json_null();
  }
  json_t *scales = json_array();
  json_t *zero_points = json_array();
  for (uint32_t i = 0; scales && zero_points && i < scaling->scales.count; i++) {
    double scale = array_real(scaling->scales, i);
    // JSON has neither infinity nor NaN.
    scales = json_appended(scales, scale - scale == 0 ? json_real(scale) : json_null());
    zero_points = json_appended(zero_points, json_integer(zero_point_at(scaling, i)));
  }
  return json_pack("{so so si}", "scales", scales, "zero_points", zero_points, "axis",
                   scaling->axis);
}

static json_t *endpoints(Endpoints all) {
  json_t *list = json_array();
  for (uint32_t i = 0; list && i < all.count; i++) {
    const Value *value = &all.items[i].value;
    bool is_typed = value->element != ELEMENT_UNKNOWN;
    list = json_appended(
        list, json_pack("{so ss? so ss? so}", "name", json_escaped(all.items[i].name),   //
                        "type", is_typed ? element_name(value->element) : NULL,          //
                        "shape", shape(value),                                           //
                        "container", is_typed ? container_name(value->container) : NULL, //
                        "quantization", quantization(scaling_of(value))));
  }
  return list;
}

static json_t *signatures(const Interface *interface) {
  json_t *list = json_array();
  for (uint32_t i = 0; list && i < interface->signature_count; i++) {
    const EntryPoint *entry = &interface->signatures[i];
    list =
        json_appended(list, json_pack("{so so so}", "key", json_escaped(entry->signature->key), //
                                      "inputs", endpoints(entry->inputs),                       //
                                      "outputs", endpoints(entry->outputs)));
  }
  return list;
}

static json_t *operators(const Vector *counts) {
  json_t *list = json_array();
  for (size_t i = 0; list && i < counts->count; i++) {
    const nnvet_operator_count *own = (const nnvet_operator_count *)counts->items + i;
    list = json_appended(list, json_pack("{ss sI so}", "op", own->op, "nodes",
                                         (json_int_t)own->nodes, "macs", json_count(own->macs)));
  }
  return list;
}

static json_t *type_counts(const Vector *counts) {
  json_t *list = json_array();
  for (size_t i = 0; list && i < counts->count; i++) {
    const nnvet_type_count *own = (const nnvet_type_count *)counts->items + i;
    list = json_appended(list, json_pack("{ss sI sI sI}", "type", own->type,        //
                                         "tensors", (json_int_t)own->tensors,       //
                                         "parameters", (json_int_t)own->parameters, //
                                         "bytes", (json_int_t)own->bytes));
  }
  return list;
}

static json_t *counted_sizes(const Witness *sizes) {
  json_t *list = json_array();
  for (size_t i = 0; list && i < sizes->count; i++) {
    list = json_appended(list, json_pack("{so sI}", "name", json_escaped(sizes->sizes[i].name),
                                         "size", (json_int_t)sizes->sizes[i].size));
  }
  return list;
}

static json_t *fields(const ModelSummary *summary) {
  const nnvet_figures *figures = &summary->figures;
  return json_pack("{so so so sI sI so sI sI so sI sI sI so so sI}",                             //
                   "inputs", endpoints(summary->interface.main.inputs),                          //
                   "outputs", endpoints(summary->interface.main.outputs),                        //
                   "signatures", signatures(&summary->interface),                                //
                   "graphs", (json_int_t)figures->graphs,                                        //
                   "nodes", (json_int_t)figures->nodes,                                          //
                   "operators", operators(&summary->operators),                                  //
                   "parameters", (json_int_t)figures->parameters,                                //
                   "parameter_bytes", (json_int_t)figures->parameter_bytes,                      //
                   "types", type_counts(&summary->types),                                        //
                   "quantized_parameters", (json_int_t)figures->quantized_parameters,            //
                   "activations", (json_int_t)figures->activations,                              //
                   "quantized_activations", (json_int_t)figures->quantized_activations,          //
                   "macs", json_count(figures->macs), "macs_at", counted_sizes(&summary->sizes), //
                   "uncounted_nodes", (json_int_t)figures->uncounted_nodes);
}

bool write_summary_json(FILE *out, const ModelSummary *summary, const char *file) {
  json_t *root = json_of_report(summary->report, file);
  json_t *own = summary->report->has_graph ? fields(summary) : json_object();
  if (json_object_update(root, own) != 0) {
    json_decref(root);
    root = NULL;
  }
  json_decref(own);
  return write_json_line(out, root);
}
