"""Compares nnvet's verdicts with LiteRT's on generated models, right and wrong."""
