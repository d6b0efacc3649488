"""From a formula and a table to checked design matrices."""

from dataclasses import dataclass

import formulae
import numpy as np
import pandas as pd
from formulae.terms import Intercept, Term
from pandas.api.types import is_numeric_dtype

from gazefit.errors import GazefitError, suggest
from gazefit.regression.config import INTERCEPT, Regression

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
    # Each part is read alone: in place, `formulae` gives `(a + b - 1 | g)` an intercept.
    fixed, varying, column = regression.parts
    fixed_terms, varying_terms = _terms(fixed), _terms(varying) if varying else []
    group, labels = np.zeros(len(rows), int), pd.Index(["all"])
    if column:
        group, labels = pd.factorize(rows[column], sort=True)
        if len(labels) == len(rows):
            raise GazefitError(f"every row has its own '{column}': it needs more rows than groups.")
    if any(regression.outcome in term.var_names for term in fixed_terms + varying_terms):
        raise GazefitError(f"'{regression.outcome}' is on both sides.")
    order = np.argsort(group, kind="stable")
    rows = rows.iloc[order]
    design = Design(
        gaussian=regression.family == "gaussian",
        outcome=_outcome(regression, rows[regression.outcome]),
        fixed=_matrix(fixed_terms, rows, MOST_FIXED),
        varying=_matrix(varying_terms, rows, MOST_VARYING),
        group=group[order],
        group_labels=labels.tolist(),
        rows_dropped=len(table) - len(rows),
    )
    if design.gaussian and _fits_exactly(design):
        raise GazefitError(f"its terms predict '{regression.outcome}' exactly, leaving no noise.")
    return design


def _terms(formula: str) -> list:
    """The terms of a formula, with products multiplied out."""
    try:
        terms = formulae.model_description(formula).common_terms
    except (TypeError, ValueError, AttributeError, formulae.resolver.ResolverError):
        raise GazefitError("its terms cannot be combined that way; write each one out.") from None
    distinct: dict[frozenset, Intercept | Term] = {}
    for term in terms:
        if isinstance(term, Intercept | Term):
            distinct.setdefault(frozenset(term.var_names), term)  # b:a repeats a:b
    if not distinct:
        raise GazefitError(f"'{formula.strip()}' has no intercept and no predictor.")
    return list(distinct.values())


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


def _matrix(terms: list, rows: pd.DataFrame, most: int) -> pd.DataFrame:
    """The columns of some terms: the intercept first, then the others as written."""
    products = [[part.name for part in term.components] for term in terms if isinstance(term, Term)]
    intercept = len(products) < len(terms)
    matrix = pd.DataFrame({INTERCEPT: np.ones(len(rows))} if intercept else {}, range(len(rows)))
    if products:
        predictors = {name: _predictor(rows[name]) for names in products for name in names}
        levels = {n: v.nunique() for n, v in predictors.items() if not is_numeric_dtype(v)}
        width = sum(np.prod([levels.get(name, 2) - 1.0 for name in names]) for names in products)
        if width + intercept > most:
            raise GazefitError(
                f"it needs {width + intercept:.0f} columns where the limit is {most}. "
                f"Columns of text, which need one for each label: {', '.join(levels) or 'none'}."
            )
        written = [":".join(f"`{name}`" for name in names) for names in products]
        formula = " + ".join([str(int(intercept)), *written])
        matrix = formulae.design_matrices(formula, pd.DataFrame(predictors)).common.as_dataframe()
        matrix.columns = [INTERCEPT] * intercept + list(matrix.columns[intercept:])
    _require_independent(matrix)
    return matrix.astype(float)


def _predictor(values: pd.Series) -> pd.Series:
    """Floats, or categories in their own order if they have one and else sorted."""
    values = values.reset_index(drop=True)
    if is_numeric_dtype(values):
        return values.astype(float)
    categories = values if values.dtype == "category" else values.astype(str).astype("category")
    return categories.cat.remove_unused_categories().cat.as_ordered()


def _require_independent(matrix: pd.DataFrame) -> None:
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
