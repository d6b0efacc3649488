"""Model evidence by bridge sampling, with a proposal that follows the hierarchy.

With many units even small misfits of the proposal add up until nothing overlaps. So each unit is
integrated out by importance sampling over several *particles*. A posterior draw, joined by fresh
particles, is an exact draw from that extended target, whose evidence is the model's own.
The same integrals are what holding out a participant needs, so they are kept.
"""

import logging
import math
from dataclasses import replace

import numpy as np

from gazefit.engine.program import Array, Density
from gazefit.inference.bridge import Evidence, bridge
from gazefit.inference.proposal import FOLDS, Proposal, Terms, by_fold, pooled

log = logging.getLogger(__name__)

TARGET_ERROR = 0.1
USUAL_EVALUATIONS = 12_000
FEWEST_DRAWS, ENOUGH_DRAWS = 240, 1000
MOST_PARTICLES = 400


def estimate_evidence(group: Array, units: Array, terms: Terms, seed: int) -> Evidence:
    """From posterior draws: chain × draw × group, and chain × draw × unit × parameter."""
    rng = np.random.default_rng(seed)
    if not (folds := by_fold(group, units)):
        return Evidence(np.nan, np.inf, 0.0, 0.0)

    def estimate(particles: int, count: int) -> Evidence:
        posterior, proposed, by_unit = [], [], []
        for fold, proposal in folds:
            per_chain = min(len(fold), math.ceil(count / FOLDS / len(group)))
            kept = fold[np.linspace(0, len(fold) - 1, per_chain).astype(int)]
            own, integrals = _log_ratios(
                proposal, pooled(group[:, kept]), pooled(units[:, kept]), particles, terms, rng
            )
            posterior.append(own.reshape(len(group), -1))
            by_unit.append(integrals)
            fresh = proposal.group.rvs(math.ceil(count / FOLDS), rng).reshape(-1, group.shape[-1])
            proposed.append(_log_ratios(proposal, fresh, None, particles, terms, rng)[0])
        found = bridge(np.hstack(posterior), np.concatenate(proposed))
        return replace(found, by_unit=np.concatenate(by_unit, axis=1))

    fold, proposal = folds[1]
    particles = _particles_needed(proposal, group[:, fold], units[:, fold], terms)
    count = max(USUAL_EVALUATIONS // (2 * particles), FEWEST_DRAWS)
    count = min(count, ENOUGH_DRAWS) if units.size else count
    log.info("Estimating the evidence with %d draws of %d particles.", count, particles)
    evidence = estimate(particles, count)
    affordable = particles * count <= 2 * USUAL_EVALUATIONS
    if not evidence.reliable or (evidence.mcse > TARGET_ERROR and affordable):
        log.info("Its error is %.2f. Estimating it again with more.", evidence.mcse)
        evidence = estimate(2 * particles if units.size else 1, 2 * count)
    return evidence


def _particles_needed(proposal: Proposal, group: Array, units: Array, terms: Terms) -> int:
    """Enough to bring the variance of the summed log ratios down to about 2."""
    if not units.size:
        return 1
    every = max(1, group.shape[0] * group.shape[1] // 200)
    group, units = pooled(group)[::every], pooled(units)[::every]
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
