"""The labelled and unlabelled samples of K objectives, checked."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from theory.arrays import Array, as_array

Labeled = Sequence[tuple[ArrayLike, ArrayLike]]
Samples = list[tuple[Array, Array]]


def as_labeled(labeled: Labeled) -> Samples:
    """Return the pairs (X_k, y_k) as finite arrays with the same number of columns."""
    try:
        pairs = [(X, y) for X, y in labeled]
    except (TypeError, ValueError) as error:
        raise ValueError("labeled must be a list of pairs (X, y), one per objective") from error
    if not pairs:
        raise ValueError("labeled must hold at least one pair (X, y)")
    samples = [
        (as_array(f"X of labeled[{k}]", X, 2), as_array(f"y of labeled[{k}]", y, 1))
        for k, (X, y) in enumerate(pairs)
    ]
    d = samples[0][0].shape[1]
    for k, (X, y) in enumerate(samples):
        if X.shape != (len(y), d):
            raise ValueError(
                f"X of labeled[{k}] must have a row per entry of y and {d} columns, "
                f"got shapes {X.shape} and {y.shape}"
            )
    return samples


def as_unlabeled(unlabeled: Sequence[ArrayLike | None] | None, K: int, d: int) -> list[Array]:
    """Return K finite arrays with d columns. None and [] stand for no rows."""
    if unlabeled is not None and not np.iterable(unlabeled):
        raise ValueError("unlabeled must be a list of arrays, one per objective")
    given = list([] if unlabeled is None else unlabeled) or [None] * K
    if len(given) != K:
        raise ValueError(f"unlabeled must have one array per objective ({K}), got {len(given)}")
    arrays = []
    for k, rows in enumerate(given):
        if rows is None or (np.iterable(rows) and next(iter(rows), None) is None):
            arrays.append(np.empty((0, d)))
            continue
        array = as_array(f"unlabeled[{k}]", rows, 2)
        if array.shape[1] != d:
            raise ValueError(f"unlabeled[{k}] must have {d} columns, got shape {array.shape}")
        arrays.append(array)
    return arrays
