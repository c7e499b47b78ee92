#include "loading/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "formats/wrong_file.h"
#include "loading/model_file.h"
#include "loading/recognition.h"

static nnvet_entry skipped(const char *reason) { return (nnvet_entry){.skipped = reason}; }

static nnvet_entry judge_contents(const Source *source, Extension extension) {
  Text head = source_head(source);
  if (is_worth_checking(source, extension.kind)) {
    return (nnvet_entry){0};
  }
  const char *foreign = foreign_format(head, extension);
  if (foreign) {
    return (nnvet_entry){.skipped = foreign, .foreign = true};
  }
  WrongFile wrong = identify_wrong_file(head);
  return skipped(wrong.rule ? wrong.description
                            : "no model that nnvet reads, by its name and its contents");
}

// One that cannot be searched is checked, and so reported, only if it is meant to hold models.
static nnvet_entry judge_bundle(const Bundle *bundle, const char *path) {
  if (!bundle || bundle->models.count > 0 || (bundle->refusal.rule && promises_models(path))) {
    return (nnvet_entry){0};
  }
  const char *foreign = foreign_format(source_head(&bundle->file), extension_of(path));
  if (foreign) {
    return (nnvet_entry){.skipped = foreign, .foreign = true};
  }
  return skipped(bundle->refusal.rule || first_unreached(bundle) ? unsearchable : without_models);
}

// For what is no folder. If it is a bundle, that is the caller's to release.
static nnvet_entry judge_file(const char *path, Bundle **bundle) {
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    return skipped("a pipe, a socket or a device");
  }
  if (is_apple_attributes(path)) {
    return skipped("the attributes that macOS keeps for another file");
  }
  if (is_named_like_model(path) || is_faulty_descriptor(path)) {
    *bundle = extension_of(path).kind == NAMES_ARCHIVE ? open_bundle_at(path, NULL) : NULL;
    return (nnvet_entry){0};
  }
  if (!exists) {
    return skipped("a link that leads nowhere");
  }
  // It is most likely a model's weights, and would take most of the addresses.
  if ((uint64_t)status.st_size > SIZE_MAX / 2 && !promises_models(path)) {
    return skipped("too large to search with 32-bit addresses; pass it alone to check it");
  }
  Source source = source_open_regular(path);
  if (!source.error && bundle_kind(source_head(&source)) != NO_BUNDLE) {
    *bundle = open_bundle(source, path, NULL);
    return judge_bundle(*bundle, path);
  }
  // What cannot be read may be a model, so its check must give the cause.
  nnvet_entry entry = source.error ? (nnvet_entry){0} : judge_contents(&source, extension_of(path));
  source_close(&source);
  return entry;
}

bool looks_like_model(const char *path) {
  if (is_folder(path)) {
    return is_package(path) || is_test_descriptor(path);
  }
  Bundle *bundle = NULL;
  bool is_checked = bundle_path_length(path) > 0 || !judge_file(path, &bundle).skipped;
  release_bundle(bundle);
  return is_checked;
}

static Arena *arena_of(nnvet_folder *self) { return &self->memory.arena; }

static void add_entry(nnvet_folder *self, const char *path, nnvet_entry entry) {
  entry.path = arena_string(arena_of(self), text_of(path));
  vector_push(&self->entries, arena_of(self), &(FolderEntry){entry}, 1, sizeof(FolderEntry));
}

static void keep_as_latest(nnvet_folder *self, Bundle *bundle, const char *path) {
  release_bundle(self->latest);
  self->latest = bundle;
  self->latest_path = bundle ? path : NULL;
}

static void add_member(nnvet_folder *self, const char *path, const BundleMember *member) {
  char *joined = join_path(path, "!", member->name);
  FolderEntry entry = {{joined ? arena_string(arena_of(self), text_of(joined)) : NULL,
                        member->skipped, member->is_foreign},
                       self->latest_path};
  arena_of(self)->exhausted |= !joined;
  vector_push(&self->entries, arena_of(self), &entry, 1, sizeof entry);
  free(joined);
}

