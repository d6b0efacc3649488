"""Evidence and estimates in the words that all conclusions share."""

import pandas as pd

from gazefit.output.cells import number
from gazefit.report.findings.questions import Pair, Question
from gazefit.report.findings.ranking import Margin
from gazefit.report.findings.results import Results
from gazefit.report.labels import symbol_and_units


def factor_of(margin: Margin) -> str:
    digits = 1 if abs(margin.log_factor) >= 10 and margin.error >= 0.05 else 2
    size, error = abs(margin.log_factor), max(margin.error, 0.01)
    return f"log Bayes factor {size:.{digits}f} ± {error:.{digits}f}"


def interval(row: pd.Series, units: str = "") -> str:
    mean = f"{number(row['mean'])} {units}".strip()
    return f"{mean} (95% HDI {number(row['hdi_low'])} to {number(row['hdi_high'])})"


def excludes_zero(rows: pd.DataFrame | pd.Series) -> pd.Series:
    return (rows["hdi_low"] > 0) | (rows["hdi_high"] < 0)


def weighing(pair: Pair) -> str:
    if pair.margin is None:
        return f"{pair.full} cannot be weighed against {pair.reduced} without reliable evidences."
    if not pair.side:
        return (
            f"The evidence hardly tells {pair.full} from {pair.reduced} ({factor_of(pair.margin)})."
        )
    better, worse = (pair.full, pair.reduced)[:: pair.side]
    margin = pair.margin
    return f"There is {margin.grade} evidence for {better} over {worse} ({factor_of(margin)})."


def size_of(results: Results, pair: Pair, question: Question) -> str:
    weight = results.estimate(pair.full, question.parameter)
    if weight is None or not weight["converged"]:
        return ""
    symbol, units = symbol_and_units(results.study.fitted[pair.full], question.parameter)
    return f"In {pair.full}, {question.parameter}, {symbol}, is {interval(weight, units)}."
