"""Pictures of a `six_tests` trial: its sweeps, and its table beside a published one."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from isolab.plots.labels import as_typed, legend
from isolab.plots.style import PALETTE, SCORE_COLORS
from isolab.trials import SWEEPS, Trial

_PANELS = {
    "mean": "1. mean",
    "scalar covariance": "2. scalar covariance",
    "maximum variance": "3. maximum variance",
    "rotation": "4. rotation",
    "dimensions used": "5. dimensions used",
    "identity": "5b. all dimensions used",
    "global stability": "6. global stability",
}


def sweeps(trial: Trial, *, title: str = "") -> Figure:
    """One panel for each sweep, and one curve in it for each metric."""
    figure = Figure(figsize=(11, 6), layout="constrained")
    for number, (sweep, heading) in enumerate(_PANELS.items(), start=1):
        axes = figure.add_subplot(2, 4, number, title=heading, xlabel=SWEEPS[sweep])
        _draw_sweep(axes, trial.scores(sweep))
        if number % 4 == 1:
            axes.set_ylabel("score (1 is isotropic)")
    corner = figure.add_subplot(2, 4, 8)
    corner.set_axis_off()
    legend(corner, figure.axes[0].get_lines(), list(trial.scores("mean")), loc="center")
    as_typed(figure.suptitle(title))
    return figure


def _draw_sweep(axes: Axes, scores: pd.DataFrame) -> None:
    settings = scores.index.to_numpy()
    if np.isinf(settings[-1]):  # the ball alone: space the steps evenly, and name them
        names = [f"{count:,.0f}" for count in settings[:-1]] + ["no line"]
        settings = np.arange(len(settings))
        axes.set_xticks(settings, names, rotation=60, fontsize=8)
    spare = cycle(color for color in PALETTE.values() if color not in SCORE_COLORS.values())
    # Later markers are smaller, so that curves that coincide can all be seen.
    markers = cycle([("o", 9), ("s", 6.5), ("^", 6), ("D", 3.5), ("v", 4)])
    for name, (marker, size) in zip(scores, markers, strict=False):
        color = SCORE_COLORS.get(name) or next(spare)
        axes.plot(settings, scores[name], marker=marker, markersize=size, color=color)
    axes.update_datalim([(settings[0], 0), (settings[0], 1)])


def pass_table(trial: Trial, published: pd.DataFrame, *, title: str = "") -> Figure:
    """Our passes and misses beside a table of True and False; cells that differ are boxed."""
    ours = trial.passed
    if set(published.index) != set(ours.index) or set(published) != set(ours):
        raise ValueError(f"published needs the rows {list(ours.index)} and columns {list(ours)}.")
    published = published.loc[ours.index, ours.columns]
    figure = Figure(figsize=(11, 3.9), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    _draw_table(left, ours, trial.table, "computed here, with the miss")
    _draw_table(right, published, published.map(lambda p: "pass" if p else "FAIL"), "published")
    for row, column in np.argwhere((ours != published).to_numpy()):
        for axes in (left, right):
            axes.add_patch(Rectangle((column - 0.47, row - 0.45), 0.94, 0.9, fill=False, lw=2))
    left.set_yticks(range(len(ours)), [_PANELS[test] for test in ours.index])
    left.set_ylim(len(ours) - 0.5, -0.5)
    as_typed(figure.suptitle(title))
    return figure


def _draw_table(axes: Axes, passed: pd.DataFrame, texts: pd.DataFrame, title: str) -> None:
    for (row, column), text in np.ndenumerate(texts.to_numpy()):
        color = PALETTE["sky" if passed.iloc[row, column] else "red"]
        axes.fill_between(
            [column - 0.47, column + 0.47], row - 0.45, row + 0.45, fc=color, alpha=0.3
        )
        axes.text(column, row, text, ha="center", va="center", fontsize=9)
    axes.set_xticks(range(passed.shape[1]), [str(name).replace(" ", "\n") for name in passed])
    axes.set(title=title, xlim=(-0.5, passed.shape[1] - 0.5), frame_on=False)
    axes.tick_params(length=0)
    axes.grid(False)
