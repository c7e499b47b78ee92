// Tells which of a folder's entries are worth checking.
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "api/descriptor.h"
#include "api/package.h"
#include "api/paths.h"
#include "formats/c_source/array.h"
#include "formats/tflite/tflite.h"
#include "formats/tosa/tosa.h"

// Formats that cannot be read are listed too, so that they are not passed over in silence.
static const char *const model_extensions[] = {".tflite", ".lite", ".tfl",  ".nnvet",
                                               ".circle", ".tosa", ".onnx", NULL};
static const char *const source_extensions[] = {".h",   ".hh",  ".hpp", ".c",   ".cc",
                                                ".cpp", ".cxx", ".inc", ".ino", NULL};

static bool has_extension(const char *path, const char *const *extensions) {
  const char *extension = strrchr(path, '.');
  while (extension && *extensions && strcasecmp(extension, *extensions) != 0) {
    extensions++;
  }
  return extension && *extensions;
}

bool names_text_form(const char *path) {
  return has_extension(path, (const char *const[]){".nnvet", NULL});
}

bool names_c_source(const char *path) { return has_extension(path, source_extensions); }

char *join_path(const char *folder, const char *middle, const char *name) {
  size_t size = strlen(folder) + strlen(middle) + strlen(name) + 1;
  char *path = malloc(size);
  if (path) {
    snprintf(path, size, "%s%s%s", folder, middle, name);
  }
  return path;
}

bool nnvet_path_looks_like_model(const char *path) {
  if (is_package(path)) {
    return true;
  }
  Source source = source_open_regular(path);
  if (source.error == EISDIR) {
    source_close(&source);
    return is_test_descriptor(path);
  }
  bool may_be_file = source.error != ENODEV;
  bool found = may_be_file && (has_extension(path, model_extensions) || is_faulty_descriptor(path));
  if (!source.error && !found) {
    found = is_tflite(source.bytes, source.size) || is_tosa(source.bytes, source.size) ||
            (has_extension(path, source_extensions) && has_model_array(source.bytes, source.size));
  }
  source_close(&source);
  return found;
}
