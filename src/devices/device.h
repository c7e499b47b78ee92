// Device describes an accelerator as rows of constraints, which docs/device-files.md explains.
#ifndef NNVET_DEVICES_DEVICE_H
#define NNVET_DEVICES_DEVICE_H

#include <jansson.h>

#include "devices/expression/expression.h"
#include "loading/user_json.h"
#include "ops/target.h"

// Consequence says what a row does to a node that breaks it.
typedef enum {
  LEAVES_ON_CPU,
  REFUSES_MODEL,
  FOLDS_NODE,       // such a row has no `require`, and applies whenever its `when` holds
  REFUSES_IF_TAKEN, // the compiler fails after it has taken the node
  REFUSES_IF_LEFT,  // the CPU's kernel fails
  MARKS_RESULTS,    // has no `require` either
  TOLERATES_FAULT,  // nor has this, whose rule is one of the check's
} Consequence;

enum { CONSEQUENCE_COUNT = TOLERATES_FAULT + 1 };

static inline bool lacks_requirement(Consequence consequence) {
  return consequence == FOLDS_NODE || consequence == MARKS_RESULTS ||
         consequence == TOLERATES_FAULT;
}

// Phrase is a stretch of a row's own message: words, and then a value or NULL.
typedef struct {
  Text words;
  const Expression *value;
} Phrase;

typedef struct {
  Rule rule;
  Rule required_rule; // the same as an error, for a user who needs each node on the device
  Consequence consequence;
  Vector operators; // uint32_t: places among the section's operators
  bool excepts;     // it is for the device's other operators
  bool is_for_any;  // with `excepts`: also for those that the device lacks
  // Each may be NULL.
  const Expression *each;
  const Expression *when;
  const Expression *require;
  Vector message; // Phrase; empty if the breach words itself
} Constraint;

// Stage says when a runtime meets a fault that a check has found.
typedef enum { AT_LOAD, AT_ALLOCATE, AT_INVOKE, AS_CRASH, IN_SILENCE } Stage;

// Section is what a device does with one format.
typedef struct {
  const Dialect *dialect;
  const Target *target;     // that the model is checked for
  bool delegates;           // the target's delegate has the last word on what it leaves
  Names operators;          // those that the device has come first, and then others that rows name
  Names customs;            // the places of the custom ones among them, by name without the prefix
  uint32_t operator_count;  // of those that it has
  uint32_t most_partitions; // in a subgraph, or 0 for any number
  bool has_cpu;             // otherwise a node that it does not take fails the model
  bool drops_unused;        // nodes that no output depends on
  const Expression *unread; // the inputs that a node on the device does without, or NULL
  bool folds_only_whole;    // folded nodes return to the CPU if any other node is there
  unsigned refusing_stages; // a bit for each Stage
  Vector tolerated;         // const char *: rules whose faults do not fail the model
  Vector constraints;
  uint32_t definition_count;
} Section;

enum { MOST_SECTIONS = 2, LONGEST_DEVICE_NAME = 31, LONGEST_DEVICE_FILE = 1 << 20 };

typedef struct {
  json_t *document; // holds the strings
  const char *name;
  const char *summary;
  Section sections[MOST_SECTIONS];
  uint32_t section_count;
} Device;

// Fills in a device from its document (reading.c). With `checks_names` it also holds the names of
// operators, operands and options against the format, which takes longer.
bool read_device(Device *self, Arena *arena, bool checks_names, Mistake *mistake);
// Returns NULL if the device does not read the format.
const Section *device_section(const Device *self, const Dialect *dialect);
// Returns its place among the section's operators, or NO_INDEX.
uint32_t operator_place(const Section *section, const Opcode *opcode);
// Takes a place among the section's operators, or NO_INDEX.
bool constraint_covers(const Section *section, const Constraint *constraint, uint32_t op);

// Device files (files.c).

// Takes a built-in device's name, or a path. The device must be released even after a failure.
bool open_device(Device *self, const char *name_or_path, Arena *arena, Complaint *complaint);
void release_device(Device *self);
// Prints it as a device file. Returns false if memory ran out.
bool write_device(FILE *out, const Device *self);

// The devices that come with nnvet (built_in.c).

// Returns each name in turn, and then NULL.
const char *built_in_name(size_t index);
// Whether it has other rows than the one before.
bool starts_family(size_t index);
// Returns NULL if memory ran out.
json_t *built_in_document(size_t index);
// Takes the text of one (sound_json.c). Returns NULL if memory ran out.
json_t *read_sound_json(const char *text);
// Adds XNNPACK's operators and constraints to a section (xnnpack_rows.c). Returns false if memory
// ran out.
bool add_xnnpack_rows(json_t *section);

#endif
