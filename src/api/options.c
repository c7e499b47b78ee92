#include <stdlib.h>

#include "api/catalogue.h"
#include "api/objects.h"
#include "targets/targets.h"

nnvet_options *nnvet_options_new(void) { return calloc(1, sizeof(nnvet_options)); }

void nnvet_options_free(nnvet_options *options) {
  if (!options) {
    return;
  }
  for (size_t i = 0; i < options->ignored_count; i++) {
    free(options->ignored[i]);
  }
  free(options->ignored);
  free(options);
}

bool nnvet_options_set_target(nnvet_options *options, const char *target) {
  TargetName given = {{0}};
  if (strlen(target) >= sizeof given.text) {
    return false;
  }
  memcpy(given.text, target, strlen(target) + 1);
  TargetName runtime = given;
  char *at = strchr(runtime.text, '@');
  if (at) {
    *at = '\0';
  }
  const Target *found = target_named(runtime.text);
  Release release =
      at && found && found->history ? release_named(found->history, at + 1) : NO_RELEASE;
  if (!found || (at && release == NO_RELEASE)) {
    return false;
  }
  options->target = found;
  options->release = release;
  options->target_name = given;
  return true;
}

void nnvet_options_set_strict(nnvet_options *options, bool strict) { options->strict = strict; }

void nnvet_options_set_lenient(nnvet_options *options, bool lenient) { options->lenient = lenient; }

bool nnvet_options_ignore(nnvet_options *options, const char *rule) {
  if (!find_rule(rule).rule) {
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
