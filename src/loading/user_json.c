#include "loading/user_json.h"

#include <ctype.h>
#include <errno.h>

#include "formats/wrong_file.h"
#include "host/source.h"
#include "loading/json_file.h"
#include "words/escape.h"

// jansson keeps no positions, but it keeps the order. So a value is found by the number of strings
// before it. Returns whether it has been reached.
// NOLINTNEXTLINE(misc-no-recursion)
static bool count_strings_before(json_t *value, const Mistake *mistake, size_t *count) {
  if (value == mistake->value && !mistake->key) {
    return true;
  }
  *count += json_is_string(value);
  for (size_t i = 0; i < json_array_size(value); i++) {
    if (count_strings_before(json_array_get(value, i), mistake, count)) {
      return true;
    }
  }
  const char *key = NULL;
  json_t *member = NULL;
  json_object_foreach(value, key, member) {
    if (value == mistake->value && strcmp(key, mistake->key) == 0) {
      return true;
    }
    ++*count;
    if (count_strings_before(member, mistake, count)) {
      return true;
    }
  }
  return false;
}

static int line_of_mistake(Text text, json_t *root, const Mistake *mistake) {
  size_t strings = 0;
  count_strings_before(root, mistake, &strings);
  size_t quotes = 0;
  int line = 1;
  for (size_t i = 0; i < text.length && quotes <= 2 * strings; i++) {
    line += text.chars[i] == '\n';
    quotes += text.chars[i] == '"';
    i += text.chars[i] == '\\';
  }
  return line;
}

const char *shown_text(Arena *arena, Text text) {
  text.length = text.length < LONGEST_NAME ? text.length : LONGEST_NAME;
  const char *copy = escaped_copy(arena, text);
  return copy ? copy : "";
}

Complaint *blame_value(Mistake *mistake, const json_t *value, const char *key) {
  mistake->value = value;
  mistake->key = key;
  return &mistake->complaint;
}

bool complain_of_memory(Complaint *complaint) {
  return complain(complaint, "there is not enough memory");
}

bool complain_with_guess(Complaint *complaint, Guess guess) {
  return guess.meant && complain_further(complaint, "; did you mean \"%s\"?", guess.meant);
}

bool complain_of_mistake(Text text, json_t *root, const Mistake *mistake, const Arena *arena,
                         Complaint *complaint) {
  if (arena->exhausted) {
    return complain_of_memory(complaint);
  }
  return complain(complaint, "line %d: %s", line_of_mistake(text, root, mistake),
                  mistake->complaint.text);
}

typedef struct {
  Text rest;
  bool lacks_memory;
} Feed;

// jansson goes on without a character for which it has found no room, and clears errno at the next
// number. So errno is tested before each byte.
static size_t feed_byte(void *buffer, size_t room, void *context) {
  Feed *feed = context;
  feed->lacks_memory |= errno == ENOMEM;
  if (feed->lacks_memory || feed->rest.length == 0 || room == 0) {
    return 0;
  }
  *(char *)buffer = feed->rest.chars[0];
  feed->rest = (Text){feed->rest.chars + 1, feed->rest.length - 1};
  return 1;
}

// jansson names the token that it expected, and not what people most often do wrong.
static const char *syntax_advice(Text text, const json_error_t *error) {
  size_t end = (size_t)error->position;
  if (json_error_code(error) != json_error_invalid_syntax || end == 0 || end > text.length) {
    return text.length == 0 ? "; the file is empty" : "";
  }
  char last = text.chars[--end];
  while (end > 0 && isspace((uint8_t)text.chars[end - 1])) {
    end--;
  }
  if ((last == '}' || last == ']') && end > 0 && text.chars[end - 1] == ',') {
    return "; JSON has no comma after the last item";
  }
  return last == '/' || last == '#' ? "; JSON has no comments" : "";
}

json_t *parse_user_json(Text text, Arena *arena, Complaint *complaint) {
  if (is_utf16(text)) {
    complain(complaint, "it is UTF-16 text; save it as UTF-8");
    return NULL;
  }
  json_error_t error;
  text = without_byte_order_mark(text);
  Feed feed = {text};
  errno = 0;
  json_t *root = json_load_callback(feed_byte, &feed, JSON_REJECT_DUPLICATES, &error);
  bool lacks_memory = feed.lacks_memory || errno == ENOMEM;
  if (root && !lacks_memory) {
    return root;
  }
  json_decref(root);
  const char *cause = lacks_memory ? NULL : escaped_copy(arena, text_of(error.text));
  if (cause) {
    complain(complaint, "line %d: %s%s", error.line, cause, syntax_advice(text, &error));
  } else {
    complain_of_memory(complaint);
  }
  return NULL;
}

