"""What `gazefit check` prints about the trials that it read."""

import numpy as np
from numpy.typing import NDArray

from gazefit.data.reward_settings import kind_of_task
from gazefit.data.trials import Trials
from gazefit.wording import listing


def summarise(trials: Trials) -> dict[str, str]:
    """Facts by which a user can tell that their table was understood."""
    if trials.ratings is not None:
        return _rated(trials, trials.ratings)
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
    facts |= _times(trials)
    numeric = trials.covariates.select_dtypes("number").columns
    facts["Number columns"] = listing(numeric, 12)
    facts["Text columns"] = listing(trials.covariates.columns.drop(numeric), 12)
    return {name: fact for name, fact in facts.items() if fact}


def _rated(trials: Trials, ratings: NDArray) -> dict[str, str]:
    popularity = zip(trials.options, trials.chosen.mean(axis=0), strict=True)
    facts = {
        "Data": "simulated" if trials.simulated else "",
        "Participants": f"{trials.person.max() + 1:,}",
        "Trials": f"{len(trials):,} ({_span(np.bincount(trials.person))} per participant)",
        "Items": listing((f"{name} (chosen {share:.0%})" for name, share in popularity), 12),
        "Ratings": f"{_span(ratings)} of 10, mean {ratings.mean():.3g}",
        **_times(trials),
    }
    if looks := trials.looks:
        facts["Presentations" if looks.imposed else "Looks"] = (
            f"{len(looks.trial):,}, with a median of {np.median(looks.seconds):.2f} s; "
            f"{np.median(looks.total[trials.scored]):.2f} s on the items in a typical trial"
        )
    return {name: fact for name, fact in facts.items() if fact}


def _times(trials: Trials) -> dict[str, str]:
    if trials.response_time is None:
        return {}
    seconds = trials.response_time[trials.scored & (trials.response_time > 0)]
    return {"Response times": f"{_span(seconds.round(2))} s, median {np.median(seconds):.2f}"}


def describe(trials: Trials) -> str:
    lines = [f"{name:<16}{fact}" for name, fact in summarise(trials).items()]
    return "\n".join(lines + [f"- {note}" for note in trials.notes])


def _span(values: NDArray) -> str:
    low, high = values.min(), values.max()
    return f"{low:,g}" if low == high else f"{low:,g} to {high:,g}"


def _share(flags: NDArray[np.bool_]) -> str:
    return f"{flags.sum():,} ({flags.mean():.1%})"
