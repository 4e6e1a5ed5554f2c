"""Measurements of quality, speed and reliability. Each runs as `python -m benchmarks.NAME`."""
