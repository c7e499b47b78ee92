// Feeds and saves a run's tensors as .npy files, and keeps its inputs from being replaced.
#include <errno.h>
#include <stdlib.h>

#include "api/run_object.h"
#include "formats/npy/npy.h"
#include "host/output_file.h"

// The caller frees it. Complains if there is no memory.
static char *path_of_scales(nnvet_run *run, const char *path) {
  const char *name = file_name_of(path);
  const char *dot = strrchr(name, '.');
  size_t stem = dot && dot > name ? (size_t)(dot - path) : strlen(path);
  size_t size = strlen(path) + sizeof "_scale";
  char *beside = malloc(size);
  if (!beside) {
    complain(&run->complaint, "out of memory");
    return NULL;
  }
  snprintf(beside, size, "%.*s_scale%s", (int)stem, path, path + stem);
  return beside;
}

// Says which file the complaint is about, since the caller has not named it.
static bool blame_scales(nnvet_run *run, const char *path) {
  Complaint reason = run->complaint;
  return complain(&run->complaint, "its scales go in %s, but %s", file_name_of(path), reason.text);
}

// A .npy file, as an array in C order.
typedef struct {
  Source source;
  Npy npy;
  uint8_t *ordered;
  nnvet_array array;
} ArrayFile;

static bool is_readable(nnvet_run *run, ArrayFile *file) {
  source_text(&file->source, 0);
  return !file->source.error ||
         complain_of_error(&run->complaint, "the file cannot be read", file->source.error);
}

static bool put_in_c_order(nnvet_run *run, ArrayFile *file) {
  const Npy *npy = &file->npy;
  file->ordered = npy->fortran_order ? malloc(npy->size + 1) : NULL;
  if (npy->fortran_order && !file->ordered) {
    return complain(&run->complaint, "out of memory");
  }
  page_in(file->source.pager, npy->data, file->ordered ? npy->size : 0);
  // An array whose size does not suit its shape is refused, whatever its order.
  bool reordered = file->ordered && npy_to_c_order(npy, file->ordered);
  const uint8_t *data = reordered ? file->ordered : npy->data;
  file->array = (nnvet_array){npy->type, npy->rank, npy->shape, data, npy->size};
  return true;
}

// The caller closes it, whatever this returns.
static bool open_array(nnvet_run *run, ArrayFile *file, const char *path) {
  *file = (ArrayFile){source_open(path)};
  const Source *source = &file->source;
  const char *fault =
      source->error ? NULL : read_npy(&file->npy, source->bytes, source->size, source->pager);
  if (!is_readable(run, file)) {
    return false;
  }
  return fault ? complain(&run->complaint, "%s", fault) : put_in_c_order(run, file);
}

static void close_array(ArrayFile *file) {
  free(file->ordered);
  source_close(&file->source);
}

static bool feed_with_scales(nnvet_run *run, size_t port, GivenArray values, const char *path) {
  char *beside = path_of_scales(run, path);
  if (!beside) {
    return false;
  }
  ArrayFile file;
  bool fed = open_array(run, &file, beside) || blame_scales(run, beside);
  fed = fed && feed_port(run, port, values, (GivenArray){&file.array, file.source.pager});
  fed = fed && (is_readable(run, &file) || blame_scales(run, beside));
  if (fed) {
    run->states[port].scales_fed_from = file.source.identity;
  }
  close_array(&file);
  free(beside);
  return fed;
}

bool nnvet_run_feed_npy(nnvet_run *run, size_t port, const char *path) {
  if (!emptied_port(run, port)) {
    return false;
  }
  ArrayFile file;
  bool fed = open_array(run, &file, path);
  GivenArray values = {&file.array, file.source.pager};
  if (fed) {
    fed = run->ports[port].scale_type ? feed_with_scales(run, port, values, path)
                                      : feed_port(run, port, values, (GivenArray){0});
    fed = is_readable(run, &file) && fed;
  }
  if (fed) {
    run->states[port].fed_from = file.source.identity;
  } else {
    emptied_port(run, port);
  }
  close_array(&file);
  return fed;
}

