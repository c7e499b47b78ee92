// What the files that make a Bundle share.
#ifndef NNVET_LOADING_BUNDLE_SEARCH_H
#define NNVET_LOADING_BUNDLE_SEARCH_H

#include "loading/bundle.h"

// Fills a new bundle with its members and its models, or with a refusal (bundle_search.c).
void search_bundle(Bundle *self, const char *wanted);

// The words for what keeps a model out of reach (bundle_refusals.c).

Refusal new_refusal(Arena *arena, const char *rule, Message message);
// `damage` is from an archive's Contents.
Refusal refusal_for_damage(Arena *arena, BundleKind kind, const char *damage);
// `unreached` may be NULL.
Refusal refusal_for_no_model(Arena *arena, BundleKind kind, const BundleMember *unreached);
// For a member that is no model. NULL if nothing suggests that it holds one.
const char *reason_to_mention(const Packed *file, const char *name, Text head);

#endif
