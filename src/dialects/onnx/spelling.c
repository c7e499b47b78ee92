// Finds the operator that a misspelled name is meant for.
#include "base/edit_distance.h"
#include "check/overlay.h"
#include "dialects/onnx/dialect.h"

const Op *onnx_similar_op(const Checker *checker, const Opcode *opcode) {
  enum { LETTERS_PER_SLIP = 4, MOST_SLIPS = 2 };
  Text name = opcode->name;
  if (name.length > LONGEST_SPELLING || !lists_more_findings(checker)) {
    return NULL;
  }
  size_t slips =
      name.length / LETTERS_PER_SLIP < MOST_SLIPS ? name.length / LETTERS_PER_SLIP : MOST_SLIPS;
  // Of two that are as near, the one in the node's own domain wins.
  size_t least = 2 * slips + 2;
  const Op *nearest = NULL;
  for (const Op *const *const *family = onnx_dialect.families; *family; family++) {
    for (const Op *const *op = *family; *op; op++) {
      Text other = op_bare_name(*op);
      bool is_near = other.length <= name.length + slips && name.length <= other.length + slips;
      bool is_foreign = !text_is(opcode->domain, op_domain_name(*op));
      size_t cost = is_near ? 2 * edit_distance(other, name) + is_foreign : least;
      if (cost < least && !(*op)->stands_for_calls && (is_foreign || !text_equal(other, name))) {
        least = cost;
        nearest = *op;
      }
    }
  }
  return nearest;
}
