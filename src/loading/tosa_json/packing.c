// Packs parsed JSON into a FlatBuffer. It recurses no deeper than the schema's tables nest.
#include <stdio.h>

#include "formats/tosa/schema.h"
#include "loading/json_file.h"
#include "loading/tosa_json/packer.h"

enum { LONGEST_PATH = 160 };

// Path leads to a part of the JSON, for a finding.
typedef struct Path Path;
struct Path {
  const Path *parent;
  const char *key; // NULL for an item of a list
  size_t index;
};

typedef struct {
  Reading *reading;
  FlatBuilder *out;
} Packer;

// NOLINTNEXTLINE(misc-no-recursion)
static size_t write_path(const Path *path, char text[LONGEST_PATH]) {
  if (!path) {
    return 0;
  }
  size_t length = write_path(path->parent, text);
  if (path->key) {
    snprintf(text + length, LONGEST_PATH - length, "%s%s", path->parent ? "." : "", path->key);
  } else {
    snprintf(text + length, LONGEST_PATH - length, "[%zu]", path->index);
  }
  return strlen(text);
}

// Made of the schema's own words only.
static Arg path_arg(const Packer *self, const Path *path) {
  char text[LONGEST_PATH] = "the graph";
  write_path(path, text);
  return arg(lasting_text(self->reading->findings.arena, text).chars);
}

static void refuse(const Packer *self, Message message) {
  reading_stop(self->reading, READ_REFUSED, "file/json", in_file(), message);
}

static bool goes_on(const Packer *self) {
  return reading_goes_on(self->reading) && !self->out->rope.arena->exhausted;
}

static bool expect(const Packer *self, const Path *path, bool holds, const char *expected) {
  if (!holds && goes_on(self)) {
    refuse(self, SAY("{} is not {}", path_arg(self, path), arg(expected)));
  }
  return holds;
}

static int64_t integer_between(const Packer *self, const Path *path, const json_t *value,
                               int64_t least, int64_t most) {
  int64_t number = json_integer_value(value);
  if (expect(self, path, json_is_integer(value), "an integer") &&
      (number < least || number > most)) {
    refuse(self, SAY("{} is {}, expected {} to {}", path_arg(self, path), arg(number), arg(least),
                     arg(most)));
  }
  return number;
}

static int64_t named_number(const Packer *self, const Path *path, const json_t *value,
                            const Member *member) {
  const char *name = json_string_value(value);
  if (!name) {
    return integer_between(self, path, value, INT32_MIN, INT32_MAX);
  }
  int64_t number = number_named(member, name);
  if (number < 0) {
    refuse(self, SAY("{} is {}, which is not in the schema", path_arg(self, path),
                     arg(lasting_text(self->reading->findings.arena, name))));
  }
  return number;
}

static Ref put_string(const Packer *self, const Path *path, const json_t *value) {
  if (!expect(self, path, json_is_string(value), "a string")) {
    return 0;
  }
  return flat_put_string(self->out, (Text){json_string_value(value), json_string_length(value)});
}

static Ref put_numbers(const Packer *self, const Path *path, const json_t *list, bool are_bytes) {
  size_t count = json_array_size(list);
  size_t size = are_bytes ? 1 : sizeof(int32_t);
  uint8_t *bytes = arena_take(self->out->rope.arena, count + sizeof(uint64_t), size);
  for (size_t i = 0; i < count && goes_on(self); i++) {
    int64_t number = integer_between(self, &(Path){path, .index = i}, json_array_get(list, i),
                                     are_bytes ? 0 : INT32_MIN, are_bytes ? UINT8_MAX : INT32_MAX);
    store_u64(bytes + i * size, (uint64_t)number);
  }
  return flat_put_vector(self->out, bytes, count, size, are_bytes ? WEIGHT_ALIGNMENT : size);
}

// NOLINTBEGIN(misc-no-recursion)
static Ref put_table(const Packer *self, const Path *path, json_t *object, const Member *members);

