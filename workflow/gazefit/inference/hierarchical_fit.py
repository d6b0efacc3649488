"""Fitting a program that includes stan/hierarchy/, and estimating its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import xarray as xr

from gazefit.config.base import Inference
from gazefit.engine.draws import Draws
from gazefit.engine.program import Array, Density, Program, StanData
from gazefit.inference.bridge import Evidence
from gazefit.inference.coordinates import PILOTS, Trim, Tuner, plain_coordinates, plain_points
from gazefit.inference.diagnostics import shortfall
from gazefit.inference.evidence import estimate_evidence
from gazefit.inference.fit import Fit, fit_program
from gazefit.inference.hierarchy import Hierarchy
from gazefit.inference.posterior import label_posterior
from gazefit.inference.proposal import Terms, pooled
from gazefit.inference.redrawing import redraw_units
from gazefit.seeds import derive_seed

BY_UNIT, BY_OBSERVATION = 1, 2  # `detail` in stan/hierarchy/data.stan
CHUNK_VALUES = 4_000_000


@dataclass(frozen=True)
class HierarchicalModel:
    program: Program
    hierarchy: Hierarchy
    likelihood_data: StanData
    trim: Trim | None = None

    @property
    def design(self) -> StanData:
        return {**self.hierarchy.stan_data(), **self.likelihood_data, "detail": 0}

    def plain_density(self, detail: int = 0) -> Density:
        """The density over the group parameters and z, as `plain_points` lays them out."""
        data = {**self.design, **plain_coordinates(self.hierarchy), "detail": detail}
        return self.program.bind(data)

    def fit(self, settings: Inference, name: str, threads: int = 1) -> Fit:
        tuner = Tuner(self.program, self.hierarchy, self.design, self.trim)
        return fit_program(
            self.program,
            lambda: tuner.at_mode(derive_seed(settings.seed, name, "mode")),
            settings,
            name,
            label=self._label,
            threads=threads,
            refine=tuner.refine,
            pilots=PILOTS,
            redraw=self._redraw,
            ungated=("z", "coefficient", "partial"),
        )

    def _label(self, variables: dict[str, Array]) -> xr.Dataset:
        group = variables["group"]
        no_z = np.zeros((*group.shape[:2], *self.hierarchy.z_shape))
        return label_posterior(self.hierarchy, group, variables.get("z", no_z))

    def evidence(self, fit: Fit, seed: int) -> Evidence:
        return estimate_evidence(*self._by_unit(fit), seed)

    def _redraw(self, fit: Fit) -> Draws | None:
        """Better draws, if it is some unit that keeps the fit from passing its checks."""
        of_group = [x for x in fit.convergence.values() if "cell" not in x.dims]
        least = max(1, *(shortfall(*figures.to_numpy()).max() for figures in of_group))
        if not fit.diagnostics.shortfall > least:
            return None
        group, units, terms = self._by_unit(fit)
        units, change = redraw_units(group, units, terms, derive_seed(fit.run.seed, "redraw"))
        points = plain_points(pooled(group), pooled(units)).reshape(fit.draws.points.shape)
        return replace(fit.draws, points=points, log_density=fit.draws.log_density + change)

    def _by_unit(self, fit: Fit) -> tuple[Array, Array, Terms]:
        """The group's draws, the units' and the density, in the sampler's coordinates."""
        points, size = fit.draws.points, len(self.hierarchy.priors)
        density = self.program.bind({**fit.data, "detail": BY_UNIT})

        def terms(group: Array, units: Array) -> tuple[Array, Array]:
            names = ["group_log_prior", "unit_log_prior", "unit_log_lik"]
            found = density.evaluate(plain_points(group, units), names, fit.run.threads)
            by_unit = found["unit_log_prior"] + found["unit_log_lik"]
            return _zero_if_rejected(found["group_log_prior"]), _zero_if_rejected(by_unit)

        units = points[..., size:].reshape(*points.shape[:2], -1, len(self.hierarchy.units))
        return points[..., :size], units.swapaxes(2, 3), terms

    def generate(self, name: str, detail: int, group: Array, z: Array) -> Iterator[Array]:
        """A generated quantity at each draw, in chunks of draws that keep memory small."""
        density = self.plain_density(detail)
        outputs = density.model.param_num(include_tp=True, include_gq=True)
        chunk = max(1, CHUNK_VALUES // outputs)
        for start in range(0, len(group), chunk):
            points = plain_points(group[start : start + chunk], z[start : start + chunk])
            yield density.evaluate(points, [name])[name]


def _zero_if_rejected(log_density: Array) -> Array:
    return np.where(np.isfinite(log_density), log_density, -np.inf)
