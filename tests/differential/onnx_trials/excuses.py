"""The kinds of disagreement that are allowed, each with its reason."""

import re

from support.command import errors
from support.onnx_verdicts import MISSED

# A judge refuses the model, and nnvet does not. Each pattern is searched in the operator's name
# followed by the judge's words.
MISSES = {
    "the machine lacks a locale": ["^StringNormalizer .*locale"],
    "a type does not say how long a sequence that is fed is": ["^Sequence.*Invalid sequence index"],
    "a loop's iterations are not followed": ["^Loop run: .*Inconsistent shape in loop output"],
    "the checker takes an open size for a wrong one": [
        r"^Resize .*elements of input 'sizes' \(0\)",
        "^STFT load: .*window input must have rank",
        "^StringNormalizer .*must have either",
        "^Pad .*Pads has incorrect number of values",
    ],
    "only the checker refuses it": [
        "^STFT check: .*rank 3",
        "^(If|Loop) check: .*outputs has unsupported type seq",
        "^TopK check: .*single positive",
        "^Pad check: .*ParseData type mismatch",
    ],
    "the checker refuses what the operator's schema allows": [
        # Its body has an exponent and an epsilon of f32, whatever the input's type.
        r"^MeanVarianceNormalization check: .*\(op_type:(Add|Pow)\): [BY] has inconsistent type",
        # It counts the classes by the intercepts, which are optional.
        r"^LinearClassifier check: .*differ in dimension 1: \(0\)",
    ],
    "the fault is in a function body that the runtime inlines": [
        r"^Attention unsupported: .*Pad\(",
        "^(CausalConvWithState|Range) unsupported",
        "^LinearAttention load: .*forbids",
        "^MeanVarianceNormalization .*for a Constant node",
        "^Range .*number of inferred and declared dimensions",
    ],
    "the kernel takes an allowzero other than 1 for 0, and the checker for 1": [
        r"^Reshape run: .*Input shape:\{0,"
    ],
    "the optimizer may drop a Cast to the same type": [
        "^Cast(Like)? load: .*saturate is only used"
    ],
}

# nnvet refuses the model, and no judge does. Each pattern is searched in a finding, whose fault
# the standard's text states.
FAULTS = {
    "a word is none of those that the standard lists": [r'/attr: \w+ is "\w+", expected'],
    "the standard gives the operand's rank": [
        "^(Attention|CenterCropPad|Compress|ConstantOfShape|Expand)/rank",
        "^(MeanVarianceNormalization|SplitToSequence)/rank",
        "^(NonMaxSuppression|Sequence(At|Erase|Insert))/scalar",
    ],
    "a count, a size or a norm is below its least": [
        "^(AffineGrid|Attention|CenterCropPad|MelWeightMatrix|Resize)/value: .* at least",
        "^(Conv|GlobalLpPool|LpPool|Multinomial|RoiAlign)/attr: .* at least",
    ],
    "the standard gives the attribute's values": [
        "^(Attention|GRU|LSTM|RNN)/attr: (softmax_precision|qk_matmul_output_mode|clip)",
        "^Range/attr: stash_type",
        "^ReverseSequence/attr",
        "^TreeEnsemble/attr: .* of nodes_modes",
        "^RMSNormalization/attr: stash_type",
        "^RotaryEmbedding/heads: .* even",
    ],
    "the runtime skips or stretches what does not fit": [
        "^(CenterCropPad|Imputer|LinearRegressor)/list-length",
        "^(NegativeLogLikelihood|SoftmaxCrossEntropy)Loss/(operand|parameter)-shape",
        "^(Attention|PRelu)/broadcast",
        "^GatherND/operand-shape",
        r"^Attention/heads: V\[1\] is 1,",
        r"^Attention/operand-shape: [KV]\[[01]\]",
    ],
    "an open size is taken to be at least 1": [
        r"^Reshape/element-count: shape is \[[\d,]*\b0\b.* data \[.*[a-z]",
        r"^Split/split-sizes: split adds up to 0, but input\[\d\] is [a-z]",
    ],
    "the result is empty or undefined": [
        "Pool/window",
        "^Range/value: delta is 0",
        "^(Hardmax|LogSoftmax|Softmax)/axis",
    ],
    "the node has the list for another type of input": [
        "^DictVectorizer/alternatives",
        "^OneHotEncoder/type",
    ],
}

# With open sizes or fed contents, the checker finds a few faults of these that nnvet does not.
NEED_FIXED_SIZES = {
    "CausalConvWithState",
    "Col2Im",
    "DFT",
    "LinearAttention",
    "Resize",
    "STFT",
    "Upsample",
}


def reason_among(kinds, text):
    fitting = (kind for kind, patterns in kinds.items() if re.search("|".join(patterns), text))
    return next(fitting, None)


def excuse_for(operator, hearing, has_kernel):
    """Returns why a miss or a stricter verdict is allowed, or None."""
    if hearing.outcome == MISSED:
        return reason_among(MISSES, f"{operator} {hearing.answer}")
    findings = [f"{finding['rule']}: {finding['message']}" for finding in errors(hearing.report)]
    reasons = [reason_among(FAULTS, finding) for finding in findings]
    if all(reasons):
        return reasons[0]
    return None if has_kernel else "the runtime has no kernel that could show the fault"
