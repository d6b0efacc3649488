"""What `gazefit check` prints about the trials that it read."""

import numpy as np
from numpy.typing import NDArray

from gazefit.data.reward_settings import kind_of_task
from gazefit.data.trials import Trials
from gazefit.wording import listing


def summarise(trials: Trials) -> dict[str, str]:
    """Facts by which a user can tell that their table was understood."""
    games = trials.ids["participant"].iloc[trials.game_start].value_counts().to_numpy()
    answered, seen = trials.responded, trials.rewards[trials.observed]
    popularity = zip(trials.options, trials.chosen[answered].mean(axis=0), strict=True)
    shown = "every option's" if trials.complete_feedback else "the chosen option's"
    facts = {
        "Data": "simulated" if trials.simulated else "",
        "Participants": f"{len(games):,}",
        "Games": f"{games.sum():,} ({_span(games)} per participant)",
        "Trials": f"{len(trials):,} ({_span(np.bincount(trials.game))} per game)",
        "Missed trials": _share(~answered),
        "Options": listing((f"{name} (chosen {share:.0%})" for name, share in popularity), 12),
        "On offer": "" if trials.available.all() else f"{_span(trials.available.sum(1))} per trial",
        "Rewards": f"{_span(seen)}, mean {seen.mean():.4g}; {shown} is seen",
        "Task": kind_of_task(trials),
        "Gaze coverage": "no gaze",
    }
    if trials.gaze is not None:
        looked = trials.gaze.any(axis=1)
        facts["Gaze coverage"] = (
            f"{_share(looked)} trials; in these, {(trials.gaze[looked] == 0).mean():.0%} of "
            "shares are zero"
        )
    if trials.feedback_gaze is not None:
        known = ~np.isnan(trials.feedback_gaze)
        span = f"; {_span(trials.feedback_gaze[known])} s" if known.any() else ""
        facts["Feedback gaze"] = f"{_share(known)} trials{span}"
    numeric = trials.covariates.select_dtypes("number").columns
    facts["Number columns"] = listing(numeric, 12)
    facts["Text columns"] = listing(trials.covariates.columns.drop(numeric), 12)
    return {name: fact for name, fact in facts.items() if fact}


def describe(trials: Trials) -> str:
    lines = [f"{name:<16}{fact}" for name, fact in summarise(trials).items()]
    return "\n".join(lines + [f"- {note}" for note in trials.notes])


def _span(values: NDArray) -> str:
    low, high = values.min(), values.max()
    return f"{low:,g}" if low == high else f"{low:,g} to {high:,g}"


def _share(flags: NDArray[np.bool_]) -> str:
    return f"{flags.sum():,} ({flags.mean():.1%})"
