"""Trials as equations see them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Index = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Games:
    """One row per trial, game after game. Matrices are trial × option."""

    step: Index
    """Each trial's position in its game, from 0."""
    cell: Index
    """Whose parameters it takes."""
    scored: Flags
    data: Mapping[str, NDArray]
    """By name. It holds `available`, `chosen` and `observed`."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data["available"].shape

    @cached_property
    def game(self) -> Index:
        return np.cumsum(self.step == 0) - 1

    @cached_property
    def first_rows(self) -> Index:
        return np.flatnonzero(self.step == 0)

    @cached_property
    def by_step(self) -> Index:
        """Every game's first row, then every second one, and so on. Longer games come first, so
        that those still going at a step are the first of the step before."""
        return np.lexsort((self.game, -np.bincount(self.game)[self.game], self.step))

    @cached_property
    def scored_rows(self) -> Index:
        """In the order of Stan's choices."""
        return self.by_step[self.scored[self.by_step]]

    @cached_property
    def rows_by_step(self) -> list[Index]:
        return np.split(self.by_step, np.bincount(self.step).cumsum()[:-1])

    @cached_property
    def cells_last_a_game(self) -> bool:
        return bool((self.cell == self.cell[self.first_rows][self.game]).all())
