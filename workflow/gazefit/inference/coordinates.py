"""The coordinates that the sampler moves in: see stan/tuning/.

They are tuned at a mode, then on short pilot runs. They change how fast a chain mixes, never
what it converges to. Any point near their origin is a plausible start.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtri

from gazefit.engine.draws import Draws, Run
from gazefit.engine.program import Density, Program, StanData
from gazefit.inference.curvature import (
    fit_approximation,
    flat_approximation,
    standardised,
)
from gazefit.inference.hierarchy import Array, Hierarchy
from gazefit.inference.priors import quantile, spread

PILOTS = (
    Run(chains=4, warmup=30, draws=30, target_accept=0.8, seed=0, max_depth=4, near_normal=True),
    Run(chains=4, warmup=30, draws=100, target_accept=0.8, seed=0, max_depth=5, near_normal=True),
)
MODE_SEARCHES = 3
MODE_ITERATIONS = 80
OVERDISPERSION = 1.5  # of starting points, against the posterior as last seen
MOST_POINTS = 2000
MOST_GRADIENTS = 600
MOST_SKEW = 0.8  # of the width: the steeper tail is then a ninth as wide as the other

Trim = Callable[[Array, Array], StanData]
"""From draws of the group parameters and z, the likelihood's data without what is idle there."""


def plain_coordinates(hierarchy: Hierarchy) -> dict[str, Any]:
    """Coordinates in which a point is just the group parameters followed by z."""
    size, (units, varying) = len(hierarchy.priors), hierarchy.z_shape
    return {
        "group_centre": np.zeros(size),
        "group_factor": np.eye(size),
        "scale_knee": np.zeros(size)[hierarchy.scales],
        **flat_approximation(hierarchy),
        "unit_shift": np.zeros((units, varying)),
        "unit_width": np.ones((units, varying)),
        "unit_skew": np.zeros((units, varying)),
    }


def plain_points(group: Array, z: Array) -> Array:
    """Points in the plain coordinates, from draw × group and draw × unit × varying."""
    return np.hstack([group, z.transpose(0, 2, 1).reshape(len(group), -1)])


@dataclass(frozen=True)
class Tuner:
    program: Program
    hierarchy: Hierarchy
    design: StanData
    trim: Trim | None = None

    @cached_property
    def plain(self) -> Density:
        return self.program.bind({**self.design, **plain_coordinates(self.hierarchy)})

    def at_mode(self, seed: int) -> StanData:
        """Data whose coordinates fit the best mode found with the scales at their prior medians."""
        hierarchy, rng = self.hierarchy, np.random.default_rng(seed)
        median = np.array([quantile(prior, 0.5) for prior in hierarchy.priors])
        width = np.array([min(spread(prior), 2.0) for prior in hierarchy.priors])
        width[hierarchy.scales] = width[hierarchy.partials] = 0
        starts = median + width * rng.normal(0, 0.5, (MODE_SEARCHES, len(median)))
        _, group, z = min((self._climb(start, width) for start in starts), key=lambda end: end[0])

        width /= np.sqrt(len(hierarchy.units))
        centre = group.copy()
        centre[hierarchy.scales], width[hierarchy.scales] = 0.9, 0.2  # ramp(0.9) is 1
        width[hierarchy.partials] = 0.2
        data = {
            **self.design,
            **plain_coordinates(hierarchy),
            "scale_knee": median[hierarchy.scales],
        }
        data |= {"group_centre": centre, "group_factor": np.diag(width)}
        if z.size:
            # A typical step either way along each parameter, for all units at once.
            own = len(width) + np.arange(z.shape[1])
            moves = 0.3 * np.diag(np.concatenate([width, np.ones(len(own))]))
            moves = moves[np.concatenate([hierarchy.absorption[1], own])]
            by_group, by_z = np.hsplit(np.vstack([moves, -moves]), [len(width)])
            data |= self._approximation(group + by_group, z + by_z[:, None])
        return data | dict(self.trim(group[None], z[None]) if self.trim else {})

    def _climb(self, start: Array, width: Array) -> tuple[float, Array, Array]:
        """Minus the log density at a mode near `start`, and the group parameters and z there."""
        size, units = len(start), len(self.hierarchy.units)
        origin = np.concatenate([start, np.zeros(self.plain.size - size)])
        step = np.concatenate([width / np.sqrt(units), np.ones(self.plain.size - size)])

        def objective(x: Array) -> tuple[float, Array]:
            try:
                value, gradient = self.plain.gradient(origin + step * x)
            except RuntimeError:
                value, gradient = -np.inf, x
            usable = np.isfinite(value) and np.isfinite(gradient).all()
            return (-value, -step * gradient) if usable else (1e30, np.zeros_like(x))

        options = {"maxiter": MODE_ITERATIONS, "ftol": 1e-7}
        found = minimize(objective, 0 * origin, jac=True, method="L-BFGS-B", options=options)
        point = origin + step * found.x
        return found.fun, point[:size], point[size:].reshape(-1, units).T

    def refine(self, data: StanData, draws: Draws) -> StanData:
        """Data whose coordinates fit these draws, which were made under `data`."""
        points = _typical_points(draws)
        refined = {**data, **_group_coordinates(data, points[:, : data["n_group"]])}
        points = points[:: -(-len(points) // MOST_POINTS)]
        found = self.program.bind(data).evaluate(points)
        group, z = found["group"], found.get("z", np.zeros((len(points), *self.hierarchy.z_shape)))
        refined |= self.trim(group, z) if self.trim else {}
        if z.size:
            every = -(-len(points) // MOST_GRADIENTS)
            refined |= self._approximation(group[::every], z[::every])
            refined |= _skew_coordinates(standardised(self.hierarchy, refined, group, z))
        return refined

    def _approximation(self, group: Array, z: Array) -> dict[str, Array]:
        gradient = np.array([self.plain.gradient(p)[1] for p in plain_points(group, z)])
        return fit_approximation(self.hierarchy, group, z, gradient)


def _typical_points(draws: Draws) -> Array:
    """The draws of all chains but those stuck far below the best one."""
    level = np.median(draws.log_density, axis=1)
    size = draws.points.shape[-1]
    return draws.points[level >= level.max() - 20 - size].reshape(-1, size)


def _group_coordinates(data: StanData, raw: Array) -> dict[str, Array]:
    values = data["group_centre"] + raw @ data["group_factor"].T
    covariance = np.atleast_2d(np.cov(values.T))
    # A short run says little about correlations, so shrink them.
    doubt = min(1.0, 2 * len(covariance) / len(values))
    covariance += np.diag(doubt * np.diag(covariance) + 1e-12)
    return {
        "group_centre": values.mean(0),
        "group_factor": OVERDISPERSION * np.linalg.cholesky(covariance),
    }


def _skew_coordinates(draws: Array) -> dict[str, Array]:
    """shift + width x + skew sqrt(1 + x²), fitted to each unit's normal quantile plot."""
    count = len(draws)
    x = ndtri((np.arange(count) + 0.5) / count)
    bend = np.sqrt(1 + x**2)
    centred = bend - bend.mean()
    ordered = np.sort(draws, axis=0)
    width = np.maximum(np.tensordot(x, ordered, 1) / (x @ x), 1e-3)
    skew = np.clip(
        np.tensordot(centred, ordered, 1) / (centred @ centred),
        -MOST_SKEW * width,
        MOST_SKEW * width,
    )
    return {
        "unit_shift": ordered.mean(0) - skew * bend.mean(),
        "unit_width": width,
        "unit_skew": skew,
    }
