"""What options would have paid where the data do not say, drawn from a model of the rewards.

Reusing an option's recorded rewards would not do: people leave an option after bad luck, so it
would pay too little. A posterior is not misled in this way, since choices depend only on what
was recorded. In each game, an option's mean is its own level plus a deviation that may drift.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize

from gazefit.data.trials import Trials
from gazefit.engine.program import Array

# Log variances of the first deviation, its drift and the noise, and the log rate of its decay.
START = (-1.0, -4.0, 0.0, -4.0)
BOUNDS = ((-10, 3), (-14, 2), (-8, 8), (-12, 0))


@dataclass(frozen=True)
class _Filtered:
    """Trial × option, after that trial's rewards, in standard units."""

    misfit: float
    level: Array
    deviation: Array
    variance: Array


class UnseenRewards:
    """Fitted to the recorded rewards by maximum likelihood, with a Kalman filter."""

    def __init__(self, trials: Trials) -> None:
        self.trials, self.known = trials, ~np.isnan(trials.rewards)
        recorded = trials.rewards[self.known]
        self.values = np.unique(recorded)
        self.centre, self.spread = recorded.mean(), recorded.std() or 1.0
        self.reward = np.nan_to_num((trials.rewards - self.centre) / self.spread)
        noise = np.nan_to_num(trials.reward_variance)
        self.noise = np.maximum(noise / noise.mean(), 1e-6) if noise.any() else 1 + noise

    def draw(self, rng: np.random.Generator) -> Array:
        """Every option's reward on every trial; the recorded ones stay."""
        _, drift, noise, decay = np.exp(self._estimates)
        filtered, retained = self._filtered, np.exp(-decay)
        goes_on = np.append(self.trials.step[1:] > 0, False)[:, None]
        deviation = np.zeros((len(self.trials) + 1, self.known.shape[1]))
        for rows in reversed(self.trials.rows_by_step):
            mean, variance = filtered.deviation[rows], filtered.variance[rows]
            gain = goes_on[rows] * retained * variance / (retained**2 * variance + drift)
            mean = mean + gain * (deviation[rows + 1] - retained * mean)
            deviation[rows] = rng.normal(mean, np.sqrt(variance * (1 - gain * retained)))
        expected = self.centre + self.spread * (filtered.level + deviation[:-1])
        if len(self.values) <= 2:  # wins and losses
            low, high = self.values[[0, -1]]
            drawn = np.where(rng.uniform(low, high, expected.shape) < expected, high, low)
        else:
            drawn = rng.normal(expected, self.spread * np.sqrt(noise * self.noise))
        safe = self.trials.known_rewards
        return np.where(self.known, self.trials.rewards, np.where(np.isnan(safe), drawn, safe))

    @cached_property
    def _estimates(self) -> Array:
        options = {"maxiter": 30, "ftol": 1e-5}
        return minimize(lambda x: self._filter(x).misfit, START, bounds=BOUNDS, options=options).x

    @cached_property
    def _filtered(self) -> _Filtered:
        return self._filter(self._estimates)

    def _filter(self, estimates: Array) -> _Filtered:
        """The filter is linear, so running it on a constant as well gives the best levels."""
        first, drift, noise, decay = np.exp(estimates)
        retained, shape = np.exp(-decay), self.known.shape
        series = np.stack([self.reward, np.ones(shape)])
        mean, error = np.zeros(series.shape), np.zeros(series.shape)
        variance, precision = np.zeros(shape), np.zeros(shape)
        for step, rows in enumerate(self.trials.rows_by_step):
            prior_mean = retained * mean[:, rows - 1] if step else 0.0
            prior_variance = retained**2 * variance[rows - 1] + drift if step else first
            precision[rows] = self.known[rows] / (prior_variance + noise * self.noise[rows])
            error[:, rows] = series[:, rows] - prior_mean
            gain = prior_variance * precision[rows]
            mean[:, rows] = prior_mean + gain * error[:, rows]
            variance[rows] = prior_variance * (1 - gain)
        # A standard normal prior gives an option that nobody tried the mean reward.
        level = (precision * error[0] * error[1]).sum(0) / (1 + (precision * error[1] ** 2).sum(0))
        misfit = (precision * (error[0] - level * error[1]) ** 2).sum() + level @ level
        misfit -= np.log(precision[self.known]).sum()
        return _Filtered(misfit / self.known.sum(), level, mean[0] - level * mean[1], variance)
