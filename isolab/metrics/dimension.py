"""Intrinsic dimension by maximum likelihood (Levina and Bickel 2004)."""

import numpy as np

from isolab.errors import TooFewPointsError, warn
from isolab.metrics.neighbors import neighbor_distances
from isolab.points import Points, as_points


def intrinsic_dimension(points: Points, *, neighbors: int = 20) -> float:
    """The number of dimensions that an (n, d) cloud has up close; not divided by d.

    With T_1 <= ... <= T_k the distances from a point to its k nearest neighbours, this is one over
    the mean of log(T_k / T_j), over all points and j < k. Duplicates are removed first, with a
    warning: a distance of 0 would drag the estimate to 0.
    """
    estimate, duplicates = dimension_and_duplicates(as_points(points), neighbors)
    if duplicates:
        warn(f"Left {duplicates} duplicate point(s) out of the intrinsic dimension.")
    return estimate


def local_dimensions(points: Points, *, neighbors: int = 100) -> np.ndarray:
    """One estimate for each row: one over its own mean of log(T_k / T_j), over j < k.

    Cai et al. (2021) average these; `intrinsic_dimension` is their harmonic mean. Duplicates count
    as one point, with a warning, and share its estimate. A point whose neighbours are all equally
    far away gets infinity.
    """
    array = as_points(points)
    distances, rows = neighbor_distances(array, neighbors)
    if duplicates := len(array) - len(distances):
        warn(f"Gave {duplicates} duplicate point(s) the local dimension of the point they repeat.")
    means = _log_ratios(distances).mean(axis=1)
    return np.divide(1, means, out=np.full(len(means), np.inf), where=means >= 1e-12)[rows]


def dimension_and_duplicates(points: np.ndarray, neighbors: int) -> tuple[float, int]:
    """The estimate, and the number of duplicates that it left out."""
    distances, _ = neighbor_distances(points, neighbors)
    mean_log_ratio = _log_ratios(distances).mean()
    if mean_log_ratio < 1e-12:
        raise TooFewPointsError(
            f"The {neighbors} nearest neighbours of every point are equally far away, so the "
            "intrinsic dimension is undefined. Use more points or more neighbors."
        )
    return float(1 / mean_log_ratio), len(points) - len(distances)


def _log_ratios(distances: np.ndarray) -> np.ndarray:
    return np.log(distances[:, -1:] / distances[:, :-1])
