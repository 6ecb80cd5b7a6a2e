"""The six tests of an isotropy score (Rudman, Gillman, Rayne and Eickhoff 2022)."""

from isolab.trials.judging import CRITERIA, Trial
from isolab.trials.running import six_tests
from isolab.trials.sweeps import SWEEPS, rotation_clouds, sweep_clouds

__all__ = ["CRITERIA", "SWEEPS", "Trial", "rotation_clouds", "six_tests", "sweep_clouds"]
