from differential.generators import constant, generates, sizes, value


@generates("RFFT2D")
def rfft2d(rng, operator):
    x = value("x", "f32", sizes(rng, rng.randint(2, 5), most=5))
    lengths = constant("lengths", "i32", [2 ** rng.randint(0, 4), 2 ** rng.randint(0, 4)])
    return f"%y:c64[] = {operator} {x}, {lengths}"


@generates("AudioSpectrogram")
def audio_spectrogram(rng, operator):
    x = value("x", "f32", [rng.randint(1, 40), rng.randint(1, 2)])
    options = f"window_size={rng.randint(2, 17)} stride={rng.randint(1, 9)}"
    squared = rng.choice(["false", "true"])
    return f'%y:f32[] = custom "{operator}" {x} {options} magnitude_squared={squared}'


@generates("Mfcc")
def mfcc(rng, operator):
    x = value("x", "f32", [*sizes(rng, 2), rng.choice([2, 9, 33])])
    rate = constant("rate", "i32", [rng.choice([8000, 16000])], rng.choice([[], [1]]))
    channels = rng.randint(1, 12)
    options = [
        f"lower_frequency_limit={rng.choice([0, 20])} upper_frequency_limit=4000",
        f"filterbank_channel_count={channels} dct_coefficient_count={rng.randint(1, channels)}",
    ]
    return f'%y:f32[] = custom "{operator}" {x}, {rate} {" ".join(options)}'


@generates(
    "aeq.hadamard_rotation",
    dynamic=True,
    stricter={
        "type": "the kernel takes the result's bytes, and an i32 input's, for floats",
        "type@all-types": "the kernel accepts i32, but rotates its bytes as floats",
        "rank": "the kernel reads a second size past the end of the shape",
        "attr": "a negative size rotates nothing",
    },
)
def hadamard_rotation(rng, operator):
    size = 2 ** rng.randint(0, 7)
    shape = [*sizes(rng, rng.randint(1, 2)), size * rng.randint(1, 2)]
    options = f"hadamard_size={size} random_binary_vector={rng.choices([-1, 1], k=size)}"
    return f'{value("y", "f32", shape)} = custom "{operator}" {value("x", "f32", shape)} {options}'
