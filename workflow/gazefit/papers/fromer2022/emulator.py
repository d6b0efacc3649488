"""Refitting every resample of participants without simulating each of them.

One simulation gives the residuals of all resamples, as they only count participants differently.
Residuals are smooth in the parameters. So they are simulated at a few dozen points that span the
resamples' estimates, and for each resample a quadratic surface through those is minimised.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from gazefit.papers.fromer2022.search import Residuals, jacobian, linear_minimum

_POINTS_PER_TERM = 3
_WIDENING = 1.5


@dataclass(frozen=True)
class Emulator:
    """Each resample's residuals near `centre`."""

    centre: np.ndarray
    bounds: np.ndarray
    level: np.ndarray
    """(resample, residual)"""
    slopes: np.ndarray
    """(resample, residual, parameter)"""
    curvature: np.ndarray
    """(resample, residual, parameter, parameter), symmetric."""
    error: np.ndarray
    """(residual,): root mean square error at a simulated point, when that point is left out."""

    def minimum(self, resample: int) -> np.ndarray:
        slopes, curvature = self.slopes[resample], self.curvature[resample]

        def residuals(point: np.ndarray) -> np.ndarray:
            change = point - self.centre
            return self.level[resample] + (slopes + curvature @ change) @ change

        def gradients(point: np.ndarray) -> np.ndarray:
            return slopes + 2 * curvature @ (point - self.centre)

        options = {"method": "dogbox", "ftol": 1e-6, "xtol": 1e-5, "gtol": 1e-14}
        return least_squares(residuals, self.centre, gradients, self.bounds, **options).x

    def unbounded_minimum(self, resample: int) -> np.ndarray:
        """As if there were no bounds. Curvature is left out, as it holds only within them."""
        return self.centre - np.linalg.lstsq(self.slopes[resample], self.level[resample])[0]


def emulate(residuals: Residuals, centre: np.ndarray, bounds: np.ndarray) -> Emulator:
    """`residuals` returns one row for each resample, and `centre` is near their minima."""
    size = len(centre)
    left, right = np.triu_indices(size)
    at_centre, tangents = residuals(centre), jacobian(residuals, centre, bounds)
    guides = range(_POINTS_PER_TERM * (1 + size + len(left)))
    guesses = [linear_minimum(tangents[row], at_centre[row], centre, bounds) for row in guides]
    # Every parameter moves in some points, even one that the guesses hold at its bound.
    changes = [_WIDENING * (guesses - centre), 0.1 * np.eye(size), -0.1 * np.eye(size)]
    points = np.clip(centre + np.vstack(changes), *bounds)
    simulated = np.array([residuals(point) for point in points])

    moved = points - centre
    terms = np.column_stack([np.ones(len(moved)), moved, moved[:, left] * moved[:, right]])
    inverse = np.linalg.pinv(terms, rtol=1e-8)
    weights = np.einsum("tp,pbr->brt", inverse, simulated)
    half = np.zeros((*at_centre.shape, size, size))
    half[..., left, right] = weights[..., 1 + size :] / 2

    leverage = np.einsum("pt,tp->p", terms, inverse)[:, None, None]
    misfit = simulated - np.einsum("pt,brt->pbr", terms, weights)
    left_out = (misfit / np.maximum(1 - leverage, 1e-3))[: len(guides)]
    return Emulator(
        centre,
        bounds,
        weights[..., 0],
        weights[..., 1 : 1 + size],
        half + half.swapaxes(-1, -2),
        np.sqrt(np.mean(left_out**2, axis=(0, 1))),
    )
