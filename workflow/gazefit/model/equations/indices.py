"""The indices that let a written program work on whole vectors. The terms are explained where
stan/equations.stan.jinja declares them. Positions here count from 0, and in Stan's data from 1."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.model.equations.games import Games, Index

Places = tuple[Index, ...]
"""Rows and options."""


@dataclass(frozen=True)
class Indices:
    tracks: Places
    observations: Places
    views: Places
    data: dict[str, Any]


def by_trial(games: Games) -> Indices:
    """For a loop over trials, in which every option of every trial is a view."""
    view, views = _every_view(games)
    seen = games.data["observed"][views]
    step, n_active = games.step[views[0]], np.bincount(games.step) * games.shape[1]
    n_seen = np.bincount(step[seen], minlength=len(n_active))
    track = view[views] - (n_active.cumsum() - n_active)[step]
    rank = seen.cumsum() - 1 - (n_seen.cumsum() - n_seen)[step]
    data = {
        "n_steps": len(n_active),
        "n_active": n_active,
        "n_seen": n_seen,
        "observation_track": track[seen] + 1,
        "view_source": np.where(seen, n_active[step] + rank, track) + 1,
    }
    tracks, observations = (tuple(axis[which] for axis in views) for which in (step == 0, seen))
    return _completed(games, Indices(tracks, observations, views, data), view)


def by_observation(games: Games, learns: bool, features: list[NDArray] | None) -> Indices:
    """For a loop over each track's observations. Views are told apart by their belief and these
    trial × option `features`; with None, every option of every trial is a view."""
    last_of_game = np.append(games.step[1:] == 0, True)  # no later choice can use its outcome
    observed = games.data["observed"] & ~last_of_game[:, None] & learns
    seen = observed.cumsum(0) - observed
    seen -= seen[games.first_rows][games.game]
    counts = np.add.reduceat(observed, games.first_rows, dtype=int)  # game × option
    by_count = np.argsort(-counts.ravel(), kind="stable")
    track = np.argsort(by_count).reshape(counts.shape)[games.game]
    n_seen = np.bincount(seen[observed])
    belief = np.cumsum([0, counts.size, *n_seen])[seen] + track

    order = np.argsort(belief[observed], kind="stable")
    observations = tuple(axis[order] for axis in np.nonzero(observed))
    game, option = np.divmod(by_count, games.shape[1])
    tracks = games.first_rows[game], option
    beliefs = tuple(map(np.concatenate, zip(tracks, observations, strict=True)))
    if features is None:
        view, views = _every_view(games)
    elif learns and not features and games.cells_last_a_game:
        view, views = belief, beliefs
    else:
        cells = np.broadcast_to(games.cell[:, None], games.shape)
        view, views = _distinct_views(games, belief * learns, cells, *features)
    data = {
        "n_steps": len(n_seen),
        "n_seen": n_seen,
        "n_beliefs": len(beliefs[0]),
        "belief_cell": games.cell[beliefs[0]] + 1,
        "view_belief": belief[views] + 1,
    }
    return _completed(games, Indices(tracks, observations, views, data), view)


def _every_view(games: Games) -> tuple[Index, Places]:
    """Step after step, with each trial's options side by side."""
    options = np.arange(games.shape[1])
    view = np.argsort(games.by_step)[:, None] * len(options) + options
    return view, (games.by_step.repeat(len(options)), np.tile(options, len(view)))


def _offers(games: Games) -> tuple[Index, Index]:
    """The scored rows, and for each its options: the chosen one, then the others on offer.

    Stan reads its vectors fastest in order, and adds to them fastest when neighbours differ. So
    choices are listed by step.
    """
    rows = games.scored_rows
    available, chosen = (games.data[name][rows] for name in ("available", "chosen"))
    return rows, np.argsort(2 - available - chosen, 1, kind="stable")[:, : available.sum(1).max()]


def _distinct_views(games: Games, *keys: NDArray) -> tuple[Index, Places]:
    """One for each combination of these trial × option arrays among the options on offer."""
    rows, options = _offers(games)
    offered = np.tile(rows, options.shape[1]), options.T.ravel()
    wanted = tuple(axis[games.data["available"][offered]] for axis in offered)
    table = pd.DataFrame({i: key[wanted] for i, key in enumerate(keys)})
    view = np.zeros(games.shape, int)
    view[wanted] = table.groupby(list(table), sort=False).ngroup()
    first = np.unique(view[wanted], return_index=True)[1]
    return view, tuple(axis[first] for axis in wanted)


def _completed(games: Games, indices: Indices, view: Index) -> Indices:
    rows, options = _offers(games)
    filled, offer = games.data["available"][rows[:, None], options], view[rows[:, None], options]
    indices.data.update(
        n_options=games.shape[1],
        n_places=options.shape[1],
        offer=np.where(filled, offer, offer[:, :1]).T + 1,
        filled=filled.T.astype(int),
        ragged=int(not filled.all()),
        choice_cell=games.cell[rows] + 1,
        chance=1 / filled.sum(1),
        scored_choice=np.argsort(rows) + 1,
    )
    for kind in ("track", "observation", "view"):
        rows = getattr(indices, f"{kind}s")[0]
        indices.data.update({f"n_{kind}s": len(rows), f"{kind}_cell": games.cell[rows] + 1})
    return indices
