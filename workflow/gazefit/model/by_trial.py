"""One row for each choice, with a model's beliefs: what a regression by trial is fitted to."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from gazefit.data.blocks import MEASURES, group_labels, signed, trial_measures
from gazefit.data.trials import Trials
from gazefit.engine.program import Array
from gazefit.errors import GazefitError, suggest
from gazefit.model.beliefs import Beliefs
from gazefit.reading.labels import column_key, find_column
from gazefit.regression.config import DATA_PREFIX, MODEL_PREFIX, Regression


def chosen_beliefs(trials: Trials, beliefs: Beliefs) -> dict[str, Array]:
    """By trial: the chosen option's beliefs and summaries over those on offer, where the model
    has them. Missed trials hold nothing of meaning."""
    rivals = trials.available & ~trials.chosen
    count = np.where(rivals.any(1), rivals.sum(1), np.nan)

    def chosen(values: Array) -> Array:
        return values[np.arange(len(trials)), trials.choice]

    found = {"choice_probability": chosen(beliefs.probability)}
    if not np.isnan(beliefs.value).all():
        value = chosen(beliefs.value)
        best_rival = np.where(rivals, beliefs.value, -np.inf).max(1)
        found |= {
            "value": value,
            "prediction_error": trials.earned - value,
            "unsigned_error": np.abs(trials.earned - value),
            "value_lead": np.where(rivals.any(1), value - best_rival, np.nan),
        }
    if not np.isnan(spread := beliefs.uncertainty).all():
        found |= {
            "uncertainty": chosen(spread),
            "relative_uncertainty": chosen(spread) - spread.sum(1, where=rivals) / count,
            "total_uncertainty": np.sqrt((spread**2).sum(1, where=trials.available)),
        }
    # A name that the equations define means what they say.
    return found | {name: chosen(values) for name, values in beliefs.others.items()}


def trial_table(trials: Trials, regression: Regression, beliefs: Beliefs | None) -> pd.DataFrame:
    """The formula's columns on the trials with a choice, less the measures that the data lack.

    A predictor that is a label of two levels is coded as -1 and 1 in alphabetical order.
    """
    believed = chosen_beliefs(trials, beliefs) if beliefs else {}
    measured = trial_measures(trials).join(group_labels(trials))
    columns = {name: _column(name, trials, measured, believed) for name in regression.columns}
    table = pd.DataFrame({name: np.asarray(x) for name, x in columns.items() if x is not None})
    table = table.reindex(range(len(trials))).set_axis(_places(trials))[trials.responded]
    for name in set(table) - {regression.outcome, regression.parts[2]}:
        if not is_numeric_dtype(table[name]):
            table[name] = signed(table[name], table[name])
    return table


def _places(trials: Trials) -> pd.Series:
    """For error messages."""
    ids = trials.ids.astype(str)
    return "(participant " + ids.participant + ", game " + ids.game + ", trial " + ids.trial + ")"


def _column(
    name: str, trials: Trials, measured: pd.DataFrame, believed: dict[str, Array]
) -> pd.Series | Array | None:
    theirs = trials.covariates
    in_data = _among(name, theirs.columns)
    if name in believed and (in_data or name in measured):
        raise GazefitError(
            f"'{name}' is both a belief and a column of the data. Write {MODEL_PREFIX}{name} for "
            f"the belief, or {DATA_PREFIX}{name} for the column."
        )
    if name in measured:
        return measured[name]
    if in_data:
        return theirs[find_column(name, theirs.columns)]
    if (belief := name.removeprefix(MODEL_PREFIX)) in believed:
        return believed[belief]
    if _among(column := name.removeprefix(DATA_PREFIX), theirs.columns):
        return theirs[find_column(column, theirs.columns)]
    if name == "trial":
        return trials.step + 1.0
    if name in MEASURES:
        return None
    remedy = (
        f"This model's beliefs are {', '.join(believed)}."
        if believed
        else "To use a model's beliefs, name it under `beliefs`."
    )
    raise GazefitError(
        f"'{name}' is not a column of the data, a measure or a belief. "
        f"{suggest(name, [*believed, *measured, *theirs.columns[:200]])} {remedy}"
    )


def _among(name: str, columns: Collection[str]) -> bool:
    return column_key(name) in map(column_key, columns)


def hidden_columns(trials: Trials, regression: Regression) -> list[str]:
    """The formula's measures that share their name with a different column of the user's."""
    made = trials.responded
    measures, theirs = trial_measures(trials)[made], trials.covariates[made]
    hidden = []
    for name in regression.columns:
        if name in measures and _among(name, theirs.columns):
            values = pd.to_numeric(theirs[find_column(name, theirs.columns)], errors="coerce")
            hidden += [name] * (not np.allclose(values, measures[name], equal_nan=True))
    return hidden
