"""The kinds of array that ranking passes around, and small operations on them."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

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


def look_up(keys: Integers, among: Integers) -> tuple[Integers, Mask]:
    """Where each key stands in a sorted array, and whether it is there at all."""
    if not len(among):
        return np.zeros(len(keys), np.intp), np.zeros(len(keys), bool)
    places = np.minimum(np.searchsorted(among, keys), len(among) - 1)
    return places, among[places] == keys


def cells_of(rows: csr_array, index: int) -> tuple[Integers, Floats]:
    """The columns and values of one sparse row, far quicker than SciPy's indexing gives them."""
    cells = slice(*rows.indptr[index : index + 2])
    return rows.indices[cells], rows.data[cells]


def row_of_cells(rows: csr_array) -> Integers:
    """The row of each stored value."""
    return np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))


def values_at(columns: Integers, values: Floats, wanted: Integers) -> Floats:
    """A sparse row's values in the wanted columns. Its own columns must ascend."""
    places, found = look_up(wanted, columns)
    return values[places] * found if len(values) else np.zeros(len(wanted))
