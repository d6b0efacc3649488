"""The user's own columns, carried into `beliefs.csv`."""

import numpy as np
import pandas as pd

from gazefit.data.trials import Trials
from gazefit.reading.labels import find_column
from gazefit.regression.config import DATA_PREFIX


def carried_columns(trials: Trials, names: list[str]) -> pd.DataFrame:
    known = trials.covariates.columns
    found = [find_column(name, known, "`belief_columns`: the table") for name in names]
    return trials.covariates[list(dict.fromkeys(found))]


def with_carried_columns(beliefs: pd.DataFrame, trials: Trials, names: list[str]) -> pd.DataFrame:
    """`beliefs` has, for one model after another, a row for each trial and option."""
    trial = np.arange(len(beliefs)) // len(trials.options) % len(trials)
    carried = {}
    for name, values in carried_columns(trials, names).items():
        heading = DATA_PREFIX * (name in (*beliefs, "simulated")) + str(name)
        # As categories, numbers are written in full: a clock's time has more than ten digits.
        carried[heading] = pd.Categorical(values.convert_dtypes())[trial]
    return pd.concat([beliefs, pd.DataFrame(carried, beliefs.index)], axis=1)
