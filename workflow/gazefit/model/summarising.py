"""The tables that describe one fitted model."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from gazefit.data.trials import Trials
from gazefit.inference.diagnostics import diagnostics_row
from gazefit.inference.hierarchy import Hierarchy
from gazefit.inference.store import stored_diagnostics
from gazefit.inference.summary import (
    Block,
    curve_table,
    hierarchy_blocks,
    parameter_table,
    plain_blocks,
    unit_block,
)
from gazefit.model.beliefs import Beliefs
from gazefit.model.bound import as_scored
from gazefit.model.cells import build_hierarchy
from gazefit.model.fitting import fitted_beliefs, stored_model
from gazefit.model.plausibility import doubts
from gazefit.model.rules import GAZE_PRODUCT

ROLLING_TRIALS = 5


def summarise_fit(fit: xr.DataTree, trials: Trials) -> dict[str, pd.DataFrame]:
    """This model's rows of each table, by the table's name."""
    model, settings = stored_model(fit)
    converged = bool(fit.attrs["converged"])
    tables = {}
    if model.stan:
        blocks = list(plain_blocks(fit))
    else:
        hierarchy, _ = build_hierarchy(model, trials, settings.unit)
        blocks = list(hierarchy_blocks(fit, hierarchy))
        if "gaze" in model.choice:
            blocks += _gaze_product(blocks, hierarchy)
        tables["effect_terms"] = pd.DataFrame(
            [(on, term, e.entry) for on, e in hierarchy.effects if e.entry for term in e.terms],
            columns=["parameter", "term", "by"],
        )
        tables["doubts"] = doubts(fit["posterior"].to_dataset(), hierarchy)
    diagnostics = diagnostics_row(model.name, stored_diagnostics(fit)) | {"converged": converged}
    tables |= {
        "parameters": parameter_table(fit, blocks),
        "posterior_curves": curve_table(fit, blocks),
        "diagnostics": pd.DataFrame([diagnostics]),
    }
    if model.equations and trials.ratings is None:
        beliefs = fitted_beliefs(fit, trials)
        tables["beliefs"] = belief_table(trials, beliefs)
        if not model.is_timed:
            scored = as_scored(trials, settings, model)
            tables["choice_probability"] = _choice_probability(scored, beliefs)
    for table in tables.values():
        table.insert(0, "model", table.pop("model") if "model" in table else model.name)
        table["converged"] = converged
    return tables


def _gaze_product(blocks: list[Block], hierarchy: Hierarchy) -> Iterator[Block]:
    """τ(1 - ε), which the data inform although they say little of τ and ε apart."""
    group = next(block.draws for block in blocks if block.level == "group")
    by_unit = {str(b.labels["parameter"]): b.draws for b in blocks if b.level == "unit"}
    fixed = {p.name: p.fixed for p in hierarchy.parameters if p.fixed is not None}
    names = ("gaze_weight", "gaze_floor")
    typical: list[Any] = [
        fixed[n] if n in fixed else group.sel(parameter=n, drop=True) for n in names
    ]
    if not all(name in fixed for name in names):
        product = typical[0] * (1 - typical[1])
        yield Block("group", {"parameter": [GAZE_PRODUCT]}, product.expand_dims("one", -1))
    if any(name in by_unit for name in names):
        weight, floor = (by_unit.get(n, value) for n, value in zip(names, typical, strict=True))
        yield unit_block(GAZE_PRODUCT, weight * (1 - floor))


def belief_table(trials: Trials, beliefs: Beliefs) -> pd.DataFrame:
    """By trial and option: what was believed before the outcome, and the error if it was seen."""
    count = len(trials.options)
    table = trials.ids.astype("category").loc[trials.ids.index.repeat(count)].reset_index(drop=True)
    return table.assign(
        option=pd.Categorical.from_codes(np.tile(np.arange(count), len(trials)), trials.options),
        chosen=trials.chosen.ravel(),
        value=beliefs.value.ravel(),
        uncertainty=beliefs.uncertainty.ravel(),
        prediction_error=np.where(trials.observed, trials.rewards - beliefs.value, np.nan).ravel(),
        choice_probability=beliefs.probability.ravel(),
        **{name: values.ravel() for name, values in beliefs.others.items()},
    )


def _choice_probability(trials: Trials, beliefs: Beliefs) -> pd.DataFrame:
    """By position in the game: the mean probability given to the choice that was made."""
    made = pd.DataFrame(
        {
            "trial": trials.step + 1,
            "probability": (beliefs.probability * trials.chosen).sum(1),
            "chance": 1 / np.maximum(trials.available.sum(1), 1),
        }
    )[trials.scored]
    table = made.groupby("trial").agg(
        mean=("probability", "mean"), sem=("probability", "sem"), chance=("chance", "mean")
    )
    window = min(ROLLING_TRIALS, 1 + len(table) // 10)
    table["rolling_mean"] = table["mean"].rolling(window, min_periods=1, center=True).mean()
    return table.assign(window=window).reset_index()
