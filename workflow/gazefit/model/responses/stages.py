"""Trials cut into stages at each change of gaze, laid out as stan/responses/stages reads them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gazefit.data.looks import Index, Looks, Seconds
from gazefit.data.timing import Timing

# Points between the bounds, for trials whose first and last look are at least this share of the
# person's median time. With a delay, it is not known in which look the decision falls.
POINTS, DELAYED_POINTS = {0.3: 16, 0.12: 24, 0.04: 40, -np.inf: 64}, 10
BRIEF_TRIAL = 0.35  # of that median: such a trial counts as having a brief look
RESOLVED = 0.75  # over the points + 1: the variance, between bounds of ±1, that they can resolve
UNDER_ROUNDING = 0.022  # below this variance, a density is lost in the rounding of the sines
FLEETING = 0.005  # seconds
SOFTENING = 0.06  # seconds, either side of each change of gaze: as in staged_scores
NEVER = 1e4  # seconds
# Seconds over which Frömer's bounds are taken as straight. They curve most at first, and as the
# deadline nears.
CHORD, EARLY_CHORD, LATE_CHORD, EARLY, LATE = 0.7, 0.3, 0.15, 1.0, 1.5
TINY = 1e-7  # seconds


@dataclass(frozen=True)
class Stages:
    """Trial after trial."""

    looks: Looks
    """One for each stage. A trial's last may outlast the response."""
    seconds: Seconds
    """By trial, until the response."""
    skipped: Seconds | None = None
    """By trial: a first look in which no decision can fall, and that is no stage."""

    @cached_property
    def opens(self) -> Seconds:
        return self.looks.opens + (0 if self.skipped is None else self.skipped[self.looks.trial])

    @property
    def clock(self) -> NDArray:
        since = self.seconds[self.looks.trial] - self.opens
        closed = np.where(self.looks.is_last, -NEVER, since - self.looks.seconds)
        return np.stack([since, closed, self.looks.seconds])

    def without_last(self, idle: Seconds) -> Self:
        """Without those that open within so many seconds of the response, by trial."""
        kept = (self.looks.position == 0) | (self.clock[0] > idle[self.looks.trial] - SOFTENING)
        return replace(self, looks=self.looks.where(kept))


def for_attention(looks: Looks) -> Stages:
    """A last look that no grid could resolve goes to the one before it."""
    fleeting = looks.is_last & (looks.position > 0) & (looks.seconds < FLEETING)
    return Stages(looks.where(~fleeting).until(looks.total), looks.total)


def for_sampling(looks: Looks, timing: Timing, deadline: float, flat: bool) -> Stages:
    """Stages short enough for Frömer's bounds. A trial's last is given a usual length, since bounds
    that depended on when the response came would not give a density."""
    usual = np.median(looks.seconds[~looks.is_last]) if not looks.is_last.all() else 0.3
    seconds, looks = looks.total, replace(looks, seconds=looks.seconds.copy())
    looks.seconds[looks.is_last] = np.maximum(looks.seconds[looks.is_last], usual)
    skipped = None
    if flat:  # nothing is known of the second item until it is seen, and then much very fast
        skipped = np.bincount(looks.trial, looks.seconds * (looks.position == 0), len(seconds))
        alone = looks.is_last & (looks.position == 0)
        looks = replace(looks, item=np.where(alone, 1 - looks.item, looks.item))
        looks = looks.where(alone | (looks.position > 0))
        for length in timing.step * np.array([18, 8, 3, 1]):
            looks = _split(looks, (looks.position == 0) & (looks.seconds > 1.2 * length), length)
    when = [looks.opens > deadline - LATE, looks.opens < EARLY]
    chord = np.select(when, [LATE_CHORD, EARLY_CHORD], CHORD)
    pieces = np.ceil(looks.seconds / np.where(looks.opens > deadline, CHORD, chord)).astype(int)
    looks = replace(looks, seconds=looks.seconds / pieces)
    return Stages(looks.where(np.arange(len(pieces)).repeat(pieces)), seconds, skipped)


def _split(looks: Looks, which: NDArray[np.bool_], length: float) -> Looks:
    found = looks.where(np.arange(len(which)).repeat(1 + which))
    first = np.flatnonzero(which) + np.arange(which.sum())
    found.seconds[first], found.seconds[first + 1] = length, looks.seconds[which] - length
    return found


