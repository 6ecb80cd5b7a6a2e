"""Outlier dimensions: coordinates where the mean vector stands far from the rest."""

from typing import Literal

import numpy as np

from isolab.errors import check_choice
from isolab.points import Points, as_points


def outlier_band(
    points: Points, *, rule: Literal["entries", "mean"] = "entries"
) -> tuple[float, float]:
    """The range outside which an entry of the mean vector counts as an outlier.

    It is the mean of all entries, plus or minus three standard deviations. Two are in use:
    "entries", that of all n x d entries (Rajaee and Pilehvar 2022), and "mean", that of the d
    entries of the mean vector, which is never larger and so flags more.
    """
    check_choice("rule", rule, ("entries", "mean"))
    array = as_points(points)
    scale = np.float64(np.abs(array).max() or 1)
    values = array / scale if rule == "entries" else (array / scale).mean(axis=0)
    # The floor keeps rounding errors in a constant mean vector from counting as outliers.
    half_width = max(3 * values.std(), 1e-14)
    return float(scale * (values.mean() - half_width)), float(scale * (values.mean() + half_width))


def outlier_dimensions(
    points: Points, *, rule: Literal["entries", "mean"] = "entries"
) -> np.ndarray:
    """The dimensions whose mean lies outside `outlier_band`, the farthest first."""
    array = as_points(points)
    low, high = outlier_band(array, rule=rule)
    mean = (array / np.float64(len(array))).sum(axis=0)
    excess = np.maximum(low - mean, mean - high)
    return np.argsort(-excess, kind="stable")[: np.count_nonzero(excess > 0)]
