// Finds the models of an archive, and of the archives that it holds.
#include "loading/bundle_search.h"

#include <errno.h>

#include "base/utf8.h"
#include "formats/wrong_file.h"
#include "host/paths.h"
#include "loading/recognition.h"

enum { MOST_MEMBERS = 100000, DEEPEST_NEST = 4, LONGEST_NAME = 1024 };

// Level is one archive of a nest.
typedef struct {
  const Source *source;
  const char *file_name;
  const char *prefix; // of its members' names
  unsigned depth;
  const char *wanted;   // or NULL
  size_t folder_length; // as a member
  const Packed *spoiler;
} Level;

static const char zip_signature[] = "PK\x03\x04";

static Text text_from(Text text, size_t start) {
  return (Text){text.chars + start, text.length - start};
}

// Before an archive, MediaPipe puts zeros that align its members, a tool that may have to split it
// puts a mark, and an executable one has its script.
static size_t zip_padding(Text head) {
  enum { LONGEST_PADDING = 64 };
  if (text_starts_with(head, "PK\x07\x08") || text_starts_with(head, "PK00")) {
    return strlen("PK00");
  }
  size_t length = 0;
  while (length < LONGEST_PADDING && length < head.length && head.chars[length] == '\0') {
    length++;
  }
  bool is_script = text_starts_with(head, "#!");
  while (is_script && length < head.length &&
         !text_starts_with(text_from(head, length), zip_signature)) {
    length++;
  }
  return length;
}

BundleKind bundle_kind(Text head) {
  if (text_starts_with(head, "LITERTLM")) {
    return LITERTLM_BUNDLE;
  }
  if (text_starts_with(head, "\x1f\x8b\x08")) {
    return GZIP_BUNDLE;
  }
  bool is_zip =
      head.length > 0 && text_starts_with(text_from(head, zip_padding(head)), zip_signature);
  return is_zip ? ZIP_BUNDLE : NO_BUNDLE;
}

static Arena *arena_of(Bundle *self) { return &self->memory.arena; }

static bool search_goes_on(const Bundle *self) {
  return !self->refusal.rule && !self->memory.arena.exhausted;
}

static void stop_at_limit(Bundle *self, Message message) {
  self->refusal = new_refusal(arena_of(self), "file/limit", message);
}

static bool reserve_unpacking(Bundle *self, const Packed *file) {
  if (!may_unpack(self, file)) {
    stop_at_limit(self, SAY("the bundle unpacks to over 4 GiB; unpack it, and check its folder"));
  }
  return search_goes_on(self);
}

// Tools on Windows may part folders by "\", and write names in a code page. What is no UTF-8
// could not be passed back from JSON, or by a browser.
static void copy_plainly(char *copy, Text name) {
  memcpy(copy, name.chars, name.length);
  for (size_t at = 0; at < name.length;) {
    uint32_t code = 0;
    size_t length = utf8_decode((const uint8_t *)copy + at, name.length - at, &code);
    if (length == 0 || code == '\0') {
      copy[at] = '?';
    } else if (code == '\\') {
      copy[at] = '/';
    }
    at += length > 0 ? length : 1;
  }
}

// A name that is taken gets the member's number too.
static const char *unique_name(Bundle *self, const char *prefix, Text own) {
  char name[LONGEST_NAME + sizeof "#4294967295"];
  size_t length = strlen(prefix);
  if (length + own.length > LONGEST_NAME) {
    stop_at_limit(self, SAY("a member's name has over {} bytes", arg(LONGEST_NAME)));
    return NULL;
  }
  memcpy(name, prefix, length + 1);
  copy_plainly(name + length, own);
  length += own.length;
  name[length] = '\0';
  for (size_t number = self->members.count; member_named(self, text_of(name));
       number += MOST_MEMBERS) {
    snprintf(name + length, sizeof name - length, "#%u", (unsigned)number);
  }
  return arena_string(arena_of(self), text_of(name));
}

static bool leads_to(const char *name, const char *wanted) {
  return text_starts_with(text_of(wanted), name) && wanted[strlen(name)] == '!';
}

static BundleMember *member_at(Bundle *self, uint32_t index) {
  return (BundleMember *)self->members.items + index;
}

