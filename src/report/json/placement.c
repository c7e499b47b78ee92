// Prints a placement as one line of JSON.
#include "report/placement.h"

#include "report/json/json_values.h"

static json_t *reason(const nnvet_finding *finding) {
  return json_pack("{ss ss? ss?}", "rule", finding->rule, "message", finding->message, //
                   "help", finding->help);
}

static json_t *node(const void *seats, size_t index) {
  const nnvet_seat *seat = (const nnvet_seat *)seats + index;
  json_t *reasons = json_array();
  for (size_t i = 0; reasons && i < seat->reason_count; i++) {
    reasons = json_appended(reasons, reason(seat->reasons[i]));
  }
  const nnvet_finding *first = seat->reason_count > 0 ? seat->reasons[0] : &(nnvet_finding){0};
  return json_pack("{sI sI ss? ss ss? ss? ss? so so so}", "graph", (json_int_t)seat->graph,  //
                   "node", (json_int_t)seat->node, "op", seat->op, "on", seat->on,           //
                   "rule", first->rule, "message", first->message, "name", seat->name,       //
                   "partition", json_index(seat->partition), "macs", json_count(seat->macs), //
                   "reasons", reasons);
}

static json_t *crossing(const nnvet_crossing *own) {
  return json_pack("{sI sI ss? so so so}", "graph", (json_int_t)own->graph,        //
                   "value", (json_int_t)own->value, "name", own->name,             //
                   "bytes", json_index(own->bytes), "from", json_index(own->from), //
                   "to", json_index(own->to));
}

static json_t *obstacle(const nnvet_obstacle *own) {
  json_t *nodes = json_array();
  for (size_t i = 0; nodes && i < own->seat_count; i++) {
    nodes = json_appended(nodes, json_pack("{sI sI}", "graph", (json_int_t)own->seats[i]->graph, //
                                           "node", (json_int_t)own->seats[i]->node));
  }
  const nnvet_totals *totals = own->mended;
  json_t *mended = totals ? json_pack("{sI sI so}", "partitions", (json_int_t)totals->partitions, //
                                      "cpu_nodes", (json_int_t)totals->cpu_nodes,                 //
                                      "cpu_macs", json_count(totals->cpu_macs))
                          : json_null();
  return json_pack("{ss? so so}", "op", own->seats[0]->op, "nodes", nodes, "mended", mended);
}

static json_t *errors(const SeatList *list) {
  json_t *items = json_array();
  for (size_t i = 0; items && i < list->report->entry_count; i++) {
    const Entry *entry = &list->report->entries[i];
    if (is_refusal(entry) || !list->report->placement) {
      items = json_appended(items, json_of_entry(entry));
    }
  }
  return items;
}

bool write_placement_json(FILE *out, const SeatList *list, const char *file) {
  json_t *crossings = json_array();
  json_t *obstacles = json_array();
  for (size_t i = 0; crossings && i < list->crossing_count; i++) {
    crossings = json_appended(crossings, crossing(&list->crossings[i]));
  }
  for (size_t i = 0; obstacles && i < list->obstacle_count; i++) {
    obstacles = json_appended(obstacles, obstacle(&list->obstacles[i]));
  }
  const nnvet_totals *totals = &list->totals;
  json_t *root =
      json_pack("{so ss sb sI ss sI so so so so so sI}", "file", json_file_name(file),        //
                "device", report_target_name(list->report), "refused", list->refused,         //
                "partitions", (json_int_t)totals->partitions,                                 //
                "verdict", verdict_name(list->report->verdict),                               //
                "cpu_nodes", (json_int_t)totals->cpu_nodes, "macs", json_count(totals->macs), //
                "cpu_macs", json_count(totals->cpu_macs), "crossings", crossings,             //
                "obstacles", obstacles, "errors", errors(list),                               //
                "check_errors", (json_int_t)list->check_errors);
  return write_json_line_with_list(out, root,
                                   (LongList){"nodes", list->seats, list->seat_count, node});
}
