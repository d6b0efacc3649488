"""Refitting every resample of participants without simulating each of them.

The model's statistics are smooth in its parameters. So they are simulated at a few dozen points
that span the resamples' estimates, and a quadratic surface through those stands in for the
simulator.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from gazefit.value_choice.search import Residuals, linear_minimum

_POINTS_PER_TERM = 3
_WIDENING = 1.5


@dataclass(frozen=True)
class Emulator:
    """The change in residuals on moving away from `centre`."""

    centre: np.ndarray
    bounds: np.ndarray
    slopes: np.ndarray
    """(residual, parameter)"""
    curvature: np.ndarray
    """(residual, parameter, parameter), symmetric."""
    error: np.ndarray
    """(residual,): root mean square error at each simulated point, when that point is left out."""

    def minimum(self, errors: np.ndarray) -> np.ndarray:
        """The best point, if the residuals at the centre are `errors`."""

        def residuals(point: np.ndarray) -> np.ndarray:
            change = point - self.centre
            return errors + (self.slopes + self.curvature @ change) @ change

        def jacobian(point: np.ndarray) -> np.ndarray:
            return self.slopes + 2 * self.curvature @ (point - self.centre)

        options = {"method": "dogbox", "ftol": 1e-6, "xtol": 1e-5, "gtol": 1e-14}
        return least_squares(residuals, self.centre, jacobian, self.bounds, **options).x


def emulate(
    residuals: Residuals,
    centre: np.ndarray,
    bounds: np.ndarray,
    slopes: np.ndarray,
    resampled: np.ndarray,
) -> Emulator:
    """`slopes` is the Jacobian at `centre`, and each row of `resampled` a resample's residuals."""
    size = len(centre)
    left, right = np.triu_indices(size)
    guides = resampled[: _POINTS_PER_TERM * (size + len(left))]
    guesses = np.array([linear_minimum(slopes, errors, centre, bounds) for errors in guides])
    changes = _WIDENING * (guesses - centre)
    # Every parameter moves in some points, even one that the guesses hold at its bound.
    changes = np.vstack([changes, 0.1 * np.eye(size), -0.1 * np.eye(size)])
    points = np.clip(centre + changes, *bounds)
    changes = points - centre

    at_centre = residuals(centre)
    simulated = np.array([residuals(point) - at_centre for point in points])
    terms = np.hstack([changes, changes[:, left] * changes[:, right]])
    inverse = np.linalg.pinv(terms, rtol=1e-6)
    weights = inverse @ simulated
    curvature = np.zeros((simulated.shape[1], size, size))
    curvature[:, left, right] = weights[size:].T / 2
    curvature += curvature.transpose(0, 2, 1).copy()

    guided = slice(len(guides))
    leverage = np.einsum("ij,ji->i", terms, inverse)[guided, None]
    left_out = (simulated - terms @ weights)[guided] / np.maximum(1 - leverage, 1e-3)
    error = np.sqrt(np.mean(left_out**2, axis=0))
    return Emulator(centre, bounds, weights[:size].T, curvature, error)
