// What the optimizer makes of QuantizeLinear and DequantizeLinear.
#ifndef NNVET_TARGETS_ORT_OPTIMIZER_QUANTIZED_H
#define NNVET_TARGETS_ORT_OPTIMIZER_QUANTIZED_H

#include "targets/ort/optimizer/neighbours.h"

enum { SCALE = 1, ZERO_POINT };
// It brought output_dtype.
enum { FIRST_TYPED_OPSET = 21 };

// Pairs of i8 (signed_pairs.c).

// Returns 0 unless it is a constant of one element.
TypeSet zero_point_type(const Scan *scan, const Node *node);
// Whether the node is the QuantizeLinear of a pair that becomes u8.
bool starts_signed_pair(const Scan *scan, const Node *node);
// Whether the optimizer adds such a pair after each node that only moves this one's result.
bool is_signed_dequantizer(const Scan *scan, const Node *node);
void check_signed_pairs(const Scan *scan);

// Groups of nodes that become one (quantized_groups.c).

// Whether the node works on quantized numbers as it is.
bool only_selects(const Node *node);
// Whether it drops these two, which stand between two others that it can make one pair of.
bool is_requantized(const Scan *scan, const Node *dequantizer, const Node *quantizer);
// Whether it joins a node with the DequantizeLinear nodes before it, and with the node after it.
bool is_joined_group(const Scan *scan, const Node *node, const Node *after);
// Checks a QuantizeLinear that follows a pool of whole images.
void check_mean_scales(Check *c, const Scan *scan);

#endif
