// nnvet: says whether a neural-network model is well formed, and whether a runtime will run it.
//
// Ownership: whatever a function ending in _open*, _from_*, _new or _check returns is yours, and is
// released with the matching _free, which accepts NULL. Those functions return NULL only when
// memory runs out. Every other pointer is borrowed from the object that gave it, or is static.
//
// Threads: there is no global state. Models, options and reports do not change while they are
// passed as const, so threads may share them.
//
// Structs that the library hands out by pointer may gain fields at their end.
#ifndef NNVET_NNVET_H
#define NNVET_NNVET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

// The library's version, such as "0.1.0".
const char *nnvet_version(void);

// Models. A file that is missing, damaged or no model still gives an nnvet_model; checking it
// reports the cause.

typedef struct nnvet_model nnvet_model;

// A large file stays open until the model is freed, and its weights are read only when something
// needs them. If it is cut or written to meanwhile, a check says "unreadable", and other calls fail
// with ESTALE in errno. The path may also be a TOSA test's desc.json or its folder, or the folder
// of an nnpackage, which is checked with its models but has no graph of its own.
// "BUNDLE!MEMBER" is a model in a zip, gzip or LiteRT-LM file. A bundle that holds just one model
// stands for it, here and in the next two functions.
nnvet_model *nnvet_model_open(const char *path);
// Reads the rest of the stream, which stays open and is not needed afterwards.
nnvet_model *nnvet_model_from_stream(FILE *stream);
// Borrows the bytes, at any alignment, until the model is freed.
nnvet_model *nnvet_model_from_bytes(const void *bytes, size_t size);
void nnvet_model_free(nnvet_model *model);

// Whether reading gave a graph. If not, nnvet_check says why.
bool nnvet_model_has_graph(const nnvet_model *model);
// Whether it is an nnpackage, which has no graph of its own.
bool nnvet_model_is_package(const nnvet_model *model);
// Prints the graph in text form. Returns false if there is none, or if writing failed. errno is
// E2BIG if the text would pass the limit on its length.
bool nnvet_model_write_text(const nnvet_model *model, FILE *out);
// Whether an entry of a folder is worth checking: an nnpackage, a TOSA test, a file with a model's
// extension or first bytes, or C source or a bundle with a model in it.
bool nnvet_path_looks_like_model(const char *path);

// Folders. The search accounts for every file, at any depth and behind links. In place of a bundle,
// it lists the models inside.

typedef struct nnvet_folder nnvet_folder;

typedef struct {
  const char *path;    // it starts with the folder's, as that was given
  const char *skipped; // NULL if it is to be checked; else what it is, such as "a GGUF model"
  bool foreign;        // it is skipped as a model in another framework's format
} nnvet_entry;

// The path may also be a bundle's. Any other has no entries.
nnvet_folder *nnvet_folder_open(const char *path);
// Lists the models, as "NAME!MEMBER", if a stream or bytes have proved to be a bundle of several.
// Borrowed bytes must outlive the list and its models.
nnvet_folder *nnvet_folder_from_model(const nnvet_model *model, const char *name);
void nnvet_folder_free(nnvet_folder *folder);
// In name order, with what lies behind links to folders last. Returns NULL past the last entry.
const nnvet_entry *nnvet_folder_entry(const nnvet_folder *folder, size_t index);
// Opens an entry that exists, as nnvet_model_open would, but reads a bundle's directory only once.
// The model may outlive the list. Threads may call this at once.
nnvet_model *nnvet_folder_open_model(nnvet_folder *folder, size_t index);

// Options. Setters copy what they need.

typedef struct nnvet_options nnvet_options;

// The name of each target in turn, and then NULL.
const char *nnvet_target_name(size_t index);
// False for a runtime whose rules come from reading its source, and were never compared with it.
bool nnvet_target_is_tested(const char *name);

