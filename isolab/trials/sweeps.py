"""The clouds of the six tests.

They follow the authors' released code, in fewer steps. Where the authors draw a new sample for
each step, we move or stretch one sample, so that only one thing changes along a sweep.
"""

from collections.abc import Iterator

import numpy as np

from isolab import clouds

#: Each sweep, and what its setting is. The last is the second half of "dimensions used".
SWEEPS = {
    "mean": "mean of each coordinate",
    "scalar covariance": "variance of each coordinate",
    "maximum variance": "variance of the first coordinate",
    "rotation": "angle in degrees",
    "dimensions used": "dimensions in use, of 25",
    "global stability": "ball points added to 1,000 on a line",
    "identity": "dimensions, all in use",
}
# With 67 ball points, the ball is a sixteenth of the cloud. With 15,000, the line is.
_BALL_POINTS = (0, 67, 250, 500, 1_000, 2_000, 4_000, 8_000, 15_000)


def sweep_clouds(
    *, seed: int = 0, full_size: bool = False
) -> Iterator[tuple[str, float, np.ndarray]]:
    """Yield (sweep, setting, cloud) for every step of every sweep."""
    n = 100_000 if full_size else 5_000
    ball = clouds.gaussian(n, np.ones(5), seed=seed)
    for mean in (0, 0.5, 1, 2, 5, 10, 20):
        yield "mean", mean, ball + mean
    for variance in (1, 2, 4, 9, 16, 25):
        yield "scalar covariance", variance, 3 + np.sqrt(variance) * ball

    ball = clouds.gaussian(5_000, np.ones(10), seed=seed)
    for variance in (1, 2, 3, 5, 10, 20, 40, 75):
        yield "maximum variance", variance, ball * np.sqrt([variance] + [1] * 9)

    for degrees, cloud in rotation_clouds(seed=seed).items():
        yield "rotation", degrees, cloud

    ball = clouds.gaussian(n, np.ones(25), seed=seed)
    for k in range(1, 26, 3):
        yield "dimensions used", k, ball * (np.arange(25) < k)

    line = clouds.gaussian(1_000, [1], seed=seed + 1) * np.ones(3)
    ball = clouds.gaussian(_BALL_POINTS[-1], np.ones(3), seed=seed)
    for count in _BALL_POINTS:
        yield "global stability", count, np.vstack([line, ball[:count]])
    # Infinitely many ball points would leave no trace of the line: this is the ball alone.
    yield "global stability", np.inf, ball

    for d in (2, 5, 10, 25, 50, 100):
        yield "identity", d, clouds.gaussian(n, np.ones(d), seed=seed)


def rotation_clouds(*, seed: int = 0) -> dict[float, np.ndarray]:
    """The rotation test's four clouds, by their angle in degrees: 0, 120, 240 and about 315.

    The last is what PCA gives: centred, and turned so that its long axis is the first.
    """
    cloud = clouds.gaussian(10_000, np.array([[1, 0.8], [0.8, 1]]), seed=seed)
    long_axis = np.linalg.eigh(np.cov(cloud.T))[1][:, -1]
    angle = float(360 - np.degrees(np.arctan(long_axis[1] / long_axis[0])))
    turned = {degrees: clouds.rotate(cloud, degrees) for degrees in (0.0, 120.0, 240.0)}
    return turned | {angle: clouds.rotate(cloud - cloud.mean(axis=0), angle)}
