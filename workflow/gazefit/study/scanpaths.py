"""Simulated fixations that add up to simulated dwell times, on the display of Stojić et al."""

from typing import Any

import numpy as np
import pandas as pd

from gazefit.data.trials import Trials
from gazefit.engine.program import Array

SHORTEST_SHARE = 0.001
CHOICE_MS, FEEDBACK_START_MS = 5000, 7000
OVERRUN_SHARE = 0.4  # of the bound: 2 s after a stage of 3 s
FIXATION_MS = 450
SCREEN_CENTRE, RING_RADIUS = 825 + 525j, 350  # pixels

# Total gaze before a choice is a share of the stage. It falls over a game from about 4.2 s to
# 3.4 s, as in the paper's regression on blocks, and differs between games.
FIRST_SHARE, SHARE_LOST, GAME_SD, CONCENTRATION = 0.844, 0.16, 0.08, 9


def _areas(options: int) -> tuple[np.ndarray, float]:
    """Centres on a ring, as complex numbers, and a radius that keeps them apart."""
    centres = SCREEN_CENTRE + RING_RADIUS * np.exp(2j * np.pi * np.arange(options) / options)
    return centres, min(105.0, 0.45 * abs(centres[1] - centres[0]))


def fixation_settings(trials: Trials, bound: float) -> dict[str, Any]:
    """The keys of `data.fixations` that read `fixation_table`."""
    centres, radius = _areas(len(trials.options))
    circles = [{"x": centre.real, "y": centre.imag, "radius": radius} for centre in centres]
    settings: dict[str, Any] = {
        "areas": dict(zip(trials.options, circles, strict=True)),
        "decimal": ".",
    }
    if trials.gaze is not None:
        settings["choice_stage"] = {"start": 0, "duration": CHOICE_MS}
    if trials.feedback_gaze is not None:
        stage = 1000 * bound * (1 - OVERRUN_SHARE)
        settings["feedback_stage"] = {"start": FEEDBACK_START_MS, "duration": stage}
        settings["overrun_seconds"] = bound * OVERRUN_SHARE
    return settings


def fixation_table(trials: Trials, rng: np.random.Generator) -> pd.DataFrame:
    parts = []
    if trials.gaze is not None:
        parts.append(_before_choice(trials.gaze * _total_gaze(trials, rng)[:, None], rng))
    if trials.feedback_gaze is not None:
        outcome = {
            "row": np.arange(len(trials)),
            "option": trials.choice,
            "start": FEEDBACK_START_MS,
        }
        parts.append(pd.DataFrame(outcome | {"duration": 1000 * trials.feedback_gaze}))
    fixations = pd.concat(parts).sort_values(["row", "start"], ignore_index=True)
    centres, radius = _areas(len(trials.options))
    offset = (
        0.9 * radius * rng.random(len(fixations)) * np.exp(2j * np.pi * rng.random(len(fixations)))
    )
    position = centres[fixations["option"]] + offset
    # Rounding down keeps each fixation clear of the next.
    return (
        trials.ids.iloc[fixations["row"]]
        .reset_index(drop=True)
        .assign(
            start=np.floor(fixations["start"] * 100) / 100,
            end=np.floor((fixations["start"] + fixations["duration"]) * 100) / 100,
            x=position.real.round(1),
            y=position.imag.round(1),
        )
    )


def _total_gaze(trials: Trials, rng: np.random.Generator) -> Array:
    progress = trials.step / max(int(trials.step.max()), 1)
    by_game = rng.normal(0, GAME_SD, len(trials.game_start))[trials.game]
    mean = np.clip(FIRST_SHARE - SHARE_LOST * progress + by_game, 0.05, 0.95)
    return 0.99 * CHOICE_MS * rng.beta(CONCENTRATION * mean, CONCENTRATION * (1 - mean))


def _before_choice(dwell: Array, rng: np.random.Generator) -> pd.DataFrame:
    """Each option's dwell time cut into fixations, in a random order within the trial."""
    row, option = np.nonzero(dwell)
    count = 1 + rng.poisson(np.maximum(dwell[row, option] / FIXATION_MS - 1, 0))
    fixations = pd.DataFrame({"row": row, "option": option, "duration": dwell[row, option] / count})
    fixations = fixations.loc[rng.permutation(np.repeat(fixations.index, count))]
    ends = fixations["duration"].groupby(fixations["row"].to_numpy()).cumsum().to_numpy()
    return fixations.assign(start=np.maximum(ends - fixations["duration"].to_numpy() + 1, 0))