nnvet_options *nnvet_options_new(void);
void nnvet_options_free(nnvet_options *options);
// Takes a name, or a name and a release: "litert@2.14", "tflm@2021-06". Returns false if there is
// no such target, or nothing is known of that release. Without a target, the model's format
// decides.
bool nnvet_options_set_target(nnvet_options *options, const char *target);
// Makes warnings give the verdict "invalid", and so nodes that are unchecked and not accepted.
void nnvet_options_set_strict(nnvet_options *options, bool strict);
// Vouches for an operator that nnvet has no rules for: its nodes draw no finding for that, and
// still count as unchecked. In ONNX its domain may come first, as in "com.microsoft.Gelu", and a
// name may end in "*". Returns false if memory ran out.
bool nnvet_options_accept(nnvet_options *options, const char *op);
// Turns into warnings what luci passes with its validation disabled, and what ONNX Runtime forgives
// in an ONNX model.
void nnvet_options_set_lenient(nnvet_options *options, bool lenient);
// With false, the target "litert" has only its plain kernels. Otherwise XNNPACK takes the nodes
// that it can, as it does by default.
void nnvet_options_set_delegates(nnvet_options *options, bool delegates);
// With false, no repair is tried, so no finding has a `fix`. That is quicker for a faulty model.
void nnvet_options_set_repair_trials(nnvet_options *options, bool trials);
// Makes it an error if the model needs more bytes than this, or has unknown sizes. For "tflm" that
// is the whole arena, and for other targets the activations alone.
void nnvet_options_set_arena_size(nnvet_options *options, uint64_t bytes);
// Says for which processor that arena is: 32, as by default, or 64. Returns false for another
// number.
bool nnvet_options_set_pointer_bits(nnvet_options *options, unsigned bits);
// Makes it an error for "tflm" if Vela compiled a node for another NPU than this one, such as
// "ethos-u55-128". Returns false for an unknown name.
bool nnvet_options_set_npu(nnvet_options *options, const char *name);
// Limits the target "tflm" to the operators that this C++ file, or one read before, registers.
// Returns how many it registers, or -1 with the reason in errno: EILSEQ for UTF-16.
long nnvet_options_read_resolver(nnvet_options *options, const char *path);
// Narrow the target "tosa" to what one implementation has. They take the specification's names in
// any letter case, such as "PRO-INT", "EXT-INT16" and "8K", and return false for any other. Once a
// profile or an extension is named, only the extensions that are named are allowed; "all" and
// "none" name every one and no one.
bool nnvet_options_add_tosa_profile(nnvet_options *options, const char *name);
bool nnvet_options_add_tosa_extension(nnvet_options *options, const char *name);
bool nnvet_options_set_tosa_level(nnvet_options *options, const char *name);
// Drops the findings of a rule: "ADD/rank", or "*/rank" or "rank" for every operator. Returns false
// if there is no such rule, or memory ran out. A finding that leaves no graph is never dropped.
bool nnvet_options_ignore(nnvet_options *options, const char *rule);

// Judges the model with one input at this shape, as a runtime does after a resize. Other inputs
// keep their sizes, even those of the same name. `name` is the tensor's or its name in a signature,
// or NULL for the only input. A check of a model that lacks the name or the rank says "unreadable".
// Both return false, with errno set, for a size that is out of range or if memory ran out.
bool nnvet_options_set_input_shape(nnvet_options *options, const char *name, const int64_t *shape,
                                   size_t rank);
// Does the same for each dynamic axis that nnvet_shapes_new calls so. If `least` is below `most`,
// the model must work at each size between them.
bool nnvet_options_set_size(nnvet_options *options, const char *name, int64_t least, int64_t most);

// Whether the options' target reads the model's format. False if that was not recognised.
bool nnvet_model_suits(const nnvet_model *model, const nnvet_options *options);

// Reports.

typedef struct nnvet_report nnvet_report;

// The values are the command's exit codes.
typedef enum {
  NNVET_VALID = 0,
  NNVET_INVALID = 1,
  NNVET_UNREADABLE = 2,
  NNVET_UNPREDICTABLE = 3,
} nnvet_verdict;

