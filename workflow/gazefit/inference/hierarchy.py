"""The hierarchy that every model shares: the Python side of stan/hierarchy/."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.config.parameters import Link, Parameter
from gazefit.config.priors import Prior, parse_prior
from gazefit.inference.correlations import partial_priors
from gazefit.inference.effects import Effect

Array = NDArray[np.float64]

LINKS = get_args(Link)
PRIOR_FAMILIES = ["normal", "student_t", "gamma", "lognormal"]


def inverse_link(x: Any, link: str) -> Array:
    from scipy.special import expit, ndtr

    return dict(zip(LINKS, (np.asarray, np.exp, ndtr, expit, np.tanh), strict=True))[link](x)


def _after(block: slice, size: int) -> slice:
    return slice(block.stop, block.stop + size)


@dataclass(frozen=True)
class Hierarchy:
    """Parameters by cell. A cell is a unit under one set of conditions.

    The group parameters are listed as Stan has them, in four blocks: `locations`, `scales`,
    `coefficients` and `partials`. The columns of z are a unit's deviations: one for each varying
    parameter, then one for each coefficient of its `slopes`.
    """

    parameters: list[Parameter]
    """Fixed values are on the model's own scale here."""
    units: pd.DataFrame
    """`participant` and `game` of each unit."""
    cells: pd.DataFrame
    """`unit` (a position in `units`) and `condition` of each cell."""
    effects: list[tuple[str, Effect]] = field(default_factory=list)
    """A parameter's name, and a column coded by cell."""
    rescale: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Offset and factor from the model's own scale to the one that is reported."""
    slopes: list[tuple[str, Effect]] = field(default_factory=list)
    """Effects within units, in which each unit has its own size."""
    correlated: list[str] = field(default_factory=list)
    """Varying parameters whose deviations are correlated, with each other and with any `score`."""
    score: pd.Series | None = None
    """Standardised, by unit; NaN where unknown."""

    @cached_property
    def varying(self) -> list[Parameter]:
        return [p for p in self.parameters if p.varies]

    @cached_property
    def free(self) -> list[Parameter]:
        return self.varying + [p for p in self.parameters if p.fixed is None and not p.varies]

    @cached_property
    def ordered(self) -> list[Parameter]:
        return self.free + [p for p in self.parameters if p.fixed is not None]

    def slot(self, name: str) -> int:
        """A parameter's column in Stan, from 1; 0 if the model lacks it."""
        return next((i for i, p in enumerate(self.ordered, 1) if p.name == name), 0)

    @cached_property
    def cell_unit(self) -> NDArray[np.int64]:
        return self.cells["unit"].to_numpy()

    def _columns(self, effects: list[tuple[str, Effect]]) -> tuple[NDArray[np.int64], Array]:
        """For each coefficient, its parameter's position in `free`, and its covariate by cell."""
        owner = [self.slot(name) - 1 for name, e in effects for _ in e.covariates.T]
        none = np.empty((0, len(self.cells)))
        return np.array(owner, int), np.vstack([none, *(e.covariates.T for _, e in effects)])

    @cached_property
    def effect_columns(self) -> tuple[NDArray[np.int64], Array]:
        return self._columns(self.effects)

    @cached_property
    def deviation_columns(self) -> tuple[NDArray[np.int64], Array]:
        owner, covariate = self._columns(self.slopes)
        ones = np.ones((len(self.varying), len(self.cells)))
        return np.append(np.arange(len(ones)), owner), np.vstack([ones, covariate])

    @cached_property
    def deviation_scale(self) -> NDArray[np.int64]:
        """Each deviation's scale among the group parameters. An effect's levels share one."""
        sizes = [1] * len(self.varying) + [e.covariates.shape[1] for _, e in self.slopes]
        return self.scales.start + np.repeat(np.arange(len(sizes)), sizes)

    @property
    def z_shape(self) -> tuple[int, int]:
        return len(self.units), len(self.deviation_scale)

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Of each correlation, in the order of `partials`."""
        names = [*self.correlated, *([] if self.score is None else [str(self.score.name)])]
        return [(first, second) for i, second in enumerate(names) for first in names[:i]]

    @property
    def locations(self) -> slice:
        return slice(0, len(self.free))

    @property
    def scales(self) -> slice:
        return _after(self.locations, len(self.varying) + len(self.slopes))

    @property
    def coefficients(self) -> slice:
        return _after(self.scales, len(self.effect_columns[0]))

    @property
    def partials(self) -> slice:
        """Each is the inverse tanh of a partial correlation."""
        return _after(self.coefficients, len(self.pairs))

    @cached_property
    def priors(self) -> list[Prior]:
        texts = [p.location for p in self.free] + [p.scale for p in self.varying]
        texts += [self.free[self.slot(name) - 1].slope for name, _ in self.slopes]
        texts += [self.free[i].effect for i in self.effect_columns[0]]
        return [*map(parse_prior, texts), *partial_priors(len(self.pairs))]

    def stan_data(self) -> dict[str, Any]:
        forms = [prior.general_form() for prior in self.priors]
        score = pd.Series(np.nan, self.units.index) if self.score is None else self.score
        return {
            "n_varying": len(self.varying),
            "n_free": len(self.free),
            "n_parameters": len(self.ordered),
            "link": [LINKS.index(p.link) + 1 for p in self.free],
            "fixed": [p.fixed for p in self.ordered[len(self.free) :]],
            "n_units": len(self.units),
            "n_cells": len(self.cells),
            "cell_unit": self.cell_unit + 1,
            "n_effects": len(self.effect_columns[0]),
            "effect_parameter": self.effect_columns[0] + 1,
            "cell_covariate": self.effect_columns[1],
            "n_deviations": len(self.deviation_scale),
            "n_scales": self.scales.stop - self.scales.start,
            "deviation_parameter": self.deviation_columns[0] + 1,
            "deviation_scale": self.deviation_scale + 1,
            "slope_covariate": self.deviation_columns[1][len(self.varying) :],
            "n_correlated": len(self.correlated),
            "correlated": [self.slot(name) for name in self.correlated],
            "with_score": int(self.score is not None),
            "unit_score": score.fillna(0).to_numpy(),
            "score_is_known": score.notna().to_numpy(int),
            "n_group": len(self.priors),
            "prior_family": [PRIOR_FAMILIES.index(family) + 1 for family, _ in forms],
            "prior_arguments": [[*arguments, 0.0][:3] for _, arguments in forms],
            "prior_constant": np.log(2) * sum(prior.is_half for prior in self.priors),
        }

    def on_link(self, group: Array, z: Array, index: int) -> Array:
        """The free parameter `index` on its link scale, by cell.

        `group` is ... × group parameter, and `z` is ... × unit × deviation.
        """
        owner, covariate = self.effect_columns
        coefficients = group[..., self.coefficients][..., owner == index]
        value = group[..., index, None] + coefficients @ covariate[owner == index]
        owner, covariate = self.deviation_columns
        for own in np.flatnonzero(owner == index):
            scale = group[..., self.deviation_scale[own], None]
            value = value + scale * z[..., self.cell_unit, own] * covariate[own]
        return value

    def own_values(self, group: Array, z: Array) -> Array:
        """Each unit's own parameters and slopes on the link scale, in the shape of `z`."""
        means = np.tensordot(group, self.absorption[0], 1)
        return means + group[..., None, self.deviation_scale] * z

    @cached_property
    def absorption(self) -> tuple[Array, NDArray[np.int64]]:
        """What each group parameter adds to the units' own values, as group × unit × deviation;
        and the group parameters that also reach the likelihood in some other way."""
        share, shared = np.zeros((len(self.priors), *self.z_shape)), []
        (owner, own), (affected, covariates) = self.deviation_columns, self.effect_columns
        columns = [(i, i, np.ones(len(self.cells))) for i in range(len(self.free))]
        first = self.coefficients.start
        columns += zip(range(first, self.coefficients.stop), affected, covariates, strict=True)
        starts = np.searchsorted(self.cell_unit, np.arange(len(self.units)))
        for position, index, covariate in columns:
            basis = own[owner == index].T  # cell × deviation
            gram = np.add.reduceat(basis[:, :, None] * basis[:, None], starts)
            fitted = np.matvec(
                np.linalg.pinv(gram), np.add.reduceat(basis * covariate[:, None], starts)
            )
            share[position][:, owner == index] = fitted
            if not np.allclose(np.vecdot(basis, fitted[self.cell_unit]), covariate):
                shared.append(position)
        return share, np.array(shared, int)

    def reported(self, parameter: Parameter, on_link: Array) -> Array:
        """From the link scale to the natural scale, in the units that are reported."""
        offset, factor = self.rescale.get(parameter.name, (0.0, 1.0))
        return offset + factor * inverse_link(on_link, parameter.link)
