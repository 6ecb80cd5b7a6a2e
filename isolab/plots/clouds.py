"""Clouds in two or three dimensions, drawn to scale so that round looks round."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from isolab.plots.style import PALETTE, theme
from isolab.points import Points, as_points


def cloud_panels(clouds: Mapping[str, Points], *, title: str, same_scale: bool = True) -> Figure:
    """A row of panels, one for each named cloud. `figure.axes` holds them in order."""
    if not clouds:
        raise ValueError("There are no clouds to draw. Pass a dictionary of names and points.")
    arrays = [_drawable(points) for points in clouds.values()]
    reach = max(_reach(array) for array in arrays) if same_scale else None
    side = min(3.3, 10.4 / len(arrays))
    with theme():
        figure = Figure(figsize=(max(side * len(arrays), 6), side + 0.7))
        for place, (name, array) in enumerate(zip(clouds, arrays, strict=True), start=1):
            projection = "3d" if array.shape[1] == 3 else None
            axes = figure.add_subplot(1, len(arrays), place, projection=projection)
            draw_cloud(axes, array, reach=reach)
            axes.set_title(name)
        figure.suptitle(title)
    return figure


def draw_cloud(axes: Any, points: Points, *, reach: float | None = None) -> None:
    """Scatter a cloud, with every axis running from -reach to reach. By default all of it shows.

    In two dimensions, a cross marks the origin.
    """
    array = _drawable(points)
    reach = _reach(array) if reach is None else reach
    opacity = float(np.clip(15 / np.sqrt(len(array)), 0.15, 0.9))
    axes.scatter(*array.T, s=8, alpha=opacity, color=PALETTE["blue"], linewidths=0)
    limits = (-reach, reach)
    axes.set(xlim=limits, ylim=limits, xlabel="dimension 0", ylabel="dimension 1")
    if array.shape[1] == 3:
        axes.set(zlim=limits, zlabel="dimension 2")
        axes.view_init(elev=18)
        axes.set_box_aspect((1, 1, 1), zoom=0.82)  # leaves room for the third label
        axes.locator_params(nbins=4, steps=[1, 2, 3, 5, 10])  # "-2.5" would run into the label
    else:
        axes.plot(0, 0, "k+", markersize=12)
        axes.set_aspect("equal")
        axes.locator_params(nbins=4)


def _drawable(points: Points) -> np.ndarray:
    array = as_points(points, at_least=1)
    if array.shape[1] not in (2, 3):
        raise ValueError(
            f"Only 2 or 3 dimensions can be drawn, but the cloud has {array.shape[1]}. "
            "Pick some, as in points[:, :2]."
        )
    return array


def _reach(array: np.ndarray) -> float:
    return 1.08 * float(np.abs(array).max()) or 1.0
