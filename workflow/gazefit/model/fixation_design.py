"""Stan data for the two fixation regressions, from a choice model's beliefs."""

from typing import Any

import numpy as np
from numpy.polynomial.legendre import leggauss

from gazefit.data.looks import Index
from gazefit.data.trials import Trials
from gazefit.engine.program import Array
from gazefit.errors import GazefitError
from gazefit.inference.hierarchy import Hierarchy
from gazefit.model.beliefs import Beliefs
from gazefit.model.catalogue import Model
from gazefit.model.cells import unit_starts

ABSENT_LOGIT = -1e4  # exp() of it is 0, yet adding it costs other logits little precision
SHORTEST_FIXATION = 0.05  # seconds
SLIVERS = 0.02  # of the shares above zero: so many may be cut-off fixations or faults
SURELY_SEEN = 0.1  # shares this large are detected, however seldom they occur
OWEN_NODES = 8
TAIL_NODES = 48


def predictors(model: Model, trials: Trials, beliefs: Beliefs) -> dict[str, Array]:
    """Trial × option, on the models' scale, by the name of their slope."""
    error = (trials.rewards - beliefs.value) / trials.reward_scale
    known = {
        "value": (beliefs.value - trials.initial_value) / trials.reward_scale,
        "uncertainty": beliefs.log_variance,
        "prediction_error": error,
        "unsigned_error": np.abs(error),
    }
    return {f"{name}_slope": known[name] for name in model.predictors}


def smallest_share(trials: Trials, stated: float | None) -> float:
    """What could have been detected: the shortest fixation's share of a typical trial's gaze, or
    more if hardly any share is so small. Never the sample's minimum, which one sliver decides."""
    shares = trials.gaze_on_offer[trials.gaze_on_offer > 0]
    if not len(shares):
        raise GazefitError("No trial has gaze on an option that was on offer beside another.")
    smallest = min(float(np.quantile(shares, SLIVERS)), SURELY_SEEN)
    if trials.gaze is not None and "gaze_seconds" in trials.measures:
        seconds = trials.measures["gaze_seconds"].to_numpy() * (trials.gaze * trials.available).sum(
            1
        )
        smallest = max(smallest, SHORTEST_FIXATION / np.nanmedian(seconds[seconds > 0]))
    smallest = stated or float(f"{smallest:.2g}")
    if smallest > 0.2:
        raise GazefitError(
            f"A typical trial has so little gaze that one short fixation is {smallest:.0%} of it. "
            "Check `data.gaze_unit`, or set `smallest_gaze_share`."
        )
    return smallest


def relative_design(
    model: Model,
    trials: Trials,
    hierarchy: Hierarchy,
    cell: Index,
    beliefs: Beliefs,
    smallest: float,
) -> tuple[dict[str, Any], Index]:
    """The data, and the trials that are scored: those with gaze on an option on offer."""
    scored = np.flatnonzero(trials.gaze_on_offer.any(1))
    share = trials.gaze_on_offer[scored].T
    columns = predictors(model, trials, beliefs)
    data = {
        "n_options": len(trials.options),
        "trial_cell": cell[scored] + 1,
        "log_share": np.log(np.maximum(share, smallest)),
        "seen": (share >= smallest).astype(int),
        "absence": np.where(trials.available[scored], 0, ABSENT_LOGIT).T,
        "precision_slot": hierarchy.slot("gaze_precision"),
        "n_predictors": len(columns),
        "slope_slot": [hierarchy.slot(name) for name in columns],
        "predictor": [column[scored].T for column in columns.values()],
    }
    return data | unit_starts(hierarchy, cell[scored]), scored


def feedback_trials(trials: Trials, bound: float) -> Index:
    """The trials with a choice, its outcome, and gaze on that outcome."""
    assert trials.feedback_gaze is not None
    rows = np.flatnonzero(
        (trials.observed & trials.chosen).any(1) & ~np.isnan(trials.feedback_gaze)
    )
    if not len(rows):
        raise GazefitError("No trial has both an outcome and gaze on it.")
    if len(beyond := rows[trials.feedback_gaze[rows] > bound]):
        who = trials.ids.iloc[beyond[0]]
        raise GazefitError(
            f"Gaze on the outcome lasts longer than `feedback_gaze_bound`, {bound:g} s, in "
            f"{len(beyond):,} trials: first in trial {who['trial']} of participant "
            f"{who['participant']}, and at most {trials.feedback_gaze[rows].max():g} s. Set the "
            "bound to the longest time that the task allowed."
        )
    return rows


def absolute_design(
    model: Model, trials: Trials, hierarchy: Hierarchy, cell: Index, beliefs: Beliefs, bound: float
) -> tuple[dict[str, Any], Index]:
    """The data, and the trials that are scored, in Stan's order."""
    assert trials.feedback_gaze is not None
    scored = feedback_trials(trials, bound)
    scored = scored[np.argsort(cell[scored], kind="stable")]
    columns = {"duration_location": np.ones(len(scored))}
    for name, column in predictors(model, trials, beliefs).items():
        columns[name] = column[scored, trials.choice[scored]]
    owen_node, owen_weight = leggauss(2 * OWEN_NODES)  # the integrand is even: half will do
    tail_node, tail_weight = leggauss(TAIL_NODES)
    data = {
        "bound": bound,
        "duration": trials.feedback_gaze[scored],
        "cell_start": np.searchsorted(cell[scored], np.arange(len(hierarchy.cells) + 1)) + 1,
        "scale_slot": hierarchy.slot("duration_scale"),
        "shape_slot": hierarchy.slot("duration_shape"),
        "n_predictors": len(columns),
        "slope_slot": [hierarchy.slot(name) for name in columns],
        "predictor": np.column_stack([*columns.values()]),
        "n_owen": OWEN_NODES,
        "owen_node": owen_node[OWEN_NODES:],
        "owen_weight": owen_weight[OWEN_NODES:],
        "n_tail": TAIL_NODES,
        "tail_node": (tail_node + 1) / 2,
        "tail_weight": tail_weight / 2,
    }
    return data | unit_starts(hierarchy, cell[scored]), scored
