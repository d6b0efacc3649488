"""From a formula and a table to checked design matrices."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from gazefit.errors import GazefitError, suggest
from gazefit.regression.coding import term_matrix
from gazefit.regression.config import Regression
from gazefit.regression.terms import Term, expand

MOST_FIXED = 100
MOST_VARYING = 12


@dataclass(frozen=True)
class Design:
    """The complete rows of a table, sorted by group. Without a group term all are in group 0."""

    gaussian: bool
    outcome: np.ndarray
    fixed: pd.DataFrame
    varying: pd.DataFrame
    group: np.ndarray
    group_labels: list
    rows_dropped: int

    @property
    def group_starts(self) -> np.ndarray:
        """Each group's first row, and then the number of rows."""
        return np.searchsorted(self.group, np.arange(len(self.group_labels) + 1))


def build_design(regression: Regression, table: pd.DataFrame) -> Design:
    try:
        return _build(regression, table)
    except GazefitError as error:
        raise GazefitError(f"Cannot fit the regression '{regression.formula}': {error}") from None


def _build(regression: Regression, table: pd.DataFrame) -> Design:
    rows = _complete_rows(regression.columns, table)
    fixed, varying, column = regression.parts
    fixed_terms, varying_terms = expand(fixed), expand(varying) if varying else []
    group, labels = np.zeros(len(rows), int), pd.Index(["all"])
    if column:
        group, labels = pd.factorize(rows[column], sort=True)
        if len(labels) == len(rows):
            raise GazefitError(f"every row has its own '{column}': it needs more rows than groups.")
    if any(regression.outcome in term for term in fixed_terms + varying_terms):
        raise GazefitError(f"'{regression.outcome}' is on both sides.")
    order = np.argsort(group, kind="stable")
    rows = rows.iloc[order]
    design = Design(
        gaussian=regression.family == "gaussian",
        outcome=_outcome(regression, rows[regression.outcome]),
        fixed=_independent_columns(fixed_terms, rows, MOST_FIXED),
        varying=_independent_columns(varying_terms, rows, MOST_VARYING),
        group=group[order],
        group_labels=labels.tolist(),
        rows_dropped=len(table) - len(rows),
    )
    if design.gaussian and _fits_exactly(design):
        raise GazefitError(f"its terms predict '{regression.outcome}' exactly, leaving no noise.")
    return design


def common_slopes(regression: Regression, table: pd.DataFrame, people: np.ndarray) -> list[str]:
    """The terms that vary within people, and in which the formula lets no two people differ."""
    fixed, varying, column = regression.parts
    by_person = table.groupby(people)
    within = {name for name in table if by_person[name].nunique().max() > 1}
    own = [set(term) for term in expand(varying)] if varying and column not in within else []
    parts = {":".join(term): within.intersection(term) for term in expand(fixed)}
    return [name for name, part in parts.items() if part and part not in own and len(by_person) > 1]


def _complete_rows(columns: list[str], table: pd.DataFrame) -> pd.DataFrame:
    for column in columns:
        if column not in table:
            raise GazefitError(f"there is no column '{column}'. {suggest(column, table.columns)}")
    rows = table[columns].dropna()
    if rows.empty:
        raise GazefitError(f"no row has a value in each of {', '.join(columns)}.")
    for column, values in rows.items():
        if is_numeric_dtype(values) and (infinite := np.isinf(values.astype(float))).any():
            raise GazefitError(f"'{column}' is infinite in row {infinite.idxmax()}.")
        if values.nunique() < 2:
            raise GazefitError(f"'{column}' is {values.iloc[0]} in every complete row.")
    return rows


def _outcome(regression: Regression, values: pd.Series) -> np.ndarray:
    numbers = pd.to_numeric(values, errors="coerce").astype(float)
    binary = regression.family == "bernoulli"
    wrong = ~numbers.isin([0, 1]) if binary else ~np.isfinite(numbers)
    if wrong.any():
        raise GazefitError(
            f"the outcome '{values.name}' must be {'0 or 1' if binary else 'a number'}, "
            f"but is '{values[wrong].iloc[0]}' in row {wrong.idxmax()}."
        )
    return numbers.to_numpy()


def _independent_columns(terms: list[Term], rows: pd.DataFrame, most: int) -> pd.DataFrame:
    matrix = term_matrix(terms, rows, most)
    if matrix.shape[1] >= len(matrix):
        raise GazefitError(f"{len(matrix)} complete rows are too few for {matrix.shape[1]} terms.")
    values = matrix.to_numpy(float)
    unexplained = np.abs(np.diag(np.linalg.qr(values, mode="r")))
    redundant = unexplained <= 1e-9 * np.linalg.norm(values, axis=0)
    if redundant.any():
        raise GazefitError(
            f"the term '{matrix.columns[redundant.argmax()]}' is zero or a combination of the "
            "terms before it, so the data cannot tell its effect. Remove it."
        )
    return matrix


def _fits_exactly(design: Design) -> bool:
    """If so, the residual SD has no posterior: its density grows without bound towards zero."""
    rest = np.column_stack([design.fixed, design.outcome])
    varying, free = design.varying.to_numpy(float), len(rest)
    for rows in np.split(np.arange(len(rest)), design.group_starts[1:-1]):
        effects, _, rank, _ = np.linalg.lstsq(varying[rows], rest[rows])
        rest[rows] -= varying[rows] @ effects
        free -= int(rank)
    coefficients, _, rank, _ = np.linalg.lstsq(rest[:, :-1], rest[:, -1])
    residuals = rest[:, -1] - rest[:, :-1] @ coefficients
    return bool(free > rank and residuals.std() < 1e-6 * design.outcome.std())
