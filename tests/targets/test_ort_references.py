"""An attribute that refers to a function's caller is unknown, and stands for no default."""

import pytest

from support.command import check, errors

GRAMS = "TfIdfVectorizer@9 %x:i64[2] mode=TF max_skip_count=0 ngram_indexes=[0,1,2]"
TREE = (
    "TreeEnsembleClassifier@3 %x:f32[1,2] nodes_treeids=[0] nodes_nodeids=[0] nodes_featureids=[0] "
    'nodes_modes=["LEAF"] nodes_values=[0] nodes_truenodeids=[0] nodes_falsenodeids=[0]'
)


@pytest.mark.parametrize(
    "line",
    [
        f"%y:? = {GRAMS} pool_int64s=[1,1,1,2] ngram_counts=[0,2] "
        "min_gram_length=? max_gram_length=2",
        f"%y:? = {GRAMS} pool_int64s=[1] ngram_counts=? min_gram_length=1 max_gram_length={2**40}",
        f"%y:? %z:? = {TREE} base_values=[1,1,1] classlabels_int64s=?",
    ],
    ids=["least length", "huge length", "labels"],
)
def test_no_rule_rests_on_it(line):
    assert errors(check(f"nnvet 1 onnx\n{line}", "--target", "ort")) == []