// A model's array may stand anywhere in C source, so all of it is unpacked.
static bool holds_array(Bundle *self, const Packed *file) {
  if (!reserve_unpacking(self, file)) {
    return false;
  }
  Source source = unpack(file);
  arena_of(self)->exhausted |= source.error == ENOMEM;
  bool found = !source.error && is_worth_checking(&source, NAMES_C_SOURCE);
  source_close(&source);
  return found;
}

static bool is_model(Bundle *self, const BundleMember *member, const char *own_name,
                     const Source *start) {
  if (member->held_by == LITERTLM_BUNDLE || is_named_like_model(own_name) ||
      (start->error && promises_models(own_name))) {
    return true;
  }
  ExtensionKind named = extension_of(own_name).kind;
  return named == NAMES_C_SOURCE ? holds_array(self, &member->packed)
                                 : !start->error && is_worth_checking(start, named);
}

// The depth is limited.
// NOLINTBEGIN(misc-no-recursion)
static Refusal search_level(Bundle *self, Level level);

static Refusal search_nested(Bundle *self, const BundleMember *member, const char *own_name,
                             const Level *outer) {
  if (outer->depth == DEEPEST_NEST) {
    stop_at_limit(self, SAY("archives are nested over {} deep", arg(DEEPEST_NEST)));
  }
  if (!search_goes_on(self) || !reserve_unpacking(self, &member->packed)) {
    return (Refusal){0};
  }
  Source source = unpack(&member->packed);
  if (source.error || !vector_push(&self->nested, arena_of(self), &source, 1, sizeof source)) {
    source_close(&source);
    return refusal_to_unpack(arena_of(self), &member->packed, source.error);
  }
  // A gzip file need not state its true size.
  self->unpacked_bytes += source.size > member->packed.size ? source.size : 0;
  char prefix[LONGEST_NAME + sizeof "#4294967295!"];
  snprintf(prefix, sizeof prefix, "%s!", member->name);
  const char *wanted =
      outer->wanted && leads_to(member->name, outer->wanted) ? outer->wanted : NULL;
  return search_level(self, (Level){&source, own_name, prefix, outer->depth + 1, wanted,
                                    member->folder_length, member->spoiler});
}

// An archive is checked itself, and so reported, if it lacks the models that its name promises.
static bool examine_archive(Bundle *self, uint32_t index, const char *own_name,
                            const Level *level) {
  size_t models = self->models.count;
  BundleMember copy = *member_at(self, index);
  Refusal fault = search_nested(self, &copy, own_name, level);
  BundleMember *member = member_at(self, index);
  bool is_passed_through = level->wanted && leads_to(member->name, level->wanted);
  bool is_empty = self->models.count == models && !is_passed_through;
  if (!fault.rule && is_empty && is_named_like_model(own_name)) {
    fault = refusal_for_no_model(arena_of(self), member->kind, NULL);
  }
  member->refusal = fault;
  if (fault.rule && promises_models(own_name)) {
    return true;
  }
  if (fault.rule || (is_empty && promises_models(own_name))) {
    member->skipped = fault.rule ? unsearchable : without_models;
  }
  return false;
}

// Whether the member is to be checked.
static bool examine(Bundle *self, uint32_t index, const char *own_name, const Level *level) {
  BundleMember *member = member_at(self, index);
  uint8_t buffer[HEAD_SIZE];
  Source start = unpack_start(&member->packed, buffer, sizeof buffer);
  arena_of(self)->exhausted |= start.error == ENOMEM;
  // What a link leads to is found under its own name.
  if (!search_goes_on(self) || is_apple_attributes(own_name) ||
      member->packed.packing == PACKING_LINK) {
    return false;
  }
  Text head = source_head(&start);
  Extension extension = extension_of(own_name);
  // A checkpoint is not worth unpacking, but the signs of one are too weak to overrule a name.
  bool is_named_so = extension.kind == NAMES_ARCHIVE || promises_models(own_name);
  const char *foreign = is_named_so || level->wanted ? NULL : foreign_format(head, extension);
  member->kind = foreign ? NO_BUNDLE : bundle_kind(head);
  if (member->kind != NO_BUNDLE) {
    return examine_archive(self, index, own_name, level);
  }
  if (is_model(self, member, own_name, &start)) {
    return reserve_unpacking(self, &member->packed);
  }
  member->is_foreign = foreign;
  member->skipped = foreign ? foreign : reason_to_mention(&member->packed, own_name, head);
  return false;
}

