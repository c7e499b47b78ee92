#include <errno.h>
#include <stdlib.h>

#include "api/objects.h"
#include "formats/wrong_file.h"
#include "loading/resolver_file.h"
#include "report/manual/catalogue.h"
#include "targets/targets.h"
#include "targets/tflm/ethos.h"

nnvet_options *nnvet_options_new(void) {
  nnvet_options *options = malloc(sizeof *options);
  if (options) {
    *options = (nnvet_options){.memory = heap_arena_new()};
  }
  return options;
}

void nnvet_options_free(nnvet_options *options) {
  if (!options) {
    return;
  }
  for (size_t i = 0; i < options->ignored_count; i++) {
    free(options->ignored[i]);
  }
  free(options->ignored);
  heap_arena_free(&options->memory);
  free(options);
}

bool nnvet_options_set_target(nnvet_options *options, const char *target) {
  NamedTarget named = parse_target_name(target);
  if (named.target) {
    set_named_target(options, named);
  }
  return named.target != NULL;
}

void set_named_target(nnvet_options *options, NamedTarget named) {
  options->target = named.target;
  options->release = named.release;
  options->target_name = named.name;
}

void nnvet_options_set_strict(nnvet_options *options, bool strict) { options->strict = strict; }

bool nnvet_options_accept(nnvet_options *options, const char *op) {
  Arena *arena = &options->memory.arena;
  const char *copy = arena_string(arena, text_of(op));
  return copy && vector_push(&options->accepted, arena, &copy, 1, sizeof copy);
}

void nnvet_options_set_lenient(nnvet_options *options, bool lenient) { options->lenient = lenient; }

void nnvet_options_set_delegates(nnvet_options *options, bool delegates) {
  options->no_delegates = !delegates;
}

void nnvet_options_set_repair_trials(nnvet_options *options, bool trials) {
  options->no_trials = !trials;
}

void nnvet_options_set_arena_size(nnvet_options *options, uint64_t bytes) {
  options->has_arena_size = true;
  options->arena_size = bytes;
}

bool nnvet_options_set_pointer_bits(nnvet_options *options, unsigned bits) {
  bool is_valid = bits == 32 || bits == 64;
  options->wide_pointers = is_valid ? bits == 64 : options->wide_pointers;
  return is_valid;
}

bool nnvet_options_set_npu(nnvet_options *options, const char *name) {
  const char *known = name ? ethos_named(name) : NULL;
  options->npu = known ? known : options->npu;
  return known != NULL;
}

// Returns a copy, or NULL with errno set.
static const char *own_name(nnvet_options *options, const char *name, bool is_in_range) {
  errno = is_in_range ? ENOMEM : ERANGE;
  return is_in_range ? arena_string(&options->memory.arena, text_of(name ? name : "")) : NULL;
}

bool nnvet_options_set_input_shape(nnvet_options *options, const char *name, const int64_t *shape,
                                   size_t rank) {
  bool is_in_range = rank <= MAX_RANK;
  for (size_t axis = 0; axis < rank && is_in_range; axis++) {
    is_in_range = shape[axis] >= 0 && shape[axis] < LARGEST_EXTENT;
  }
  Arena *arena = &options->memory.arena;
  const char *copy = own_name(options, name, is_in_range);
  const Extent *sizes = copy ? arena_copy(arena, shape, rank, sizeof *shape) : NULL;
  return sizes && vector_push(&options->shapes, arena,
                              &(GivenShape){text_of(copy), {sizes, (int32_t)rank, NO_OWNER}}, 1,
                              sizeof(GivenShape));
}

bool nnvet_options_set_size(nnvet_options *options, const char *name, int64_t least, int64_t most) {
  const char *copy = own_name(options, name, least >= 0 && least <= most && most <= LARGEST_SIZE);
  return copy && vector_push(&options->sizes, &options->memory.arena,
                             &(GivenSize){text_of(copy), {least, most}}, 1, sizeof(GivenSize));
}

SizeRequest options_sizes(const nnvet_options *options) {
  return (SizeRequest){options->shapes.items, options->shapes.count, options->sizes.items,
                       options->sizes.count, options->lists_shapes};
}

static Text copy_name(Arena *arena, Text name) {
  return (Text){arena_string(arena, name), name.length};
}

nnvet_options placing_options(const nnvet_options *options) {
  if (!options) {
    return (nnvet_options){0};
  }
  return (nnvet_options){.accepted = options->accepted,
                         .shapes = options->shapes,
                         .sizes = options->sizes,
                         .sizes_from_project = options->sizes_from_project};
}

static void *own_items(Vector *list, Arena *arena, size_t item_size) {
  void *items = arena_copy(arena, list->items, list->count, item_size);
  size_t count = items ? list->count : 0;
  *list = (Vector){items, count, count};
  return items;
}

void own_lists(nnvet_options *options, Arena *arena) {
  GivenSize *sizes = own_items(&options->sizes, arena, sizeof *sizes);
  for (size_t i = 0; i < options->sizes.count; i++) {
    sizes[i].name = copy_name(arena, sizes[i].name);
  }
  GivenShape *shapes = own_items(&options->shapes, arena, sizeof *shapes);
  for (size_t i = 0; i < options->shapes.count; i++) {
    Shape *shape = &shapes[i].shape;
    shapes[i].name = copy_name(arena, shapes[i].name);
    shape->extents = arena_copy(arena, shape->extents, (size_t)shape->rank, sizeof(Extent));
  }
  const char **accepted = own_items(&options->accepted, arena, sizeof *accepted);
  for (size_t i = 0; i < options->accepted.count; i++) {
    accepted[i] = arena_string(arena, text_of(accepted[i]));
  }
}

const Target *options_target(const nnvet_options *options, const Dialect *dialect) {
  return options->target ? target_for(options->target, dialect) : default_target(dialect);
}

Policy options_policy(const nnvet_options *options, const Target *target) {
  return (Policy){
      .target = target,
      .ignored = (const char *const *)options->ignored,
      .ignored_count = options->ignored_count,
      .accepted = options->accepted.items,
      .accepted_count = options->accepted.count,
      .lenient = options->lenient,
      .delegates = !options->no_delegates,
      .release = options->release.release,
      .resolver = options->resolver,
      .lacking = options->lacking,
      .ambiguous_release = options->release.ambiguous,
  };
}

long nnvet_options_read_resolver(nnvet_options *options, const char *path) {
  return read_resolver_file(&options->resolver, &options->memory.arena, &tflm_target,
                            source_open(path));
}

bool nnvet_options_ignore(nnvet_options *options, const char *rule) {
  if (!is_rule(rule)) {
    return false;
  }
  char **longer = realloc(options->ignored, (options->ignored_count + 1) * sizeof *longer);
  if (!longer) {
    return false;
  }
  options->ignored = longer;
  longer[options->ignored_count] = strdup(rule);
  if (!longer[options->ignored_count]) {
    return false;
  }
  options->ignored_count++;
  return true;
}
