#include "host/complaint.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

enum { LONGEST_REASON = 128 };

bool complain(Complaint *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(self->text, sizeof self->text, format, arguments); // NOLINT(clang-analyzer-valist.*)
  va_end(arguments);
  return false;
}

bool complain_further(Complaint *self, const char *format, ...) {
  size_t length = strlen(self->text);
  va_list arguments;
  va_start(arguments, format);
  // NOLINTNEXTLINE(clang-analyzer-valist.*)
  vsnprintf(self->text + length, sizeof self->text - length, format, arguments);
  va_end(arguments);
  return false;
}

bool complain_of_error(Complaint *self, const char *doing, int error) {
  char reason[LONGEST_REASON] = "it is no ordinary file";
  if (error == ESTALE) {
    return complain(self, "%s: it was cut or saved again while it was being read", doing);
  }
  if (error != ENODEV) {
    strerror_r(error, reason, sizeof reason);
  }
  return complain(self, "%s: %s", doing, reason);
}