def layout(
    stages: Stages, rows: Index, person: Index, delayed: bool, finer: int
) -> tuple[Index, dict[str, Any]]:
    """Which stages Stan takes, in its order, and the data of `staged_scores`. `rows` are the scored
    trials, and `finer` multiplies the points."""
    looks, seconds = stages.looks, stages.seconds
    points = np.full(len(seconds), DELAYED_POINTS)
    if not delayed:
        first = np.bincount(looks.trial, looks.seconds * (looks.position == 0), len(seconds))
        last = np.bincount(looks.trial, stages.clock[0] * looks.is_last, len(seconds))
        for who in np.unique(person[rows]):
            own = rows[person[rows] == who]
            usual = np.median(seconds[own])
            share = np.minimum(2 * first[own], last[own]) / usual
            share = np.where(seconds[own] < BRIEF_TRIAL * usual, np.minimum(share, 0.1), share)
            points[own] = np.select([share >= least for least in POINTS], list(POINTS.values()))
    points *= finer
    count = np.bincount(looks.trial, minlength=len(seconds))
    choice = np.full(len(seconds), -1)
    choice[rows] = np.arange(len(rows))
    order = np.lexsort((looks.trial, -count[looks.trial], looks.position, points[looks.trial]))
    order = order[choice[looks.trial[order]] >= 0]
    blocks: list[list[int]] = []
    going: list[int] = []
    for size in np.unique(points[rows]).tolist():
        steps = np.bincount(looks.position[order][points[looks.trial[order]] == size])
        blocks.append([size, len(going) + 1, len(going) + len(steps)])
        going += steps.tolist()
    stage_choice = choice[looks.trial[order]]
    return order, {
        "n_stages": len(order),
        "n_blocks": len(blocks),
        "n_stage_steps": len(going),
        "delayed": int(delayed),
        "clock": stages.clock[:, order],
        "stage_choice": stage_choice + 1,
        "blocks": blocks,
        "n_going": going,
        "choice_place": np.argsort(stage_choice[looks.position[order] == 0]) + 1,
        "too_early": np.maximum(RESOLVED / (1 + points[rows]), UNDER_ROUNDING),
    }


def knots(
    stages: Stages, order: Index, upper: Index, timing: Timing, deadline: float
) -> tuple[Index, dict[str, Any]]:
    """Each knot's trial, and the data of `sampling_lines`. `upper` is by trial the item whose
    bound is the upper one."""
    looks, trial = stages.looks, stages.looks.trial
    is_first, on_upper = looks.position == 0, looks.item == upper[trial]
    own, other = (looks.so_far(looks.seconds * on) for on in (on_upper, ~on_upper))
    ends = stages.opens + looks.seconds
    starts = order[is_first[order]]
    began_on_upper = on_upper[np.arange(len(trial)) - looks.position]
    if stages.skipped is None:
        in_first_look = np.where(began_on_upper, other, own) < TINY
        alone = np.bincount(trial, looks.seconds * in_first_look, len(upper))[trial]
    else:
        alone, began_on_upper = stages.skipped[trial], ~began_on_upper
        own, other = own + alone * began_on_upper, other + alone * ~began_on_upper
    # Eq. 4: an item gives no samples before it has been seen.
    unseen = (
        np.maximum(other - alone * ~began_on_upper, 0),
        np.maximum(own - alone * began_on_upper, 0),
    )
    share = np.where(upper == 0, looks.first_share, 1 - looks.first_share)[trial]
    at_ends = np.stack([own, unseen[0], other, unseen[1], share, deadline - ends])
    zero = np.zeros(len(trial))
    at_starts = np.stack([TINY * on_upper, zero, TINY * ~on_upper, zero, share, deadline + zero])

    place = np.empty(len(trial), int)
    place[order] = np.arange(len(order))
    opening = np.roll(place, 1)
    afresh = stages.skipped is not None
    opening[starts] = place[starts] if afresh else len(order) + np.arange(len(starts))
    starts = starts[:0] if afresh else starts
    return trial[np.append(order, starts)], {
        "n_knots": len(order) + len(starts),
        "knots": np.hstack([at_ends[:, order], at_starts[:, starts]]),
        "stage_knot": opening[order] + 1,
        "carried": 1.0 - afresh * is_first[order],
        "timing": [timing.step, timing.look_ahead],
    }
