"""A fit's observations and a few replicates of them, for ArviZ's predictive plots."""

import numpy as np
import xarray as xr

from gazefit.data.trials import Trials
from gazefit.inference.posterior import BY_DRAW, stored_draws
from gazefit.model.bound import Bound
from gazefit.model.simulation import simulate
from gazefit.seeds import derive_seed

USUAL_DRAWS, FEWEST_DRAWS = 100, 20
MOST_VALUES = 2_000_000  # draws × trials × options, beyond which there are fewer draws


def predictive_groups(bound: Bound, posterior: xr.Dataset) -> dict[str, xr.Dataset]:
    """`observed_data` and `posterior_predictive`, by the `row` of each scored trial."""
    wanted = np.clip(MOST_VALUES // bound.trials.available.size, FEWEST_DRAWS, USUAL_DRAWS)
    chains, length = posterior.sizes["chain"], posterior.sizes["draw"]
    per_chain = min(length, -(-wanted // chains))
    kept = posterior.isel(draw=np.linspace(0, length - 1, per_chain).astype(int))
    group, z = stored_draws(bound.stan.hierarchy, kept, chains * per_chain)
    rng = np.random.default_rng(derive_seed(bound.settings.seed, bound.model.name, "replicates"))
    observed = _predicted(bound, bound.trials)
    draws = np.stack([_predicted(bound, trials).data for trials in simulate(bound, group, z, rng)])
    replicated = xr.DataArray(
        draws.reshape(chains, per_chain, *observed.shape),
        {"chain": kept["chain"], "draw": kept["draw"], **observed.coords},
        (*BY_DRAW, *observed.dims),
        observed.name,
    )
    return {"observed_data": observed.to_dataset(), "posterior_predictive": replicated.to_dataset()}


def _predicted(bound: Bound, trials: Trials) -> xr.DataArray:
    rows = bound.scored
    coords: dict = {"row": rows.astype("i4")}
    if bound.model.family == "choice":
        smallest = np.min_scalar_type(-len(trials.options))
        return xr.DataArray(trials.choice[rows].astype(smallest), coords, name="choice")
    name = "gaze" if bound.model.family == "relative_fixation" else "feedback_gaze"
    coords |= {"option": list(trials.options)} if name == "gaze" else {}
    return xr.DataArray(getattr(trials, name)[rows].astype("f4"), coords, name=name)
