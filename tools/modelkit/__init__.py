"""Builds .tflite models for examples, tests and benchmarks, and runs them on LiteRT."""
