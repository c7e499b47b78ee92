"""Verdicts agree with ONNX Runtime on structures that a single mistake seldom gives."""

import random

import pytest
from onnx import TensorProto, helper, printer

from judges.onnx_feeds import feeds_for
from support.command import summaries
from support.onnx_verdicts import MISSED, STRICTER, hear_both

MODELS_PER_ROUND = 75
MEMBER = 6


def model_of(node, shape, version, element=TensorProto.FLOAT):
    x = helper.make_tensor_value_info("x", element, shape)
    outputs = [helper.make_empty_tensor_value_info(name) for name in node.output]
    imports = [helper.make_opsetid(node.domain, version)]
    graph = helper.make_graph([node], "graph", [x], outputs)
    return helper.make_model(graph, opset_imports=imports, ir_version=10)


def forward_link(rng, position, count):
    """A link backward may make a cycle that only some data enters, so a run would not show it."""
    return rng.randrange(position + 1, count + (rng.random() < 0.1))


def old_forest(rng):
    rows = []
    for tree in rng.sample(range(4), rng.randint(1, 2)):
        count = rng.randint(1, 6)
        ids = rng.sample(range(count), count) if rng.random() < 0.5 else list(range(count))
        ids.append(count)
        for position in range(count):
            is_leaf = position == count - 1 or rng.random() < 0.3
            links = [0 if is_leaf else ids[forward_link(rng, position, count)] for _ in range(2)]
            own = ids[position] if rng.random() < 0.97 else 0
            rows.append((tree, own, "LEAF" if is_leaf else "BRANCH_LEQ", *links))
    trees, ids, modes, true_ids, false_ids = zip(*rows, strict=True)
    weighted = rng.randrange(len(rows))
    node = helper.make_node(
        "TreeEnsembleRegressor",
        ["x"],
        ["y"],
        domain="ai.onnx.ml",
        n_targets=1,
        nodes_treeids=trees,
        nodes_nodeids=ids,
        nodes_modes=modes,
        nodes_truenodeids=true_ids,
        nodes_falsenodeids=false_ids,
        nodes_featureids=[0] * len(rows),
        nodes_values=[0.0] * len(rows),
        target_treeids=[trees[weighted]],
        target_nodeids=[ids[weighted] + (rng.random() < 0.2)],
        target_ids=[0],
        target_weights=[1.0],
    )
    return model_of(node, [2, 3], 3)


def forest(rng):
    count = rng.randint(1, 5)
    branches = {}
    for side in "true", "false":
        branches[f"nodes_{side}nodeids"] = [rng.randrange(count) for _ in range(count)]
        branches[f"nodes_{side}leafs"] = [int(rng.random() < 0.7) for _ in range(count)]
    modes = [rng.choice([0, 4, MEMBER]) for _ in range(count)]
    members = [1.0, 2.0, float("nan")] * max(modes.count(MEMBER), 1)
    node = helper.make_node(
        "TreeEnsemble",
        ["x"],
        ["y"],
        domain="ai.onnx.ml",
        n_targets=1,
        tree_roots=[rng.randrange(count) for _ in range(rng.randint(1, 2))],
        nodes_featureids=[0] * count,
        nodes_modes=helper.make_tensor("modes", TensorProto.UINT8, [count], modes),
        nodes_splits=helper.make_tensor("splits", TensorProto.FLOAT, [count], [0] * count),
        membership_values=helper.make_tensor("sets", TensorProto.FLOAT, [len(members)], members),
        leaf_targetids=[0] * count,
        leaf_weights=helper.make_tensor("weights", TensorProto.FLOAT, [count], [1] * count),
        **branches,
    )
    return model_of(node, [2, 3], 5)


def ngram_pool(rng):
    counts = [rng.randint(0, 3) for _ in range(3)]
    counts[0] += 1
    words = [rng.randrange(3) for size, count in enumerate(counts, 1) for _ in range(size * count)]
    pool = rng.choice([{"pool_int64s": words}, {"pool_strings": list(map(str, words))}])
    least = rng.randint(1, 3)
    node = helper.make_node(
        "TfIdfVectorizer",
        ["x"],
        ["y"],
        mode="TF",
        min_gram_length=least,
        max_gram_length=rng.randint(least, 3),
        max_skip_count=0,
        ngram_counts=[0, counts[0], counts[0] + 2 * counts[1]],
        ngram_indexes=range(sum(counts)),
        **pool,
    )
    return model_of(
        node, [4], 9, TensorProto.INT64 if "pool_int64s" in pool else TensorProto.STRING
    )


def sparse_pool(rng):
    """Its window may be shorter than its stride."""
    axes = rng.randint(1, 3)
    operator = rng.choice(["MaxPool", "AveragePool", "LpPool"])
    version = rng.choice([7, 11, 18, 19, 22])
    options = {"ceil_mode": 1} if version >= 18 and rng.random() < 0.2 else {}
    is_new_maximum = operator == "MaxPool" and version > 7
    if is_new_maximum and rng.random() < 0.2:
        options["storage_order"] = 1
    node = helper.make_node(
        operator,
        ["x"],
        ["y", "indices"] if is_new_maximum and rng.random() < 0.2 else ["y"],
        auto_pad=rng.choice(["SAME_UPPER", "SAME_LOWER"]),
        kernel_shape=[rng.randint(1, 2) for _ in range(axes)],
        strides=[rng.randint(1, 4) for _ in range(axes)],
        **options,
    )
    shape = [1, rng.choice([1, 3, 16]), *(rng.randint(1, 8) for _ in range(axes))]
    return model_of(node, shape, version)


@pytest.mark.parametrize("generate", [old_forest, forest, ngram_pool, sparse_pool])
def test_agrees_with_the_runtime(generate, tmp_path, request):
    rng = random.Random(request.config.option.seed)
    models = [generate(rng) for _ in range(MODELS_PER_ROUND * (request.config.option.rounds or 2))]
    hearings = [pair[1] for pair in hear_both(models, list(map(feeds_for, models)), tmp_path)]
    problems = [
        f"{hearing.answer} {summaries(hearing.report)}\n{printer.to_text(model.graph)}"
        for model, hearing in zip(models, hearings, strict=True)
        if hearing.outcome in (MISSED, STRICTER)
    ]
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)
    assert {hearing.outcome for hearing in hearings} == {"both accept", "both refuse"}
