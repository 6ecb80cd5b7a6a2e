"""Exercises of 15_does_isotropy_help."""

from typing import Any

import numpy as np

from isolab.course.exercise import Exercise
from isolab.points import unit_rows


def _pool(vectors: np.ndarray, owners: np.ndarray, combine: Any = np.mean) -> np.ndarray:
    return np.array([combine(vectors[owners == text], axis=0) for text in np.unique(owners)])


def _power(matrix: np.ndarray, exponent: float) -> np.ndarray:
    values, directions = np.linalg.eigh(matrix)
    return directions * values**exponent @ directions.T


def _found(similarities: np.ndarray) -> np.ndarray:
    return similarities.argmax(axis=1) == np.arange(len(similarities))


_RANDOM = np.random.default_rng(0)
_CLOUD = _RANDOM.normal(size=(20, 3)) @ _RANDOM.normal(size=(3, 3)) + 4
_QUERIES = _RANDOM.normal(size=(40, 3))
_CANDIDATES = (_QUERIES + _RANDOM.normal(size=(40, 3)) / 3) * _RANDOM.uniform(1, 9, size=(40, 1))

EXERCISES = {
    "mean_pool": Exercise(
        _pool,
        {
            "(1, 2) and (3, 6) in text 0, and (5, 0) in text 1": (
                np.array([[1.0, 2], [3, 6], [5, 0]]),
                np.array([0, 0, 1]),
            ),
            "20 tokens in three texts": (_CLOUD, np.repeat([0, 1, 2], [4, 9, 7])),
        },
        [
            (
                lambda x, owners: _pool(x, owners, np.sum),
                "Divide each sum by its number of tokens.",
            ),
            (lambda x, owners: _pool(x, owners)[:-1], "The last text is missing."),
            (
                lambda x, owners: _pool(x, owners).mean(axis=1),
                "mean() gives one number. The mean row is mean(axis=0).",
            ),
        ],
    ),
    "whitening_matrix": Exercise(
        lambda x: _power(np.cov(x.T), -0.5),
        {
            "four points with variances 6 and 2/3": (
                np.array([[3.0, 0], [-3, 0], [0, 1], [0, -1]]),
            ),
            "a slanted cloud far from the origin": (_CLOUD,),
        },
        [
            (lambda x: _power(np.cov(x.T), -1), "Divide by the square roots of the eigenvalues."),
            (lambda x: _power(np.cov(x.T), 0.5), "That stretches the long axes: divide instead."),
            (lambda x: _power(np.cov(x.T, ddof=0), -0.5), "The covariance divides by n - 1."),
            (lambda x: _power(x.T @ x / (len(x) - 1), -0.5), "Centre the points first."),
            (
                lambda x: np.diag(1 / x.std(axis=0, ddof=1)),
                "That standardises: it leaves the dimensions correlated.",
            ),
        ],
    ),
    "share_found": Exercise(
        lambda q, c: _found(q @ unit_rows(c).T).mean(),
        {
            "queries (1, 0) and (0, 1), and candidates (1, 0) and (5, 5)": (
                np.eye(2),
                np.array([[1.0, 0], [5, 5]]),
            ),
            "40 texts in 3 dimensions": (_QUERIES, _CANDIDATES),
        },
        [
            (
                lambda q, c: _found(q @ c.T).mean(),
                "Dot products favour long candidates: use cosines.",
            ),
            (lambda q, c: _found(q @ unit_rows(c).T).sum(), "That is the count: return the share."),
            (
                lambda q, c: _found(c @ unit_rows(q).T).mean(),
                "You find a query for each candidate. Search along the other axis.",
            ),
        ],
    ),
}
