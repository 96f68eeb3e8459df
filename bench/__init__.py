"""Benchmarks of Lamella against baseline tools, measured in the same run."""
