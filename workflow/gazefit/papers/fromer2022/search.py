"""Minimising a simulated loss within bounds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares, lsq_linear
from scipy.stats import qmc

from gazefit.papers.fromer2022.variants import SCALES

Residuals = Callable[[np.ndarray], np.ndarray]

_DIFFERENCE = 0.05  # wide enough to see past the steps that single trials make in a statistic
_SCAN = 64
_STARTS = 3


@dataclass(frozen=True)
class Space:
    """The free parameters as coordinates in which a change of 1 is large for each of them."""

    free: Mapping[str, tuple[float, float]]

    @property
    def bounds(self) -> np.ndarray:
        """(2, parameter): the lowest and the highest coordinates."""
        return np.transpose(
            [
                np.divide(ends, unit) if (unit := SCALES[name].unit) else np.log(ends)
                for name, ends in self.free.items()
            ]
        )

    def values(self, point: np.ndarray) -> dict:
        """Parameters at a point, or at each row of an array of points."""
        return {
            name: coordinate * unit if (unit := SCALES[name].unit) else np.exp(coordinate)
            for name, coordinate in zip(self.free, point.T, strict=True)
        }

    def errors(self, point: np.ndarray, errors: np.ndarray) -> dict[str, float]:
        """The parameters' standard errors, to first order, from those of their coordinates."""
        return {
            name: float(error * (SCALES[name].unit or value))
            for (name, value), error in zip(self.values(point).items(), errors, strict=True)
        }


def jacobian(residuals: Residuals, point: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Central differences, cut short at the bounds."""
    slopes = []
    for axis, shift in enumerate(_DIFFERENCE * np.eye(len(point))):
        down, up = np.clip([point - shift, point + shift], *bounds)
        slopes.append((residuals(up) - residuals(down)) / (up - down)[axis])
    return np.stack(slopes, axis=-1)


def rough_minimum(scan: Residuals, rough: Residuals, bounds: np.ndarray) -> np.ndarray:
    """Scan the whole range, then descend from the few best points: the loss has plateaus."""
    unit_points = qmc.Sobol(bounds.shape[1], scramble=False).random(_SCAN) + 0.5 / _SCAN
    points = sorted(qmc.scale(unit_points, *bounds), key=lambda point: np.sum(scan(point) ** 2))
    descents = [
        least_squares(
            rough,
            start,
            lambda point: jacobian(rough, point, bounds),
            bounds,
            ftol=1e-2,
            xtol=1e-3,
            gtol=None,
            max_nfev=25,
        )
        for start in points[:_STARTS]
    ]
    return min(descents, key=lambda descent: descent.cost).x


def linear_minimum(
    slopes: np.ndarray, errors: np.ndarray, point: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    """The best point within bounds, if residuals are `errors` at `point` and change linearly."""
    change = lsq_linear(slopes, -errors, tuple(bounds - point), method="bvls").x
    return np.clip(point + change, *bounds)


def refine(
    residuals: Residuals, point: np.ndarray, bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Gauss-Newton steps from near a minimum. Returns the minimum and the Jacobian there."""
    errors = residuals(point)
    for _ in range(8):
        slopes, start = jacobian(residuals, point, bounds), point
        for _ in range(3):  # a step costs one simulation, a Jacobian many
            change = linear_minimum(slopes, errors, point, bounds) - point
            for candidate in (point + change, point + change / 3):
                if np.sum((trial := residuals(candidate)) ** 2) < np.sum(errors**2):
                    point, errors = np.clip(candidate, *bounds), trial
                    break
            else:
                break
        if np.abs(point - start).max() < _DIFFERENCE:
            break
    return point, slopes