void add_bundle_models(nnvet_folder *self, Bundle *bundle, const char *path) {
  keep_as_latest(self, bundle, arena_string(arena_of(self), text_of(path)));
  for (size_t i = 0; bundle_model(bundle, i) && !arena_of(self)->exhausted; i++) {
    add_member(self, path, bundle_model(bundle, i));
  }
  // A bundle without models is refused as a whole, which says why.
  const BundleMember *members = bundle->members.items;
  for (size_t i = 0; bundle->models.count > 0 && i < bundle->members.count; i++) {
    if (members[i].skipped) {
      add_member(self, path, &members[i]);
    }
  }
}

ModelFile *open_entry(nnvet_folder *self, const FolderEntry *entry) {
  if (!entry->bundle_path) {
    return open_model(entry->entry.path);
  }
  pthread_mutex_lock(&self->lock);
  if (self->latest_path != entry->bundle_path) {
    keep_as_latest(self, open_bundle_at(entry->bundle_path, NULL), entry->bundle_path);
  }
  Bundle *bundle = self->latest ? share_bundle(self->latest) : NULL;
  pthread_mutex_unlock(&self->lock);
  const char *name = entry->entry.path + strlen(entry->bundle_path) + 1;
  ModelFile *model = bundle ? open_member_of(bundle, name) : open_model(entry->entry.path);
  release_bundle(bundle);
  return model;
}

static void add_file(nnvet_folder *self, const char *path) {
  Bundle *bundle = NULL;
  errno = 0;
  nnvet_entry entry = judge_file(path, &bundle);
  arena_of(self)->exhausted |= !bundle && errno == ENOMEM;
  if (bundle && bundle->models.count > 0) {
    add_bundle_models(self, bundle, path);
  } else {
    add_entry(self, path, entry);
    release_bundle(bundle);
  }
}

// Returns whether it was not yet in the set.
static bool claim(nnvet_folder *self, Names *set, FileIdentity identity) {
  NumberKey key = {{identity.device, identity.inode}};
  return !identity.known || names_claim_key(set, arena_of(self), key, 0) == NO_INDEX;
}

static bool is_covered(const nnvet_folder *self, const char *path) {
  FileIdentity identity = self->covered.count > 0 ? file_identity(path) : (FileIdentity){0};
  NumberKey key = {{identity.device, identity.inode}};
  return identity.known && names_get_key(&self->covered, key) != NO_INDEX;
}

static char *entry_path(nnvet_folder *self, const char *folder, const char *name) {
  char *path = join_path(folder, *file_name_of(folder) == '\0' ? "" : "/", name);
  arena_of(self)->exhausted |= !path;
  return path;
}

static void cover(nnvet_folder *self, const char *folder, const char *name) {
  char *path = entry_path(self, folder, name);
  claim(self, &self->covered, path ? file_identity(path) : (FileIdentity){0});
  free(path);
}

// A package or a test is one entry, which stands for the files that its check reads.
static void add_whole_folder(nnvet_folder *self, const char *folder) {
  add_entry(self, folder, (nnvet_entry){0});
  ModelFile *model = open_model(folder);
  if (!model) {
    arena_of(self)->exhausted = true;
    return;
  }
  cover(self, folder, model->is_package ? MANIFEST_PATH : DESCRIPTOR_NAME);
  claim(self, &self->covered, model->source.identity);
  for (uint32_t i = 0; i < model->package.member_count; i++) {
    if (model->package.members[i].path.chars) {
      cover(self, folder, model->package.members[i].path.chars);
    }
  }
  free_model(model);
}

// NULL for a folder that holds the user's own files.
static const char *reason_to_stay_out(nnvet_folder *self, const char *folder) {
  if (is_version_control(file_name_of(folder))) {
    return "a folder of version control, which is not searched";
  }
  // A project may be its own environment, so only the folders of that are left out.
  static const char *const installed[] = {"bin",   "include", "Include", "lib", "Lib",
                                          "lib64", "Scripts", "share",   NULL};
  if (!text_is_one_of(text_of(file_name_of(folder)), installed)) {
    return NULL;
  }
  char *settings = path_beside(folder, text_of("pyvenv.cfg"));
  arena_of(self)->exhausted |= !settings;
  bool is_environment = settings && file_identity(settings).known;
  free(settings);
  return is_environment ? "a part of a Python environment, which is not searched" : NULL;
}

