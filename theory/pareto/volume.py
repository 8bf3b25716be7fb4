"""The hypervolume of a front (eq. 8), for any number of objectives."""

import numpy as np
from numpy.typing import ArrayLike

from theory.arrays import as_array


def hypervolume(points: ArrayLike, reference: ArrayLike) -> float:
    """The volume that `points` (P, K) dominate below `reference`; objectives are minimised.

    `reference` has shape (K,), or is the paper's single number r. Duplicate points, dominated
    points and points that do not lie below the reference add nothing.
    """
    import moocore

    points = as_array("points", points, 2)
    objectives = points.shape[1]
    if np.array(reference, object).ndim == 0:
        reference = np.full(objectives, reference)
    reference = as_array("reference", reference, 1)
    if len(reference) != objectives:
        raise ValueError(
            f"reference must have one entry per objective ({objectives}), got {len(reference)}"
        )
    return float(moocore.hypervolume(points, ref=reference))
