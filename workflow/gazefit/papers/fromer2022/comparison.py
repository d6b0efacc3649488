"""The tables that set people beside the fitted models."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gazefit.papers.fromer2022.config import PEOPLE
from gazefit.papers.fromer2022.curves import COLUMNS, curves
from gazefit.papers.fromer2022.intervals import confidence_interval, standard_error
from gazefit.papers.fromer2022.moment_matching import Fit, problem_for
from gazefit.papers.fromer2022.simulation_setup import SimulationSetup
from gazefit.papers.fromer2022.statistics import SUMMARIES
from gazefit.papers.fromer2022.variants import SCALES, Variant

PARAMETER_COLUMNS = [
    *("model", "parameter", "level", "term", "participant", "game"),
    *("mean", "sd", "hdi_low", "hdi_high", "ess_bulk", "r_hat", "at_bound", "converged"),
]


@dataclass(frozen=True)
class Comparison:
    setup: SimulationSetup
    variants: Mapping[str, Variant]
    fits: Mapping[str, Fit]

    def measure(self, name: str, variant: Variant, parameters: Mapping[str, float]) -> pd.Series:
        """Every statistic of a model, with the random numbers of its fit."""
        behaviour = self.setup.simulator(name, variant)(parameters, self.setup.repeats)
        statistics = self.setup.statistics
        return pd.Series(statistics.measure(behaviour), statistics.names)

    @cached_property
    def measured(self) -> dict[str, pd.Series]:
        return {
            name: self.measure(name, variant, self.fits[name].parameters)
            for name, variant in self.variants.items()
        }

    @cached_property
    def people(self) -> pd.Series:
        statistics = self.setup.statistics
        return pd.Series(statistics.measure(self.setup.behaviour), statistics.names)

    @cached_property
    def resampled(self) -> pd.DataFrame:
        setup = self.setup
        values = setup.statistics.resample(setup.behaviour, setup.counts)
        return pd.DataFrame(values, columns=setup.statistics.names)

    def simulations(self) -> pd.DataFrame:
        rows = [
            {"model": name, **self.measured[name], **fit.parameters}
            | {"loss": fit.loss, "converged": not fit.problems}
            for name, fit in self.fits.items()
        ]
        return pd.DataFrame(rows, columns=["model", *SUMMARIES, *SCALES, "loss", "converged"])

    def parameters(self) -> pd.DataFrame:
        """The free parameters. `mean` is the estimate, and `sd` its standard error."""
        rows = []
        for name, fit in self.fits.items():
            for parameter, ends in self.variants[name].free.items():
                estimate, (low, high) = fit.parameters[parameter], fit.intervals[parameter]
                rows.append(
                    {"model": name, "parameter": parameter, "level": "group", "mean": estimate}
                    | {"sd": fit.errors[parameter], "hdi_low": low, "hdi_high": high}
                    | {"at_bound": np.isclose(estimate, ends, rtol=1e-3, atol=1e-7).any()}
                    | {"converged": not fit.problems}
                )
        return pd.DataFrame(rows, columns=PARAMETER_COLUMNS)

    def statistics(self) -> pd.DataFrame:
        """People's statistics with intervals, then each model's and whether it lies inside."""
        participants = self.setup.participants
        error = standard_error(self.resampled.to_numpy(), participants)
        ends = confidence_interval(self.people.to_numpy(), error, participants)
        low, high = np.clip(ends, *self.setup.statistics.ranges)
        people = {"value": self.people, "se": error, "hdi_low": low, "hdi_high": high}
        parts = {PEOPLE: pd.DataFrame(people)}
        for name, values in self.measured.items():
            variant, converged = self.variants[name], not self.fits[name].problems
            targets = problem_for(self.setup, name, variant, dict(self.fits)).targets
            parts[name] = pd.DataFrame(
                {
                    "value": values,
                    "z": (values - self.people) / error,
                    "target": values.index.isin(targets) & bool(variant.free),
                    "matches": values.between(low, high) if converged else None,
                    "converged": converged,
                }
            )
        table = pd.concat(parts, names=["source", "statistic"]).reset_index()
        verdicts = dict.fromkeys(["target", "matches", "converged"], "boolean")
        return table.reindex(columns=["source", "statistic", *people, "z", *verdicts]).astype(
            verdicts
        )

    def curves(self) -> pd.DataFrame:
        parts = list(curves(PEOPLE, self.setup, self.people, self.resampled))
        for name, values in self.measured.items():
            parts += curves(name, self.setup, values)
        table = pd.concat(parts) if parts else pd.DataFrame(columns=COLUMNS)
        failed = [name for name, fit in self.fits.items() if fit.problems]
        return table.assign(converged=~table["source"].isin(failed))
