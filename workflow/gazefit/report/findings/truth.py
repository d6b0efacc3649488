"""The values that generated simulated data, for the fitted quantities that mean the same."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from gazefit.model.catalogue import Model
from gazefit.model.rules import GAZE_PRODUCT
from gazefit.study.design import Population
from gazefit.study.modelled import ModelledStudy


def _equations(model: Model) -> tuple:
    """All that gives a parameter its meaning. Priors and effects do not."""
    fixed = {parameter.name: parameter.fixed for parameter in model.parameters}
    return model.stan, model.learning, model.written, {*model.choice}, {*model.predictors}, fixed


def true_models(study: ModelledStudy, family: str) -> list[str]:
    """The fitted models with the generating model's equations; that model itself first."""
    if (source := study.generating_models.get(family)) is None:
        return []
    same = [
        name
        for name, model in study.fitted.items()
        if model.kind == family and _equations(model) == _equations(source)
    ]
    return sorted(same, key=lambda name: name != source.name)


def with_generating_values(parameters: pd.DataFrame, study: ModelledStudy) -> pd.DataFrame:
    """The table of parameters, with a column `generating` if the data come from a design."""
    if study.design is None:
        return parameters
    known = {
        (name, *quantity): value
        for family, source in study.generating_models.items()
        for name in true_models(study, family)
        for *quantity, value in _true_values(study.fitted[name], source, study.design)
    }
    names = parameters["parameter"].str.partition("[")[0]
    keys = zip(parameters["model"], names, parameters["level"], parameters["term"], strict=True)
    return parameters.assign(generating=[known.get(key, float("nan")) for key in keys])


def _true_values(
    model: Model, source: Model, design: Population
) -> Iterator[tuple[str, str, str, float]]:
    """Parameter, level, term and value."""
    truth = design.truth[source.name]
    typical = {p.name: p.fixed for p in source.parameters if isinstance(p.fixed, int | float)}
    # Where conditions shift a parameter, the fitted group value lies somewhere between them.
    typical |= {name: true.group for name, true in truth.items() if not any(true.shift.values())}
    if {"gaze_weight", "gaze_floor"} <= typical.keys():
        typical[GAZE_PRODUCT] = typical["gaze_weight"] * (1 - typical["gaze_floor"])
    for name, value in typical.items():
        yield name, "group", "", value

    links = {parameter.name: parameter.link for parameter in source.parameters}
    kinds = list(design.game_types)
    for parameter in model.parameters:
        if parameter.name in truth and parameter.link == links[parameter.name]:
            shift = truth[parameter.name].shift
            for column, levels in {"condition": design.conditions, "game_type": kinds}.items():
                for first, second in combinations(sorted(levels), 2):
                    difference = shift.get(second, 0) - shift.get(first, 0)
                    yield parameter.name, "effect", f"{column}: {second} - {first}", difference
