// Says why a bundle, or a member of it, gives no model.
#include <errno.h>

#include "formats/wrong_file.h"
#include "loading/bundle_search.h"
#include "loading/recognition.h"

static const char *const kind_names[] = {[ZIP_BUNDLE] = "zip archive",
                                         [GZIP_BUNDLE] = "gzip file",
                                         [LITERTLM_BUNDLE] = "LiteRT-LM bundle"};

const char unsearchable[] = "an archive that cannot be searched; name it to see why";
const char without_models[] = "an archive with no model that nnvet reads";

Refusal new_refusal(Arena *arena, const char *rule, Message message) {
  return (Refusal){rule, copy_message(arena, message)};
}

// NULL if it can be unpacked.
static const char *describe_packing(Packing packing) {
  static const char *const descriptions[] = {[PACKING_OTHER] =
                                                 "compressed in another way than deflate",
                                             [PACKING_ENCRYPTED] = "encrypted",
                                             [PACKING_LINK] = "a link",
                                             [PACKING_BROKEN] = "damaged"};
  return descriptions[packing];
}

Refusal refusal_to_unpack(Arena *arena, const Packed *file, int error) {
  arena->exhausted |= error == ENOMEM;
  if (error == EFBIG) {
    return new_refusal(arena, "file/limit",
                       SAY("the member unpacks to over 1 GiB; unpack it, and check that file"));
  }
  if (error != ENOTSUP) {
    return new_refusal(arena, "file/bundle",
                       SAY("the member's packed data is cut short or damaged"));
  }
  return new_refusal(arena, archive_rule,
                     SAY("the member is {}", arg(describe_packing(file->packing))));
}

Refusal refusal_for_damage(Arena *arena, BundleKind kind, const char *damage) {
  return new_refusal(arena, "file/bundle", SAY("the {} {}", arg(kind_names[kind]), arg(damage)));
}

Refusal refusal_for_no_model(Arena *arena, BundleKind kind, const BundleMember *unreached) {
  if (unreached) {
    return new_refusal(arena, archive_rule,
                       SAY("nnvet finds no model in the {}, but {} is {}", arg(kind_names[kind]),
                           arg(text_of(unreached->name)), arg(unreached->skipped)));
  }
  return new_refusal(arena, archive_rule,
                     SAY("the file is a {} with no model that nnvet reads", arg(kind_names[kind])));
}

Refusal refusal_to_choose(const Bundle *self, const BundleMember *archive, Arena *arena) {
  BundleKind kind = archive ? archive->kind : self->kind;
  if (self->models.count == 0) {
    return refusal_for_no_model(arena, kind, first_unreached(self));
  }
  return new_refusal(arena, "file/several-models",
                     SAY("the file is a {} with {} models, such as {}", arg(kind_names[kind]),
                         arg(self->models.count), arg(text_of(bundle_model(self, 0)->name))));
}

const char *reason_to_mention(const Packed *file, const char *name, Text head) {
  if (file->packing >= PACKING_OTHER && file->size > 0) {
    return describe_packing(file->packing);
  }
  WrongFile wrong = identify_wrong_file(head);
  if (wrong.rule == archive_rule) {
    return wrong.description;
  }
  ExtensionKind named = extension_of(name).kind;
  bool is_named_so = named == NAMES_BUNDLE || named == NAMES_ARCHIVE;
  return is_named_so ? "no archive that nnvet reads, despite its name" : NULL;
}
