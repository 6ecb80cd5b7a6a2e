"""Run metrics, which may be a student's own, on every cloud of the six tests."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from isolab.errors import first_line, warn
from isolab.trials.judging import Trial
from isolab.trials.sweeps import SWEEPS, sweep_clouds

Metric = Callable[[np.ndarray], float]


def six_tests(
    metrics: Metric | Mapping[str, Metric], *, seed: int = 0, full_size: bool = False
) -> Trial:
    """Put one metric, or several by name, through the six tests.

    A metric takes an (n, d) array, with d from 2 to 100, and returns 1 if it is isotropic and 0
    if it is as far from that as can be. `full_size` takes 100,000 points where the authors' code
    does, in place of 5,000.
    """
    import pandas as pd

    named = _by_name(metrics)
    rows = [
        (name, sweep, float(setting), _score(name, metric, cloud, sweep, setting))
        for sweep, setting, cloud in sweep_clouds(seed=seed, full_size=full_size)
        for name, metric in named.items()
    ]
    sweeps = pd.DataFrame(rows, columns=["metric", "sweep", "setting", "score"])
    for name, scores in sweeps.groupby("metric", sort=False)["score"]:
        if not scores.between(-Trial.tolerance, 1 + Trial.tolerance).all():
            warn(
                f"The metric {name!r} gave scores from {scores.min():.3g} to {scores.max():.3g}, "
                "but the tests expect a scale from 0 to 1, with 1 for isotropic. Rescale it."
            )
    return Trial(sweeps)


def _by_name(metrics: Metric | Mapping[str, Metric]) -> Mapping[str, Metric]:
    if callable(metrics):
        name = getattr(metrics, "__name__", "<lambda>")
        return {"metric" if name == "<lambda>" else name: metrics}
    if not isinstance(metrics, Mapping) or not metrics or not all(map(callable, metrics.values())):
        raise ValueError(
            "Pass a function of a cloud (the function itself, not its result), or a dict from "
            "names to such functions, as in six_tests({'mine': my_score})."
        )
    return metrics


def _score(name: str, metric: Metric, cloud: np.ndarray, sweep: str, setting: float) -> float:
    step = f"{SWEEPS[sweep]}: {setting:g}"
    place = f"on a cloud of shape {cloud.shape} in the {sweep!r} sweep ({step})"
    cure = "It must return one finite number, even for a cloud that is flat in some directions."
    try:
        value: Any = metric(cloud.copy())  # a metric may change its argument
    except Exception as error:
        raise ValueError(
            f"The metric {name!r} raised {type(error).__name__} ({first_line(error)}) {place}. "
            + cure
        ) from error
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        shown = (
            f"an array of shape {tuple(value.shape)}"
            if hasattr(value, "shape")
            else f"{value!r:.60}"
        )
        raise ValueError(f"The metric {name!r} returned {shown} {place}. {cure}")
    return float(value)
