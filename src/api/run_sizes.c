// Describes a run's ports, whose shapes follow what is fed if the model is dynamic.
#include "api/run_object.h"

void describe_port_shape(nnvet_run *run, size_t index) {
  const Cells *cells = &machine_port(machine_of(run), index)->cells;
  nnvet_port *port = &run->ports[index];
  port->rank = cells->rank;
  port->shape = cells->extents;
  port->size = array_size_for(cells);
  Extent extents[MAX_RANK];
  port->last_size = cells->rank > 0 ? array_shape_for(cells, extents).extents[cells->rank - 1] : 1;
}

static void describe_dynamic_port(nnvet_run *run, size_t index) {
  nnvet_port *port = &run->ports[index];
  Shape declared = value_shape(run->states[index].declared);
  Extent *sizes = arena_take(&run->memory.arena, MAX_RANK, sizeof *sizes);
  for (int32_t axis = 0; sizes && axis < declared.rank; axis++) {
    sizes[axis] = number_or(dim(declared, axis), NNVET_DYNAMIC);
  }
  port->rank = ranked(declared) ? declared.rank : NNVET_DYNAMIC;
  port->shape = sizes;
  port->size = 0;
  port->last_size = NNVET_DYNAMIC;
  run->states[index].fed_shape = port->role == NNVET_PORT_INPUT ? sizes : NULL;
}

static void describe_port(nnvet_run *run, size_t index) {
  Arena *arena = &run->memory.arena;
  const RunPort *port = machine_port(machine_of(run), index);
  const char *name = arena_string(arena, port->name);
  const Cells scales = {.element = ELEMENT_F8E8M0, .holder = port->cells.holder};
  run->ports[index] = (nnvet_port){
      .name = name,
      .role = (nnvet_port_role)port->role,
      .element = element_name(port->cells.element),
      .array_type = array_type_for(&port->cells),
      .position = -1,
      .scale_type = has_scales(&port->cells) ? array_type_for(&scales) : NULL,
  };
  run->states[index].declared = port->value;
  if (fully_known(value_shape(port->value))) {
    describe_port_shape(run, index);
  } else {
    describe_dynamic_port(run, index);
  }
  if (name) {
    names_claim(&run->port_names[port->role], arena, text_of(name), (uint32_t)index);
  }
}

// The machine lists the main graph's inputs first and in order, but for its variables.
static void find_positions(nnvet_run *run) {
  const Graph *graph = run->model->reading.model.graphs;
  size_t next = 0;
  for (uint32_t i = 0; i < graph->input_count; i++) {
    const Value *value = &graph->values[graph->inputs[i]];
    uint32_t variable =
        names_get(&run->port_names[PORT_VARIABLE], value_name_or_label(graph, graph->inputs[i]));
    if (value->variable && variable != NO_INDEX) {
      run->ports[variable].position = i;
    } else if (next < run->port_count && run->ports[next].role == NNVET_PORT_INPUT &&
               run->states[next].declared == value) {
      run->ports[next++].position = i;
    }
  }
}

void describe_ports(nnvet_run *run) {
  Arena *arena = &run->memory.arena;
  size_t count = machine_of(run)->ports.count;
  run->ports = arena_take(arena, count, sizeof *run->ports);
  run->states = arena_take_zeroed(arena, count, sizeof *run->states);
  for (size_t i = 0; i < count && !arena->exhausted; i++) {
    describe_port(run, i);
  }
  if (!arena->exhausted) {
    run->port_count = count;
    find_positions(run);
  }
}

static bool allows(Shape declared, const nnvet_array *array) {
  bool allowed = array->rank >= 0 && array->rank <= MAX_RANK &&
                 (!ranked(declared) || array->rank == declared.rank);
  for (int32_t axis = 0; allowed && axis < array->rank; axis++) {
    Dim size = number(array->shape[axis]);
    allowed = is_between(size, 1, INT32_MAX) && !differ(size, dim(declared, axis));
  }
  return allowed;
}

static bool refuse_shape(Complaint *complaint, Shape declared, const nnvet_array *array) {
  complain(complaint, "the array's shape is ");
  complain_of_shape(complaint, array->shape, array->rank);
  if (!ranked(declared)) {
    return complain_further(complaint, ", expected at most %d sizes, each at least 1", MAX_RANK);
  }
  complain_further(complaint, ", expected ");
  complain_of_shape(complaint, declared.extents, declared.rank);
  return complain_further(complaint, ", where each ? is at least 1");
}

static bool take_shape(nnvet_run *run, size_t index, const nnvet_array *array) {
  const PortState *state = &run->states[index];
  if (!allows(value_shape(state->declared), array)) {
    return refuse_shape(&run->complaint, value_shape(state->declared), array);
  }
  Cells *cells = &machine_port(machine_of(run), index)->cells;
  Shape given = {array->shape, array->rank, NO_OWNER};
  if (has_scales(cells) &&
      (given.rank == 0 || given.extents[given.rank - 1] % SCALED_BLOCK_SIZE != 0)) {
    return complain(&run->complaint, "the array's rows are not whole blocks of %d values",
                    SCALED_BLOCK_SIZE);
  }
  run->resized |= !shapes_identical(given, (Shape){cells->extents, cells->rank, NO_OWNER});
  for (int32_t axis = 0; axis < array->rank; axis++) {
    state->fed_shape[axis] = array->shape[axis];
  }
  Value sized = *state->declared;
  sized.extents = state->fed_shape;
  sized.rank = array->rank;
  *cells = cells_like(&sized, machine_of(run)->settings.arithmetic != ARITHMETIC_DECLARED);
  describe_port_shape(run, index);
  return true;
}

bool take_shape_of(nnvet_run *run, size_t index, const nnvet_array *array) {
  if (array->rank < 1 || array->rank > MAX_RANK) {
    return take_shape(run, index, array);
  }
  Extent extents[MAX_RANK];
  memcpy(extents, array->shape, (size_t)array->rank * sizeof *extents);
  Extent *last = &extents[array->rank - 1];
  *last = elements_in_row(&machine_port(machine_of(run), index)->cells, array->type, *last);
  return take_shape(run, index, &(nnvet_array){array->type, array->rank, extents});
}
