"""Names for the kinds of array that ranking passes around."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = Sequence[int] | Integers


def unit_rows(matrix: Floats) -> Floats:
    """Rows of length one. A row of zeros stays as it is."""
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    units: Floats = matrix / np.maximum(lengths, 1e-6)
    return units


def best_first(values: Floats, allowed: Mask | None = None) -> Integers:
    """Indices by falling value. Ties keep their order, so every run agrees."""
    order = np.argsort(-values, kind="stable")
    return order if allowed is None else order[allowed[order]]
