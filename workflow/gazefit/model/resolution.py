"""Whether a diffusion that follows the looks was worked out on enough points."""

import numpy as np
import xarray as xr

from gazefit.inference.hierarchical_fit import BY_UNIT
from gazefit.inference.posterior import stored_draws
from gazefit.model.bound import Bound

DRAWS = 12
FINER, FINEST = 2, 4
MOST_ERROR = 0.5  # in any unit's log likelihood


def grid_error(bound: Bound, posterior: xr.Dataset) -> float:
    """The most by which further points change a unit's log likelihood, in a typical draw."""
    if "looks" not in bound.model.needs:
        return 0.0
    finer = bound.chooser.stan(bound.stan.program.engine, FINER * bound.settings.finer)
    draws = stored_draws(bound.stan.hierarchy, posterior, DRAWS)
    used, better = (
        np.vstack([*s.generate("unit_log_lik", BY_UNIT, *draws)]) for s in (bound.stan, finer)
    )
    return float(np.abs(used - better).mean(0).max())
