// Prints a model's needs as one line of JSON.
#include <stdlib.h>

#include "report/json/json_values.h"
#include "report/needs/needs.h"
#include "report/report.h"

static json_t *operator_name(const Opcode *opcode) {
  return opcode->name.chars ? json_escaped(opcode->name) : json_null();
}

static json_t *operator_domain(const Opcode *opcode) {
  return opcode->domain.chars ? json_escaped(domain_title(opcode->domain)) : json_null();
}

static json_t *operators(const Needs *needs) {
  json_t *list = json_array();
  for (size_t i = 0; list && i < needs->operator_count; i++) {
    const OperatorUse *use = &needs->operators[i];
    json_t *item =
        json_pack("{so so so sb si sI so ss?}",                                              //
                  "op", operator_name(use->opcode),                                          //
                  "domain", operator_domain(use->opcode),                                    //
                  "code", needs->by_opset ? json_null() : json_integer(use->opcode->number), //
                  "custom", use->opcode->kind == OPCODE_CUSTOM,                              //
                  "version", use->opcode->version,                                           //
                  "nodes", (json_int_t)use->nodes,                                           //
                  "since", json_release(runtime_history(needs), use->since),                 //
                  "registration", use->registration);
    list = json_appended(list, item);
  }
  return list;
}

static json_t *cause_of_oldest(const Need *need) {
  if (need->release == NO_RELEASE || (!need->opcode && !need->feature)) {
    return json_null();
  }
  if (!need->opcode) {
    return json_pack("{sn sn sn sn ss}", "graph", "node", "op", "version", "feature",
                     need->feature);
  }
  return json_pack("{so so so si ss?}",                                                          //
                   "graph", json_index(need->place.graph), "node", json_index(need->place.node), //
                   "op", operator_name(need->opcode), "version", need->opcode->version,          //
                   "feature", need->feature);
}

static json_t *source_code(const Needs *needs, bool exists,
                           void (*write)(FILE *, const Needs *, const char *)) {
  if (!exists) {
    return json_null();
  }
  char *code = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&code, &size);
  if (!out) {
    return NULL;
  }
  write(out, needs, "");
  json_t *result = fclose(out) == 0 ? json_string(code) : NULL;
  free(code);
  return result;
}

static void write_peak_formula(FILE *out, const Needs *needs, const char *indent) {
  fputs(indent, out);
  write_formula(out, &needs->formula);
}

static json_t *cache(Cache found) {
  return found.tensors == 0 ? json_null()
                            : json_pack("{so sI}", "bytes", json_size(found.bytes), "tensors",
                                        (json_int_t)found.tensors);
}

static json_t *arena_bytes(const Footprint *footprint) {
  return footprint->known ? json_integer(footprint->bytes) : json_null();
}

static json_t *arena_parts(const Footprint *footprint) {
  json_t *parts = json_object();
  for (int i = 0; parts && i < SHARE_COUNT; i++) {
    if (json_object_set_new(parts, share_names[i].key, json_integer(footprint->shares[i])) != 0) {
      json_decref(parts);
      return NULL;
    }
  }
  return parts;
}

static json_t *arena(const Needs *needs) {
  const Footprint *narrow = &needs->arena_32;
  if (!narrow->known) {
    return json_null();
  }
  Place place = narrow->peak;
  const Graph *graph = &needs->model->graphs[place.graph];
  return json_pack("{so so so so so sb sI}", "parts_32", arena_parts(narrow),        //
                   "parts_64", arena_parts(&needs->arena_64),                        //
                   "graph", json_index(place.graph), "node", json_index(place.node), //
                   "op",
                   place.node == NO_INDEX ? json_null()
                                          : operator_name(graph->nodes[place.node].opcode), //
                   "exact", narrow->exact && needs->arena_64.exact,                         //
                   "foreign_nodes", (json_int_t)narrow->foreign_nodes);
}

