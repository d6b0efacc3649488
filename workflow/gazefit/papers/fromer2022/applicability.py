"""Refusing a table to which the paper's analysis does not apply."""

import numpy as np

from gazefit.data.timing import Timing
from gazefit.data.trials import Trials
from gazefit.errors import GazefitError
from gazefit.papers.fromer2022.behaviour import Behaviour, Design
from gazefit.papers.fromer2022.data_config import FEWEST_PARTICIPANTS
from gazefit.reading.columns import Table
from gazefit.wording import counted

LIMIT_SLACK = 1.05  # a response at the limit may be logged a little after it
MOST_LATE = 0.01  # the share of trials that may be later still, as faults of the recording


def check_applicable(
    trials: Trials, table: Table, time_column: str, timing: Timing, *, modelled: bool
) -> list[str]:
    """Returns notes on stray trials. `modelled`: any model is to be fitted."""
    design, behaviour = Design.of(trials), Behaviour.of(trials)
    seconds, share = behaviour.response_time[:, 0], behaviour.first_share[:, 0]
    if (people := len(design.starts)) < FEWEST_PARTICIPANTS:
        raise GazefitError(
            f"{table.name} leaves {counted(people, 'participant')} with responses. Intervals "
            f"come from resampling participants, which takes at least {FEWEST_PARTICIPANTS}."
        )
    if not 2 * timing.step < (median := np.median(seconds)) < timing.limit:
        raise GazefitError(
            f"{table.name}, column '{time_column}': the median response time is {median:g} s, but "
            f"the model takes steps of {timing.step:g} s up to a limit of {timing.limit:g} s. Set "
            "`data.time_unit` or `timing.limit`. The model does not apply to free viewing."
        )
    notes = check_limit(table, time_column, seconds, timing) if modelled else []
    if timing.long.mean > timing.short.mean and np.cov(design.long_first, share)[0, 1] < -1e-9:
        raise GazefitError(
            f"{table.name}: the first item is shown for less of the time when it is marked as "
            "having the long presentations. Swap the codes in `data.orders`, or the columns in "
            "`data.columns.shown`."
        )
    return notes


def check_limit(table: Table, column: str, seconds: np.ndarray, timing: Timing) -> list[str]:
    """Refuse a task that did not end at the limit, and note stray trials in one that did."""
    late = seconds > LIMIT_SLACK * timing.limit
    found = (
        f"{counted(len(seconds[late]), 'trial')} ({100 * late.mean():.2g}%) lasted well past "
        f"the limit of {timing.limit:g} s at which the model must choose, up to "
        f"{seconds.max():.3g} s."
    )
    if late.sum() > max(1, MOST_LATE * len(late)):
        problem = (
            f"{found} If your task had a later limit, give it as `timing.limit`. If people looked "
            "freely between the items, moment matching does not apply: give `data.fixations` for "
            "the models with a likelihood, or set `models: []` to fit the regressions alone."
        )
        table.refuse(late, column, problem)
    return [f"{found} Such trials are kept."] if late.any() else []
