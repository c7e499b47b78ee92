// Turns the JSON of a device file into rows, and says what is wrong with it.
#include "devices/device.h"
#include "devices/glossary.h"
#include "formats/format.h"
#include "targets/targets.h"
#include "words/escape.h"

// Described is an operator of the section whose options or operands nnvet knows.
typedef struct {
  uint32_t place;
  Opcode opcode;
} Described;

typedef struct {
  Arena *arena;
  bool checks_names;
  Mistake *mistake;
  Section *section;
  Vocabulary vocabulary;
  Vector described; // Described, if it checks names
  Glossary glossary;
} Reader;

static const char *shown(const Reader *self, Text text) { return shown_text(self->arena, text); }

static Complaint *blame(const Reader *self, const json_t *value, const char *key) {
  return blame_value(self->mistake, value, key);
}

static Text text_in(const json_t *string) {
  return (Text){json_string_value(string), json_string_length(string)};
}

// Returns the place of the string among the words, or -1.
static int read_choice(const Reader *self, const json_t *string, const char *const *words) {
  int place = 0;
  while (words[place] && !text_is(text_in(string), words[place])) {
    place++;
  }
  if (words[place]) {
    return place;
  }
  Complaint *complaint = blame(self, string, NULL);
  complain(complaint, "unknown word \"%s\"; expected one of", shown(self, text_in(string)));
  for (int i = 0; words[i]; i++) {
    complain_further(complaint, "%s %s", i == 0 ? "" : ",", words[i]);
  }
  return -1;
}

// Returns NULL for a string that is no name, since names are printed as they are.
static const char *read_name(const Reader *self, const json_t *object, const char *key) {
  Text name = text_in(json_object_get(object, key));
  if (name.length == 0 || name.length > LONGEST_DEVICE_NAME ||
      strspn(name.chars, "abcdefghijklmnopqrstuvwxyz0123456789-_.") < name.length) {
    complain(blame(self, object, key), "\"%s\" must have 1 to %d small letters, digits and dashes",
             key, LONGEST_DEVICE_NAME);
    return NULL;
  }
  return name.chars;
}

static const char *read_prose(const Reader *self, const json_t *object, const char *key) {
  const json_t *string = json_object_get(object, key);
  bool needs_copy = string && !is_plain_text(text_in(string));
  return needs_copy ? escaped_copy(self->arena, text_in(string)) : json_string_value(string);
}

// `name` has no prefix.
static bool check_operator(Reader *self, const json_t *string, Text name, bool is_custom) {
  const Dialect *dialect = self->section->dialect;
  bool is_builtin = is_builtin_operator(dialect, name, self->arena);
  if (!is_builtin && !is_custom) {
    return complain(blame(self, string, NULL),
                    "%s has no operator \"%s\"; write a custom one as \"custom:NAME\"",
                    dialect->name, shown(self, name));
  }
  Described own = {(uint32_t)self->section->operators.count - 1,
                   newest_opcode(dialect, name, self->arena)};
  if (is_builtin != is_custom && (own.opcode.op || own.opcode.fields)) {
    vector_push(&self->described, self->arena, &own, 1, sizeof own);
  }
  return true;
}

// Returns its place among the section's operators, or NO_INDEX after a mistake.
static uint32_t read_operator(Reader *self, const json_t *string) {
  static const char prefix[] = "custom:";
  Section *section = self->section;
  Text name = text_in(string);
  uint32_t place = (uint32_t)section->operators.count;
  uint32_t earlier = names_claim(&section->operators, self->arena, name, place);
  if (earlier != NO_INDEX || self->arena->exhausted) {
    return earlier;
  }
  bool is_custom = text_starts_with(name, prefix);
  if (is_custom) {
    name = (Text){name.chars + strlen(prefix), name.length - strlen(prefix)};
    names_set(&section->customs, self->arena, name, place);
  }
  bool sound = !self->checks_names || check_operator(self, string, name, is_custom);
  return sound && !self->arena->exhausted ? place : NO_INDEX;
}

static bool read_operators(Reader *self, const json_t *object, const char *key, Vector *places) {
  const json_t *list = json_object_get(object, key);
  bool sound = expect_strings(self->mistake, object, key) &&
               vector_reserve(places, self->arena, json_array_size(list), sizeof(uint32_t));
  for (size_t i = 0; sound && i < json_array_size(list); i++) {
    uint32_t place = read_operator(self, json_array_get(list, i));
    sound = place != NO_INDEX && vector_push(places, self->arena, &place, 1, sizeof place);
  }
  return sound;
}

