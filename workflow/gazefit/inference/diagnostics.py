"""The checks that a fit must pass before its numbers are used."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import xarray as xr
from arviz_stats.base import array_stats

MAX_R_HAT = 1.01
MIN_ESS = 400
STATISTICS = ["r_hat", "ess_bulk", "ess_tail"]


@dataclass(frozen=True)
class Diagnostics:
    """The worst figures over all reported quantities: a row of diagnostics.csv."""

    max_r_hat: float
    min_ess_bulk: float
    min_ess_tail: float
    divergences: int
    seconds: float
    attempts: int

    @property
    def problems(self) -> list[str]:
        """Each failed check in words. A figure that is not a number fails."""
        ess = np.min([self.min_ess_bulk, self.min_ess_tail])
        checks = [
            (self.max_r_hat <= MAX_R_HAT, f"R-hat {self.max_r_hat:.3f} is above {MAX_R_HAT}"),
            (ess >= MIN_ESS, f"effective sample size {ess:.0f} is below {MIN_ESS}"),
            (self.divergences == 0, f"{self.divergences} transitions diverged"),
        ]
        return [problem for passed, problem in checks if not passed]

    @property
    def shortfall(self) -> float:
        """About how many times as long the chains must be, if they are only slow."""
        by_ess = MIN_ESS / np.array([self.min_ess_bulk, self.min_ess_tail])
        return float(np.max([(self.max_r_hat - 1) / (MAX_R_HAT - 1), *by_ess]))

    @property
    def converged(self) -> bool:
        return not self.problems


def convergence(posterior: xr.Dataset) -> xr.Dataset:
    """R-hat and ESS of every element, along a `statistic` dimension."""

    def of(draws: xr.DataArray) -> xr.DataArray:
        values = draws.transpose(..., "chain", "draw")
        array = np.ascontiguousarray(values, dtype=float)
        with np.errstate(invalid="ignore", divide="ignore"):
            figures = [
                array_stats.rhat(array),
                array_stats.ess(array, method="bulk"),
                array_stats.ess(array, method="tail", prob=(0.05, 0.95)),
            ]
        labels = values.isel(chain=0, draw=0, drop=True).expand_dims(statistic=STATISTICS)
        return labels.copy(data=np.stack(figures))

    return xr.Dataset({name: of(draws) for name, draws in posterior.items() if draws.size})


def worst(figures: xr.Dataset, divergences: int, seconds: float, attempts: int) -> Diagnostics:
    r_hat, bulk, tail = np.hstack([v.to_numpy().reshape(3, -1) for v in figures.values()])
    return Diagnostics(
        float(r_hat.max()), float(bulk.min()), float(tail.min()), divergences, seconds, attempts
    )


def diagnostics_row(model: str, diagnostics: Diagnostics) -> dict[str, Any]:
    figures = asdict(diagnostics)
    attempts = figures.pop("attempts")
    return {"model": model, **figures, "converged": diagnostics.converged, "attempts": attempts}
