"""The Kalman filter that predicts the seen rewards best: an ideal observer of the task.

Choices depend only on what was seen, so this likelihood is not biased by them. A plain mean or
variance of the chosen rewards is.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_solve_banded, cholesky_banded
from scipy.optimize import minimize

from gazefit.data.trials import Trials

Array = NDArray[np.float64]

# Logs of the initial, reward and innovation variances, for rewards of variance 1, and of the decay.
BOUNDS = np.log([(1e-2, 1e2), (1e-4, 1e1), (1e-6, 1e1), (1e-4, 0.5)])
LEAST_DRIFT = 0.05  # over a game, as a share of the reward variance
LEAST_DECAY = 2e-4


@dataclass(frozen=True)
class Observer:
    """In reward units. Steps are as in docs/methods.md, with decay toward `initial_value`."""

    initial_value: float
    initial_variance: float
    reward_variance: float
    """NaN if no option is seen twice in a game."""
    innovation_variance: float = 0.0
    decay: float = 0.0

    @property
    def parameters(self) -> dict[str, float]:
        names = ("initial_variance", "innovation_variance", "decay")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class _Series:
    """The rewards of each option in each game, one series after another."""

    reward: Array
    is_first: NDArray[np.bool_]
    waited: Array
    """Trials of drift since the series' last reward, or since the game began."""
    noise: Array
    """Each reward's variance, up to a factor."""

    def misfit(self, logs: Array) -> tuple[float, float]:
        """Minus the log likelihood, and the initial value that minimises it.

        Each reward, less what is left of the one before, is correlated only with its neighbours.
        So the filter's likelihood is that of a tridiagonal covariance, and takes no loop.
        """
        initial, noise, innovation, decay = np.append(np.exp(logs), [0, 0])[:4]
        kept = (1 - decay) ** (self.waited - self.is_first)
        drift = self.waited
        if decay:
            drift = np.expm1(2 * self.waited * np.log1p(-decay)) / np.expm1(2 * np.log1p(-decay))
        carried, noise = kept * ~self.is_first, noise * self.noise
        variance = innovation * drift + noise + carried**2 * np.roll(noise, 1)
        variance += self.is_first * kept**2 * initial
        factor = cholesky_banded([-carried * np.roll(noise, 1), variance])
        steps = np.column_stack([self.reward - carried * np.roll(self.reward, 1), 1 - carried])
        (squares, cross), (_, precision) = steps.T @ cho_solve_banded((factor, False), steps)
        return (squares - cross**2 / precision) / 2 + np.log(factor[1]).sum(), cross / precision

    def fitted(self, *starts: list[float]) -> tuple[float, Array]:
        def per_reward(logs: Array) -> float:
            return self.misfit(logs)[0] / len(self.reward)

        options = {"ftol": 1e-13, "gtol": 1e-8}
        ends = [minimize(per_reward, x, bounds=BOUNDS[: len(x)], options=options) for x in starts]
        best = min(ends, key=lambda end: end.fun)
        return best.fun * len(self.reward), best.x


def ideal_observer(trials: Trials, noise: Array) -> Observer:
    """`noise` is trial × option: the pattern of the reward variances, with 0 to leave one out."""
    counted = trials.observed & (noise > 0)
    if not counted.any() or not np.ptp(trials.rewards[counted]):
        counted, noise = trials.observed, np.ones(noise.shape)
    option, row = np.nonzero(counted.T)
    reward, step = trials.rewards[row, option], trials.step[row]
    mean = math.fsum(reward) / len(reward)  # exact sums do not depend on the order of options
    spread = math.sqrt(math.fsum((reward - mean) ** 2) / len(reward)) or 1.0
    is_first = (np.diff(option, prepend=-1) != 0) | (np.diff(trials.game[row], prepend=-1) != 0)
    if is_first.all():
        return Observer(mean, spread**2, np.nan)

    waited = np.where(is_first, step + 1.0, np.diff(step, prepend=0))
    pattern = noise[row, option] / noise[row, option].mean()
    series = _Series((reward - mean) / spread, is_first, waited, pattern)
    stationary, logs = series.fitted([-1, -1])
    restless, drifting = series.fitted([*logs, -4, -4], [-1, -2, -2, -2])
    _, variance, innovation, decay = np.exp(drifting)
    remembered = min(np.bincount(trials.game).mean(), 1 / (2 * decay))
    # Two more parameters must earn their place, by Schwarz's criterion and by their size.
    if (
        stationary - restless > np.log(len(reward))
        and innovation * remembered > LEAST_DRIFT * variance
    ):
        logs = drifting if decay > LEAST_DECAY else drifting[:3]
    # Rounded, so that the rewards' units and the options' labels leave no trace in the last digits.
    logs = logs.round(2)
    initial, variance, innovation = np.append(np.exp(logs), 0)[:3] * spread**2
    start = mean + spread * round(series.misfit(logs)[1], 3)
    return Observer(start, initial, variance, innovation, np.exp(logs[3:]).sum())
