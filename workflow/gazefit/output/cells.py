"""How the values of a table are written for a reader."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

_HEADINGS = {
    "at_max_depth": "share at depth limit",
    "difference_se": "SE of difference",
    "elpd_loo": "elpd",
    "ess_bulk": "bulk ESS",
    "hdi_high": "HDI high",
    "hdi_low": "HDI low",
    "high_pareto_k": "count of high k",
    "log_bayes_factor": "log Bayes factor",
    "max_pareto_k": "largest Pareto k",
    "max_r_hat": "largest R-hat",
    "mcse": "MCSE",
    "min_e_bfmi": "smallest E-BFMI",
    "min_ess_bulk": "smallest bulk ESS",
    "min_ess_tail": "smallest tail ESS",
    "p_loo": "effective parameters",
    "p_positive": "probability above 0",
    "p_value": "p-value",
    "r_hat": "R-hat",
    "rt_median": "median RT",
    "rt_q25": "25% RT",
    "rt_q75": "75% RT",
    "sd": "SD",
    "se": "SE",
}
_FORMATS = {
    "elpd_loo": ".1f",
    "ess_bulk": ".0f",
    "log_evidence": ".2f",
    "max_r_hat": ".3f",
    "min_ess_bulk": ".0f",
    "min_ess_tail": ".0f",
    "published": "g",
    "r_hat": ".3f",
    "seconds": ".1f",
}
_IDENTIFIERS = {"participant", "game"}
_PROBABILITIES = {"probability", "p_positive", "p_value", "protected_exceedance"}
_VERDICTS = {"agrees", "converged", "reliable"}
_LONG_TEXT = 28  # characters from which a cell may wrap


@dataclass(frozen=True)
class Cell:
    text: str
    style: str = ""


def number(value: float) -> str:
    """Three significant digits, without rounding away whole units; also for use in sentences."""
    if value == 0 or not math.isfinite(value):
        text = f"{abs(value) if value == 0 else value:g}"
    elif not 1e-4 <= abs(value) < 1e9:
        text = f"{value:.2e}"
    else:
        magnitude = int(f"{value:.2e}".partition("e")[2])
        text = f"{value:.{max(0, 2 - magnitude)}f}"
    return text.replace("-", "−")


def probability(value: float) -> str:
    """A probability that is never rounded to certainty."""
    if value > 0.999:
        return "> 0.999"
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def cell(column: str, value: object) -> Cell:
    if pd.isna(value):
        return Cell("")
    if isinstance(value, bool | np.bool_):
        failed = column in _VERDICTS and not value
        return Cell("yes" if value else "no", "failed" if failed else "")
    if not isinstance(value, Real):
        return Cell(str(value), "long" if len(str(value)) > _LONG_TEXT else "")
    if column in _IDENTIFIERS or isinstance(value, int | np.integer):
        return Cell(str(value).removesuffix(".0").replace("-", "−"), "number")
    if column in _PROBABILITIES:
        return Cell(probability(float(value)), "number")
    if column in _FORMATS:
        return Cell(format(value, _FORMATS[column]).replace("-", "−"), "number")
    return Cell(number(float(value)), "number")


def table_cells(table: pd.DataFrame) -> tuple[list[Cell], list[list[Cell]]]:
    """The headings and rows of a table. The page itself says whether the data were simulated."""
    shown = table.drop(columns="simulated", errors="ignore")
    columns = [str(column) for column in shown.columns]
    rows = [list(map(cell, columns, row, strict=True)) for row in shown.itertuples(index=False)]
    headings = [
        Cell(
            _HEADINGS.get(column, column.replace("_", " ")),
            "number" if any(row[index].style == "number" for row in rows) else "",
        )
        for index, column in enumerate(columns)
    ]
    return headings, rows
