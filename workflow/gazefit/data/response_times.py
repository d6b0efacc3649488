"""Response times, and the rules by which one is not scored."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.fixation_config import PER_SECOND
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
from gazefit.wording import counted, listing

USUAL = (0.1, 60)  # seconds: where a median lies
WILD = 20  # times a person's median
MOST_FAULTY = 0.2  # share of trials
OTHER_UNIT = 100  # times everyone's median


def read_times(
    table: Table,
    column: str,
    unit: str | None,
    limits: tuple[float, float] | None,
    who: pd.Series,
    answered: NDArray[np.bool_],
) -> tuple[NDArray[np.float64], NDArray[np.bool_], list[str]]:
    """Seconds, which of them can be scored, and notes on the rest."""
    written = table.numbers(column)
    timed = answered & (written > 0)
    faulty = answered & ~timed
    table.refuse(
        faulty & (faulty.sum() > max(1, MOST_FAULTY * answered.sum()) or not timed.any()),
        column,
        f"{counted(int(faulty.sum()), 'choice')} lack a response time above 0. If these trials "
        "were missed, leave their choice empty, or list its code under `data.missed`.",
    )
    median = np.median(written[timed])
    unit = unit or ("seconds" if median < USUAL[1] else "milliseconds")
    per_second = PER_SECOND[unit]
    if not USUAL[0] <= median / per_second <= USUAL[1]:
        raise GazefitError(
            f"{table.name}, column '{column}': in {unit}, the median response time is "
            f"{median / per_second:g} s. Set `data.time_unit`, and check that the column holds "
            "the time from the options' onset."
        )
    own = pd.Series(written).where(timed).groupby(who.to_numpy()).transform("median").to_numpy()
    table.refuse(
        timed & (abs(np.log(own / median)) > np.log(OTHER_UNIT)),
        column,
        f"this participant's times seem to be in another unit than the others', whose median is "
        f"{median:g}. Convert them under `data.compute`.",
    )
    seconds = written / per_second
    reasons = {"without a response time above 0": faulty}
    if limits:
        outside = (seconds < limits[0]) | (seconds > limits[1])
        reasons[f"outside {limits[0]:g} to {limits[1]:g} s"] = timed & outside
    else:
        reasons[f"over {WILD} times as slow as the participant's median"] = written > WILD * own
    usable = timed & ~np.any(list(reasons.values()), axis=0)
    if not usable.any():
        raise GazefitError("No response time lies in `data.response_time_range`, in seconds.")
    return seconds, usable, unscored_notes({why: answered & x for why, x in reasons.items()}, who)


def unscored_notes(reasons: dict[str, NDArray[np.bool_]], who: pd.Series) -> list[str]:
    return [
        f"Models of response time do not score {counted(int(rows.sum()), 'trial')} {why} "
        f"(participant {listing(who[rows].unique())})."
        for why, rows in reasons.items()
        if rows.any()
    ]