uint32_t operator_place(const Section *section, const Opcode *opcode) {
  return names_get(opcode->kind == OPCODE_CUSTOM ? &section->customs : &section->operators,
                   opcode->name);
}

bool constraint_covers(const Section *section, const Constraint *constraint, uint32_t op) {
  const uint32_t *listed = constraint->operators.items;
  bool is_listed = false;
  for (size_t i = 0; i < constraint->operators.count; i++) {
    is_listed |= listed[i] == op;
  }
  return constraint->excepts
             ? !is_listed && (constraint->is_for_any || op < section->operator_count)
             : is_listed;
}

// `row` is NULL for a definition, which a row for any operator may use.
static Setting setting_for(Reader *self, const Constraint *row) {
  Glossary *glossary = &self->glossary;
  const Described *described = self->described.items;
  glossary->opcodes.count = 0;
  for (size_t i = 0; i < self->described.count; i++) {
    if (!row || constraint_covers(self->section, row, described[i].place)) {
      vector_push(&glossary->opcodes, self->arena, &described[i].opcode, 1, sizeof(Opcode));
    }
  }
  return (Setting){&self->vocabulary, self->checks_names ? glossary : NULL, .wanted = ANY_SORT};
}

// `text` lies in `string`. Returns NULL after a mistake.
static const Expression *read_text(const Reader *self, Setting setting, const json_t *string,
                                   Text text) {
  Parsed parsed = read_expression(setting, text);
  if (!parsed.expression) {
    complain(blame(self, string, NULL), "in \"%s\", at %s%s%s: %s", shown(self, text),
             parsed.at.length > 0 ? "`" : "its end", shown(self, parsed.at),
             parsed.at.length > 0 ? "`" : "", parsed.mistake ? parsed.mistake : "");
  }
  return parsed.expression;
}

// `string` may be NULL.
static bool read_member(const Reader *self, Setting setting, const json_t *string, Sorts wanted,
                        const Expression **expression) {
  setting.wanted = wanted;
  *expression = string ? read_text(self, setting, string, text_in(string)) : NULL;
  return !string || *expression;
}

static bool read_message(const Reader *self, Setting setting, Constraint *row,
                         const json_t *string) {
  for (const char *rest = string ? json_string_value(string) : ""; *rest;) {
    Phrase piece = {{rest, strcspn(rest, "{")}};
    rest += piece.words.length;
    if (*rest) {
      Text inner = {rest + 1, strcspn(rest + 1, "}")};
      if (!inner.chars[inner.length]) {
        return complain(blame(self, string, NULL), "the message has a { with no }");
      }
      piece.value = read_text(self, setting, string, inner);
      if (!piece.value) {
        return false;
      }
      rest = inner.chars + inner.length + 1;
    }
    vector_push(&row->message, self->arena, &piece, 1, sizeof piece);
  }
  return true;
}

static bool read_scope(Reader *self, const json_t *object, Constraint *row) {
  row->excepts = !json_object_get(object, "operators");
  row->is_for_any = json_is_true(json_object_get(object, "any_operator"));
  if (!row->excepts && (row->is_for_any || json_object_get(object, "except"))) {
    return complain(blame(self, object, "operators"),
                    "a row that lists \"operators\" takes no \"except\" or \"any_operator\"");
  }
  return read_operators(self, object, row->excepts ? "except" : "operators", &row->operators);
}

static bool read_expressions(Reader *self, const json_t *object, Constraint *row) {
  Setting setting = setting_for(self, row);
  if (!read_member(self, setting, json_object_get(object, "each"), ANY_LIST, &row->each)) {
    return false;
  }
  setting.tensor = row->each ? item_of(row->each->sorts) : 0;
  return read_member(self, setting, json_object_get(object, "when"), SORT_NUMBER, &row->when) &&
         read_member(self, setting, json_object_get(object, "require"), SORT_NUMBER,
                     &row->require) &&
         read_message(self, setting, row, json_object_get(object, "message"));
}

