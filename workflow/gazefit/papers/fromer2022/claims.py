"""A paper's coefficients beside those of the hierarchical regressions."""

from collections.abc import Mapping

import pandas as pd

from gazefit.output.claims import Claim, estimate_claim
from gazefit.papers.fromer2022.statistics import statistic_name


def rows_of_term(regressions: pd.DataFrame, term: str) -> pd.DataFrame:
    """The rows of `regressions.csv` for a term, whatever the order of its factors."""
    factors = set(term.split(":"))
    return regressions.loc[[set(name.split(":")) == factors for name in regressions["term"]]]


def coefficient_claims(
    published: Mapping[str, Mapping[str, float]],
    regressions: pd.DataFrame,
    generating: pd.Series | None,
) -> tuple[list[Claim], list[str]]:
    """The claims, and the names of published coefficients that no regression estimates."""
    claims, absent = [], []
    for name, coefficients in published.items():
        for term, value in coefficients.items():
            rows = rows_of_term(regressions[regressions["regression"] == name], term)
            if rows.empty:
                absent.append(statistic_name(name, term))
                continue
            row = rows.iloc[0]
            claim = statistic_name(name, row["term"])
            claims.append(
                estimate_claim(
                    claim,
                    value,
                    row["mean"],
                    (row["hdi_low"], row["hdi_high"]),
                    trusted=row["converged"],
                    generating=None if generating is None else generating[claim],
                )
            )
    return claims, absent
