// What a run holds.
#ifndef NNVET_API_RUN_OBJECT_H
#define NNVET_API_RUN_OBJECT_H

#include "api/objects.h"
#include "run/arrays.h"
#include "run/machine.h"

struct nnvet_run {
  HeapArena memory;
  const nnvet_model *model;
  nnvet_report *checked;
  nnvet_report *latest; // with the findings of a plan or an execution too, or NULL
  Policy policy;
  Machine machine;
  nnvet_port *ports;
  Names port_names[PORT_VARIABLE + 1]; // for each role
  FileIdentity *fed_from;              // for each port
  Vector protected_files;
  size_t port_count;
  bool runnable;
  bool lenient;
  Complaint complaint;
};

#endif
