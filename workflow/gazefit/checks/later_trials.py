"""Fit a choice model to each participant's earlier trials, and predict their later ones."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from gazefit.data.trials import Trials
from gazefit.inference.hierarchical_fit import BY_OBSERVATION
from gazefit.inference.posterior import stored_draws
from gazefit.model.bound import as_scored, bind
from gazefit.model.catalogue import Model
from gazefit.model.grid_check import fit_resolved
from gazefit.model.settings import ModelSettings
from gazefit.study.check import last_share

DRAWS = 2000


def score_later_trials(
    model: Model, trials: Trials, settings: ModelSettings, share: float, threads: int = 1
) -> pd.DataFrame:
    """By participant, the held-out `trials` and their `elpd`: none if the fit does not converge."""
    later = last_share(as_scored(trials, settings, model), share)
    earlier = replace(trials, unscored=~trials.scored | later)
    found = fit_resolved(model, earlier, settings, threads=threads)
    whole, elpd = bind(model, trials, found.bound.settings), np.full(len(trials), np.nan)
    if not found.problems:
        group, z = stored_draws(whole.stan.hierarchy, found.fit.posterior, DRAWS)
        total = np.full(len(whole.scored), -np.inf)
        for chunk in whole.stan.generate("log_lik", BY_OBSERVATION, group, z):
            total = np.logaddexp(total, logsumexp(chunk, axis=0))
        elpd[whole.scored] = total - np.log(len(group))
    by_person = trials.ids.assign(elpd=elpd)[later].groupby("participant", sort=False)["elpd"]
    scores = {"trials": by_person.size(), "elpd": by_person.sum(skipna=False)}
    return pd.DataFrame(scores).reset_index().assign(model=model.name)