typedef enum {
  NNVET_SEVERITY_ERROR,
  NNVET_SEVERITY_UNPREDICTABLE,
  NNVET_SEVERITY_WARNING,
  NNVET_SEVERITY_NOTE,
} nnvet_severity;

// Strings are UTF-8 with no control characters, whatever the model holds. A field that does not
// apply is NULL or -1.
typedef struct {
  const char *rule;
  nnvet_severity severity;
  const char *message;
  const char *consequence; // what the target does with the model, or why this is only a warning
  const char *help;        // the remedy
  const char *op;
  const char *name; // of the node or the value
  int64_t graph;
  int64_t node;
  int64_t value;
  int64_t line;         // in a model in text form
  const char *member;   // the model's path within an nnpackage
  const char *location; // where the model's producer says that the node came from
  // What `nnvet fix` needs to cure it: "safe" for nothing more, "unsafe" or "input-shape" for that
  // option.
  const char *fix;
  // What runs the node, where the target applies a delegate: "xnnpack" or "plain".
  const char *kernel;
  const char *declined; // why the delegate leaves the node to the plain kernel
} nnvet_finding;

// `options` may be NULL, and is not needed afterwards. The model must outlive the report.
nnvet_report *nnvet_check(const nnvet_model *model, const nnvet_options *options);
void nnvet_report_free(nnvet_report *report);

nnvet_verdict nnvet_report_verdict(const nnvet_report *report);
// How many nodes have an operator that nnvet has no rules for.
size_t nnvet_report_unchecked(const nnvet_report *report);
// How many other nodes were checked blind: an unchecked node leaves the type or the shape of one of
// their inputs unknown.
size_t nnvet_report_blind(const nnvet_report *report);
size_t nnvet_report_finding_count(const nnvet_report *report);
// Errors come first. Returns NULL past the last finding.
const nnvet_finding *nnvet_report_finding(const nnvet_report *report, size_t index);

// A condition that the dynamic input sizes must meet, and the node that needs it.
typedef struct {
  const char *holds; // in Python, such as "height % 16 == 0"; "False" if no sizes work
  const char *rule;
  const char *op;
  const char *name; // of the node, or NULL
  int64_t graph;
  int64_t node;
} nnvet_condition;

// Returns NULL past the last condition.
const nnvet_condition *nnvet_report_condition(const nnvet_report *report, size_t index);
// Whether the conditions are also sufficient, as far as sizes go.
bool nnvet_report_is_complete(const nnvet_report *report);

typedef enum {
  NNVET_FORMAT_TEXT,
  NNVET_FORMAT_COLOURED_TEXT,
  NNVET_FORMAT_JSON, // one line
} nnvet_format;

// `file` is what the report calls the model. Returns false if writing failed.
bool nnvet_report_write(const nnvet_report *report, const char *file, nnvet_format format,
                        FILE *out);
// Prints the JSON with no `diagnostics` in its list, for a caller that takes them from
// nnvet_report_finding. Returns false if writing failed.
bool nnvet_report_write_totals(const nnvet_report *report, const char *file, FILE *out);

// Shapes: each tensor's type and shape, as expressions of the input sizes.

typedef struct nnvet_shapes nnvet_shapes;

// A size with neither is unknown.
typedef struct {
  int64_t number;         // or -1
  const char *expression; // in Python, such as "(height + 1) // 2"; or NULL
} nnvet_size;

typedef struct {
  const char *name;      // may be empty
  const char *type;      // such as "f32", or NULL if it is unknown
  const char *container; // such as "tensor" or "sequence", or NULL likewise
  int64_t graph;
  int64_t value;
  int64_t rank; // -1 if it is unknown
  const nnvet_size *shape;
  bool is_input;
  bool is_output;
  bool is_constant;
} nnvet_tensor;

