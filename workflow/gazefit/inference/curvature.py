"""A normal approximation of each unit's likelihood, from its gradients at a sample of points.

The names of the results are those of stan/tuning/data.stan.
"""

import numpy as np

from gazefit.engine.program import StanData
from gazefit.inference.hierarchy import Array, Hierarchy

FEWEST_FOR_MAGNIFYING = 10  # points for each coefficient of that regression


def flat_approximation(hierarchy: Hierarchy) -> dict[str, Array]:
    size, (units, varying) = len(hierarchy.priors), hierarchy.z_shape
    return {
        "felt_offset": np.zeros(size),
        "felt_slope": np.zeros((size, size)),
        "unit_slope": np.zeros((units, varying)),
        "unit_coupling": np.zeros((size, units, varying)),
        "unit_curvature": np.zeros((varying, varying, units)),
    }


def fit_approximation(
    hierarchy: Hierarchy, group: Array, z: Array, gradient: Array
) -> dict[str, Array]:
    """From draw × group, draw × unit × varying, and the gradient there in plain coordinates."""
    count, units, varying = z.shape
    by_group, by_z = np.hsplit(np.nan_to_num(gradient, posinf=0, neginf=0), [group.shape[1]])
    # Of the likelihood alone: the prior of z is standard normal.
    by_z = by_z.reshape(count, varying, units).transpose(0, 2, 1) + z
    magnified = _magnification(hierarchy, group, z, by_group, _by_value(hierarchy, group, by_z))
    felt = _felt(magnified, group)
    return magnified | _normal_fit(hierarchy, felt, z, _by_value(hierarchy, felt, by_z))


def standardised(hierarchy: Hierarchy, approximation: StanData, group: Array, z: Array) -> Array:
    """z in terms of its normal approximation given the group: Stan's map, inverted."""
    slope, coupling = approximation["unit_slope"], approximation["unit_coupling"]
    curvature = approximation["unit_curvature"].transpose(2, 0, 1)
    identity, found = np.eye(z.shape[-1]), np.empty(z.shape)
    for draw, felt in enumerate(_felt(approximation, group)):
        scale = felt[hierarchy.deviation_scale]
        pull = scale * (slope + np.tensordot(felt, coupling, 1))
        factor = np.linalg.cholesky(identity + curvature * np.outer(scale, scale))
        shifted = np.linalg.solve(factor, pull[..., None])[..., 0]
        found[draw] = np.matvec(factor.mT, z[draw]) - shifted
    return found


def _felt(approximation: StanData, group: Array) -> Array:
    return group * np.exp(approximation["felt_offset"] + group @ approximation["felt_slope"].T)


def _by_value(hierarchy: Hierarchy, group: Array, by_z: Array) -> Array:
    return by_z / np.maximum(group[:, None, hierarchy.deviation_scale], 1e-8)


def _magnification(
    hierarchy: Hierarchy, group: Array, z: Array, by_group: Array, slope: Array
) -> dict[str, Array]:
    """If the likelihood depends on x exp(w p) for a pooled p, then its slope along p holds w times
    the sum over units of x times its slope along x. So w is a regression coefficient."""
    size, varying = group.shape[1], len(hierarchy.varying)
    pooled = np.arange(varying, len(hierarchy.free))
    stretching = (hierarchy.own_values(group, z) * slope).sum(1)
    predictors = np.hstack([stretching, slope.sum(1), group[:, pooled]])
    felt_slope = np.zeros((size, size))
    if len(pooled) and len(group) >= FEWEST_FOR_MAGNIFYING * predictors.shape[1]:
        weights = np.linalg.lstsq(predictors - predictors.mean(0), by_group[:, pooled])[0]
        limit = 1 / np.maximum(group[:, pooled].std(0), 1)
        # On any other link, a parameter is magnified by shifting it, not by stretching it.
        sloped = [hierarchy.slot(name) - 1 for name, _ in hierarchy.slopes]
        owner = [
            *range(len(hierarchy.free)),
            *range(varying),
            *sloped,
            *hierarchy.effect_columns[0],
        ]
        for row, index in enumerate(owner):
            if index < varying and hierarchy.free[index].link == "identity":
                felt_slope[row, pooled] = weights[index].clip(-limit, limit)
    return {"felt_slope": felt_slope, "felt_offset": -felt_slope @ group.mean(0)}


def _normal_fit(hierarchy: Hierarchy, group: Array, z: Array, slope: Array) -> dict[str, Array]:
    """Each unit's average curvature, by regressing its likelihood's slope on its values."""
    _, units, varying = z.shape
    shared = hierarchy.absorption[1]
    values, others = hierarchy.own_values(group, z), group[:, None, shared].repeat(units, 1)
    predictors = np.concatenate([values, others], -1)
    centred = (predictors - predictors.mean(0)).transpose(1, 2, 0)
    covariance = centred @ centred.mT + 1e-9 * np.eye(centred.shape[1])
    weights = np.linalg.solve(covariance, centred @ slope.transpose(1, 0, 2))
    hessian, cross = np.split(weights, [varying], axis=1)

    # Clip to positive curvature, measured against the spread between units.
    scale = np.maximum(group[:, hierarchy.deviation_scale].mean(0), 1e-8)
    sizes, axes = np.linalg.eigh(-(hessian + hessian.mT) / 2 * np.outer(scale, scale))
    curvature = (axes * sizes.clip(0, 1e8)[:, None]) @ axes.mT / np.outer(scale, scale)
    # In equilibrium the likelihood's pull balances the prior's. Staying near that balance
    # keeps the origin among the points seen, even if those had not settled.
    balance = z.mean(0)
    pull = np.clip(slope.mean(0) * scale, balance - 0.3, balance + 0.3) / scale

    coupling = -np.matvec(curvature, hierarchy.absorption[0])
    coupling[shared] += cross.transpose(1, 0, 2)
    intercept = pull + np.matvec(curvature, values.mean(0)) - np.vecmat(others.mean(0), cross)
    return {
        "unit_slope": intercept,
        "unit_coupling": coupling,
        "unit_curvature": curvature.transpose(1, 2, 0),
    }
