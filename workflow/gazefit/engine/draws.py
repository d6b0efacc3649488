"""What a sampler is asked for, and what it returns."""

from dataclasses import dataclass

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
    stop_if_diverged: bool = False
    """Lets a sampler raise `Diverged` at the first divergence after warm-up."""


class Diverged(Exception):
    pass


@dataclass(frozen=True)
class Draws:
    """Draws after warm-up. Every array starts with chain × draw."""

    points: NDArray[np.float64]
    """On the unconstrained scale."""
    log_density: NDArray[np.float64]
    diverging: NDArray[np.bool_]
    steps: NDArray[np.int64]
    energy: NDArray[np.float64]
