"""Where gaze went during each choice, in order."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Index = NDArray[np.int64]
Seconds = NDArray[np.float64]
MOST_DRAWN = 60  # further looks in a simulated trial; the last one then goes on


@dataclass(frozen=True)
class Looks:
    """A look is all the time on one item until another is looked at. Time on no item is left out.
    The arrays have an element for each look, trial after trial."""

    trial: Index
    item: Index
    seconds: Seconds
    first_share: NDArray[np.float64]
    """By trial, the share of the time that the first item can be expected to get."""
    imposed: bool = False
    """Whether these are presentations, and not the participant's own fixations."""

    def merged(self) -> Self:
        """With successive looks at one item joined."""
        opens = (np.diff(self.trial, prepend=-1) != 0) | (np.diff(self.item, prepend=-1) != 0)
        seconds = np.bincount(opens.cumsum() - 1, self.seconds)
        return replace(self, trial=self.trial[opens], item=self.item[opens], seconds=seconds)

    def _per_trial(self, values: NDArray) -> Seconds:
        return np.bincount(self.trial, values, len(self.first_share))

    @cached_property
    def total(self) -> Seconds:
        return self._per_trial(self.seconds)

    @cached_property
    def position(self) -> Index:
        """Within its trial, from 0."""
        return np.arange(len(self.trial)) - np.searchsorted(self.trial, self.trial)

    @cached_property
    def is_last(self) -> NDArray[np.bool_]:
        return np.diff(self.trial, append=-1) != 0

    def so_far(self, values: NDArray) -> Seconds:
        """Running sums within each trial."""
        sums = np.cumsum(values)
        return sums - (sums - values)[np.arange(len(sums)) - self.position]

    @cached_property
    def opens(self) -> Seconds:
        return self.so_far(self.seconds) - self.seconds

    def dwell(self, items: int) -> Seconds:
        """Trial × item."""
        return np.column_stack(
            [self._per_trial(self.seconds * (self.item == i)) for i in range(items)]
        )

    def shares(self, items: int) -> Seconds:
        """Trial × item; all 0 for a trial without a look."""
        return self.dwell(items) / np.where(self.total > 0, self.total, 1)[:, None]

    @property
    def last_item(self) -> Index:
        """By trial; -1 without a look."""
        found = np.full(len(self.first_share), -1)
        found[self.trial[self.is_last]] = self.item[self.is_last]
        return found

    def where(self, kept: NDArray) -> Self:
        return replace(
            self, trial=self.trial[kept], item=self.item[kept], seconds=self.seconds[kept]
        )

    def until(self, seconds: Seconds) -> Self:
        """Cut off at these times, by trial. A last look that ends sooner goes on until then."""
        left = seconds[self.trial] - self.opens
        lengths = np.where(self.is_last, left, np.minimum(self.seconds, left))
        return replace(self, seconds=lengths).where(left > 1e-9)

    def continued(self, horizon: Seconds, rng: np.random.Generator) -> Self:
        """As they might have gone on between two items, had nobody responded before `horizon`.

        The response cut each trial's last look short. That look is drawn anew from the other
        looks that were longer, and so are those after it. Presentations keep to their pattern.
        """
        kind = self._is_long(self.trial, self.item)
        pools = [np.sort(self.seconds[~self.is_last & (kind == k)]) for k in (False, True)]
        pools = [pool if len(pool) else np.sort(self.seconds) for pool in pools]

        def drawn(trial: Index, item: Index, least: Seconds) -> Seconds:
            found, is_long = np.empty(len(trial)), self._is_long(trial, item)
            for pool, own in zip(pools, (~is_long, is_long), strict=True):
                longer = np.minimum(np.searchsorted(pool, least[own]), len(pool) - 1)
                found[own] = np.maximum(pool[rng.integers(longer, len(pool))], least[own])
            return found

        trial, item = self.trial[self.is_last], self.item[self.is_last]
        ends = self.opens[self.is_last]
        parts: list[list[NDArray]] = [
            [x[~self.is_last] for x in (self.trial, self.item, self.seconds)]
        ]
        least = self.seconds[self.is_last]
        while len(trial) and len(parts) <= MOST_DRAWN:
            parts.append([trial, item, seconds := drawn(trial, item, least)])
            going = (ends := ends + seconds) < horizon[trial]
            trial, item, ends, least = trial[going], 1 - item[going], ends[going], 0 * ends[going]
        trial, item, seconds = map(np.concatenate, zip(*parts, strict=True))
        longer = replace(self, trial=trial, item=item, seconds=seconds)
        return longer.where(np.argsort(trial, kind="stable"))

    def _is_long(self, trial: Index, item: Index) -> NDArray[np.bool_]:
        return np.where(item == 0, self.first_share[trial] > 0.5, self.first_share[trial] < 0.5)