// Links are followed afterwards, so the depth is bounded by the longest path.
// NOLINTBEGIN(misc-no-recursion)
static void search(nnvet_folder *self, const char *folder);

static void add_subfolder(nnvet_folder *self, const char *path) {
  const char *reason = reason_to_stay_out(self, path);
  if (reason) {
    add_entry(self, path, skipped(reason));
  } else {
    search(self, path);
  }
}

static void add_child(nnvet_folder *self, const char *path) {
  struct stat status;
  if (lstat(path, &status) != 0) {
    // It may be a folder full of models, so a check must give the cause.
    add_entry(self, path, (nnvet_entry){0});
  } else if (S_ISDIR(status.st_mode)) {
    add_subfolder(self, path);
  } else if (S_ISLNK(status.st_mode) && is_folder(path)) {
    const char *link = arena_string(arena_of(self), text_of(path));
    vector_push(&self->links, arena_of(self), &link, 1, sizeof link);
  } else if (!is_covered(self, path)) {
    add_file(self, path);
  }
}

static void search(nnvet_folder *self, const char *folder) {
  if (!claim(self, &self->searched, file_identity(folder))) {
    add_entry(self, folder, skipped("a folder that is searched under another name"));
    return;
  }
  errno = 0;
  bool is_model = looks_like_model(folder);
  arena_of(self)->exhausted |= errno == ENOMEM;
  if (is_model) {
    add_whole_folder(self, folder);
  }
  struct dirent **children = NULL;
  int count = list_folder(folder, &children);
  arena_of(self)->exhausted |= count < 0 && errno == ENOMEM;
  if (count < 0 && !is_model) {
    add_entry(self, folder, (nnvet_entry){0});
  }
  for (int i = 0; i < count; i++) {
    char *path = entry_path(self, folder, children[i]->d_name);
    if (!arena_of(self)->exhausted) {
      add_child(self, path);
    }
    free(path);
    free(children[i]);
  }
  free(children);
}
// NOLINTEND(misc-no-recursion)

// A link to a folder that holds the link itself would bring in all that lies around the search.
static void follow_link(nnvet_folder *self, const char *link) {
  char *inside = join_path(link, "/", "");
  char *target = inside ? real_folder_of(inside) : NULL;
  char *home = real_folder_of(link);
  if (!target || !home) {
    arena_of(self)->exhausted |= errno == ENOMEM;
    add_entry(self, link, (nnvet_entry){0});
  } else if (text_starts_with(text_of(home), target)) {
    add_entry(self, link, skipped("a link to a folder that holds it"));
  } else {
    add_subfolder(self, link);
  }
  free(home);
  free(target);
  free(inside);
}

// The path may also name an archive within a bundle.
static void search_bundle(nnvet_folder *self, const char *path) {
  size_t length = bundle_path_length(path);
  const char *file = length > 0 ? arena_string(arena_of(self), (Text){path, length}) : path;
  const char *name = length > 0 ? path + length + 1 : NULL;
  Bundle *bundle = file ? open_bundle_at(file, name) : NULL;
  arena_of(self)->exhausted |= !bundle && errno == ENOMEM;
  const BundleMember *member = bundle && name ? member_named(bundle, text_of(name)) : NULL;
  if (bundle && (!name || (member && member->kind != NO_BUNDLE))) {
    add_bundle_models(self, bundle, file);
  } else {
    release_bundle(bundle);
  }
}

void search_folder(nnvet_folder *self, const char *path) {
  if (is_folder(path)) {
    search(self, path);
  } else if (extension_of(path).kind != NAMES_MODEL) {
    search_bundle(self, path);
  }
  for (size_t i = 0; i < self->links.count && !arena_of(self)->exhausted; i++) {
    follow_link(self, ((const char **)self->links.items)[i]);
  }
}
