"""The hierarchy that every model shares: the Python side of stan/hierarchy/."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.config.parameters import Parameter
from gazefit.config.priors import Prior, parse_prior
from gazefit.inference.effects import Effect

Array = NDArray[np.float64]

LINKS = ["identity", "log", "probit", "logit"]
PRIOR_FAMILIES = ["normal", "student_t", "gamma", "lognormal"]


def inverse_link(x: Any, link: str) -> Array:
    from scipy.special import expit, ndtr

    return {"identity": np.asarray, "log": np.exp, "probit": ndtr, "logit": expit}[link](x)


@dataclass(frozen=True)
class Hierarchy:
    """Parameters by cell. A cell is a unit under one set of conditions.

    The group parameters are listed as Stan has them: the free parameters' locations, the varying
    ones' scales, then the effects' coefficients.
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

    @cached_property
    def effect_parameter(self) -> NDArray[np.int64]:
        """For each coefficient, its parameter's position in `free`."""
        slots = [self.slot(name) - 1 for name, e in self.effects for _ in e.covariates.T]
        return np.array(slots, dtype=int)

    @cached_property
    def cell_covariate(self) -> Array:
        """Coefficient × cell."""
        none = np.empty((0, len(self.cells)))
        return np.vstack([none, *(effect.covariates.T for _, effect in self.effects)])

    @cached_property
    def unit_covariate(self) -> Array:
        """Coefficient × unit: the mean over the unit's cells."""
        by_unit = pd.DataFrame(self.cell_covariate.T).groupby(self.cell_unit).mean()
        return by_unit.to_numpy(float).T

    @cached_property
    def priors(self) -> list[Prior]:
        texts = [p.location for p in self.free] + [p.scale for p in self.varying]
        texts += [self.free[i].effect for i in self.effect_parameter]
        return [parse_prior(text) for text in texts]

    @property
    def scales(self) -> slice:
        """Where the scales are among the group parameters."""
        return slice(len(self.free), len(self.free) + len(self.varying))

    def stan_data(self) -> dict[str, Any]:
        forms = [prior.general_form() for prior in self.priors]
        return {
            "n_varying": len(self.varying),
            "n_free": len(self.free),
            "n_parameters": len(self.ordered),
            "link": [LINKS.index(p.link) + 1 for p in self.free],
            "fixed": [p.fixed for p in self.ordered[len(self.free) :]],
            "n_units": len(self.units),
            "n_cells": len(self.cells),
            "cell_unit": self.cell_unit + 1,
            "n_effects": len(self.effect_parameter),
            "effect_parameter": self.effect_parameter + 1,
            "cell_covariate": self.cell_covariate,
            "n_group": len(self.priors),
            "prior_family": [PRIOR_FAMILIES.index(family) + 1 for family, _ in forms],
            "prior_arguments": [[*arguments, 0.0][:3] for _, arguments in forms],
            "prior_constant": np.log(2) * sum(prior.is_half for prior in self.priors),
        }

    def on_link(self, group: Array, z: Array, index: int, by_unit: bool = False) -> Array:
        """The free parameter `index` on its link scale, by cell or averaged by unit.

        `group` is ... × group parameter, and `z` is ... × unit × varying parameter.
        """
        covariate = self.unit_covariate if by_unit else self.cell_covariate
        mine = self.effect_parameter == index
        value = (
            group[..., index, None] + group[..., self.scales.stop :][..., mine] @ covariate[mine]
        )
        if index < len(self.varying):
            deviation = z[..., index] if by_unit else z[..., self.cell_unit, index]
            value = value + group[..., self.scales.start + index, None] * deviation
        return value

    def reported(self, parameter: Parameter, on_link: Array) -> Array:
        """From the link scale to the natural scale, in the units that are reported."""
        offset, factor = self.rescale.get(parameter.name, (0.0, 1.0))
        return offset + factor * inverse_link(on_link, parameter.link)
