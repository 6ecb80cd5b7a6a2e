"""The table in which every benchmark and task reports its scores."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

RESAMPLES = 1000
FEWEST_ITEMS = 10


def bootstrap_table(
    heading: str, names: list[str], scores: np.ndarray, baseline: str | None, **sizes: float
) -> "pd.DataFrame":
    """One row for each name: score, its 95% interval (low, high), and the `sizes`.

    A row of `scores` holds the score on the test items, then one for each resample of them.
    `baseline` names a row to subtract, within each resample, for the columns difference,
    difference_low and difference_high.
    """
    import pandas as pd

    def summary(values: np.ndarray) -> list[np.ndarray]:
        return [values[:, 0], *np.nanquantile(values[:, 1:], [0.025, 0.975], axis=1)]

    table = pd.DataFrame(index=pd.Index(names, name=heading))
    table["score"], table["low"], table["high"] = summary(scores)
    table = table.assign(**sizes)
    if baseline is not None:
        differences = summary(scores - scores[names.index(baseline)])
        table["difference"], table["difference_low"], table["difference_high"] = differences
    return table
