"""From a metric's scores along the sweeps to a pass or a fail.

The paper states each property in words. The `CRITERIA` are our reading of those words: each
measures a miss, how far the scores are from the ideal, and one tolerance serves for all.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from isolab.errors import check_choice
from isolab.trials.sweeps import SWEEPS

if TYPE_CHECKING:
    import pandas as pd


class Criterion(NamedTuple):
    test: str
    sweep: str
    description: str
    #: From a sweep's scores, indexed by setting, to a number that is ideally 0.
    miss: Callable[[Any], float]


def _spread(scores: pd.Series) -> float:
    return scores.max() - scores.min()


def _gap_to_one(scores: pd.Series) -> float:
    return (scores - 1).abs().max()


def _largest_rise(scores: pd.Series) -> float:
    return (scores - scores.cummin()).max()


def _share_left(scores: pd.Series) -> float:
    return abs(scores.iloc[-1]) / scores.iloc[0] if scores.iloc[0] > 0 else 1.0


def _gap_to_line(scores: pd.Series) -> float:
    return (scores - (scores.index - 1) / (scores.index[-1] - 1)).abs().max()


def _minority_effect(scores: pd.Series) -> float:
    return max(abs(scores.iloc[1] - scores.iloc[0]), abs(scores.iloc[-2] - scores.iloc[-1]))


def _pure_cloud_error(scores: pd.Series) -> float:
    # A line uses one of three dimensions, so anything up to a third is a fair score for it.
    return max(scores.iloc[0] - 1 / 3, abs(scores.iloc[-1] - 1))


CRITERIA = [
    Criterion("mean", "mean", "highest score less lowest", _spread),
    Criterion("scalar covariance", "scalar covariance", "highest score less lowest", _spread),
    Criterion("scalar covariance", "scalar covariance", "largest gap from 1", _gap_to_one),
    Criterion("maximum variance", "maximum variance", "largest rise", _largest_rise),
    Criterion("maximum variance", "maximum variance", "last score over first", _share_left),
    Criterion("rotation", "rotation", "highest score less lowest", _spread),
    Criterion("dimensions used", "dimensions used", "largest gap from (k-1)/(d-1)", _gap_to_line),
    Criterion("dimensions used", "identity", "largest gap from 1, with all in use", _gap_to_one),
    Criterion("global stability", "global stability", "change by a minority", _minority_effect),
    Criterion(
        "global stability", "global stability", "line over 1/3, or ball off 1", _pure_cloud_error
    ),
]


@dataclass(frozen=True, eq=False, repr=False)
class Trial:
    """The scores from `six_tests`, and the tables that follow from them.

    `dataclasses.replace(trial, tolerance=0.05)` judges the same scores more strictly.
    """

    #: One row for each metric on each cloud: metric, sweep, setting, score.
    sweeps: pd.DataFrame
    #: A test is passed if none of its misses is larger: a tenth of the scale from 0 to 1.
    tolerance: float = 0.1

    def scores(self, sweep: str) -> pd.DataFrame:
        """One of the `SWEEPS`, with a row for each setting and a column for each metric."""
        check_choice("sweep", sweep, SWEEPS)
        rows = self.sweeps[self.sweeps["sweep"] == sweep]
        return rows.pivot(index="setting", columns="metric", values="score")[
            rows["metric"].unique()
        ]

    @property
    def criteria(self) -> pd.DataFrame:
        """Each metric's miss by each of the `CRITERIA`."""
        import pandas as pd

        rows = {(c.test, c.description): self.scores(c.sweep).apply(c.miss) for c in CRITERIA}
        return pd.DataFrame(rows).T.rename_axis(index=["test", "criterion"], columns=None)

    @property
    def misses(self) -> pd.DataFrame:
        """The largest miss in each of the six tests: the number behind each pass or fail."""
        return self.criteria.groupby("test", sort=False).max()

    @property
    def passed(self) -> pd.DataFrame:
        """True or False, with a row for each test and a column for each metric."""
        return self.misses <= self.tolerance

    @property
    def table(self) -> pd.DataFrame:
        """`passed` and `misses` together, as text such as "FAIL (0.93)"."""
        outcomes = self.passed.map(lambda passed: "pass" if passed else "FAIL")
        return outcomes + self.misses.map(" ({:.2f})".format)

    def __repr__(self) -> str:
        return self.table.to_string()

    def _repr_html_(self) -> str:
        return self.table.to_html()