static bool read_constraint(Reader *self, json_t *object) {
  static const Key keys[] = {{"rule", JSON_STRING, true},
                             {"operators", JSON_ARRAY},
                             {"except", JSON_ARRAY},
                             {"any_operator", JSON_TRUE},
                             {"each", JSON_STRING},
                             {"when", JSON_STRING},
                             {"require", JSON_STRING},
                             {"effect", JSON_STRING},
                             {"message", JSON_STRING},
                             {"help", JSON_STRING},
                             {0}};
  if (!expect_keys(self->mistake, self->arena, object, "a constraint", keys)) {
    return false;
  }
  const json_t *effect = json_object_get(object, "effect");
  int consequence = effect ? read_choice(self, effect,
                                         WORDS("cpu", "refuse", "fold", "refuse_taken",
                                               "refuse_left", "mark", "tolerate"))
                           : 0;
  const char *name = consequence >= 0 ? read_name(self, object, "rule") : NULL;
  if (!name) {
    return false;
  }
  if (lacks_requirement((Consequence)consequence) == (json_object_get(object, "require") != NULL)) {
    return complain(
        blame(self, object, NULL),
        "a constraint has \"require\", unless its effect is \"fold\", \"mark\" or \"tolerate\"");
  }
  bool refuses = consequence == REFUSES_MODEL || consequence == REFUSES_IF_TAKEN ||
                 consequence == REFUSES_IF_LEFT || !self->section->has_cpu;
  Constraint row = {{name, read_prose(self, object, "require"), refuses ? REFUSED : EFFECT_UNSTATED,
                     refuses ? ERROR : WARNING, read_prose(self, object, "help")},
                    .consequence = (Consequence)consequence};
  row.rule.traits = self->checks_names ? FROM_USERS_FILE : 0;
  row.required_rule = row.rule;
  row.required_rule.severity = ERROR;
  return read_scope(self, object, &row) && read_expressions(self, object, &row) &&
         vector_push(&self->section->constraints, self->arena, &row, 1, sizeof row);
}

static bool read_definitions(Reader *self, json_t *definitions) {
  Vocabulary *vocabulary = &self->vocabulary;
  Setting setting = setting_for(self, NULL);
  setting.tensor = ANY_SORT;
  const char *name = NULL;
  json_t *string = NULL;
  json_object_foreach(definitions, name, string) {
    if (!json_is_string(string)) {
      return complain(blame(self, definitions, name), "a definition must be a string");
    }
    const Expression *expression = read_text(self, setting, string, text_in(string));
    names_set(&vocabulary->places, self->arena, text_of(name),
              (uint32_t)vocabulary->expressions.count);
    if (!expression || !vector_push(&vocabulary->expressions, self->arena, &expression, 1,
                                    sizeof(const Expression *))) {
      return false;
    }
  }
  self->section->definition_count = (uint32_t)vocabulary->expressions.count;
  return true;
}

static bool read_target(const Reader *self, const json_t *object) {
  Section *section = self->section;
  const json_t *name = json_object_get(object, "target");
  section->target = name ? target_named(json_string_value(name)) : default_target(section->dialect);
  section->target = section->target ? target_for(section->target, section->dialect) : NULL;
  if (!section->target || !target_reads(section->target, section->dialect)) {
    return complain(blame(self, name, NULL),
                    "no target \"%s\" reads %s; `nnvet targets` lists them",
                    shown(self, text_in(name)), section->dialect->name);
  }
  section->delegates = json_is_true(json_object_get(object, "delegate"));
  if (section->delegates && !section->target->delegate) {
    return complain(blame(self, object, "delegate"), "%s has no delegate", section->target->name);
  }
  return true;
}

static bool read_refusals(const Reader *self, const json_t *object) {
  Section *section = self->section;
  const json_t *stages = json_object_get(object, "refuses_faults");
  const json_t *tolerated = json_object_get(object, "tolerates");
  if (!expect_strings(self->mistake, object, "refuses_faults") ||
      !expect_strings(self->mistake, object, "tolerates")) {
    return false;
  }
  section->refusing_stages = stages ? 0 : 1U << AT_LOAD | 1U << AT_ALLOCATE;
  for (size_t i = 0; i < json_array_size(stages); i++) {
    int stage = read_choice(self, json_array_get(stages, i),
                            WORDS("load", "allocate", "invoke", "crash", "silent"));
    if (stage < 0) {
      return false;
    }
    section->refusing_stages |= 1U << stage;
  }
  for (size_t i = 0; i < json_array_size(tolerated); i++) {
    const char *rule = json_string_value(json_array_get(tolerated, i));
    vector_push(&section->tolerated, self->arena, &rule, 1, sizeof rule);
  }
  return true;
}

