"""The bridge sampling estimator (Meng and Wong 1996), from log ratios of density to proposal."""

from dataclasses import dataclass, field

import numpy as np
from arviz_stats.base import array_stats
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit

MAX_ERROR = 1.0
MIN_SHARED_DRAWS = 25
FIGURES = ("log_evidence", "mcse", "overlap", "shared_draws")  # a stored fit's attributes
ESTIMATES = ("for_weights", "for_means")
"""Of a unit's likelihood: the first one's inverse is unbiased, and the second one itself is."""


@dataclass(frozen=True)
class Evidence:
    log_evidence: float
    mcse: float
    """Monte Carlo standard error, from the posterior's and the proposal's draws together."""
    overlap: float
    """From 0 for a proposal that misses the posterior to 1 for one that equals it."""
    shared_draws: float
    """How many draws fall where the two overlap. With few, the error is itself in doubt."""
    by_unit: NDArray[np.float64] | None = field(default=None, compare=False, repr=False)
    """Log p(a unit's data | group parameters), as `ESTIMATES` × posterior draw × unit."""

    @property
    def reliable(self) -> bool:
        return bool(self.mcse < MAX_ERROR and self.shared_draws >= MIN_SHARED_DRAWS)


def bridge(posterior: NDArray[np.float64], proposal: NDArray[np.float64]) -> Evidence:
    """`posterior` is chain × draw. A proposal draw of zero density has minus infinity."""
    finite = np.concatenate([posterior.ravel(), proposal[np.isfinite(proposal)]])
    if not np.isfinite(posterior).all() or not np.isfinite(proposal).any():
        return Evidence(np.nan, np.inf, 0.0, 0.0)
    odds = np.log(posterior.size / proposal.size)

    def crossings(log_evidence: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each draw's chance of being mistaken for one of the other kind."""
        return expit(log_evidence - posterior - odds), expit(proposal - log_evidence + odds)

    def imbalance(log_evidence: float) -> float:
        from_posterior, from_proposal = crossings(log_evidence)
        return from_posterior.sum() - from_proposal.sum()

    estimate = brentq(imbalance, finite.min() - 50, finite.max() + 50, xtol=1e-9, maxiter=2000)
    from_posterior, from_proposal = crossings(estimate)
    shared = float(from_proposal.sum())
    if shared < 1e-100:
        return Evidence(estimate, np.inf, 0.0, 0.0)
    # Frühwirth-Schnatter (2004), with the posterior draws' autocorrelation.
    independent = min(float(array_stats.ess(from_posterior, method="mean")), posterior.size)
    variance = from_posterior.var() / from_posterior.mean() ** 2 / independent
    variance += from_proposal.var() / from_proposal.mean() ** 2 / proposal.size
    overlap = shared * (1 / posterior.size + 1 / proposal.size)
    return Evidence(float(estimate), float(np.sqrt(variance)), min(overlap, 1.0), shared)
