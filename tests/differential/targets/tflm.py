"""Models that only TFLite Micro runs, and the disagreements with it that are no fault."""

import re

from builders.schema import pack
from builders.text import build
from differential.generators import constant, load_generators, quantized, sizes, value
from differential.trials import with_computed_shapes
from judges import comparison
from judges.judge import judge
from support.command import errors, is_silent_fault, run

EFFORT = 1, 4
MOST_DRAWS = 200
SCHEMA_TYPES = {"f32": 0, "i32": 2, "i16": 7}


def model(results, operator, inputs, **options):
    labels = ", ".join(result.split(":")[0] for result in results)
    code = operator if operator.isupper() and operator not in CUSTOM else f'custom "{operator}"'
    settings = " ".join(f"{name}={setting}" for name, setting in options.items())
    return f"{' '.join(results)} = {code} {', '.join(inputs)} {settings}\noutput {labels}"


def transform(rng, operator):
    element = rng.choice(list(SCHEMA_TYPES))
    outer, length = sizes(rng, rng.randint(0, 2)), rng.choice([8, 16, 32])
    given, made = (length - rng.randint(0, 3), length + 2)
    if operator == "SignalIrfft":
        given, made = length + 2, length
    x, y = value("x", element, [*outer, given]), value("y", element, [*outer, made])
    return model([y], operator, [x], T=SCHEMA_TYPES[element], fft_length=length)


def stream(rng, operator):
    outer, step, frames = sizes(rng, rng.randint(0, 2)), rng.randint(1, 4), rng.randint(1, 3)
    size = step + rng.randint(0, 4)
    samples, framed = [*outer, frames * step], [*outer, frames, size]
    if operator == "SignalDelay":
        x, y = value("x", "i16", samples), value("y", "i16", samples)
        return model([y], operator, [x], delay_length=size)
    if operator == "SignalFramer":
        results = [value("y", "i16", framed), value("valid", "bool")]
        x = value("x", "i16", samples)
        return model(results, operator, [x], frame_size=size, frame_step=step, prefill="true")
    if operator == "SignalWindow":
        inputs = [value("x", "i16", framed), value("w", "i16", [size], "const")]
        return model([value("y", "i16", framed)], operator, inputs, shift=12)
    element = rng.choice(["f32", "i16"])
    x, y = value("x", element, framed), value("y", element, samples)
    return model([y], operator, [x], T=SCHEMA_TYPES[element], frame_step=step)


def stacker(rng, operator):
    channels, left, right = sizes(rng, 3)
    results = [value("y", "i16", [channels * (left + right + 1)]), value("valid", "bool")]
    options = {"stacker_left_context": left, "stacker_right_context": right, "stacker_step": 1}
    return model(
        results, operator, [value("x", "i16", [channels])], num_channels=channels, **options
    )


def filter_bank(rng, operator):
    channels = rng.randint(1, 4)
    starts = list(range(0, 2 * channels + 1, 2))
    inputs = [
        value("x", "u32", [2 * channels + 2]),
        *(value(label, "i16", [2 * channels + 2], "const") for label in ("w", "u")),
        *(constant(label, "i16", starts) for label in ("starts", "weight_starts")),
        constant("widths", "i16", [2] * len(starts)),
    ]
    return model([value("y", "u64", [channels])], operator, inputs, num_channels=channels)


def channelwise(rng, operator):
    count = rng.randint(2, 6)

    def vector(label, element):
        return value(label, element, [count])

    x, y, noise, bits = (
        vector("x", "u32"),
        vector("y", "u32"),
        vector("n", "u32"),
        value("b", "i32"),
    )
    smoothing = ["alternate_one_minus_smoothing", "alternate_smoothing", "clamping"]
    smoothing += ["min_signal_remaining", "one_minus_smoothing", "smoothing", "smoothing_bits"]
    subtraction = dict.fromkeys([*smoothing, "spectral_subtraction_bits"], 1)
    results, inputs, options = {
        "SignalEnergy": (
            [y],
            [value("x", "i16", [2 * count])],
            {"start_index": 1, "end_index": count},
        ),
        "SignalFftAutoScale": ([vector("y", "i16"), bits], [vector("x", "i16")], {}),
        "SignalFilterBankLog": (
            [vector("y", "i16")],
            [x],
            {"input_correction_bits": 3, "output_scale": 64},
        ),
        "SignalFilterBankSpectralSubtraction": (
            [y, noise],
            [x],
            subtraction | {"num_channels": count},
        ),
        "SignalFilterBankSquareRoot": ([y], [vector("x", "u64"), bits], {}),
        "SignalPCAN": ([y], [x, noise, value("gains", "i16", [125], "const")], {"snr_shift": 6}),
    }[operator]
    return model(results, operator, inputs, **options)


