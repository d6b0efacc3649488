"""What a sampler is asked for, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Run:
    chains: int
    warmup: int
    draws: int
    target_accept: float
    seed: int
    threads: int = 1
    max_depth: int = 10
    spare_draws: int = 0
    """How many more each chain may be asked for."""
    near_normal: bool = False
    """Whether the sampler may count on that for its speed. Its draws are right either way."""


@dataclass(frozen=True)
class Draws:
    """Draws after warm-up. Every array starts with chain × draw."""

    points: NDArray[np.float64]
    """On the unconstrained scale."""
    log_density: NDArray[np.float64]
    diverging: NDArray[np.bool_]
    steps: NDArray[np.int64]
    energy: NDArray[np.float64]

    @property
    def length(self) -> int:
        return self.points.shape[1]

    def starting_with(self, first: Self) -> Self:
        """With `first` in place of as many draws at the start of each chain."""
        later = {name: values[:, first.length :] for name, values in vars(self).items()}
        return type(self)(**{name: np.hstack([vars(first)[name], later[name]]) for name in later})


Chains = Callable[[int], Draws]
"""Gives the first so many draws of every chain. They depend on the seed, and on nothing else."""