static bool has_type(const json_t *value, json_type type) {
  return type == JSON_TRUE ? json_is_boolean(value) : json_typeof(value) == type;
}

static bool refuse_key(Mistake *mistake, Arena *arena, const json_t *object, const char *name,
                       const Key *keys) {
  Complaint *complaint = blame_value(mistake, object, name);
  complain(complaint, "unknown key \"%s\"; expected one of", shown_text(arena, text_of(name)));
  Guess guess = {name};
  for (const Key *key = keys; key->name; key++) {
    consider_word(&guess, key->name);
    complain_further(complaint, "%s %s", key == keys ? "" : ",", key->name);
  }
  return complain_with_guess(complaint, guess);
}

bool expect_keys(Mistake *mistake, Arena *arena, json_t *object, const char *what,
                 const Key *keys) {
  static const char *const type_names[] = {[JSON_OBJECT] = "an object",
                                           [JSON_ARRAY] = "a list",
                                           [JSON_STRING] = "a string",
                                           [JSON_INTEGER] = "a whole number",
                                           [JSON_TRUE] = "true or false"};
  if (!json_is_object(object)) {
    return complain(blame_value(mistake, object, NULL), "%s must be an object", what);
  }
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(object, name, value) {
    const Key *key = keys;
    while (key->name && strcmp(key->name, name) != 0) {
      key++;
    }
    if (!key->name) {
      return refuse_key(mistake, arena, object, name, keys);
    }
    if (!has_type(value, key->type)) {
      return complain(blame_value(mistake, object, name), "\"%s\" must be %s", name,
                      type_names[key->type]);
    }
  }
  for (const Key *key = keys; key->name; key++) {
    if (key->required && !json_object_get(object, key->name)) {
      return complain(blame_value(mistake, object, NULL), "%s lacks \"%s\"", what, key->name);
    }
  }
  return true;
}

bool expect_strings(Mistake *mistake, const json_t *object, const char *key) {
  const json_t *list = json_object_get(object, key);
  for (size_t i = 0; i < json_array_size(list); i++) {
    if (!json_is_string(json_array_get(list, i))) {
      return complain(blame_value(mistake, object, key), "each item of \"%s\" must be a string",
                      key);
    }
  }
  return true;
}

// It comes before the other keys, which a newer version may have changed.
static bool expect_version(const UserFormat *format, json_t *root, Mistake *mistake) {
  const char *key = format->version_key;
  const json_t *version = json_object_get(root, key);
  if (!version) {
    return complain(blame_value(mistake, root, NULL), "this is not %s, which has \"%s\": %d",
                    format->what, key, format->newest_version);
  }
  if (json_integer_value(version) < 1) {
    return complain(blame_value(mistake, root, key),
                    "\"%s\" must be a version, such as %d, with no quotes or point", key,
                    format->newest_version);
  }
  return json_integer_value(version) <= format->newest_version ||
         complain(blame_value(mistake, root, key),
                  "it has version %" JSON_INTEGER_FORMAT
                  ", and this nnvet reads up to version %d; upgrade nnvet",
                  json_integer_value(version), format->newest_version);
}

static bool read_user_text(const UserFormat *format, Text text, void *result, Arena *arena,
                           Complaint *complaint) {
  json_t *root = parse_user_json(text, arena, complaint);
  if (!root) {
    return false;
  }
  Mistake mistake = {0};
  bool sound = expect_version(format, root, &mistake) &&
               format->read(result, root, arena, &mistake) && !arena->exhausted;
  if (!sound) {
    complain_of_mistake(text, root, &mistake, arena, complaint);
  }
  json_decref(root);
  return sound;
}

bool read_user_file(const UserFormat *format, const char *path, void *result, Arena *arena,
                    Complaint *complaint) {
  Source source = source_open_regular(path);
  Text text = source_text(&source, format->most_bytes);
  bool sound = false;
  if (source.error) {
    complain_of_error(complaint, "it cannot be read", source.error);
  } else if (source.size > format->most_bytes) {
    complain(complaint, "%s has at most %zu bytes", format->what, format->most_bytes);
  } else {
    sound = read_user_text(format, text, result, arena, complaint);
  }
  source_close(&source);
  return sound;
}
