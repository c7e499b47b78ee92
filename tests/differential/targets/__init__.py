"""What the differential test knows about each runtime besides LiteRT. A module has:

GENERATORS: name -> `write(rng, name)`, for operators and forms that LiteRT's generators lack.
excuse(outcome, trial, report): why this disagreement is no fault of nnvet's, or None.
EFFORT, if the usual one takes too long: the defaults of --rounds and --mutants.
"""
