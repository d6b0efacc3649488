"""The data of `stan/regression.stan`: a standardised design and its sums of products."""

from typing import Any

import numpy as np
from scipy.special import expit

from gazefit.regression.design import Design
from gazefit.regression.priors import PRIORS

_APPROXIMATION_STEPS = 25


def stan_data(design: Design) -> dict[str, Any]:
    fixed, fixed_to_original = whiten(design.fixed.to_numpy())
    varying, varying_to_original = whiten(design.varying.to_numpy(float))
    columns = np.hstack([varying, fixed])
    n_rows, n_varying = varying.shape
    starts = design.group_starts
    centre, scale = 0.0, 1.0
    constant = fixed.mean(axis=0)  # the coefficients that come nearest to a column of ones
    if design.gaussian:
        if np.isclose(constant @ constant, 1, rtol=0, atol=1e-13):
            centre = design.outcome.mean()
        scale = np.sqrt(np.mean((design.outcome - centre) ** 2))
        rows = np.column_stack([columns, (design.outcome - centre) / scale])
    else:
        rows = _normal_approximation(columns, design, starts)
    by_group, overall = _products(rows, n_varying, starts)
    kept = slice(0 if design.gaussian else n_rows)
    return PRIORS | {
        "gaussian": int(design.gaussian),
        "n_rows": n_rows,
        "n_fixed": fixed.shape[1],
        "n_varying": n_varying,
        "n_groups": len(design.group_labels),
        "group_products": by_group.swapaxes(0, 1),
        "fixed_products": (overall + overall.T) / 2,  # Stan demands exact symmetry
        "design": columns[kept],
        "success": design.outcome[kept].astype(int),
        "group_start": starts + 1,
        "fixed_to_original": scale * fixed_to_original,
        "fixed_offset": centre * fixed_to_original @ constant,
        "varying_to_original": scale * varying_to_original,
        "outcome_scale": scale,
    }


def whiten(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Orthogonal columns of mean square 1, and the map from their coefficients to the original."""
    orthonormal, triangle = np.linalg.qr(matrix)
    stretch = np.sign(np.diag(triangle)) * np.sqrt(len(matrix))
    return orthonormal * stretch, np.linalg.inv(triangle) * stretch


def _products(
    rows: np.ndarray, n_varying: int, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Varying columns times all columns, by group; the other columns times each other, overall."""
    by_group = np.array([part[:, :n_varying].T @ part for part in np.split(rows, starts[1:-1])])
    return by_group, rows[:, n_varying:].T @ rows[:, n_varying:]


def _normal_approximation(columns: np.ndarray, design: Design, starts: np.ndarray) -> np.ndarray:
    """Weighted rows whose least-squares fit approximates the logistic likelihood near its peak.

    Penalised quasi-likelihood: Newton steps for the effects, EM steps for their covariance.
    """
    n_fixed, n_varying = design.fixed.shape[1], design.varying.shape[1]
    prior_precision = np.eye(n_fixed) / PRIORS["coefficient_prior_sd"] ** 2
    covariance = np.eye(n_varying)
    log_odds = np.zeros(len(columns))
    for _ in range(_APPROXIMATION_STEPS):
        chance = expit(log_odds)
        weight = np.maximum(chance * (1 - chance), 1e-4)
        working_outcome = log_odds + (design.outcome - chance) / weight
        rows = np.sqrt(weight)[:, None] * np.column_stack([columns, working_outcome])
        by_group, overall = _products(rows, n_varying, starts)
        own, shared = np.split(by_group, [n_varying], axis=2)
        uncertainty = np.linalg.inv(own + np.linalg.inv(covariance))
        marginal = overall - (shared.mT @ uncertainty @ shared).sum(axis=0)
        fixed = np.linalg.solve(marginal[:-1, :-1] + prior_precision, marginal[:-1, -1])
        effects = uncertainty @ shared @ np.append(-fixed, 1)
        covariance = effects.T @ effects / len(effects) + uncertainty.mean(axis=0)
        log_odds = columns[:, n_varying:] @ fixed
        log_odds += (columns[:, :n_varying] * effects[design.group]).sum(axis=1)
    return rows