bool nnvet_run_protect_file(nnvet_run *run, const char *path) {
  FileIdentity identity = file_identity(path);
  return vector_push(&run->protected_files, &run->memory.arena, &identity, 1, sizeof identity) ||
         complain(&run->complaint, "out of memory");
}

bool is_input_file(const nnvet_run *run, FileIdentity identity, size_t excepted) {
  const FileIdentity *others = run->protected_files.items;
  bool found = same_file(identity, run->model->source.identity);
  for (size_t i = 0; identity.known && i < run->port_count; i++) {
    const PortState *state = &run->states[i];
    found |= i != excepted &&
             (same_file(identity, state->fed_from) || same_file(identity, state->scales_fed_from));
  }
  for (size_t i = 0; i < run->protected_files.count; i++) {
    found |= same_file(identity, others[i]);
  }
  return found;
}

// A part of a tensor, and where it is saved.
typedef struct {
  Cells cells;
  const char *path;
  FileIdentity *fed_from;
  bool updates; // the file that a variable was fed from
  OutputFile draft;
} Saving;

static bool may_save(nnvet_run *run, size_t port, Saving *saving) {
  FileIdentity old = file_identity(saving->path);
  saving->updates =
      run->ports[port].role == NNVET_PORT_VARIABLE && same_file(old, *saving->fed_from);
  return !is_input_file(run, old, saving->updates ? port : SIZE_MAX) ||
         complain(&run->complaint, "it is an input of this run, and is not overwritten");
}

static bool is_written(nnvet_run *run, int error) {
  return !error || complain_of_error(&run->complaint, "the file cannot be written", error);
}

// Unless this fails, the draft must be committed or discarded.
static bool write_draft(nnvet_run *run, Saving *saving) {
  OutputFile *draft = &saving->draft;
  if (!is_written(run, output_open(draft, saving->path))) {
    return false;
  }
  Extent extents[MAX_RANK];
  Shape shape = array_shape_for(&saving->cells, extents);
  write_npy_header(draft->stream, array_type_for(&saving->cells), shape.extents, shape.rank);
  write_items(&saving->cells, draft->stream);
  draft->repeatable = !saving->updates;
  if (fflush(draft->stream) == 0 && !ferror(draft->stream)) {
    return true;
  }
  int error = errno ? errno : EIO;
  output_discard(draft);
  return is_written(run, error);
}

static bool commit(nnvet_run *run, Saving *saving) {
  int error = output_commit(&saving->draft);
  if (saving->updates) {
    *saving->fed_from = file_identity(saving->path);
  }
  return is_written(run, error);
}

static bool save_scales(nnvet_run *run, size_t port, const Cells *cells, const char *path) {
  char *beside = path_of_scales(run, path);
  if (!beside) {
    return false;
  }
  Extent extents[MAX_RANK];
  Saving scales = {scales_of(cells, extents), beside, &run->states[port].scales_fed_from};
  bool saved =
      (may_save(run, port, &scales) && write_draft(run, &scales) && commit(run, &scales)) ||
      blame_scales(run, beside);
  free(beside);
  return saved;
}

// Neither file of a bs32 tensor is replaced until both have been written whole.
bool nnvet_run_save_npy(nnvet_run *run, size_t port, const char *path) {
  const Cells *cells = port_contents(run, port);
  if (!cells) {
    return false;
  }
  Saving values = {values_of(cells), path, &run->states[port].fed_from};
  if (!may_save(run, port, &values) || !write_draft(run, &values)) {
    return false;
  }
  if (has_scales(cells) && !save_scales(run, port, cells, path)) {
    output_discard(&values.draft);
    return false;
  }
  return commit(run, &values);
}
