"""The checks that a fit must pass before its numbers are used."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import xarray as xr
from arviz_stats.base import array_stats

from gazefit.engine.draws import Draws, Run

MAX_R_HAT = 1.01
MIN_ESS = 400
MIN_BFMI = 0.3
MOST_CUT_SHORT = 0.05  # share of transitions that reach the largest tree depth
STATISTICS = ["r_hat", "ess_bulk", "ess_tail"]
ROW = [  # of diagnostics.csv
    *("model", "max_r_hat", "min_ess_bulk", "min_ess_tail", "divergences", "seconds"),
    *("converged", "attempts", "min_e_bfmi", "at_max_depth"),
]


@dataclass(frozen=True)
class Diagnostics:
    """The worst figures over all reported quantities: a row of diagnostics.csv."""

    max_r_hat: float
    min_ess_bulk: float
    min_ess_tail: float
    divergences: int
    seconds: float
    attempts: int
    min_e_bfmi: float = np.nan
    """This and the next are NaN in fits of version 0.1, which did not check them."""
    at_max_depth: float = np.nan

    @property
    def problems(self) -> list[str]:
        """Each failed check in words. An R-hat or ESS that is not a number fails."""
        ess = np.min([self.min_ess_bulk, self.min_ess_tail])
        checks = [
            (self.max_r_hat <= MAX_R_HAT, f"R-hat {self.max_r_hat:.3f} is above {MAX_R_HAT}"),
            (ess >= MIN_ESS, f"effective sample size {ess:.0f} is below {MIN_ESS}"),
            (self.divergences == 0, f"{self.divergences} transitions diverged"),
            (not self.min_e_bfmi < MIN_BFMI, f"E-BFMI {self.min_e_bfmi:.2f} is below {MIN_BFMI}"),
            (not self.is_cut_short, f"{self.at_max_depth:.0%} of transitions hit the tree depth"),
        ]
        return [problem for passed, problem in checks if not passed]

    @property
    def shortfall(self) -> float:
        """About how many times as long the chains must be, if they are only slow."""
        return float(shortfall(self.max_r_hat, self.min_ess_bulk, self.min_ess_tail))

    @property
    def is_cut_short(self) -> bool:
        return self.at_max_depth > MOST_CUT_SHORT

    @property
    def converged(self) -> bool:
        return not self.problems


def shortfall(r_hat: Any, bulk: Any, tail: Any) -> Any:
    return np.maximum((r_hat - 1) / (MAX_R_HAT - 1), MIN_ESS / np.minimum(bulk, tail))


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


def diagnose(
    figures: xr.Dataset, draws: Draws, run: Run, seconds: float, attempts: int
) -> Diagnostics:
    r_hat, bulk, tail = np.hstack([v.to_numpy().reshape(3, -1) for v in figures.values()])
    return Diagnostics(
        max_r_hat=float(r_hat.max()),
        min_ess_bulk=float(bulk.min()),
        min_ess_tail=float(tail.min()),
        divergences=int(draws.diverging.sum()),
        seconds=seconds,
        attempts=attempts,
        min_e_bfmi=float(np.min(array_stats.bfmi(draws.energy))),
        at_max_depth=float(np.mean(draws.steps >= 2**run.max_depth - 1)),
    )


def diagnostics_row(model: str, diagnostics: Diagnostics) -> dict[str, Any]:
    values = asdict(diagnostics) | {"model": model, "converged": diagnostics.converged}
    return {name: values[name] for name in ROW}
