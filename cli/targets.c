#include "targets.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

#define RESOLVER_TARGET "tflm"

static bool takes_resolver(const char *target) {
  return target && strncmp(target, RESOLVER_TARGET, strlen(RESOLVER_TARGET)) == 0;
}

static void read_resolvers(nnvet_options *options, const CheckFlags *flags) {
  for (size_t i = 0; i < flags->resolver_count; i++) {
    long calls = nnvet_options_read_resolver(options, flags->resolvers[i]);
    if (calls < 0) {
      die("cannot read", flags->resolvers[i],
          errno == EILSEQ ? "it is UTF-16 text; save it as UTF-8" : strerror(errno));
    }
    if (calls == 0) {
      die("no operator is registered in", flags->resolvers[i],
          "--resolver takes the C++ file with calls such as resolver.AddConv2D()");
    }
  }
}

// Each list may have several names, with commas between them.
static void add_tosa_names(nnvet_options *options, const char *const *lists, size_t count,
                           bool (*add)(nnvet_options *, const char *), const char *complaint,
                           const char *advice) {
  for (size_t i = 0; i < count; i++) {
    const char *next = lists[i];
    do {
      size_t length = strcspn(next, ",");
      char *name = checked(strndup(next, length));
      if (!add(options, name)) {
        die(complaint, name, advice);
      }
      free(name);
      next += length;
    } while (*next++ == ',');
  }
}

static void narrow_tosa(nnvet_options *options, const CheckFlags *flags) {
  add_tosa_names(options, flags->tosa_profiles, flags->tosa_profile_count,
                 nnvet_options_add_tosa_profile, "unknown TOSA profile",
                 "use PRO-INT or PRO-FP, or 0.80's BI, MI or MT");
  add_tosa_names(
      options, flags->tosa_extensions, flags->tosa_extension_count,
      nnvet_options_add_tosa_extension, "unknown TOSA extension",
      "use EXT-INT16, EXT-INT4, EXT-BF16, EXT-FP8E4M3, EXT-FP8E5M2, EXT-FFT, EXT-VARIABLE, "
      "EXT-CONTROLFLOW, EXT-DYNAMIC, EXT-DOUBLEROUND, EXT-INEXACTROUND, all or none");
  if (flags->tosa_level && !nnvet_options_set_tosa_level(options, flags->tosa_level)) {
    die("unknown TOSA level", flags->tosa_level, "use 8K or none");
  }
}

nnvet_options *make_options(const CheckFlags *flags, const char *target) {
  nnvet_options *options = checked(nnvet_options_new());
  if (target && !nnvet_options_set_target(options, target)) {
    die("unknown target", target, "nnvet targets lists them, and their releases");
  }
  nnvet_options_set_strict(options, flags->strict);
  nnvet_options_set_lenient(options, flags->lenient);
  for (size_t i = 0; i < flags->ignored_count; i++) {
    if (!nnvet_options_ignore(options, flags->ignored[i])) {
      die("unknown rule", flags->ignored[i], "nnvet rules lists them");
    }
  }
  for (size_t i = 0; i < flags->accepted_count; i++) {
    if (!nnvet_options_accept(options, flags->accepted[i])) {
      die("out of memory", NULL, NULL);
    }
  }
  if (flags->arena_size) {
    nnvet_options_set_arena_size(options, parse_size(flags->arena_size, "bad arena size"));
  }
  narrow_tosa(options, flags);
  if (takes_resolver(target)) {
    read_resolvers(options, flags);
  }
  return options;
}

static void add_request(Requests *self, const CheckFlags *flags, const char *target,
                        bool if_suited) {
  for (size_t i = 0; i < self->count; i++) {
    if (strcmp(self->items[i].target, target) == 0) {
      self->items[i].if_suited &= if_suited;
      return;
    }
  }
  self->items = checked(realloc(self->items, (self->count + 1) * sizeof *self->items));
  self->items[self->count++] = (Request){make_options(flags, target), target, if_suited};
}

static void add_every_target(Requests *self, const CheckFlags *flags) {
  const char *name = NULL;
  for (size_t i = 0; (name = nnvet_target_name(i)) != NULL; i++) {
    add_request(self, flags, name, true);
  }
}

Requests make_requests(const CheckFlags *flags) {
  Requests self = {.by_format = make_options(flags, NULL)};
  for (size_t i = 0; i < flags->target_count; i++) {
    if (strcmp(flags->targets[i], "all") == 0) {
      add_every_target(&self, flags);
    } else {
      add_request(&self, flags, flags->targets[i], false);
    }
  }
  if (self.count == 0 && flags->resolver_count > 0) {
    add_request(&self, flags, RESOLVER_TARGET, false);
  } else if (self.count == 0) {
    self.implied = true;
    add_every_target(&self, flags);
  }
  bool resolver_used = flags->resolver_count == 0;
  for (size_t i = 0; i < self.count; i++) {
    resolver_used |= takes_resolver(self.items[i].target);
  }
  if (!resolver_used) {
    die("--resolver needs --target " RESOLVER_TARGET, NULL, NULL);
  }
  return self;
}

void requests_free(Requests *self) {
  for (size_t i = 0; i < self->count; i++) {
    nnvet_options_free(self->items[i].options);
  }
  free(self->items);
  nnvet_options_free(self->by_format);
}
