"""Who gets which parameters: units, their conditions, and the scale of rewards."""

from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.config.parameters import POOLED, Parameter
from gazefit.data.trials import Trials
from gazefit.errors import GazefitError
from gazefit.inference.effects import Effect, code_effect, parse_by
from gazefit.inference.hierarchy import Hierarchy
from gazefit.model.catalogue import Model
from gazefit.reading.labels import column_key, find_column

POWER_OF_SCALE = {"value": 1, "reward": 1, "variance": 2, "per reward": -1, "per variance": -2}


def build_hierarchy(model: Model, trials: Trials, unit: str) -> tuple[Hierarchy, NDArray[np.int64]]:
    """The model's hierarchy on these trials, and each trial's cell."""
    who = trials.ids[["participant", "game"]].reset_index(drop=True)
    who = who.assign(game="") if unit == "participant" else who
    trial_unit = who.groupby(["participant", "game"], sort=False).ngroup()

    parameters = _one_for_each_option(model.parameters, trials.options)
    terms = [(p, entry, _factors(entry, trials)) for p in parameters for entry in p.by]
    controls = [parse_by(entry) for entry in usable_controls(model, trials)]
    columns = [factor for *_, factors in terms for factor in factors] + controls
    conditions = pd.DataFrame({column: _values(trials, column) for column, _ in columns})
    keys = [trial_unit, *(conditions[column] for column in conditions)]
    cell = trial_unit.groupby(keys, sort=True, dropna=False).ngroup().to_numpy()
    first = np.unique(cell, return_index=True)[1]
    within = [c for c in conditions if conditions[c].groupby(trial_unit).nunique().max() > 1]
    labels = [", ".join(f"{c}={conditions[c][row]}" for c in within) for row in first]

    def coded(factors: list[tuple[str, str | None]]) -> Effect:
        return reduce(
            Effect.crossed, (code_effect(*f, conditions[f[0]].iloc[first]) for f in factors)
        )

    effects = [
        (p.name, replace(coded(factors), entry=entry))
        for p, entry, factors in terms
        if entry in p.effects
    ]
    slopes = {
        (p.name, *sorted(column for column, _ in own)): coded(own)
        for p, _, factors in terms
        if p.slope != POOLED and (own := [factor for factor in factors if factor[0] in within])
    }
    rescale = {p.name: _to_reward_units(p, trials) for p in parameters}
    correlated, score = _correlated(model, parameters, trials, trial_unit)
    hierarchy = Hierarchy(
        parameters=[on_model_scale(p, trials) for p in parameters],
        units=who.drop_duplicates().reset_index(drop=True),
        cells=pd.DataFrame({"unit": trial_unit.to_numpy()[first], "condition": labels}),
        effects=effects + [("duration_location", coded([control])) for control in controls],
        rescale=rescale,
        slopes=[(key[0], effect) for key, effect in slopes.items()],
        correlated=correlated,
        score=score,
    )
    return hierarchy, cell


def _factors(entry: str, trials: Trials) -> list[tuple[str, str | None]]:
    """The columns in an entry of `by`: one, or those of an interaction."""
    is_column = column_key(parse_by(entry)[0]) in map(column_key, trials.covariates)
    return [parse_by(part.strip()) for part in ([entry] if is_column else entry.split(":"))]


def _correlated(
    model: Model, parameters: list[Parameter], trials: Trials, unit: pd.Series
) -> tuple[list[str], pd.Series | None]:
    """The parameters under `correlate`, and any score among them, standardised."""
    names = list(dict.fromkeys(model.correlate))
    own = [name for name in names if model.has(name)]
    if len(names) == 1 or len(names) - len(own) > 1:
        raise GazefitError(
            "`correlate` needs two or more names: parameters of the model, and at most one column."
        )
    for name in set(own) - {p.name for p in parameters if p.varies}:
        raise GazefitError(
            f"`correlate` names {name}, which has no one value for each participant."
        )
    for column in set(names) - set(own):
        by_unit = _values(trials, column).groupby(unit)
        score = by_unit.first().rename(column)
        if by_unit.nunique().max() > 1 or score.dtype != float or score.nunique() < 3:
            raise GazefitError(
                f"`correlate` needs '{column}' to hold one number for each participant, and at "
                "least three different ones. For other columns, use `by`."
            )
        return own, (score - score.mean()) / score.std(ddof=0)
    return own, None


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


def _to_reward_units(parameter: Parameter, trials: Trials) -> tuple[float, float]:
    offset = trials.initial_value if parameter.units == "value" else 0.0
    return offset, trials.reward_scale ** POWER_OF_SCALE.get(parameter.units, 0)


def on_model_scale(parameter: Parameter, trials: Trials) -> Parameter:
    if parameter.fixed is None:
        return parameter
    offset, factor = _to_reward_units(parameter, trials)
    fixed = trials.ideal[parameter.name] if isinstance(parameter.fixed, str) else parameter.fixed
    return parameter.model_copy(update={"fixed": (fixed - offset) / factor})


def usable_controls(model: Model, trials: Trials) -> list[str]:
    """The model's controls that these data have, and that vary."""
    varying = {
        column_key(c)
        for c in trials.covariates
        if model.controls and trials.covariates[c].nunique() > 1
    }
    return [entry for entry in model.controls if column_key(parse_by(entry)[0]) in varying]


def _values(trials: Trials, column: str) -> pd.Series:
    """A column by trial. One that has one value in each game, or for each participant, need not
    repeat it; and a participant may lack a value of the latter kind altogether."""
    values = trials.covariates[find_column(column, trials.covariates)].reset_index(drop=True)
    by_person = values.groupby(trials.ids["participant"].to_numpy())
    if by_person.nunique().max() <= 1 and values.notna().any():
        return by_person.transform("first")
    by_game = values.groupby(trials.game)
    if by_game.nunique().max() <= 1:
        values = by_game.transform("first")
    if len(empty := np.flatnonzero(values.isna() & trials.responded)):
        raise GazefitError(f"The column '{column}' is empty in {trials.place(empty[0])}.")
    return values.ffill().bfill()  # of missed trials


def unit_starts(hierarchy: Hierarchy, cell: NDArray[np.int64]) -> dict[str, object]:
    """Stan's count of scored observations and where each unit's begin, given their cells."""
    unit = hierarchy.cell_unit[cell]
    starts = np.searchsorted(unit, np.arange(len(hierarchy.units) + 1))
    return {"n_scored": len(cell), "unit_start": starts + 1}