// Checks the model as nnvet_check does. The model must outlive the result.
nnvet_shapes *nnvet_shapes_new(const nnvet_model *model, const nnvet_options *options);
void nnvet_shapes_free(nnvet_shapes *shapes);
// Has the verdict and the conditions.
const nnvet_report *nnvet_shapes_report(const nnvet_shapes *shapes);
// Returns NULL past the last tensor.
const nnvet_tensor *nnvet_shapes_tensor(const nnvet_shapes *shapes, size_t index);
// Returns false if writing failed.
bool nnvet_shapes_write(const nnvet_shapes *shapes, const char *file, nnvet_format format,
                        FILE *out);

// Both draw one model with its findings, from its reports: one for each target, and at least one.
// The first gives a page that needs no other file, and the second a graph for Graphviz. They return
// false if writing failed or memory ran out.
bool nnvet_write_html(const nnvet_report *const *reports, size_t count, const char *file,
                      FILE *out);
bool nnvet_write_dot(const nnvet_report *const *reports, size_t count, const char *file, FILE *out);

// One SARIF 2.1.0 log for any number of models, within the limits of GitHub's code scanning. One
// thread uses it at a time.
typedef struct nnvet_sarif nnvet_sarif;

// Starts the log. `out` must stay open until it is finished.
nnvet_sarif *nnvet_sarif_new(FILE *out);
// Takes one model's reports, one for each target and at least one; a finding that they share
// becomes one result. They are not needed afterwards. Returns false if writing failed or memory ran
// out.
bool nnvet_sarif_add(nnvet_sarif *sarif, const nnvet_report *const *reports, size_t count,
                     const char *file);
// Prints the log; call it once. Returns false if writing failed or memory has run out, and then
// what it has printed is no whole JSON.
bool nnvet_sarif_finish(nnvet_sarif *sarif);
// Counts the results that a finished log had no room for. The log says so too.
size_t nnvet_sarif_overflow(const nnvet_sarif *sarif);
void nnvet_sarif_free(nnvet_sarif *sarif);

// Prints the operators, oldest release, resolver, TOSA profile and memory that a model needs.
// Returns false if it has no graph, or if writing failed. errno is E2BIG if checking it would pass
// a limit.
bool nnvet_model_write_needs(const nnvet_model *model, const char *file, nnvet_format format,
                             FILE *out);
// Does the same at the sizes that the options give. errno is EINVAL if nnvet_check refuses those.
bool nnvet_model_write_needs_at(const nnvet_model *model, const nnvet_options *options,
                                const char *file, nnvet_format format, FILE *out);

// The same in two steps, for a caller that wants several formats. The model must outlive the
// result.
typedef struct nnvet_needs nnvet_needs;

nnvet_needs *nnvet_needs_new(const nnvet_model *model, const nnvet_options *options);
void nnvet_needs_free(nnvet_needs *needs);
bool nnvet_needs_write(const nnvet_needs *needs, const char *file, nnvet_format format, FILE *out);

// The manual, printed from the tables that the checks use. Test `out` for write errors.

// Explains a rule, by its name or by its code from the firmware gate, or an operator's operands,
// types and options. Returns false if there is none.
bool nnvet_write_explanation(const char *name, FILE *out);
void nnvet_write_rules(FILE *out);
// Only those of the options' target, if they have one.
void nnvet_write_rules_for(const nnvet_options *options, FILE *out);
// The range of a target's releases, with no line end. Returns false if it has none.
bool nnvet_write_releases(const char *target, FILE *out);
// A table in Markdown.
void nnvet_write_operators(FILE *out);
void nnvet_write_targets(FILE *out);

// A capture is a stream into memory, for a caller that wants what these functions print as a
// string. One thread uses it at a time.
typedef struct nnvet_capture nnvet_capture;

nnvet_capture *nnvet_capture_new(void);
void nnvet_capture_free(nnvet_capture *capture);
// The caller does not close it.
FILE *nnvet_capture_stream(const nnvet_capture *capture);
// All that has been printed, with a terminator, until more is. Returns NULL if memory ran out.
const char *nnvet_capture_text(nnvet_capture *capture);

// Prints text from outside, such as a path, so that it cannot steer a terminal.
void nnvet_write_escaped(const char *text, FILE *out);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
