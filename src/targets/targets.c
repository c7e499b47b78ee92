#include "targets/targets.h"

const Target *const targets[] = {
    &litert_target,      &tflm_target,      &circle_target, &luci_target,
    &onert_target,       &tosa_target,      &onnx_target,   &ort_target,
    &glow_tflite_target, &glow_onnx_target, NULL,
};

const Target *target_named(const char *name) {
  const Target *const *target = targets;
  while (*target && strcmp((*target)->name, name) != 0) {
    target++;
  }
  return *target;
}

const Target *default_target(const Dialect *dialect) {
  const Target *const *target = targets;
  while (*target && !target_reads(*target, dialect)) {
    target++;
  }
  return *target;
}

const Target *target_for(const Target *target, const Dialect *dialect) {
  for (const Target *const *other = targets; *other; other++) {
    if (strcmp((*other)->name, target->name) == 0 && target_reads(*other, dialect)) {
      return *other;
    }
  }
  return target;
}

bool has_namesake(const Target *target) {
  const Target *const *other = targets;
  while (*other && (*other == target || strcmp((*other)->name, target->name) != 0)) {
    other++;
  }
  return *other != NULL;
}