static json_t *memory(const Needs *needs) {
  Place place = needs->peak.place;
  const Graph *graph = &needs->model->graphs[place.graph];
  const Node *node = place.node == NO_INDEX ? NULL : &graph->nodes[place.node];
  Text name = subject_name(graph, node, ABSENT_VALUE);
  return json_pack("{sI so so so so sb sI ss so so so so so}",                                 //
                   "peak_bytes", (json_int_t)needs->peak.bytes,                                //
                   "graph", json_index(place.graph), "node", json_index(place.node),           //
                   "op", node ? operator_name(node->opcode) : json_null(),                     //
                   "name", name.length > 0 ? json_escaped(name) : json_null(),                 //
                   "dynamic", needs->peak.dynamic, "unsized", (json_int_t)needs->peak.unsized, //
                   "leaves_out", PEAK_LEAVES_OUT,                                              //
                   "peak_formula",
                   source_code(needs, needs->formula.count > 0, write_peak_formula), //
                   "cache", cache(needs->cache),                                     //
                   "arena_bytes_32", arena_bytes(&needs->arena_32),                  //
                   "arena_bytes_64", arena_bytes(&needs->arena_64), "arena", arena(needs));
}

static json_t *forcing_node(const Model *model, Place place) {
  const Node *node = &model->graphs[place.graph].nodes[place.node];
  return json_pack("{so so so}", "graph", json_index(place.graph), "node", json_index(place.node),
                   "op", operator_name(node->opcode));
}

static json_t *tosa(const Needs *needs) {
  if (!needs->edition) {
    return json_null();
  }
  TosaNeed list[MAX_FEATURES];
  size_t count = list_tosa_needs(needs, list);
  json_t *profiles = json_array();
  json_t *extensions = json_array();
  json_t *causes = json_object();
  int failed = 0;
  for (size_t i = 0; i < count; i++) {
    bool is_level = i == count - 1;
    if (!is_level) {
      failed |= json_array_append_new(strcmp(list[i].kind, "profile") == 0 ? profiles : extensions,
                                      json_string(list[i].name));
    }
    if (list[i].forced_by.node != NO_INDEX) {
      failed |= json_object_set_new(causes, is_level ? "level" : list[i].name,
                                    forcing_node(needs->model, list[i].forced_by));
    }
  }
  json_t *result =
      json_pack("{ss ss? so so ss? so sb}", "version", needs->edition->name, "draft",
                needs->edition->draft,                                                         //
                "profiles", profiles, "extensions", extensions, "level", list[count - 1].name, //
                "forced_by", causes, "complete", !needs->faulty && needs->outcome.unchecked == 0);
  if (!needs->edition->draft) {
    json_object_del(result, "draft");
  }
  if (failed) {
    json_decref(result);
  }
  return failed ? NULL : result;
}

static json_t *onnx(const Needs *needs) {
  if (!needs->by_opset) {
    return json_null();
  }
  const Model *model = needs->model;
  json_t *opsets = json_array();
  for (uint32_t i = 0; opsets && i < model->import_count; i++) {
    Import import = model->imports[i];
    json_t *item = json_pack("{so sI}", "domain", json_escaped(domain_title(import.domain)), //
                             "version", (json_int_t)import.version);
    opsets = json_appended(opsets, item);
  }
  return json_pack("{sI so}", "ir_version", (json_int_t)model->ir_version, "opsets", opsets);
}

bool write_needs_json(FILE *out, const Needs *needs, const char *file) {
  return write_json_line(
      out,
      json_pack("{so ss so so so so so so so so so ss?}",                                      //
                "file", json_file_name(file), "format", needs->model->dialect->name,           //
                "operators", operators(needs),                                                 //
                "oldest_release", json_release(runtime_history(needs), needs->oldest.release), //
                "oldest_package_release",
                json_package_release(runtime_history(needs), needs->oldest.release), //
                "oldest_release_cause", cause_of_oldest(&needs->oldest),             //
                "resolver", source_code(needs, needs->has_resolver, write_resolver), //
                "gate", source_code(needs, needs->has_resolver, write_gate_firmware), "tosa",
                tosa(needs), //
                "onnx", onnx(needs), "memory", memory(needs), "npu", needs->npu));
}
