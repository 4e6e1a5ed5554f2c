"""The ways people write each value, turned into the one way the schema holds it.

These functions take what a file or a caller gave, and raise ValueError("problem; remedy").
"""
