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
    standard_noise,
    standard_rewards,
)
from gazefit.bandit.models.rules import LEARNING_RULES
from gazefit.bandit.trials import Trials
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
    state: Index
    """The same for the state."""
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
    cells = np.broadcast_to(cell[:, None], trials.available.shape)
    scored = np.flatnonzero(trials.responded)
    # Stan reads its vectors fastest in order, and adds to them fastest when neighbours differ.
    # So choices are listed by step, and the options on offer place by place, the chosen first.
    listed = np.argsort(trials.step, kind="stable")
    places = np.argsort(2 - trials.available - trials.chosen, axis=1, kind="stable")[listed]
    everywhere = np.tile(listed, places.shape[1]), places.T.ravel()
    on_offer = (trials.available & trials.responded[:, None])[everywhere]
    shown = tuple(axis[on_offer | every_option] for axis in everywhere)
    rule = LEARNING_RULES.get(model.learning)
    last_of_game = np.diff(trials.game, append=-1) != 0  # no later choice can use its outcome
    observed = trials.observed & ~last_of_game[:, None] & bool(rule)

    belief, order, tracks = _number_beliefs(trials, observed, cell)
    gap, gaps = _number_gaps(trials, observed, cells, model)
    features = choice_features(model, trials.options, *history(trials), trials.gaze)
    timely = model.has("decay") or (
        model.has("innovation_variance") and (every_option or "uncertainty" in model.choice)
    )
    state, states = _number_states(shown if timely else None, belief, gap, tracks["belief_cell"])
    if features:
        view, first = _distinct(shown, state if rule else cells, *features.values())
    else:
        view, first = state, (np.zeros(0, int),) * 2

    needs_gaze = model.has("laziness_slope")
    gaze = (
        filled_feedback_gaze(trials, hierarchy.cell_unit[cell])
        if needs_gaze
        else np.zeros(len(cell))
    )
    data = {
        "rule": rule.number if rule else 0,
        "keeps_surprise": int(bool(rule and rule.keeps_surprise)),
        "n_rates": len(rule.rates) if rule else 0,
        "rate_slot": [hierarchy.slot(name) for name in rule.rates] if rule else [],
        **{f"{name}_slot": hierarchy.slot(name) for name in SLOTS},
        "n_terms": len(features),
        "term_slot": [hierarchy.slot(name) for name in features],
        "gaze_term": [*features].index("gaze_weight") + 1 if "gaze_weight" in features else 0,
        **tracks,
        "n_observations": len(order[0]),
        "reward": standard_rewards(trials)[order],
        "noise": standard_noise(trials)[order],
        "feedback_gaze": gaze[order[0]],
        **gaps,
        "observation_gap": gap[order] + 1,
        **states,
        "n_views": len(first[0]) if features else states["n_states"],
        "view_state": state[first] + 1,
        "view_cell": cells[first] + 1,
        "view_feature": [feature[first] for feature in features.values()],
        "careful": int(resolve_engine(engine) == "stanli" and cells.size > STANLI_MOST_BRANCHED),
        **_offers(trials, view, listed, places),
        **unit_starts(hierarchy, cell[scored]),
    }
    return ChoiceDesign(data, view, state, scored)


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
    belief_cell = np.concatenate([track_cell, cell[rows[order]]])
    data = {
        "n_tracks": counts.size,
        "track_cell": track_cell + 1,
        "n_steps": len(active),
        "active": active,
        "n_beliefs": len(belief_cell),
        "belief_cell": belief_cell + 1,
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
    gap, first = _distinct(np.nonzero(np.ones_like(observed)), cells, idle, elapsed)
    return gap, {
        "n_gaps": len(first[0]),
        "gap_cell": cells[first] + 1,
        "gap_elapsed": elapsed[first],
        "gap_idle": idle[first],
    }


def _number_states(
    wanted: tuple[Index, ...] | None, belief: Index, gap: Index, belief_cell: Index
) -> tuple[Index, dict[str, Any]]:
    """Those at the `wanted` trials and options or, if gaps do not matter, the beliefs."""
    if wanted is None:
        state, state_belief, state_gap = belief, np.zeros(0, int), np.zeros_like(belief_cell)
    else:
        state, first = _distinct(wanted, belief, gap)
        state_belief, state_gap = belief[first], gap[first]
    return state, {
        "n_states": len(state_gap),
        "states_are_beliefs": int(wanted is None),
        "state_belief": state_belief + 1,
        "state_gap": state_gap + 1,
        "state_cell": belief_cell if wanted is None else belief_cell[state_belief],
    }


def _distinct(wanted: tuple[Index, ...], *keys: NDArray) -> tuple[Index, tuple[Index, ...]]:
    """Numbers for the distinct combinations of these trial × option arrays, in the order that
    `wanted` meets them, and where it first meets each."""
    table = pd.DataFrame({i: key[wanted] for i, key in enumerate(keys)})
    numbers = np.zeros(keys[0].shape, int)
    numbers[wanted] = table.groupby(list(table), sort=False).ngroup()
    first = np.unique(numbers[wanted], return_index=True)[1]
    return numbers, tuple(axis[first] for axis in wanted)


def _offers(trials: Trials, view: Index, listed: Index, places: Index) -> dict[str, Any]:
    """The views in each place of the `listed` trials' choices. An empty place repeats the first."""
    made = trials.responded[listed]
    rows = listed[made, None]
    options = places[made, : trials.available[rows].sum(-1).max()]
    filled, offer = trials.available[rows, options], view[rows, options]
    return {
        "n_places": options.shape[1],
        "offer": np.where(filled, offer, offer[:, :1]).T + 1,
        "filled": filled.T.astype(int),
        "ragged": int(not filled.all()),
        "scored_offer": np.argsort(listed[made]) + 1,
    }
