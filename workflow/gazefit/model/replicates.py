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
    draws = [_predicted(bound, trials) for trials in simulate(bound, group, z, rng)]
    replicated = {
        name: xr.DataArray(
            np.reshape([one[name].data for one in draws], (chains, per_chain, *values.shape)),
            {"chain": kept["chain"], "draw": kept["draw"], **values.coords},
            (*BY_DRAW, *values.dims),
        )
        for name, values in observed.items()
    }
    return {"observed_data": xr.Dataset(observed), "posterior_predictive": xr.Dataset(replicated)}


def _predicted(bound: Bound, trials: Trials) -> dict[str, xr.DataArray]:
    rows, model = bound.scored, bound.model
    coords: dict = {"row": rows.astype("i4")}
    if model.chooses:
        found = {"choice": trials.choice[rows].astype(np.min_scalar_type(-len(trials.options)))}
        names = ["response_time"] * model.is_timed
    else:
        found, names = {}, ["gaze" if model.family == "relative_fixation" else "feedback_gaze"]
        coords |= {"option": list(trials.options)} if names == ["gaze"] else {}
    found |= {name: getattr(trials, name)[rows].astype("f4") for name in names}
    return {name: xr.DataArray(values, coords) for name, values in found.items()}
