"""Benchmarks of opmap and its output against baselines. docs/performance.md gives the method."""
