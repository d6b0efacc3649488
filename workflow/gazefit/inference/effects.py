"""Coding the columns named in `by`, so that no level is a privileged baseline."""

import re
from dataclasses import dataclass, field
from itertools import combinations, product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.errors import GazefitError

MOST_LEVELS = 20
FEW_CODES = 6  # up to this many whole numbers may be labels or amounts


@dataclass(frozen=True)
class Effect:
    """One column's coding. `contrasts` maps its coefficients to the terms that are reported."""

    column: str
    covariates: NDArray[np.float64]  # row × coefficient
    terms: list[str]
    contrasts: NDArray[np.float64]  # term × coefficient
    levels: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    """The covariates of each level, if it is a label."""
    entry: str = ""
    """Of `by`, as it was written."""

    def crossed(self, other: Effect) -> Effect:
        """Their interaction: how each term of the one differs with each term of the other."""
        products = self.covariates[:, :, None] * other.covariates[:, None]
        return Effect(
            f"{self.column}:{other.column}",
            products.reshape(len(products), -1),
            [f"({first}) × ({second})" for first, second in product(self.terms, other.terms)],
            np.kron(self.contrasts, other.contrasts).astype(float),
        )


def parse_by(entry: str) -> tuple[str, str | None]:
    """The column in an entry of `by`, and `factor` or `numeric` if that is stated."""
    stated = re.fullmatch(r"(factor|numeric)\((.+)\)", entry)
    return (stated[2], stated[1]) if stated else (entry, None)


def code_effect(column: str, kind: str | None, values: pd.Series) -> Effect:
    """A row without a value is put at the mean."""
    levels = sorted(values.dropna().unique())
    if len(levels) < 2:
        raise GazefitError(f"`by: {column}` needs a column that varies; it is always {levels[0]}.")
    is_number = pd.api.types.is_numeric_dtype(values)
    if kind == "numeric" and not is_number:
        raise GazefitError(f"`by: numeric({column})` needs a column of numbers only.")
    if is_number and kind is None and 2 < len(levels) <= FEW_CODES and not any(np.mod(levels, 1)):
        raise GazefitError(
            f"Column '{column}' holds only {', '.join(f'{v:g}' for v in levels)}, which may be "
            f"labels or amounts. In `by`, write factor({column}) or numeric({column})."
        )
    if kind == "numeric" or (is_number and kind is None and len(levels) > 2):
        spread = values.std(ddof=0)
        standard = ((values - values.mean()) / spread).fillna(0).to_numpy()[:, None]
        return Effect(column, standard, [column], np.array([[1 / spread]]))
    if len(levels) > MOST_LEVELS:
        raise GazefitError(
            f"`by: {column}` has {len(levels)} levels, and the limit is {MOST_LEVELS}. If it is "
            "an amount, make sure that every cell is a number."
        )
    return _factor(column, values, levels)


def _factor(column: str, values: pd.Series, levels: list) -> Effect:
    from scipy.linalg import helmert

    # Orthonormal and summing to zero: every pairwise difference then has the effect's prior.
    coding = -helmert(len(levels)).T / np.sqrt(2)
    names = [level if isinstance(level, str) else f"{level:g}" for level in levels]
    pairs = list(combinations(range(len(levels)), 2))
    return Effect(
        column,
        coding[pd.Index(levels).get_indexer(values)] * values.notna().to_numpy()[:, None],
        [f"{column}: {names[b]} - {names[a]}" for a, b in pairs],
        np.array([coding[b] - coding[a] for a, b in pairs]),
        {f"{column}: {name}": row for name, row in zip(names, coding, strict=True)},
    )
