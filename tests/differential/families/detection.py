from differential.generators import constant, generates, value


@generates("NON_MAX_SUPPRESSION_V4", "NON_MAX_SUPPRESSION_V5")
def non_max_suppression(rng, operator):
    count = rng.randint(0, 6)
    inputs = [
        value("boxes", "f32", [count, 4]),
        value("scores", "f32", [count]),
        constant("most", "i32", [rng.randint(0, 8)], []),
        constant("iou", "f32", [0.5], []),
        constant("least", "f32", [0.1], []),
    ]
    results = ["%indices:i32[]", "%count:i32[]"]
    if operator.endswith("V5"):
        inputs.append(constant("sigma", "f32", [rng.choice([0.0, 0.5])], []))
        results.insert(1, "%kept:f32[]")
    return f"{', '.join(results)} = {operator} {', '.join(inputs)}"


@generates(
    "TFLite_Detection_PostProcess",
    stricter={
        "type": "with u8 boxes, the kernel takes the anchors' bytes for u8",
        "quantization": "the kernel takes a missing scale as 0, so all boxes or scores are 0",
        "attr": "regular suppression writes its detections past the end of empty results",
    },
)
def post_process(rng, operator):
    def operand(label, element, shape, *properties):
        return value(label, element, shape, *properties, "scale=0.05" if element == "u8" else "")

    boxes, classes = rng.randint(1, 6), rng.randint(1, 4)
    box_type, score_type = rng.choices(["f32", "u8"], k=2)
    inputs = [
        operand("encodings", box_type, [1, boxes, rng.choice([4, 4, 6])]),
        operand("predictions", score_type, [1, boxes, classes + rng.randint(0, 1)]),
        operand("anchors", box_type, [boxes, 4], "const"),
    ]
    options = [
        f"max_detections={rng.randint(1, 5)} max_classes_per_detection={rng.randint(1, 2)}",
        f"num_classes={classes} nms_score_threshold=0.01 nms_iou_threshold=0.6",
        "y_scale=10.0 x_scale=10.0 h_scale=5.0 w_scale=5.0",
        rng.choice(["", "use_regular_nms=false", "use_regular_nms=true detections_per_class=3"]),
    ]
    results = "%boxes:f32[], %classes:f32[], %scores:f32[], %count:f32[]"
    return f'{results} = custom "{operator}" {", ".join(inputs)} {" ".join(options)}'
