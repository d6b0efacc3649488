"""The part of a drafted study that says what to fit: models that this design can tell apart."""

import numpy as np

from gazefit.data.reward_settings import kind_of_task
from gazefit.data.trials import Trials

_SETTINGS = """
# These are taken from the rewards unless you state them; `gazefit check` prints them.
# initial_value: 0  # what options are worth before any reward
# reward_variance: 10  # of rewards around an option's mean; or a list by option
# reward_scale: 1  # priors speak of rewards divided by this

# exclude: {participants: [], max_missed: 0.2}

unit: participant  # or game: what gets its own parameters
seed: 1
"""
_BASELINE = {"Repeat": "no learning, only a habit of repeating the last choice"}
_DELTA = {"Delta-SM": "a delta rule", "Delta-SM-sticky": "the same, with that habit"}
_FILTER = {"Ideal-SM-sticky": "a Kalman filter that suits the rewards, with the habit"}
_BONUS = {
    "Ideal-UCB-sticky": "the same, with a bonus or a penalty for uncertainty",
    "Ideal-SM-sticky-start": "these two again, from other initial values",
    "Ideal-UCB-sticky-start": "",
}
_GAZE = {"Delta-aSM-sticky": "the delta rule with habit and gaze"}


def draft_analysis(trials: Trials | None) -> str:
    """`trials` is None if the draft cannot read them yet."""
    models, remarks = _BASELINE | _DELTA | _FILTER | _BONUS, []
    if trials is not None:
        remarks.append(f"The task is {kind_of_task(trials)}.")
        models = _BASELINE | _DELTA | (_GAZE if trials.gaze is not None else {})
        if np.isnan(trials.reward_variance).any():
            remarks.append("No option is seen twice in a game, so no Kalman filter is drafted.")
        elif trials.observed[trials.responded].all():
            remarks.append("Every reward is seen, so no option is more uncertain than another.")
            models |= _FILTER
        else:
            models |= _FILTER | _BONUS
    lines = [
        f"# {remark}" for remark in [*remarks, "`gazefit models` lists every model. These are:"]
    ]
    lines += [f"#   {name:<24}{words}".rstrip() for name, words in models.items()]
    return "\n".join([_SETTINGS, *lines, f"models: [{', '.join(models)}]", ""])
