"""Model evidence by bridge sampling, with a proposal that follows the hierarchy.

The proposal is a dense normal over the group parameters and, given them, a small Student t for
each unit. With many units even small misfits add up until nothing overlaps. So each unit is
integrated out by importance sampling over several *particles*. A posterior draw, joined by fresh
particles, is an exact draw from that extended target, whose evidence is the model's own.
The same integrals are what holding out a participant needs, so they are kept.
"""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats
from scipy.special import gammaln

from gazefit.engine.program import Array, Density
from gazefit.inference.bridge import Evidence, bridge

log = logging.getLogger(__name__)

FOLDS = 3  # fitted on one third, used on the next: no two thirds vouch for each other
TAIL_DF = 12
TARGET_ERROR = 0.1
USUAL_EVALUATIONS = 12_000
FEWEST_DRAWS, ENOUGH_DRAWS = 240, 1000
MOST_PARTICLES = 400

Terms = Callable[[Array, Array], tuple[Array, Array]]
"""From draw × group and draw × unit × parameter, the log density's group and unit terms."""


@dataclass(frozen=True)
class Proposal:
    group: stats.rv_continuous
    group_mean: Array
    weights: Array  # (1 + group) × unit × parameter
    factor: Array  # unit × parameter × parameter

    @staticmethod
    def fitted(group: Array, units: Array) -> "Proposal":
        count, size = group.shape
        mean = group.mean(0)
        predictors = np.column_stack([np.ones(count), group - mean])
        solve = np.linalg.pinv(predictors)
        weights = np.tensordot(solve, units, 1)
        residual = (units - np.tensordot(predictors, weights, 1)).transpose(1, 2, 0)
        covariance = residual @ residual.mT / max(count - size - 1, 1)
        factor = np.linalg.cholesky(covariance * (TAIL_DF - 1) / TAIL_DF)
        normal = stats.multivariate_normal(
            mean, stats.Covariance.from_cholesky(np.linalg.cholesky(np.atleast_2d(np.cov(group.T))))
        )
        return Proposal(normal, mean, weights, factor)

    def unit_means(self, group: Array) -> Array:
        return self.weights[0] + np.tensordot(group - self.group_mean, self.weights[1:], 1)

    def draw_units(self, means: Array, rng: np.random.Generator) -> Array:
        spread = np.sqrt(TAIL_DF / rng.chisquare(TAIL_DF, (*means.shape[:2], 1)))
        return means + _per_unit(self.factor, spread * rng.standard_normal(means.shape))

    def unit_log_density(self, units: Array, means: Array) -> Array:
        size = units.shape[-1]
        distance = np.square(_per_unit(np.linalg.inv(self.factor), units - means)).sum(-1)
        constant = gammaln((TAIL_DF + size) / 2) - gammaln(TAIL_DF / 2)
        constant -= size / 2 * np.log(TAIL_DF * np.pi) + np.linalg.slogdet(self.factor)[1]
        return constant - (TAIL_DF + size) / 2 * np.log1p(distance / TAIL_DF)


def _per_unit(matrices: Array, vectors: Array) -> Array:
    return (vectors.transpose(1, 0, 2) @ matrices.mT).transpose(1, 0, 2)


def estimate_evidence(group: Array, units: Array, terms: Terms, seed: int) -> Evidence:
    """From posterior draws: chain × draw × group, and chain × draw × unit × parameter."""
    rng = np.random.default_rng(seed)
    folds = np.array_split(np.arange(group.shape[1]), FOLDS)
    try:
        proposals = [Proposal.fitted(_flat(group[:, f]), _flat(units[:, f])) for f in folds]
    except np.linalg.LinAlgError:
        return Evidence(np.nan, np.inf, 0.0, 0.0)

    def estimate(particles: int, count: int) -> Evidence:
        posterior, proposed, by_unit = [], [], []
        for index, fold in enumerate(folds):
            proposal = proposals[index - 1]
            per_chain = min(len(fold), math.ceil(count / FOLDS / len(group)))
            kept = fold[np.linspace(0, len(fold) - 1, per_chain).astype(int)]
            own, integrals = _log_ratios(
                proposal, _flat(group[:, kept]), _flat(units[:, kept]), particles, terms, rng
            )
            posterior.append(own.reshape(len(group), -1))
            by_unit.append(integrals)
            fresh = proposal.group.rvs(math.ceil(count / FOLDS), rng).reshape(-1, group.shape[-1])
            proposed.append(_log_ratios(proposal, fresh, None, particles, terms, rng)[0])
        found = bridge(np.hstack(posterior), np.concatenate(proposed))
        return replace(found, by_unit=np.concatenate(by_unit, axis=1))

    particles = _particles_needed(proposals[0], group[:, folds[1]], units[:, folds[1]], terms)
    count = max(USUAL_EVALUATIONS // (2 * particles), FEWEST_DRAWS)
    count = min(count, ENOUGH_DRAWS) if units.size else count
    log.info("Estimating the evidence with %d draws of %d particles.", count, particles)
    evidence = estimate(particles, count)
    affordable = particles * count <= 2 * USUAL_EVALUATIONS
    if not evidence.reliable or (evidence.mcse > TARGET_ERROR and affordable):
        log.info("Its error is %.2f. Estimating it again with more.", evidence.mcse)
        evidence = estimate(2 * particles if units.size else 1, 2 * count)
    return evidence


def _flat(draws: Array) -> Array:
    return draws.reshape(draws.shape[0] * draws.shape[1], *draws.shape[2:])


def _particles_needed(proposal: Proposal, group: Array, units: Array, terms: Terms) -> int:
    """Enough to bring the variance of the summed log ratios down to about 2."""
    if not units.size:
        return 1
    every = max(1, group.shape[0] * group.shape[1] // 200)
    group, units = _flat(group)[::every], _flat(units)[::every]
    ratios = terms(group, units)[1] - proposal.unit_log_density(units, proposal.unit_means(group))
    # What the group parameters explain is no misfit of the units' proposals.
    predictors = np.column_stack([np.ones(len(group)), group])
    misfit = ratios - predictors @ np.linalg.pinv(predictors) @ ratios
    return int(np.clip(np.nan_to_num(misfit.var(0).sum() / 2), 2, MOST_PARTICLES))


def _log_ratios(
    proposal: Proposal,
    group: Array,
    own: Array | None,
    particles: int,
    terms: Terms,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """Log of density over proposal, and each unit's integral with and without its first particle.

    `own` are a posterior draw's units: its first particle.
    """
    means = proposal.unit_means(group)

    def weighed(units: Array) -> tuple[Array, Array]:
        group_term, unit_terms = terms(group, units)
        return group_term, unit_terms - proposal.unit_log_density(units, means)

    group_term, first = weighed(proposal.draw_units(means, rng) if own is None else own)
    rest = np.full(first.shape, -np.inf)
    for _ in range(particles - 1):
        rest = np.logaddexp(rest, weighed(proposal.draw_units(means, rng))[1])
    whole = np.logaddexp(first, rest) - np.log(particles)
    fresh = rest - np.log(particles - 1) if particles > 1 else whole
    return group_term - proposal.group.logpdf(group) + whole.sum(1), np.stack([whole, fresh])


def flat_evidence(density: Density, points: Array, seed: int) -> Evidence:
    """For a program of unknown structure: a dense normal proposal over all its parameters."""

    def terms(group: Array, _: Array) -> tuple[Array, Array]:
        return np.array([density.log_density(p) for p in group]), np.zeros((len(group), 0))

    return estimate_evidence(points, np.zeros((*points.shape[:2], 0, 1)), terms, seed)
