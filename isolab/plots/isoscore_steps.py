"""IsoScore's seven steps, drawn for a cloud in two dimensions."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from isolab.metrics.isoscore_steps import Steps
from isolab.plots.clouds import draw_cloud
from isolab.plots.style import PALETTE, theme

_BLUE, _RED, _GREY = PALETTE["blue"], PALETTE["red"], PALETTE["grey"]


def cloud_to_variances(steps: Steps) -> Figure:
    """Steps 1 to 3."""
    _check_flat(steps)
    reach = 1.08 * max(np.abs(steps.points).max(), np.abs(steps.reoriented).max())
    with theme():
        figure = Figure(figsize=(9.6, 3.6))
        first, second, third = figure.subplots(1, 3)
        draw_cloud(first, steps.points, reach=reach)
        first.set_title("1. The cloud")
        draw_cloud(second, steps.reoriented, reach=reach)
        second.set(title="2. Centred and turned", xlabel="component 1", ylabel="component 2")
        third.bar_label(third.bar(["1", "2"], steps.variances, 0.6, color=_BLUE), fmt="%.2f")
        third.set(title="3. The variance vector", xlabel="component", ylabel="variance")
        third.set_box_aspect(1)
        third.margins(y=0.12)
        figure.suptitle("Steps 1 to 3 forget where the cloud is and which way it points")
    return figure


def variances_to_defect(steps: Steps) -> Figure:
    """Steps 4 and 5, in the plane whose points are variance vectors."""
    _check_flat(steps)
    ball, line, ours = np.ones(2), np.array([np.sqrt(2), 0]), steps.normalised
    with theme():
        figure = Figure(figsize=(9.6, 3.9))
        left, right = figure.subplots(1, 2, width_ratios=[1.7, 1])
        _arc(left, "4. Scale it to length √2")
        left.plot(*np.transpose([(0, 0), steps.variances]), ":", color=_BLUE)
        for point in (steps.variances, ours):
            _mark(left, point, f"({point[0]:.3g}, {point[1]:.3g})", _BLUE, (7, -13))
        left.set(xlim=(0, 1.2 * max(steps.variances[0], 2)))
        left.set(ylim=(0, 1.3 * max(steps.variances[1], 2)))

        _arc(right, f"5. Compare two distances: δ = {steps.defect:.2f}")
        for end, style, color, name in [(ours, "-", _BLUE, "ours"), (line, "--", _RED, "largest")]:
            label = f"{name}: {np.linalg.norm(end - ball):.3f}"
            right.plot(*np.transpose([ball, end]), style, color=color, label=label)
        _mark(right, ball, "ball", "black")
        _mark(right, ours, "our cloud", _BLUE)
        _mark(right, line, "line", _RED)
        right.set(xlim=(0, 2), ylim=(0, 1.7))
        right.legend(loc="lower left")
        figure.suptitle("Steps 4 and 5 forget the cloud's size, and ask how far it is from a ball")
    return figure


def defect_to_score(steps: Steps) -> Figure:
    """Steps 6 and 7."""
    d = len(steps.variances)
    with theme():
        figure = Figure(figsize=(8, 3.2))
        left, right = figure.subplots(1, 2)
        left.plot(*steps.curve, color=_GREY)
        _mark(left, (steps.defect, steps.dimensions), f"k = {steps.dimensions:.2f}", _BLUE)
        left.set(title="6. Count dimensions", xlabel="defect δ", ylabel="dimensions in use, k")
        right.plot([1 / d, 1], [0, 1], color=_GREY)
        _mark(right, (steps.dimensions / d, steps.score), f"{steps.score:.2f}", _BLUE, (8, -10))
        right.set(title="7. Stretch to run from 0 to 1", ylabel="IsoScore", xlim=(0, 1.05))
        right.set_xlabel("fraction of dimensions in use, k / d")
        figure.suptitle("Steps 6 and 7 turn the distance into a share of the dimensions")
    return figure


def _arc(axes: Axes, title: str) -> None:
    angles = np.linspace(0, np.pi / 2, 100)
    axes.plot(np.sqrt(2) * np.cos(angles), np.sqrt(2) * np.sin(angles), color=_GREY, linewidth=1)
    axes.set(title=title, xlabel="first variance", ylabel="second variance", aspect="equal")


def _mark(axes: Axes, point: Any, text: str, color: str, offset: tuple[int, int] = (5, 9)) -> None:
    x, y = point
    axes.plot(x, y, "o", color=color, markersize=7, clip_on=False)
    axes.annotate(text, (x, y), xytext=offset, textcoords="offset points", color=color)


def _check_flat(steps: Steps) -> None:
    if len(steps.variances) != 2:
        raise ValueError("These steps can be drawn in 2 dimensions only. Use points[:, :2].")
