"""The data that a user's own Stan program declares, from a study's trials (docs/own-stan.md)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.trials import Trials
from gazefit.engine.declarations import Declaration
from gazefit.errors import GazefitError, suggest
from gazefit.model.inputs import columns_behind, standard_noise, standard_rewards
from gazefit.reading.evaluation import as_name


def owners(trials: Trials, unit: str) -> dict[str, tuple[str, NDArray[np.int64]]]:
    """For each size that divides the trials: what it counts, and which of them has each trial."""
    by_unit = trials.person if unit == "participant" else trials.game
    return {
        "n_trials": ("trial", np.arange(len(trials))),
        "n_games": ("game", trials.game),
        "n_units": (unit, by_unit),
    }


def own_data(
    declared: Mapping[str, Declaration], trials: Trials, unit: str
) -> tuple[dict[str, Any], dict[str, list[str]]]:
    """The data, and for each column of text the labels that 1, 2 and so on stand for."""
    wanted = {name: found for name, found in declared.items() if found.block == "data"}
    data = _standard(trials, unit)
    labels: dict[str, list[str]] = {}
    if "noise" in wanted:
        data["noise"] = standard_noise(trials)
    if "gaze" in wanted and trials.gaze is None:
        raise GazefitError("It declares `gaze`, and the study has none. Name the gaze columns.")
    for name, found in wanted.items():
        if name not in data and found.sizes:
            data[name], levels = _column(name, found, trials, unit)
            labels |= {name: levels} if levels else {}
    data = {f"n_{name}": len(levels) for name, levels in labels.items()} | data
    for name, found in wanted.items():
        if name not in data:
            raise GazefitError(
                f"Nothing supplies `{name}`. Declare a column with its size, as in "
                f"`vector[n_trials] {name};`, and set a constant under `transformed data`. "
                f"{suggest(name, data)}"
            )
        _check_size(name, found, data)
    return {name: data[name] for name in wanted}, labels


def _standard(trials: Trials, unit: str) -> dict[str, Any]:
    game_unit = owners(trials, unit)["n_units"][1][trials.game_start]
    data = {
        "n_trials": len(trials),
        "n_options": len(trials.options),
        "n_games": len(game_unit),
        "n_units": int(game_unit.max()) + 1,
        "game_start": np.append(trials.game_start, len(trials)) + 1,
        "game_unit": game_unit + 1,
        "choice": trials.choice + 1,
        "available": trials.available.astype(int),
        "observed": trials.observed.astype(int),
        "reward": np.where(trials.observed, standard_rewards(trials), 0.0),
        "scored": trials.scored.astype(int),
    }
    return data if trials.gaze is None else data | {"gaze": trials.gaze}


def _check_size(name: str, found: Declaration, data: Mapping[str, Any]) -> None:
    """Sizes that need arithmetic are left to Stan."""
    shape, sizes = np.shape(data[name]), [str(data.get(size, size)) for size in found.sizes]
    if len(shape) != len(sizes) or any(
        size.isdigit() and int(size) != actual for size, actual in zip(sizes, shape, strict=True)
    ):
        raise GazefitError(
            f"`{name}` is declared with size [{', '.join(found.sizes)}], and gazefit supplies it "
            f"with size {list(shape)}. Declare it as in the manual's page on your own Stan program."
        )


def _column(name: str, found: Declaration, trials: Trials, unit: str) -> tuple[NDArray, list[str]]:
    try:
        columns = columns_behind(trials, name)
    except GazefitError:
        hint = suggest(name, [*_standard(trials, unit), *map(as_name, trials.covariates)])
        raise GazefitError(
            f"Nothing supplies `{name}`: the data have no such column. Rename it, or make it under "
            f"`data.compute`. {hint}"
        ) from None
    by, further = owners(trials, unit), ("n_options",) * (len(columns) > 1)
    if found.sizes[0] not in by or found.sizes[1:] != further:
        raise GazefitError(
            f"`{name}` is declared with size [{', '.join(found.sizes)}]. Give it the size "
            f"[{', '.join(['n_trials', *further])}], or n_games or n_units in place of n_trials."
        )
    table = trials.covariates[columns].replace("", np.nan).reset_index(drop=True)
    table = _one_row_each(table, trials, *by[found.sizes[0]])
    levels: list[str] = []
    if not all(map(pd.api.types.is_numeric_dtype, table.dtypes)):
        if found.type != "int":
            raise GazefitError(
                f"The column '{columns[0]}' holds text. Declare `{name}` as an array of `int` to "
                "get its labels as whole numbers, or make numbers of it under `data.compute`."
            )
        # In order of appearance, so that participants are numbered as in `game_unit`.
        levels = list(pd.Series(table.to_numpy().ravel()).dropna().unique())
        levels = list(trials.options) if {*levels} <= {*trials.options} else levels
        table = table.map({level: code for code, level in enumerate(levels, 1)}.get)
    values = table.astype(float).fillna(0).to_numpy()
    if found.type == "int":
        if (values % 1).any() or np.abs(values).max() >= 2**31:
            raise GazefitError(
                f"The column '{columns[0]}' holds numbers that are not Stan's whole numbers. "
                f"Declare `{name}` as a vector, a matrix or an array of `real`."
            )
        values = values.astype(int)
    return values if further else values[:, 0], levels


def _one_row_each(
    table: pd.DataFrame, trials: Trials, what: str, owner: NDArray[np.int64]
) -> pd.DataFrame:
    """Only a missed trial may be without a value."""
    groups = table.groupby(owner)
    for column in table:
        if len(varies := np.flatnonzero(groups[column].transform("nunique") > 1)):
            raise GazefitError(
                f"The column '{column}' is declared by {what}, but changes within the {what} that "
                f"begins with {trials.place(varies[0])}. Declare it with size n_trials."
            )
        needed = trials.responded | (what != "trial")
        if len(empty := np.flatnonzero(groups[column].transform("first").isna() & needed)):
            raise GazefitError(
                f"The column '{column}' is empty in {trials.place(empty[0])}. Fill it in, for "
                "example with if_else under `data.compute`."
            )
    return groups.first()
