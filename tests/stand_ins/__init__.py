"""Local servers that behave as the real services do. Tests and benchmarks share them."""
