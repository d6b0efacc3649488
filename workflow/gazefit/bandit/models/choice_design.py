"""The indices that let stan/choice.stan run vectorised. stan/choice/data.stan defines the terms."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.models.cells import unit_starts
from gazefit.bandit.models.features import (
    choice_features,
    filled_feedback_gaze,
    history,
    standard_rewards,
)
from gazefit.bandit.models.rules import LEARNING_RULES
from gazefit.bandit.trials import MISSED, Trials
from gazefit.engine.toolchain import resolve_engine
from gazefit.inference.hierarchy import Hierarchy

Index = NDArray[np.int64]
STANLI_MOST_BRANCHED = 30_000  # trials × options
SLOTS = (
    "initial_variance",
    "inverse_temperature",
    "uncertainty_bonus",
    "innovation_variance",
    "decay",
    "decay_centre",
    "laziness_slope",
    "gaze_floor",
)


@dataclass(frozen=True)
class ChoiceDesign:
    data: dict[str, Any]
    view: Index
    """Trial × option: the view, from 0. Valid where the design covers that option."""
    scored: Index
    """The trials with a choice."""


def choice_design(
    model: Model,
    trials: Trials,
    hierarchy: Hierarchy,
    cell: Index,
    engine: str,
    every_option: bool = False,
) -> ChoiceDesign:
    """With `every_option`, missed trials and options not on offer get views too."""
    shape = trials.available.shape
    cells = np.broadcast_to(cell[:, None], shape)
    scored = np.flatnonzero(trials.choice != MISSED)
    shown = trials.available & (trials.choice != MISSED)[:, None] | every_option
    rule = LEARNING_RULES.get(model.learning)
    last_of_game = np.diff(trials.game, append=-1) != 0  # no later choice can use its outcome
    observed = trials.observed & ~last_of_game[:, None] & bool(rule)

    belief, order, tracks = _number_beliefs(trials, observed, cell)
    gap, gaps = _number_gaps(trials, observed, cells, model)
    features = choice_features(model, trials.options, *history(trials), trials.gaze)
    timely = every_option or model.has("decay") or "uncertainty" in model.choice
    keys = [belief if rule else cells, gap if timely else cells, *features.values()]
    view = np.zeros(shape, int)
    view[shown], first = _distinct([key[shown] for key in keys])

    needs_gaze = model.has("laziness_slope")
    gaze = (
        filled_feedback_gaze(trials, hierarchy.cell_unit[cell])
        if needs_gaze
        else np.zeros(len(cell))
    )
    data = {
        "rule": rule.number if rule else 0,
        "n_belief_parts": rule.belief_parts if rule else 2,
        "n_rates": len(rule.rates) if rule else 0,
        "rate_slot": [hierarchy.slot(name) for name in rule.rates] if rule else [],
        **{f"{name}_slot": hierarchy.slot(name) for name in SLOTS},
        "n_terms": len(features),
        "term_slot": [hierarchy.slot(name) for name in features],
        "gaze_term": [*features].index("gaze_weight") + 1 if "gaze_weight" in features else 0,
        **tracks,
        "n_observations": len(order[0]),
        "observation_cell": cells[order] + 1,
        "reward": standard_rewards(trials)[order],
        "noise": trials.reward_variance[order] / trials.reward_scale**2,
        "feedback_gaze": gaze[order[0]],
        **gaps,
        "observation_gap": gap[order] + 1,
        "n_views": len(first),
        "view_belief": belief[shown][first] + 1,
        "view_gap": gap[shown][first] + 1,
        "view_feature": [feature[shown][first] for feature in features.values()],
        "careful": int(resolve_engine(engine) == "stanli" and shown.size > STANLI_MOST_BRANCHED),
        **_offers(view[scored], trials.available[scored], trials.chosen[scored]),
        **unit_starts(hierarchy, cell[scored]),
    }
    return ChoiceDesign(data, view, scored)


def _number_beliefs(
    trials: Trials, observed: NDArray[np.bool_], cell: Index
) -> tuple[Index, tuple[Index, Index], dict[str, Any]]:
    """The belief held at each trial and option; the observations in Stan's order; the tracks."""
    through = observed.cumsum(0)
    seen = through - observed
    seen -= seen[trials.game_start][trials.game]
    counts = np.add.reduceat(observed, trials.game_start, dtype=int)  # game × option
    by_count = np.argsort(-counts.ravel(), kind="stable")
    track = np.argsort(by_count).reshape(counts.shape)[trials.game]
    active = np.bincount(seen[observed])
    step_start = np.cumsum([0, counts.size, *active])
    belief = step_start[seen] + track

    rows, options = np.nonzero(observed)
    order = np.argsort(belief[observed], kind="stable")
    track_cell = np.repeat(cell[trials.game_start], counts.shape[1])[by_count]
    data = {
        "n_tracks": counts.size,
        "track_cell": track_cell + 1,
        "n_steps": len(active),
        "active": active,
    }
    return belief, (rows[order], options[order]), data


def _number_gaps(
    trials: Trials, observed: NDArray[np.bool_], cells: Index, model: Model
) -> tuple[Index, dict[str, Any]]:
    row = np.arange(len(trials))[:, None]
    latest = np.roll(np.maximum.accumulate(np.where(observed, row, -1)), 1, axis=0)
    latest[0] = -1
    start = trials.game_start[trials.game][:, None]
    idle = row - np.maximum(latest + 1, start)
    elapsed = (idle + (latest >= start)) * model.has("decay")
    idle = idle * model.has("innovation_variance")
    gap, first = _distinct([cells.ravel(), idle.ravel(), elapsed.ravel()])
    return gap.reshape(observed.shape), {
        "n_gaps": len(first),
        "gap_cell": cells.ravel()[first] + 1,
        "gap_elapsed": elapsed.ravel()[first],
        "gap_idle": idle.ravel()[first],
    }


def _distinct(keys: list[NDArray]) -> tuple[Index, Index]:
    """Numbers for the distinct rows of these columns, and where each number first occurs."""
    table = pd.DataFrame(dict(enumerate(keys)))
    numbers = table.groupby(list(table), sort=True).ngroup().to_numpy()
    return numbers, np.unique(numbers, return_index=True)[1]


def _offers(view: Index, available: NDArray[np.bool_], chosen: NDArray[np.bool_]) -> dict[str, Any]:
    """The views on offer, the chosen one first. An empty place repeats the first."""
    places = np.argsort(2 - available - chosen, axis=1, kind="stable")[:, : available.sum(1).max()]
    filled = np.take_along_axis(available, places, 1)
    offer = np.take_along_axis(view, places, 1)
    return {
        "n_places": places.shape[1],
        "offer": np.where(filled, offer, offer[:, :1]).T + 1,
        "filled": filled.T.astype(int),
        "ragged": int(not filled.all()),
    }
