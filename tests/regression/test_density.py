"""The Stan program against the model written out row by row, in the original units."""

import numpy as np
import pytest
from scipy import linalg, special, stats

from gazefit.bundle import STAN
from gazefit.engine.program import Program
from gazefit.regression.config import Regression
from gazefit.regression.design import build_design
from gazefit.regression.stan_data import stan_data

# The right-hand side of a formula, and its fixed and varying columns.
MODELS = [
    ("a * b + (1 + a + b | g)", ["1", "a", "b", "a*b"], ["1", "a", "b"]),
    ("a + (0 + a + b | g)", ["1", "a"], ["a", "b"]),
    ("0 + a + (1 | g)", ["a"], ["1"]),
    ("a + b", ["1", "a", "b"], []),
]
each_model = pytest.mark.parametrize(("terms", "fixed", "varying"), MODELS)
each_family = pytest.mark.parametrize("family", ["gaussian", "bernoulli"])


@pytest.fixture(scope="module")
def table(simulate):
    return simulate([1, 2, 9, 14, 25], 0.7)


def bind(engine, family, terms, table):
    design = build_design(Regression(formula=f"{family} ~ {terms}", family=family), table)
    return Program(STAN / "regression.stan", engine).bind(stan_data(design))


def columns(table, expressions):
    values = [np.broadcast_to(table.eval(text), len(table)) for text in expressions]
    return np.array(values, float).reshape(-1, len(table)).T


def lkj_log_density(correlation, shape):
    """Lewandowski, Kurowicka and Joe (2009), Eq. 16."""
    rest = np.arange(1, len(correlation))
    half = shape + (rest - 1) / 2
    constant = (2 * shape - 2 + rest) * rest * np.log(2) + rest * special.betaln(half, half)
    return (shape - 1) * np.linalg.slogdet(correlation)[1] - constant.sum()


def plain_log_density(values, family, table, x, z):
    y, n = table[family].to_numpy(float), len(table)
    gaussian, intercept = family == "gaussian", (x[:, 0] == 1).all()
    prior_mean = np.zeros(x.shape[1])
    prior_mean[0] = y.mean() * (gaussian and intercept)
    scale = np.sqrt(np.mean((y - prior_mean[0]) ** 2)) if gaussian else 1
    prior = stats.multivariate_normal(prior_mean, (2.5 * scale) ** 2 * linalg.inv(x.T @ x / n))
    total = prior.logpdf(values["coefficient"])
    mean = x @ values["coefficient"]
    if z.size:
        correlation = values["correlation_factor"] @ values["correlation_factor"].T
        back = scale * linalg.inv(linalg.cholesky(z.T @ z / n)) * values["group_scale"]
        covariance = back @ correlation @ back.T
        sds = np.sqrt(np.diag(covariance))
        np.testing.assert_allclose(values["group_sd"], sds)
        np.testing.assert_allclose(values["group_correlation"], covariance / np.outer(sds, sds))
        total += (stats.t.logpdf(values["group_scale"], 3) + np.log(2)).sum()
        total += lkj_log_density(correlation, 2)
        total += stats.multivariate_normal(cov=covariance).logpdf(values["group_effect"]).sum()
        mean += (z * values["group_effect"][table["g"].str[1:].astype(int)]).sum(axis=1)
    if not gaussian:
        return total + stats.bernoulli.logpmf(y, special.expit(mean)).sum()
    (sd,) = values["residual_sd"]
    total += stats.t.logpdf(sd, 3, scale=scale) + np.log(2)
    return total + stats.norm.logpdf(y, mean, sd).sum() + n * np.log(scale)


def constrained(density, point):
    return {name: draws[0] for name, draws in density.evaluate(point[None]).items()}


def log_jacobian(density, point):
    def free_values(at):
        values = constrained(density, at)
        factor = values["correlation_factor"]
        names = ("residual_sd", "group_scale", "coefficient", "group_effect")
        parts = [np.ravel(values.get(name, [])) for name in names]
        return np.concatenate([*parts, (factor @ factor.T)[np.tril_indices(len(factor), -1)]])

    steps = 1e-5 * np.eye(len(point))
    slopes = [(free_values(point + step) - free_values(point - step)) / 2e-5 for step in steps]
    return np.linalg.slogdet(slopes)[1]


@each_family
@each_model
def test_density_is_the_plain_model_with_its_jacobian(table, family, terms, fixed, varying):
    density = bind("stanli", family, terms, table)
    x, z = columns(table, fixed), columns(table, varying)
    for point in np.random.default_rng(1).normal(0, 0.8, (3, density.size)):
        expected = plain_log_density(constrained(density, point), family, table, x, z)
        expected += log_jacobian(density, point)
        assert density.log_density(point) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("free_scale", [-4, 0, 7])
def test_gaussian_noise_is_standard_normal_at_any_scale(table, free_scale):
    density = bind("stanli", "gaussian", MODELS[0][0], table)
    point = np.random.default_rng(2).normal(size=density.size)
    point[1:4] = free_scale
    noise = slice(7, None)  # after one residual scale, three group scales and three correlations
    np.testing.assert_allclose(density.gradient(point)[1][noise], -point[noise], atol=1e-5)


@pytest.mark.slow
@each_family
@each_model
def test_both_engines_agree(table, family, terms, fixed, varying):
    if Program(STAN / "regression.stan").engine != "compiled":
        pytest.skip("CmdStan is not installed")
    compiled, stanli = (bind(engine, family, terms, table) for engine in ("compiled", "stanli"))
    for point in np.random.default_rng(3).normal(size=(3, compiled.size)):
        for ours, theirs in zip(compiled.gradient(point), stanli.gradient(point), strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-8, atol=1e-8)
        expected = constrained(stanli, point)
        for name, value in constrained(compiled, point).items():
            np.testing.assert_allclose(value, expected[name], rtol=1e-8, atol=1e-10)