static void add_member(Bundle *self, BundleMember member, const Level *level) {
  uint32_t index = (uint32_t)self->members.count;
  member.name = unique_name(self, level->prefix, member.packed.name);
  if (!member.name) {
    return;
  }
  // A gzip file adds no folder.
  const char *own_name = file_name_of(member.name + strlen(level->prefix));
  // The number that tells it from a namesake is no part of its extension.
  const char *end = member.name + strlen(level->prefix) + member.packed.name.length;
  size_t own_length = (size_t)(end - own_name);
  member.folder_length =
      member.held_by == GZIP_BUNDLE ? level->folder_length : (size_t)(own_name - member.name);
  if (!vector_push(&self->members, arena_of(self), &member, 1, sizeof member)) {
    return;
  }
  names_set(&self->indices, arena_of(self), text_of(member.name), index);
  bool is_wanted = !level->wanted || leads_to(member.name, level->wanted) ||
                   strcmp(member.name, level->wanted) == 0;
  const char *plain_name = arena_string(arena_of(self), (Text){own_name, own_length});
  if (is_wanted && plain_name && examine(self, index, plain_name, level)) {
    vector_push(&self->models, arena_of(self), &index, 1, sizeof index);
  }
}

static Contents list_level(Bundle *self, BundleKind kind, const Level *level) {
  Contents contents = {arena_of(self), MOST_MEMBERS - self->listed};
  if (kind == ZIP_BUNDLE) {
    list_zip(&contents, level->source);
    // The directory that was found is then a member's own.
    if (contents.prefix > zip_padding(source_head(level->source)) && !contents.damage) {
      contents.damage = "has no directory at its end, so it is cut short or damaged";
    }
  } else if (kind == LITERTLM_BUNDLE) {
    list_litertlm(&contents, level->source);
  } else {
    list_gzip(&contents, level->source, without_gzip_extension(level->file_name));
  }
  self->listed += contents.files.count;
  return contents;
}

static const Packed *first_compressed(const Contents *contents) {
  const Packed *files = contents->files.items;
  for (size_t i = 0; i < contents->files.count; i++) {
    if (files[i].packing == PACKING_DEFLATE || files[i].packing == PACKING_OTHER) {
      return &files[i];
    }
  }
  return NULL;
}

// A limit ends the whole search. Damage is only this archive's fault, and is returned.
static Refusal search_level(Bundle *self, Level level) {
  BundleKind kind = bundle_kind(source_head(level.source));
  Contents contents = list_level(self, kind, &level);
  if (contents.has_too_many) {
    stop_at_limit(self, SAY("the bundle has over {} members", arg(MOST_MEMBERS)));
  } else if (contents.damage) {
    return refusal_for_damage(arena_of(self), kind, contents.damage);
  }
  bool is_task =
      kind == ZIP_BUNDLE && strcmp(extension_of(level.file_name).extension, ".task") == 0;
  const Packed *spoiler = is_task && !level.spoiler ? first_compressed(&contents) : level.spoiler;
  for (size_t i = 0; i < contents.files.count && search_goes_on(self); i++) {
    Packed file = ((Packed *)contents.files.items)[i];
    add_member(self, (BundleMember){NULL, file, kind, .spoiler = spoiler}, &level);
  }
  return (Refusal){0};
}
// NOLINTEND(misc-no-recursion)

void search_bundle(Bundle *self, const char *wanted) {
  const char *name = self->path ? file_name_of(self->path) : "model";
  Refusal damage = search_level(self, (Level){&self->file, name, "", 1, wanted});
  self->refusal = self->refusal.rule ? self->refusal : damage;
  self->models.count = self->refusal.rule ? 0 : self->models.count;
  // The signs of a checkpoint are only common names, so a model outweighs them.
  WrongFile wrong = identify_wrong_file(source_head(&self->file));
  if (self->models.count == 0 && !wanted && wrong.rule == unconverted_rule) {
    self->refusal =
        new_refusal(arena_of(self), wrong.rule, SAY("the file is {}", arg(wrong.description)));
  }
}
