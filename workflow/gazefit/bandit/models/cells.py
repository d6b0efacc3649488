"""Who gets which parameters: units, their conditions, and the scale of rewards."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.trials import Trials
from gazefit.config.parameters import Parameter
from gazefit.errors import GazefitError
from gazefit.inference.effects import code_effect, parse_by
from gazefit.inference.hierarchy import Hierarchy
from gazefit.reading.labels import column_key, find_column

POWER_OF_SCALE = {"value": 1, "reward": 1, "variance": 2, "per reward": -1, "per variance": -2}


def build_hierarchy(model: Model, trials: Trials, unit: str) -> tuple[Hierarchy, NDArray[np.int64]]:
    """The model's hierarchy on these trials, and each trial's cell."""
    games = trials.ids.iloc[trials.game_start][["participant", "game"]].reset_index(drop=True)
    if unit == "participant":
        games["game"] = ""
    game_unit = games.groupby(["participant", "game"], sort=False).ngroup().to_numpy()

    parameters = _one_for_each_option(model.parameters, trials.options)
    entries = [(p.name, *parse_by(entry)) for p in parameters for entry in p.by]
    entries += [("duration_location", *parse_by(entry)) for entry in usable_controls(model, trials)]
    conditions = pd.DataFrame({column: _by_game(trials, column) for _, column, _ in entries})
    keys = [pd.Series(game_unit), *(conditions[column] for column in conditions)]
    game_cell = keys[0].groupby(keys, sort=True).ngroup().to_numpy()
    first_game = np.unique(game_cell, return_index=True)[1]

    within = [c for c in conditions if conditions[c].groupby(game_unit).nunique().max() > 1]
    labels = [", ".join(f"{c}={conditions[c][game]}" for c in within) for game in first_game]
    rescale = {p.name: _to_reward_units(p, trials, model) for p in parameters}
    hierarchy = Hierarchy(
        parameters=[_on_model_scale(p, *rescale[p.name]) for p in parameters],
        units=games.drop_duplicates().reset_index(drop=True),
        cells=pd.DataFrame({"unit": game_unit[first_game], "condition": labels}),
        effects=[
            (name, code_effect(column, kind, conditions[column].iloc[first_game]))
            for name, column, kind in entries
        ],
        rescale=rescale,
    )
    return hierarchy, game_cell[trials.game]


def bias_name(option: str) -> str:
    return f"option_bias[{option.replace('/', '∕')}]"  # netCDF reserves the slash


def _one_for_each_option(parameters: list[Parameter], options: tuple[str, ...]) -> list[Parameter]:
    return [
        parameter.model_copy(update={"name": name})
        for parameter in parameters
        for name in (
            map(bias_name, options) if parameter.name == "option_bias" else [parameter.name]
        )
    ]


def _to_reward_units(parameter: Parameter, trials: Trials, model: Model) -> tuple[float, float]:
    units = parameter.units
    if parameter.name == "uncertainty_bonus" and model.learning == "delta":
        units = "reward"  # it multiplies a count, not a standard deviation
    offset = trials.initial_value if units == "value" else 0.0
    return offset, trials.reward_scale ** POWER_OF_SCALE.get(units, 0)


def _on_model_scale(parameter: Parameter, offset: float, factor: float) -> Parameter:
    if parameter.fixed is None:
        return parameter
    return parameter.model_copy(update={"fixed": (parameter.fixed - offset) / factor})


def usable_controls(model: Model, trials: Trials) -> list[str]:
    """The model's controls that these data have, and that vary."""
    varying = {
        column_key(c)
        for c in trials.covariates
        if model.controls and trials.covariates[c].nunique() > 1
    }
    return [entry for entry in model.controls if column_key(parse_by(entry)[0]) in varying]


def _by_game(trials: Trials, column: str) -> pd.Series:
    """A column's one value in each game."""
    values = trials.covariates[find_column(column, trials.covariates)]
    counts = values.groupby(trials.game).nunique().to_numpy()
    if (counts != 1).any():
        game = np.flatnonzero(counts != 1)[0]
        who = trials.ids.iloc[trials.game_start[game]]
        fault = "changes within" if counts[game] else "is empty throughout"
        raise GazefitError(
            f"`by: {column}` needs one value in each game, but that column {fault} a game of "
            f"participant {who['participant']}."
        )
    return values.groupby(trials.game).first().reset_index(drop=True)


def unit_starts(hierarchy: Hierarchy, cell: NDArray[np.int64]) -> dict[str, object]:
    """Stan's count of scored observations and where each unit's begin, given their cells."""
    unit = hierarchy.cell_unit[cell]
    starts = np.searchsorted(unit, np.arange(len(hierarchy.units) + 1))
    return {"n_scored": len(cell), "unit_start": starts + 1}
