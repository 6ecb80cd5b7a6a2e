"""Exercises of 07_average_cosine."""

import numpy as np

from isolab.course.exercise import Exercise
from isolab.metrics.cosine import average_cosine
from isolab.points import as_points, unit_rows


def _squared_sum(rows: np.ndarray) -> float:
    return np.sum(rows.sum(axis=0) ** 2)


def _pairs(rows: np.ndarray) -> int:
    return len(rows) * (len(rows) - 1)


def _band_means(vectors: np.ndarray, mean: np.ndarray, cuts: list[int]) -> list[float]:
    return [band.mean() for band in np.split(vectors @ mean, cuts)]


def _judge_two_cones(result: np.ndarray) -> str | None:
    points = as_points(result)
    if points.shape != (200, 10):
        return f"the cloud has shape {points.shape}, and should have 200 rows of 10 numbers"
    if abs(cosine := average_cosine(points)) > 0.02:
        return f"the average cosine is {cosine:.2f}, so it is not fooled. Make the cosines cancel"
    sizes = np.abs(unit_rows(points) @ unit_rows(points).T)
    if (size := sizes[np.triu_indices(len(sizes), 1)].mean()) < 0.9:
        return f"ignoring signs, the mean cosine is only {size:.2f}. Keep the points near one line"
    return None


_RANDOM = np.random.default_rng(0).normal(size=(9, 4)) + 0.5

EXERCISES = {
    "exact_cosine": Exercise(
        average_cosine,
        {
            "(1, 0), (0, 2) and (3, 3)": (np.array([[1.0, 0], [0, 2], [3, 3]]),),
            "two opposite points": (np.array([[2.0, 0], [-1, 0]]),),
            "nine points in 4 dimensions": (_RANDOM,),
        },
        [
            (
                lambda x: _squared_sum(unit_rows(x)) / _pairs(x),
                "The squared sum counts each vector with itself: take away n.",
            ),
            (
                lambda x: (_squared_sum(x) - len(x)) / _pairs(x),
                "Scale each row to length 1 before you add them up.",
            ),
            (
                lambda x: (_squared_sum(unit_rows(x)) ** 0.5 - len(x)) / _pairs(x),
                "You use the length of the sum. Square it.",
            ),
            (
                lambda x: average_cosine(x) * (1 - 1 / len(x)),
                "There are n(n - 1) ordered pairs of different points, not n squared.",
            ),
            (
                lambda x: 2 * average_cosine(x),
                "The squared sum holds each pair twice: do not halve.",
            ),
        ],
    ),
    "band_means": Exercise(
        _band_means,
        {
            "three words, cut after the first": (
                np.array([[2.0, 0], [0, 3], [4, 1]]),
                np.array([2.0, 1]),
                [1],
            ),
            "nine words in three bands": (_RANDOM, _RANDOM[0], [2, 5]),
        },
        [
            (
                lambda x, mean, cuts: _band_means(x, mean, cuts)[:-1],
                "The words after the last cut are a band too.",
            ),
            (
                lambda x, mean, cuts: _band_means(x, x.mean(axis=0), cuts),
                "Use the mean that you are given: it may come from another table.",
            ),
            (
                lambda x, mean, cuts: _band_means(unit_rows(x), unit_rows(mean[None])[0], cuts),
                "Those are cosines. Here we want plain dot products.",
            ),
        ],
    ),
    "pairs_needed": Exercise(
        lambda spread, margin: np.ceil((1.96 * spread / margin) ** 2),
        {
            "spread 0.1 and margin 0.05": (0.1, 0.05),  # 15.4 pairs: the nearest number is too few
            "spread 0.2 and margin 0.01": (0.2, 0.01),
            "spread 0.9 and margin 0.05": (0.9, 0.05),
        },
        [
            (lambda s, m: np.ceil(1.96 * s / m), "That is the square root of N: square it."),
            (lambda s, m: np.ceil((s / m) ** 2), "A 95% margin is 1.96 standard errors, not one."),
            (lambda s, m: (1.96 * s / m) ** 2, "Round up to a whole number of pairs."),
            (lambda s, m: np.floor((1.96 * s / m) ** 2), "Round up, not down."),
            (lambda s, m: np.round((1.96 * s / m) ** 2), "Round up, not to the nearest number."),
        ],
    ),
    "fool_cosine": Exercise(judge=_judge_two_cones),
}