def circular_buffer(rng, operator):
    slots, height, depth = sizes(rng, 3)
    x, y = value("x", "i8", [1, 1, height, depth]), value("y", "i8", [1, slots, height, depth])
    return model([y], operator, [x], cycles_max=1)


def decode(rng, operator):
    element, width = rng.choice([("i8", 1), ("i16", 2), ("f32", 4)])
    bits, count = rng.randint(1, 4), 8 * rng.randint(1, 4)
    header = [0, 1, 0, 0, 1, bits, 1 << bits] + [0] * 9
    inputs = [
        constant("indices", "u8", [rng.randrange(256) for _ in range(count * bits // 8)]),
        constant("table", "u8", header + [1] * (width << bits)),
    ]
    return model([value("y", element, [count])], operator, inputs)


def plain_lstm(rng, _):
    x_type, w_type, b_type, c_type = rng.choice(
        [["f32"] * 4, ["i8", "i8", "i32", "i16"], ["i16", "i8", "i64", "i16"]]
    )
    batch, steps, features, cells = sizes(rng, 4)

    def operand(label, element, shape, storage="", step=2**-7):
        return value(label, element, shape, storage, f"scale={step}" * (element != "f32"))

    inputs = [
        operand("x", x_type, [batch, steps, features]),
        *(operand(f"w{gate}", w_type, [cells, features], "const") for gate in range(4)),
        *(operand(f"r{gate}", w_type, [cells, cells], "const") for gate in range(4)),
        *"___",
        *(operand(f"b{gate}", b_type, [cells], "const", 2**-14) for gate in range(4)),
        *"__",
        operand("h", x_type, [batch, cells], "variable"),
        operand("c", c_type, [batch, cells], "variable", 2**-11),
        *"____",
    ]
    y = operand("y", x_type, [batch, steps, cells])
    return model([y], "UNIDIRECTIONAL_SEQUENCE_LSTM", inputs, fused_activation_function="TANH")


def wider_types(rng, _):
    """Kernels that take a type which LiteRT's do not."""
    operator, element = rng.choice(
        [("ADD_N", "i8"), ("CUMSUM", "i8"), ("SQUARED_DIFFERENCE", "i16"), ("ZEROS_LIKE", "i8")]
    )
    shape, parameters = sizes(rng, rng.randint(1, 4)), quantized(rng, element)
    x, other, y = (value(label, element, shape, parameters) for label in "xzy")
    extra = {"CUMSUM": [constant("axis", "i32", [0], [])], "ZEROS_LIKE": []}
    return model([y], operator, [x, *extra.get(operator, [other])])


def runnable(rng, operator):
    """Draws from LiteRT's generator until the runtime takes a model, so that it gets mutants."""
    for _ in range(MOST_DRAWS):
        text = load_generators()[operator].write(rng, operator)
        plausible = set(re.findall(r":(\w+)\[", text)) <= {"f32", "i8", "i16", "i32"}
        if plausible and judge(pack(with_computed_shapes(build(text))), runtime="tflm").runs:
            break
    return text


CUSTOM = {
    "CIRCULAR_BUFFER": circular_buffer,
    "SignalDelay": stream,
    "SignalEnergy": channelwise,
    "SignalFftAutoScale": channelwise,
    "SignalFilterBank": filter_bank,
    "SignalFilterBankLog": channelwise,
    "SignalFilterBankSpectralSubtraction": channelwise,
    "SignalFilterBankSquareRoot": channelwise,
    "SignalFramer": stream,
    "SignalIrfft": transform,
    "SignalOverlapAdd": stream,
    "SignalPCAN": channelwise,
    "SignalRfft": transform,
    "SignalStacker": stacker,
    "SignalWindow": stream,
    "TFLM_DECODE": decode,
}
# LiteRT's generators seldom give these the types and constants that TFLite Micro needs.
NARROW = [
    "ARG_MAX",
    "ARG_MIN",
    "BATCH_TO_SPACE_ND",
    "CAST",
    "EXPAND_DIMS",
    "FILL",
    "GATHER",
    "GATHER_ND",
    "MIRROR_PAD",
    "NEG",
    "PADV2",
    "REDUCE_MIN",
    "STRIDED_SLICE",
    "TRANSPOSE",
]
GENERATORS = CUSTOM | dict.fromkeys(NARROW, runnable)
GENERATORS |= {"plain_lstm": plain_lstm, "wider_types": wider_types}


def excuse(outcome, trial, report):
    """Each of these depends on the values that are fed, or on the wheel and not on the runtime."""
    text = run("show", "-", input=trial.content).stdout.decode()
    if outcome == comparison.FALSE_ALARM and all(map(is_silent, errors(report))):
        return "these inputs, or this layout of memory, do not show the fault"
    if outcome == comparison.FALSE_ALARM and all(f["graph"] for f in errors(report)):
        return "the faulty graph is not called with these inputs"
    if outcome == comparison.MISSED and "object has no attribute" in trial.ruling.message:
        return "the wheel's Python layer stumbles before the runtime is asked"
    if outcome == comparison.MISSED and trial.ruling.crashed and re.search(r":bf16\S* = ", text):
        return "the wheel's Python layer crashes on a bf16 output"
    if outcome == comparison.MISSED and re.search(r"cycles_max=(?!1\b)", text):
        return "CIRCULAR_BUFFER ends a run early by design, until its cycles are over"
    if outcome == comparison.WRONG_AND_MISSED and re.search(r"input %\w+:(i4|u16)\[", text):
        return "the wheel's Python layer cannot feed this type"
    if outcome == comparison.WRONG_AND_MISSED and re.search(r":i32\S* = .*_type=i64", text):
        return "the numbers are right, in the declared type, which LiteRT replaces"
    if outcome == comparison.MISSED and "only defined for positive values" in trial.ruling.message:
        return "whether RSQRT meets a negative number depends on the inputs"
    if outcome == comparison.MISSED and "ValidateBoxes" in trial.ruling.message:
        return "whether decoded boxes overflow depends on the inputs"
    if outcome == comparison.FALSE_ALARM and all(map(ignores_slice_option, errors(report))):
        return "the slice has the same elements with the ignored option and without"
    if outcome == comparison.WRONG_AND_MISSED and "/zero-point-range" in str(report["diagnostics"]):
        return "each runtime truncates such a zero point in its own way, and nnvet warns"
    if outcome == comparison.WRONG_AND_MISSED and "TFLite_Detection_PostProcess" in text:
        return "rows beyond the number of detections are left unwritten"
    if outcome == comparison.WRONG_AND_MISSED and re.search(r"i16.* = RSQRT", text):
        return "LiteRT's table for int16 is the coarser of the two"
    return excuse_outputs(trial, text) if outcome == comparison.WRONG_AND_MISSED else None


def excuse_outputs(trial, text):
    if re.search(r":(i4|bf16)\S* = ", text):
        return "the wheel's Python layer cannot return this type"
    if trial.mutant.change.endswith(("times 1000000000", "times 1e-09")):
        return "the runtimes overflow differently at such a scale"
    if trial.mutant.kind == "rank" and "= WHILE" in text:
        return "LiteRT resizes the body to its argument, and tflm copies the bytes"
    if re.search(r"\[(\d+,)*0(,\d+)*\].*\n(.*\n)*.* = SUM", text):
        return "the runtimes differ on a quantized sum of nothing"
    return None


def ignores_slice_option(finding):
    return finding["rule"] == "STRIDED_SLICE/unsupported-option"


def is_silent(finding):
    """A kernel that does not compare its operands' types reads their bytes as the first one's."""
    return is_silent_fault(finding) or finding["rule"].endswith(("/type", "/result-type"))