static Ref put_list(const Packer *self, const Path *path, const json_t *list,
                    const Member *member) {
  if (!expect(self, path, json_is_array(list), "a list")) {
    return 0;
  }
  if (member->kind == MEMBER_BYTES || member->kind == MEMBER_INTS) {
    return put_numbers(self, path, list, member->kind == MEMBER_BYTES);
  }
  size_t count = json_array_size(list);
  Ref *refs = arena_take_zeroed(self->out->rope.arena, count, sizeof *refs);
  for (size_t i = 0; i < count && goes_on(self); i++) {
    Path item = {path, .index = i};
    refs[i] = member->members ? put_table(self, &item, json_array_get(list, i), member->members)
                              : put_string(self, &item, json_array_get(list, i));
  }
  return flat_put_refs(self->out, refs, (uint32_t)count);
}

// The tag has been recorded, since its slot is the earlier.
static Ref put_attributes(const Packer *self, const Path *path, json_t *object,
                          const Record *node) {
  Member members[MOST_SLOTS + 1];
  list_attribute_members((uint32_t)node->fields[TOSA_OPERATOR_TAG].bits, members);
  return put_table(self, path, object, members);
}

static int64_t flag_of(const Packer *self, const Path *path, const json_t *value) {
  if (json_is_integer(value)) {
    return integer_between(self, path, value, 0, 1);
  }
  return expect(self, path, json_is_boolean(value), "true or false") && json_is_true(value);
}

static void record_member(const Packer *self, const Path *path, json_t *value, const Member *member,
                          Record *record, uint32_t slot) {
  int64_t number = 0;
  switch (member->kind) {
  case MEMBER_BOOL:
    record_number(record, slot, (uint64_t)flag_of(self, path, value), 1);
    break;
  case MEMBER_INT:
    number = integer_between(self, path, value, INT32_MIN, INT32_MAX);
    record_number(record, slot, (uint64_t)number, sizeof(int32_t));
    break;
  case MEMBER_LONG:
  case MEMBER_OFFSET:
    number = integer_between(self, path, value, 0, INT64_MAX);
    expect(self, path, member->kind == MEMBER_LONG || number <= 1,
           "0, so the data is only in the .tosa file that this was made from");
    record_number(record, slot, (uint64_t)number, sizeof(int64_t));
    break;
  case MEMBER_CHOICE:
  case MEMBER_TYPE:
  case MEMBER_OPERATOR:
    record_number(record, slot, (uint64_t)named_number(self, path, value, member), sizeof(int32_t));
    break;
  case MEMBER_TAG:
    number = named_number(self, path, value, member);
    expect(self, path, number >= 0 && number <= UINT8_MAX, "the name of a table of attributes");
    record_number(record, slot, (uint64_t)number, 1);
    break;
  case MEMBER_STRING:
    record_ref(record, slot, put_string(self, path, value));
    break;
  case MEMBER_TABLE:
    record_ref(record, slot, put_table(self, path, value, member->members));
    break;
  case MEMBER_ATTRIBUTES:
    record_ref(record, slot, put_attributes(self, path, value, record));
    break;
  default:
    record_ref(record, slot, put_list(self, path, value, member));
  }
}

// A misspelt field would otherwise pass for one that has its default.
static void refuse_unknown_keys(const Packer *self, const Path *path, json_t *object,
                                const Member *members) {
  for (void *next = json_object_iter(object); next && goes_on(self);
       next = json_object_iter_next(object, next)) {
    const char *key = json_object_iter_key(next);
    const Member *member = members;
    while (member->name && strcmp(member->name, key) != 0) {
      member++;
    }
    if (!member->name) {
      refuse(self, SAY("{} has the field {}, which is not in the schema", path_arg(self, path),
                       arg(lasting_text(self->reading->findings.arena, key))));
    }
  }
}

static Ref put_table(const Packer *self, const Path *path, json_t *object, const Member *members) {
  expect(self, path, json_is_object(object), "an object");
  refuse_unknown_keys(self, path, object, members);
  Record record = {0};
  for (uint32_t slot = 0; members[slot].name && goes_on(self); slot++) {
    json_t *value = json_object_get(object, members[slot].name);
    if (value && !json_is_null(value)) {
      record_member(self, &(Path){path, members[slot].name}, value, &members[slot], &record, slot);
    }
  }
  return flat_put_table(self->out, &record);
}
// NOLINTEND(misc-no-recursion)

void pack_graph(Reading *reading, json_t *root, FlatBuilder *out) {
  Packer self = {reading, out};
  flat_finish(out, put_table(&self, NULL, root, graph_members), "TOSA");
}
