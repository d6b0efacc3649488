"""New data from a bound model: on the same design, at given values of its parameters."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gazefit.data.trials import Trials
from gazefit.engine.program import Array
from gazefit.inference.hierarchy import Hierarchy, inverse_link
from gazefit.model.bound import Bound
from gazefit.model.catalogue import Model
from gazefit.model.fixation_design import predictors
from gazefit.model.gaze_draws import draw_durations, draw_shares
from gazefit.model.unseen_rewards import UnseenRewards

CHUNK_VALUES = 2_000_000
DRAWS_PER_WORLD = 10  # that share one draw of the unseen rewards, or of the looks that never came


def simulate(bound: Bound, group: Array, z: Array, rng: np.random.Generator) -> Iterator[Trials]:
    """For each draw of the parameters, the trials with what the model predicts made anew.

    Everything else stays as it was: a choice model plays whole games with the recorded gaze,
    and a fixation regression keeps the recorded choices and their beliefs.
    """
    trials, hierarchy = bound.trials, bound.stan.hierarchy
    chunk = max(1, CHUNK_VALUES // trials.available.size)
    # With complete feedback, a reward that is missing was shown to nobody, whatever they chose.
    unseen = None
    if trials.ratings is None and not trials.complete_feedback and np.isnan(trials.rewards).any():
        unseen = UnseenRewards(trials)
    if (watches := bound.model.family == "choice_and_viewing") or unseen:
        chunk = min(chunk, DRAWS_PER_WORLD)
    for start in range(0, len(group), chunk):
        draws = group[start : start + chunk], z[start : start + chunk]
        if bound.model.chooses:
            world = replace(trials, rewards=unseen.draw(rng)) if unseen else trials
            if watches:
                assert trials.looks is not None and trials.guess_range is not None
                world = replace(world, looks=trials.looks.continued(trials.guess_range[:, 1], rng))
            chooser = replace(bound.chooser, trials=world)
            for choice, seconds in zip(*chooser.play(chooser.parameters(*draws), rng), strict=True):
                yield as_played(bound.model, world, choice, seconds)
        else:
            parameter = {k: v[:, bound.cell] for k, v in cell_parameters(hierarchy, *draws).items()}
            for draw in range(len(draws[0])):
                yield _with_new_gaze(bound, {k: v[draw] for k, v in parameter.items()}, rng)


def as_played(model: Model, trials: Trials, choice: np.ndarray, seconds: Array) -> Trials:
    """With these choices and any times. Looks end with the response, if the model follows them."""
    trials = replace(trials, choice=choice, simulated=True)
    if model.is_timed:
        trials = replace(trials, response_time=np.where(trials.scored, seconds, np.nan))
    if model.family == "choice_and_viewing" and trials.looks:
        looks = trials.looks.until(np.where(trials.scored, seconds, 0))
        trials = replace(trials, looks=looks, gaze=looks.shares(len(trials.options)))
    return trials


def cell_parameters(hierarchy: Hierarchy, group: Array, z: Array) -> dict[str, Array]:
    """Draw × cell, on the models' own natural scale."""
    shape = (len(group), len(hierarchy.cells))
    return {
        p.name: np.full(shape, p.fixed)
        if p.fixed is not None
        else inverse_link(hierarchy.on_link(group, z, index), p.link)
        for index, p in enumerate(hierarchy.ordered)
    }


def _with_new_gaze(bound: Bound, parameter: dict[str, Array], rng: np.random.Generator) -> Trials:
    assert bound.beliefs is not None
    trials, rows = bound.trials, bound.scored
    linear = np.zeros(trials.available.shape)
    for name, column in predictors(bound.model, trials, bound.beliefs).items():
        linear += parameter[name][:, None] * column
    if bound.model.family == "relative_fixation":
        assert bound.settings.smallest_gaze_share is not None
        gaze = np.zeros(linear.shape)
        precision = parameter["gaze_precision"][rows]
        logit = np.where(trials.available, linear, -np.inf)[rows]
        gaze[rows] = draw_shares(logit, precision, bound.settings.smallest_gaze_share, rng)
        return replace(trials, gaze=gaze, simulated=True)
    seconds = np.full(len(trials), np.nan)
    seconds[rows] = draw_durations(
        parameter["duration_location"][rows] + linear[rows, trials.choice[rows]],
        parameter["duration_scale"][rows],
        parameter["duration_shape"][rows],
        bound.settings.feedback_gaze_bound,
        rng,
    )
    return replace(trials, feedback_gaze=seconds, simulated=True)
