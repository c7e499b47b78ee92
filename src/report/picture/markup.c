#include "report/picture/markup.h"

void write_markup(FILE *out, const char *text) {
  for (const char *at = text; at && *at; at++) {
    if (strchr("<>&\"'", *at)) {
      fprintf(out, "&#%d;", *at);
    } else {
      fputc(*at, out);
    }
  }
}

void write_taken(FILE *out, Scribe *scribe) { write_markup(out, take_string(scribe)); }
