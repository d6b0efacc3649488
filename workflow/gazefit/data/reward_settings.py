"""What learners assume of the rewards: as the study states it, or as an ideal observer would."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gazefit.data.observer import Observer, ideal_observer
from gazefit.data.reward_config import RewardSettings
from gazefit.data.rewards import by_trial_and_option
from gazefit.data.trials import Trials
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table

FEWEST_TO_BE_SAFE = 30  # equal rewards, before an option is taken never to vary


def with_reward_settings(trials: Trials, table: Table, settings: RewardSettings) -> Trials:
    """Fill in `reward_variance`, `initial_value`, `reward_scale`, `ideal` and `safe`."""
    seen, notes = trials.rewards[trials.observed], list(trials.notes)
    if not len(seen):
        raise GazefitError(f"{table.name} has no reward that a participant saw.")
    if (scale := settings.reward_scale) is None:
        if np.ptp(seen) == 0:
            raise GazefitError(
                f"Every reward in {table.name} is {seen[0]:g}, so nothing tells the options apart. "
                "Check the reward column. If it is right, state `reward_scale`."
            )
        # Exact sums do not depend on the order of options or rows.
        scale = math.sqrt(math.fsum((seen - math.fsum(seen) / len(seen)) ** 2) / (len(seen) - 1))
        notes.append(f"reward_scale is {scale:.4g}, the standard deviation of observed rewards.")

    if (stated := settings.reward_variance) is None:
        noise = np.broadcast_to(1.0 * ~_seem_safe(trials), trials.rewards.shape)
    else:
        noise = by_trial_and_option(table, "reward_variance", stated, len(trials.options))
        if (noise < 0).any():
            raise GazefitError("No value of `reward_variance` can be below 0.")
    observer = ideal_observer(trials, noise)
    trials = replace(
        trials,
        reward_variance=noise * observer.reward_variance if stated is None else noise,
        initial_value=observer.initial_value
        if settings.initial_value is None
        else settings.initial_value,
        reward_scale=scale,
        ideal=observer.parameters,
    )
    trials = replace(trials, safe=safe_options(trials))
    return replace(trials, notes=(*notes, *_notes(trials, observer, settings)))


def _constant(trials: Trials) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """By option: whether all its seen rewards are equal, and the highest of them."""
    high = trials.rewards.max(0, where=trials.observed, initial=-np.inf)
    return high == trials.rewards.min(0, where=trials.observed, initial=np.inf), high


def _seem_safe(trials: Trials) -> NDArray[np.bool_]:
    """Options that always pay the same, beside one that does not."""
    constant = _constant(trials)[0]
    varies = (~constant & trials.observed.any(0)).any()
    return constant & (trials.observed.sum(0) >= FEWEST_TO_BE_SAFE) & varies


def safe_options(trials: Trials) -> dict[str, float]:
    """Those without variance that pay one amount in every game, beside a risky one."""
    constant, amount = _constant(trials)
    certain = (trials.reward_variance == 0).all(0)
    safe = np.flatnonzero(constant & certain & (not certain.all()))
    return {trials.options[option]: float(amount[option]) for option in safe}


def _notes(trials: Trials, observer: Observer, settings: RewardSettings) -> list[str]:
    notes = [
        f"Option {option} is safe: it always pays {amount:g}, and Kalman filters know that."
        for option, amount in trials.safe.items()
    ]
    if np.isnan(observer.reward_variance):
        return [*notes, "No option is seen twice in a game, so there is nothing to learn."]
    found = {
        "initial_value": observer.initial_value,
        "reward_variance": observer.reward_variance,
        **{name: value for name, value in observer.parameters.items() if value},
    }
    values = [
        f"{name} {value:.3g}" + " (but yours is used)" * (getattr(settings, name, None) is not None)
        for name, value in found.items()
    ]
    notes.append(f"An ideal observer of these rewards has {', '.join(values)}.")
    if (
        not observer.innovation_variance
        and observer.initial_variance < observer.reward_variance / 50
    ):
        notes.append("The options' means hardly differ beside the noise, so it learns very slowly.")
    return notes


def kind_of_task(trials: Trials) -> str:
    """As in "restless, with binary rewards"."""
    values = len(np.unique(trials.rewards[trials.observed]))
    rewards = "binary rewards" if values <= 2 else "continuous rewards"
    rewards = f"rewards of {values} different sizes" if 2 < values <= 5 else rewards
    return (
        f"{'restless' if trials.ideal.get('innovation_variance') else 'stationary'}, with {rewards}"
    )