static bool read_section(Reader *self, json_t *object) {
  static const Key keys[] = {{"operators", JSON_ARRAY, true},
                             {"constraints", JSON_ARRAY},
                             {"define", JSON_OBJECT},
                             {"target", JSON_STRING},
                             {"delegate", JSON_TRUE},
                             {"partitions", JSON_INTEGER},
                             {"cpu", JSON_TRUE},
                             {"drops_unused", JSON_TRUE},
                             {"unread", JSON_STRING},
                             {"folds_only_whole", JSON_TRUE},
                             {"refuses_faults", JSON_ARRAY},
                             {"tolerates", JSON_ARRAY},
                             {0}};
  Section *section = self->section;
  if (!expect_keys(self->mistake, self->arena, object, "a format's section", keys) ||
      !read_target(self, object) || !read_refusals(self, object) ||
      !read_operators(self, object, "operators", &(Vector){0})) {
    return false;
  }
  const json_t *limit = json_object_get(object, "partitions");
  json_int_t partitions = json_integer_value(limit);
  if (limit && (partitions < 1 || partitions > INT32_MAX)) {
    return complain(blame(self, object, "partitions"),
                    "\"partitions\" must be 1 to %d; leave it out for any number", INT32_MAX);
  }
  section->most_partitions = (uint32_t)partitions;
  section->operator_count = (uint32_t)section->operators.count;
  section->has_cpu = !json_is_false(json_object_get(object, "cpu"));
  section->drops_unused = json_is_true(json_object_get(object, "drops_unused"));
  section->folds_only_whole = json_is_true(json_object_get(object, "folds_only_whole"));
  const json_t *constraints = json_object_get(object, "constraints");
  bool sound = vector_reserve(&section->constraints, self->arena, json_array_size(constraints),
                              sizeof(Constraint)) &&
               read_definitions(self, json_object_get(object, "define")) &&
               read_member(self, setting_for(self, NULL), json_object_get(object, "unread"),
                           SORT_TENSORS, &section->unread);
  for (size_t i = 0; sound && i < json_array_size(constraints); i++) {
    sound = read_constraint(self, json_array_get(constraints, i));
  }
  return sound;
}

bool read_device(Device *self, Arena *arena, bool checks_names, Mistake *mistake) {
  enum { NEWEST_VERSION = 1 };
  static const char *const sections[MOST_SECTIONS] = {"tflite", "tosa"};
  static const Key keys[] = {{"nnvet_device", JSON_INTEGER, true},
                             {"name", JSON_STRING, true},
                             {"summary", JSON_STRING},
                             {"tflite", JSON_OBJECT},
                             {"tosa", JSON_OBJECT},
                             {0}};
  const Reader start = {arena, checks_names, mistake, .vocabulary = {arena}};
  json_t *root = self->document;
  const json_t *version = json_object_get(root, "nnvet_device");
  if (json_is_integer(version) && json_integer_value(version) != NEWEST_VERSION) {
    return complain(blame(&start, root, "nnvet_device"),
                    "this nnvet reads device files of version %d only", NEWEST_VERSION);
  }
  self->name = expect_keys(mistake, arena, root, "a device file", keys)
                   ? read_name(&start, root, "name")
                   : NULL;
  if (!self->name) {
    return false;
  }
  self->summary = read_prose(&start, root, "summary");
  for (size_t i = 0; i < MOST_SECTIONS; i++) {
    json_t *object = json_object_get(root, sections[i]);
    Reader reader = start;
    reader.section = &self->sections[self->section_count];
    reader.section->dialect = format_named(text_of(sections[i]))->dialect;
    reader.glossary = (Glossary){arena, reader.section->dialect};
    if (object && !read_section(&reader, object)) {
      return false;
    }
    self->section_count += object != NULL;
  }
  return self->section_count > 0 ||
         complain(blame(&start, root, NULL), "a device file needs \"tflite\" or \"tosa\"");
}

const Section *device_section(const Device *self, const Dialect *dialect) {
  for (uint32_t i = 0; i < self->section_count; i++) {
    if (self->sections[i].dialect == dialect) {
      return &self->sections[i];
    }
  }
  return NULL;
}
