"""A simulated experiment on choices between rated items."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gazefit.data.looks import Looks
from gazefit.data.order import single_games
from gazefit.data.sequences import expected_share
from gazefit.data.timing import Timing
from gazefit.data.trials import CONFIDENCE_SCALE, TOP_RATING, Trials
from gazefit.data.value_choices import IN_TURN, rated_trials
from gazefit.model.catalogue import Model
from gazefit.model.choosing import Chooser
from gazefit.model.simulation import as_played
from gazefit.study.design import RatedDesign
from gazefit.study.true_values import true_parameters

LOOKS = 40  # drawn for each trial; the last goes on until the response
FIXATION = (0.45, 0.5)  # the median in seconds, and the standard deviation of the logarithm
GUESSES = (0.3, 5.0)  # seconds
GLANCE = 2.0  # seconds of looks that give the shares of gaze, for a model that takes shares


def _looks(design: RatedDesign, count: int, timing: Timing, rng: np.random.Generator) -> Looks:
    shape, trial = (count, LOOKS), np.arange(count).repeat(LOOKS)
    if design.looks == "fixations":
        moves = rng.integers(1, design.items, shape)
        item = (rng.integers(design.items, size=(count, 1)) + moves.cumsum(1)) % design.items
        seconds = rng.lognormal(np.log(FIXATION[0]), FIXATION[1], shape)
        return Looks(trial, item.ravel(), seconds.ravel(), np.full(count, 0.5))
    item, long_first = np.broadcast_to(np.arange(LOOKS) % 2, shape), rng.random(count) < 0.5
    long, short = (rng.normal(kind.mean, kind.sd, shape) for kind in (timing.long, timing.short))
    seconds = np.where(long_first[:, None] == (item == 0), long, short).clip(timing.step)
    looks = Looks(trial, item.ravel(), seconds.ravel(), np.full(count, 0.5), imposed=True)
    return replace(looks, first_share=expected_share(looks, long_first, timing))


def simulate_rated(spec: dict[str, Any], seed: int) -> Trials:
    """The experiment that `RatedStudy.trial_spec()` describes."""
    design, timing, rng = (
        RatedDesign(**spec["design"]),
        Timing(**spec["timing"]),
        np.random.default_rng(seed),
    )
    model, person = (
        Model(**spec["generating"]["choice"]),
        np.arange(design.participants).repeat(design.trials),
    )
    ids = single_games(pd.Series([f"p{n + 1:0{len(str(design.participants))}}" for n in person]))
    conditions = (
        {"condition": np.resize(design.conditions, design.participants)[person]}
        if design.conditions
        else {}
    )
    shape, looks = (len(ids), design.items), _looks(design, len(ids), timing, rng)
    glance = looks.until(np.full(len(ids), GLANCE))
    trials = rated_trials(
        ids,
        ids.assign(**conditions),
        np.zeros(len(ids)),
        IN_TURN if looks.imposed else tuple(str(n + 1) for n in range(design.items)),
        ratings=rng.integers(TOP_RATING + 1, size=shape).astype(float),
        confidence=rng.integers(2, CONFIDENCE_SCALE[1] + 1, shape).astype(float),
        looks=looks,
        gaze=glance.shares(design.items),
        timing=timing,
        deadline=spec["deadline"],
        guess_range=np.tile([GUESSES[0], spec["deadline"] or GUESSES[1]], (len(ids), 1)),
    )
    hierarchy, on_link = true_parameters(model, design, trials, "participant", rng)
    chooser = Chooser(model, trials, hierarchy, trials.game)
    played = chooser.play(chooser.from_link({name: x[None] for name, x in on_link.items()}), rng)
    trials = as_played(model, trials, played.choice[0], played.seconds[0])
    if model.family != "choice_and_viewing":
        stretch = played.seconds[0][glance.trial] / GLANCE
        trials = replace(trials, looks=replace(glance, seconds=glance.seconds * stretch))
    checksum = hashlib.sha256(played.choice.tobytes() + played.seconds.tobytes()).hexdigest()
    return replace(trials, guess_range=None, checksum=checksum)
