"""Whether the items were on the screen as a study's `timing` says, which every model assumes."""

import numpy as np

from gazefit.data.timing import Presentation, Timing
from gazefit.data.trials import Trials
from gazefit.papers.fromer2022.behaviour import Behaviour, Design
from gazefit.papers.fromer2022.config import ValueChoiceStudy

MOST_UNEXPECTED = 0.1  # share of trials
_SCHEDULES = 200
_TOLERANCE = 0.02  # of a share, for rounding and screen refreshes


def timing_warnings(study: ValueChoiceStudy, trials: Trials) -> list[str]:
    timing = study.timing
    if not study.variants or (share := unexpected_share(trials, timing)) <= MOST_UNEXPECTED:
        return []
    return [
        f"In {share:.0%} of trials, the items' times on the screen do not fit presentations of "
        f"about {timing.long.mean:g} s and {timing.short.mean:g} s in turn, which the models "
        "assume. Give your task's as `timing.long` and `timing.short`. If people looked freely "
        "between the items, the models do not apply: set `models: []`."
    ]


def unexpected_share(trials: Trials, timing: Timing) -> float:
    """The share of trials that divide their time between the items as no drawn schedule does."""
    behaviour = Behaviour.of(trials)
    seconds, share = behaviour.response_time[:, 0], behaviour.first_share[:, 0]
    chance, times = Design.of(trials).long_first, np.linspace(timing.step, timing.limit, 500)
    expected = np.zeros(len(seconds), bool)
    for possible, first, second in (
        (chance > 0, timing.long, timing.short),
        (chance < 1, timing.short, timing.long),
    ):
        shares = _first_shares(first, second, times, timing.step)
        low, high = (np.interp(seconds, times, ends) for ends in (shares.min(0), shares.max(0)))
        expected |= possible & (low - _TOLERANCE <= share) & (share <= high + _TOLERANCE)
    return float(1 - expected.mean())


def _first_shares(
    first: Presentation, second: Presentation, times: np.ndarray, step: float
) -> np.ndarray:
    """(schedule, time): the first item's share of the time so far."""
    size = (_SCHEDULES, 10 + 2 * int(times[-1] / (first.mean + second.mean)), 2)
    drawn = np.random.default_rng(0).normal([first.mean, second.mean], [first.sd, second.sd], size)
    lengths = np.maximum(drawn, step)
    elapsed, on_first = (
        np.pad(part.reshape(_SCHEDULES, -1).cumsum(axis=1), [(0, 0), (1, 0)])
        for part in (lengths, lengths * [1, 0])
    )
    return (
        np.array([np.interp(times, *pair) for pair in zip(elapsed, on_first, strict=True)]) / times
    )
