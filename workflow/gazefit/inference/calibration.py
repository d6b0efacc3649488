"""The test of simulation-based calibration (Talts et al. 2018; Modrák et al. 2025)."""

import numpy as np
import pandas as pd
from scipy import stats

from gazefit.inference.posterior import LABELS

FALSE_ALARMS = 0.01  # for each model, over all its quantities
MOST_FAILED = 0.1  # share of fits, above which no verdict is given
PASSED, FAILED, INCONCLUSIVE = "passed", "failed", "inconclusive"
CURVE = np.linspace(0, 1, 41)


def uniformity(position: pd.Series) -> float:
    """A p-value. Cramér and von Mises's test sees bias; on the distance from the middle, it sees
    posteriors that are too wide or too narrow. Both are made, with Bonferroni's correction."""
    if len(position) < 2:
        return np.nan
    tests = [stats.cramervonmises(x, "uniform") for x in (position, np.abs(2 * position - 1))]
    return min(1.0, 2 * min(test.pvalue for test in tests))


def calibration_table(ranks: pd.DataFrame, converged: pd.Series) -> pd.DataFrame:
    """By quantity, for one model. `converged` has an entry for every simulation.

    Unconverged fits keep their ranks, so that the hard data sets are not left out. When there are
    many, the ranks describe the sampler more than the model, and the check is inconclusive.
    """
    p_value = ranks.groupby(LABELS, sort=False)["position"].agg(uniformity)
    table = p_value.rename("p_value").reset_index()
    if table.empty:
        table = pd.DataFrame([dict.fromkeys(LABELS, "") | {"p_value": np.nan}])
    table["adjusted_p"] = (table["p_value"] * len(table)).clip(upper=1)
    table["uniform"] = table["adjusted_p"] >= FALSE_ALARMS
    failed = int((~converged).sum())
    verdict = PASSED if table["uniform"].all() else FAILED
    if failed > MOST_FAILED * len(converged):
        verdict = INCONCLUSIVE
    return table.assign(simulations=len(converged), failed_fits=failed, verdict=verdict)


def rank_curves(ranks: pd.DataFrame) -> pd.DataFrame:
    """Each quantity's distribution function less the uniform one, with a pointwise 99% band."""
    curves = []
    for labels, rows in ranks.groupby(LABELS, sort=False):
        excess = (rows["position"].to_numpy()[:, None] <= CURVE).mean(0) - CURVE
        low, high = np.array(stats.binom.interval(0.99, len(rows), CURVE)) / len(rows) - CURVE
        curve = {"position": CURVE, "excess": excess, "band_low": low, "band_high": high}
        curves.append(pd.DataFrame(dict(zip(LABELS, labels, strict=True)) | curve))
    return pd.concat(curves, ignore_index=True) if curves else pd.DataFrame()
