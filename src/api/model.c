// Opens models, whatever their format.
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "api/objects.h"
#include "api/plain_locale.h"
#include "formats/text/text.h"
#include "formats/tflite/tflite.h"
#include "report/graph_text.h"

enum { LONGEST_REASON = 128 };

static nnvet_model *new_model(void) {
  nnvet_model *model = malloc(sizeof *model);
  if (model) {
    *model = (nnvet_model){heap_arena_new()};
    model->reading.findings.arena = &model->memory.arena;
  }
  return model;
}

static void read_bytes(Reading *reading, const uint8_t *bytes, size_t size) {
  if (is_tflite(bytes, size)) {
    read_tflite(reading, bytes, size);
  } else if (is_text_form(bytes, size)) {
    locale_t previous = enter_plain_locale();
    read_text_form(reading, bytes, size);
    leave_plain_locale(previous);
  } else {
    reading_refuse_unknown(reading, bytes, size);
  }
}

static void refuse_source(Reading *reading, int error) {
  if (error == EFBIG) {
    reading_stop(reading, READ_REFUSED, "file/limit", in_file(),
                 SAY("the stream has 2 GiB or more; save it, and pass the file's path"));
  } else if (error == EISDIR) {
    reading_stop(reading, READ_REFUSED, "file/open", in_file(),
                 SAY("the path is a folder, and no model file was taken from it"));
  } else {
    char *reason = arena_take_zeroed(reading->findings.arena, LONGEST_REASON, 1);
    if (reason) {
      strerror_r(error, reason, LONGEST_REASON);
      reading_stop(reading, READ_REFUSED, "file/open", in_file(),
                   SAY("the path cannot be read: {}", arg(reason)));
    }
  }
}

static nnvet_model *model_from_source(Source source) {
  nnvet_model *model = new_model();
  if (!model) {
    source_close(&source);
    return NULL;
  }
  model->source = source;
  if (source.error) {
    refuse_source(&model->reading, source.error);
  } else {
    read_bytes(&model->reading, source.bytes, source.size);
  }
  return model;
}

nnvet_model *nnvet_model_open(const char *path) { return model_from_source(source_open(path)); }

nnvet_model *nnvet_model_from_stream(FILE *stream) {
  return model_from_source(source_from_stream(stream));
}

nnvet_model *nnvet_model_from_bytes(const void *bytes, size_t size) {
  nnvet_model *model = new_model();
  if (model) {
    read_bytes(&model->reading, bytes, size);
  }
  return model;
}

void nnvet_model_free(nnvet_model *model) {
  if (model) {
    source_close(&model->source);
    heap_arena_free(&model->memory);
    free(model);
  }
}

bool nnvet_model_has_graph(const nnvet_model *model) { return reading_goes_on(&model->reading); }

bool nnvet_model_write_text(const nnvet_model *model, FILE *out) {
  locale_t previous = enter_plain_locale();
  bool written = nnvet_model_has_graph(model) && write_graph_text(out, &model->reading.model);
  leave_plain_locale(previous);
  return written && !ferror(out);
}

bool nnvet_path_looks_like_model(const char *path) {
  // Formats that cannot be read are listed too, so that they are not passed over in silence.
  static const char *const extensions[] = {".tflite", ".lite", ".tfl", ".nnvet",
                                           ".circle", ".tosa", ".onnx"};
  const char *extension = strrchr(path, '.');
  for (size_t i = 0; extension && i < COUNT_OF(extensions); i++) {
    if (strcasecmp(extension, extensions[i]) == 0) {
      return true;
    }
  }
  FILE *stream = fopen(path, "rbe");
  if (!stream) {
    return false;
  }
  uint8_t header[8];
  size_t size = fread(header, 1, sizeof header, stream);
  fclose(stream);
  return is_tflite(header, size);
}
