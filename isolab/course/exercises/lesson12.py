"""Exercises of 12_isoscore."""

import numpy as np

from isolab.course.exercise import Exercise
from isolab.metrics.isoscore import isoscore
from isolab.metrics.isoscore_steps import dimensions_in_use, isoscore_steps
from isolab.points import as_points


def _variances(points: np.ndarray) -> np.ndarray:
    return isoscore_steps(points).variances


def _gap(variances: np.ndarray, size: float) -> float:
    return float(np.linalg.norm(np.sqrt(len(variances)) * variances / size - 1))


def _largest_gap(d: int) -> float:
    return np.sqrt(2 * (d - np.sqrt(d)))


def _from_pairs(points: np.ndarray, counted: np.ndarray) -> float:
    squares = np.sum(points**2, axis=1)
    return np.outer(squares, squares)[counted].sum() / np.sum((points @ points.T)[counted] ** 2)


def _different(points: np.ndarray) -> np.ndarray:
    return ~np.eye(len(points), dtype=bool)


def _judge_impostor(result: np.ndarray) -> str | None:
    points = as_points(result)
    if points.shape != (1000, 10):
        return f"you return shape {points.shape} and we expect shape (1000, 10)"
    on_line = points[~points[:, 1:].any(axis=1)]
    if (count := len(np.unique(on_line[:, 0]))) < 950:
        return f"only {count} different points lie on the first axis, and we need 950"
    if (score := isoscore(points)) <= 0.95:
        return (
            f"your cloud scores {score:.2f}. Each of the other nine directions needs the same sum "
            "of squares as the line has"
        )
    return None


_norm = np.linalg.norm
_FIVE = np.array([[5.0, 4], [1, 0], [4, 1], [2, 3], [3, 2]])
_RANDOM = np.random.default_rng(0).normal(size=(8, 4))

EXERCISES = {
    "variance_vector": Exercise(
        _variances,
        {"lesson 06's five points": (_FIVE,), "eight points in 4 dimensions": (_RANDOM,)},
        [
            (lambda x: x.var(axis=0, ddof=1), "Those are the old axes. Turn the cloud first."),
            (
                lambda x: np.sort(x.var(axis=0, ddof=1))[::-1],
                "Those are the old axes, sorted. Turn the cloud first.",
            ),
            (lambda x: _variances(x)[::-1], "eigh puts the smallest first. Reverse the order."),
            (lambda x: _variances(x) * (1 - 1 / len(x)), "Divide by n - 1: var needs ddof=1."),
            (lambda x: np.sqrt(_variances(x)), "Those are standard deviations. Square them."),
        ],
    ),
    "isotropy_defect": Exercise(
        lambda v: _gap(v, float(_norm(v))) / _largest_gap(len(v)),
        {
            "(4, 1)": (np.array([4.0, 1]),),
            "a ball, (5, 5, 5)": (np.array([5.0, 5, 5]),),
            "a line, (7, 0, 0, 0)": (np.array([7.0, 0, 0, 0]),),
        },
        [
            (lambda v: _gap(v, float(_norm(v))), "That is the distance. Divide it by the largest."),
            (
                lambda v: _gap(v, v.sum()) / _largest_gap(len(v)),
                "Divide the variances by their length, np.linalg.norm, not by their sum.",
            ),
            (
                lambda v: _norm(v / _norm(v) - 1) / _largest_gap(len(v)),
                "Your vector has length 1. Scale it to length sqrt(d), like (1, ..., 1).",
            ),
        ],
    ),
    "score_from_defect": Exercise(
        lambda defect, d: (dimensions_in_use(defect, d) - 1) / (d - 1),
        {"0.698 and d = 2": (0.698, 2), "a line in 9 dimensions": (1.0, 9), "a ball": (0.0, 9)},
        [
            (dimensions_in_use, "That is k. Step 7 is still to do."),
            (
                lambda defect, d: dimensions_in_use(defect, d) / d,
                "That is the fraction k / d, which never reaches 0. Step 7 stretches it.",
            ),
            (
                lambda defect, d: (dimensions_in_use(np.sqrt(defect), d) - 1) / (d - 1),
                "Square the defect.",
            ),
        ],
    ),
    "dimensions_from_pairs": Exercise(
        lambda x: _from_pairs(x, _different(x)),
        {
            "(1, 0), (0, 2) and (1, 1)": (np.array([[1.0, 0], [0, 2], [1, 1]]),),
            "eight points in 4 dimensions": (_RANDOM,),
        },
        [
            (
                lambda x: _from_pairs(x, np.ones((len(x), len(x)), dtype=bool)),
                "That is the plain estimate: leave out the pairs with i == j.",
            ),
            (
                lambda x: np.sum(x**2) ** 2 / np.sum((x @ x.T)[_different(x)] ** 2),
                "Leave i == j out of the upper sum too.",
            ),
            (
                lambda x: _from_pairs(x - x.mean(axis=0), _different(x)),
                "The true mean is known to be 0 here, so do not subtract the sample's mean.",
            ),
        ],
    ),
    "false_ball": Exercise(judge=_judge_impostor),
}
