// The objects of a SARIF log. Each function returns NULL if memory ran out.
#include "report/json/sarif.h"

#include <inttypes.h>

#include "host/paths.h"
#include "loading/package/package.h"
#include "report/serial_names.h"
#include "report/stable_hash.h"
#include "words/escape.h"
#include "words/notation.h"

const char *sarif_level(Severity severity) {
  static const char *const levels[] = {"error", "error", "warning", "note"};
  return levels[severity];
}

// Code scanning takes 1,024 characters of a rule's description.
enum { LONGEST_DESCRIPTION = 1000 };

// Viewers take "{0}" for a placeholder and "[a](b)" for a link, even in plain text.
static json_t *take_cut_message(Scribe *scribe, size_t longest) {
  const char *text = take_string(scribe);
  size_t length = 0;
  for (const char *at = text; at && *at; at++) {
    bool continues_character = ((uint8_t)*at & 0xC0) == 0x80;
    if (length >= longest && !continues_character) {
      fputs("...", scribe->out);
      break;
    }
    char own[] = {*at, '\0', '\0'};
    const char *written = own;
    if (*at == '{' || *at == '}') {
      own[1] = *at;
    } else if (*at == '(' && at > text && at[-1] == ']') {
      written = "\\x28";
    }
    fputs(written, scribe->out);
    length += strlen(written);
  }
  return json_pack("{ss}", "text", take_string(scribe));
}

static json_t *take_message(Scribe *scribe) { return take_cut_message(scribe, SIZE_MAX); }

json_t *sarif_rule(Scribe *scribe, const Entry *entry) {
  const Rule *rule = entry->finding->rule;
  FILE *out = scribe->out;
  fputs(rule->summary, out);
  json_t *summary = take_cut_message(scribe, LONGEST_DESCRIPTION);
  fputs(rule->summary, out);
  if (rule->help) {
    fprintf(out, "\n\nRemedy: %s.", rule->help);
  }
  if (rule->symptom) {
    fprintf(out, "\n\nThe runtime's own words: %s", rule->symptom);
  }
  if (!(rule->traits & FROM_USERS_FILE)) {
    fprintf(out, "\n\nFor more, run: nnvet explain %s", entry->words.rule);
  }
  json_t *help = take_message(scribe);
  json_t *result = json_pack("{ss sO sO so s{ss} s{s[s]}}",                                //
                             "id", entry->words.rule,                                      //
                             "shortDescription", summary, "fullDescription", summary,      //
                             "help", help,                                                 //
                             "defaultConfiguration", "level", sarif_level(rule->severity), //
                             "properties", "tags", "correctness");
  json_decref(summary);
  return result;
}

static void write_uri_path(FILE *out, Text path) {
  for (size_t i = 0; i < path.length; i++) {
    char c = (char)(is_separator(path.chars[i]) ? '/' : path.chars[i]);
    bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (is_letter || (c >= '0' && c <= '9') || (c != '\0' && strchr("-._~/", c))) {
      fputc(c, out);
    } else {
      fprintf(out, "%%%02X", (uint8_t)c);
    }
  }
}

// Code scanning knows only the repository's own files, so a member is located by its bundle.
static Text file_in_repository(const char *file, const char *member) {
  Text path = text_of(strcmp(file, ".") == 0 ? "" : file);
  size_t length = member ? strlen(member) + 1 : 0;
  bool names_member = member && path.length > length && file[path.length - length] == '!' &&
                      strcmp(file + path.length - length + 1, member) == 0;
  path.length -= names_member ? length : 0;
  return path;
}

// The model's name in its bundle, or NULL.
static const char *bundle_member_of(const Review *review) {
  return review->opinions[0].report->bundle_member;
}

json_t *sarif_artifact_location(Scribe *scribe, const Review *review, Text member) {
  const char *file = review->file;
  bool is_absolute = is_absolute_path(text_of(file));
  // Code scanning compares the rest with the repository's paths as text.
  while (file[0] == '.' && is_separator(file[1])) {
    file += 2 + strspn(file + 2, "/");
  }
  Text path = file_in_repository(file, bundle_member_of(review));
  fputs(is_absolute ? "file://" : "", scribe->out);
  bool has_drive = is_absolute && path.length > 2 && file[1] == ':' && !is_separator(file[0]);
  if (has_drive) {
    fprintf(scribe->out, "/%c:", file[0]);
    path = (Text){path.chars + 2, path.length - 2};
  }
  write_uri_path(scribe->out, path);
  if (member.length == 0 && path.length == 0) {
    fputc('.', scribe->out);
  } else if (member.length > 0 && path.length > 0 && !is_separator(path.chars[path.length - 1])) {
    fputc('/', scribe->out);
  }
  write_uri_path(scribe->out, member);
  return json_pack(is_absolute ? "{ss}" : "{ss ss}", "uri", take_string(scribe), "uriBaseId",
                   "%SRCROOT%");
}

