"""The curves of choices that have a time: the field's usual plots."""

import numpy as np
import pandas as pd

from gazefit.data.trials import Trials
from gazefit.engine.program import Array
from gazefit.model.equations.learner import option_lead

QUANTILES = (0.1, 0.5, 0.9)
DIFFICULTIES, BINS = 3, 7
FEWEST = 20  # recorded trials behind a point


def timed_curves(recorded: Trials, trials: Trials, with_looks: bool) -> dict[str, pd.Series]:
    """In `trials` on the design of `recorded`, which also decides the bins. `with_looks`: the model
    says where the looks end."""
    ours, theirs = (_measures(one, recorded, with_looks) for one in (recorded, trials))
    found = {}
    for name, (x, y) in theirs.items():
        is_time = name.endswith("_times")
        levels = np.linspace(0, 1, 1 + (DIFFICULTIES if is_time else BINS))[1:-1]
        edges = np.unique(pd.Series(ours[name][0]).quantile(levels))
        bins = pd.Series(ours[name][0]).groupby(np.digitize(ours[name][0], edges, right=True))
        centres = bins.mean()[bins.size() >= FEWEST]
        by_bin = pd.Series(y, dtype=float).groupby(np.digitize(x, edges, right=True))
        lines = (
            {f"{q:.0%}": by_bin.quantile(q) for q in QUANTILES} if is_time else {"": by_bin.mean()}
        )
        lines = {key: line.reindex(centres.index).set_axis(centres) for key, line in lines.items()}
        if len(centres):
            found[name] = pd.concat(lines, names=["series", "x"])
    return found


def _worth(trials: Trials) -> Array:
    """Trial × option: the rating, or else the option's mean seen reward in its game."""
    if trials.ratings is not None:
        return trials.ratings
    seen = pd.DataFrame(np.where(trials.observed, trials.rewards, np.nan))
    return seen.groupby(trials.game).transform("mean").fillna(seen.mean(axis=None)).to_numpy()


def _lead(values: Array, available: np.ndarray) -> Array:
    """Over the best other option on offer."""
    return option_lead(np.where(available, values, -1e30).T).T


def _measures(trials: Trials, recorded: Trials, with_looks: bool) -> dict[str, tuple[Array, Array]]:
    """For each curve, what goes on its two axes."""
    assert trials.response_time is not None
    rows = recorded.scored & (trials.available.sum(1) > 1)
    worth, available, chosen = _worth(recorded)[rows], trials.available[rows], trials.chosen[rows]
    lead, seconds = _lead(worth, available), trials.response_time[rows]
    gap, best = lead.max(1), lead[chosen] >= 0
    found = {"best_times": (gap[best], seconds[best]), "worse_times": (gap[~best], seconds[~best])}
    if trials.ratings is None:
        return found
    shown = available & ((np.arange(available.shape[1]) == 0) | (available.shape[1] > 2))
    found["time_by_value"] = worth.mean(1), seconds
    found["choice_by_value"] = lead[shown], chosen[shown]
    if with_looks and trials.looks:
        found["choice_by_dwell"] = (
            _lead(trials.looks.dwell(2)[rows], available)[shown],
            chosen[shown],
        )
        last = trials.looks.last_item[rows, None] == np.arange(2)
        found["choice_by_last_look"] = lead[last], chosen[last]
    elif trials.gaze is not None:
        found["choice_by_gaze"] = _lead(trials.gaze[rows], available)[shown], chosen[shown]
    return found
