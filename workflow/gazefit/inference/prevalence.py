"""Random-effects model selection (Stephan et al. 2009; Rigoux et al. 2014).

Each participant uses one model, and the models' shares have a flat Dirichlet prior. The posterior
is sampled: the usual variational one is too narrow when participants' data say little.
"""

import numpy as np
import pandas as pd
from scipy.special import expit, gammaln, log_softmax, softmax

from gazefit.engine.program import Array
from gazefit.inference.evidence import estimate_evidence
from gazefit.inference.intervals import hdi

CHAINS, WARMUP, DRAWS = 40, 500, 1000


def participants_table(log_evidence: pd.DataFrame) -> pd.DataFrame:
    """From participant × model. Probabilities are under equal prior odds."""
    table = log_evidence.melt(ignore_index=False, value_name="log_evidence").reset_index()
    probability = softmax(log_evidence.to_numpy(), axis=1).ravel(order="F")
    return table[["model", "participant", "log_evidence"]].assign(probability=probability)


def prevalence_table(log_evidence: pd.DataFrame, seed: int) -> pd.DataFrame:
    """From participant × model. The commonest model is first."""
    likelihood = softmax(log_evidence.to_numpy(), axis=1)
    models = likelihood.shape[1]
    chains = _draw_shares(likelihood, np.random.default_rng(seed))
    shares = chains.reshape(-1, models)
    exceedance = np.bincount(shares.argmax(1), minlength=models) / len(shares)
    equal = _chance_of_equal_shares(likelihood, chains, seed)
    low, high = hdi(shares)
    table = pd.DataFrame(
        {"model": log_evidence.columns, "share": shares.mean(0), "hdi_low": low, "hdi_high": high}
        | {"protected_exceedance": exceedance * (1 - equal) + equal / models}
    )
    return table.sort_values("share", ascending=False, kind="stable")


def _draw_shares(likelihood: Array, rng: np.random.Generator) -> Array:
    """Chain × draw × model, by Gibbs sampling: who uses which model, then the shares."""
    counts, draws = np.zeros((CHAINS, likelihood.shape[1]), int), []
    for _ in range(WARMUP + DRAWS):
        weight = rng.standard_gamma(1 + counts)
        draws.append(weight / weight.sum(1, keepdims=True))
        odds = weight[:, None] * likelihood
        counts = rng.multinomial(1, odds / odds.sum(2, keepdims=True)).sum(1)
    return np.stack(draws[WARMUP:], axis=1)


def _chance_of_equal_shares(likelihood: Array, chains: Array, seed: int) -> float:
    """The Bayesian omnibus risk. Free shares are integrated out as log ratios to the last."""

    def terms(ratios: Array, _: Array) -> tuple[Array, Array]:
        log_share = log_softmax(np.pad(ratios, [(0, 0), (0, 1)]), axis=1)
        log_prior = gammaln(likelihood.shape[1]) + log_share.sum(1)
        return log_prior, np.log(np.exp(log_share) @ likelihood.T).sum(1, keepdims=True)

    ratios = np.log(chains[..., :-1] / chains[..., -1:])
    free = estimate_evidence(ratios, np.zeros((CHAINS, DRAWS, 1, 0)), terms, seed)
    return float(expit(np.log(likelihood.mean(1)).sum() - free.log_evidence))