static json_t *logical_location(Scribe *scribe, const Entry *entry) {
  const nnvet_finding *words = &entry->words;
  const char *kind = words->value >= 0 ? "value" : "graph";
  write_place(scribe->out, entry);
  // jansson's `s*` would also drop the name if memory ran out.
  return json_pack(words->name ? "{ss ss ss}" : "{ss ss}", "fullyQualifiedName",
                   take_string(scribe), "kind", words->node >= 0 ? "node" : kind, "name",
                   words->name);
}

json_t *sarif_location(Scribe *scribe, const Review *review, const Entry *entry) {
  const char *format = review->opinions[0].report->format;
  bool in_manifest = !entry->words.member && format && strcmp(format, "nnpackage") == 0;
  json_t *artifact = sarif_artifact_location(
      scribe, review, in_manifest ? text_of(MANIFEST_PATH) : entry->member_path);
  // Code scanning needs a line, even in a binary file.
  json_int_t line = entry->words.line > 0 ? entry->words.line : 1;
  json_t *physical =
      json_pack("{so s{sI}}", "artifactLocation", artifact, "region", "startLine", line);
  if (entry->words.graph < 0) {
    return json_pack("{so}", "physicalLocation", physical);
  }
  return json_pack("{so s[o]}", "physicalLocation", physical, "logicalLocations",
                   logical_location(scribe, entry));
}

// Code scanning shows neither logical locations nor properties, so the message repeats them.
json_t *sarif_message(Scribe *scribe, const Review *review, const Fault *fault) {
  FILE *out = scribe->out;
  const nnvet_finding *words = &fault->entry->words;
  fprintf(out, "%s.", words->message);
  if (bundle_member_of(review)) {
    fputs("\nIn ", out);
    write_escaped(out, text_of(bundle_member_of(review)));
    fputc('.', out);
  }
  if (words->graph >= 0) {
    fputs("\nAt ", out);
    write_place(out, fault->entry);
    fputc('.', out);
  }
  if (report_target_name(review->opinions[0].report)) {
    fputs("\nFor ", out);
    write_fault_targets(out, review, fault);
    fputc('.', out);
  }
  for (size_t i = 0; i < review->opinion_count; i++) {
    if (has_new_consequence(fault, i)) {
      fprintf(out, "\n%s.", fault->entries[i]->words.consequence);
    }
  }
  for (size_t i = 0; i < review->opinion_count; i++) {
    if (has_new_help(fault, i)) {
      fprintf(out, "\nRemedy: %s.", fault->entries[i]->words.help);
    }
  }
  if (words->fix) {
    fprintf(out, "\n%s.", fault->entry->fix_advice);
  }
  return take_message(scribe);
}

// Indices, running numbers, sizes and wording are left out, since they change while the fault
// stays.
json_t *sarif_fingerprint(Scribe *scribe, const Review *review, const Entry *entry, Names *seen) {
  const nnvet_finding *words = &entry->words;
  const Graph *graph = finding_graph(entry->model, entry->finding);
  const char *member = words->member ? words->member : bundle_member_of(review);
  const char *op = words->op ? words->op : "";
  bool is_named = words->name && !is_serial_name(text_of(words->name), text_of(op));
  fprintf(scribe->out, "%s\n%s\n%s\n%s\n", words->rule, member ? member : "", op,
          is_named ? words->name : "");
  write_brief(scribe->out, graph ? graph->name : (Text){0});
  const char *identity = take_string(scribe);
  if (!identity) {
    return NULL;
  }
  uint32_t earlier = names_get(seen, text_of(identity));
  uint32_t occurrence = earlier == NO_INDEX ? 1 : earlier + 1;
  names_set(seen, scribe->arena, text_of(identity), occurrence);
  fprintf(scribe->out, "%016" PRIx64 ":%" PRIu32, stable_hash(text_of(identity)), occurrence);
  return json_pack("{ss}", "primaryLocationLineHash", take_string(scribe));
}
