"""Which parameters keep a fit from converging, and what to change in the study file."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import xarray as xr
import yaml

from gazefit.config.parameters import IDEAL, POOLED, Parameter
from gazefit.inference.diagnostics import shortfall
from gazefit.inference.fit import Fit
from gazefit.model.catalogue import PAPERS_BELIEFS, Model, resolve_model
from gazefit.model.entries import catalogue
from gazefit.model.resolving import OF_THE_REWARDS
from gazefit.wording import listing

MOST_NAMED = 3


def at_fault(fit: Fit) -> list[str]:
    """The worst first. If all mix well and only transitions diverged, the slowest one."""
    figures, worst = fit.convergence, {}
    for name in figures["parameter"].to_numpy():
        own = [figures["location"].sel(parameter=[name])]
        own += (
            [figures["scale"].sel(varying=[name]), figures[name]] if _varies(figures, name) else []
        )
        worst[name] = max(shortfall(*part.to_numpy()).max() for part in own)
    ranked = pd.Series(worst).fillna(np.inf).sort_values(ascending=False)
    names = [name.partition("[")[0] for name in ranked.index[: max(1, (ranked > 1).sum())]]
    return list(dict.fromkeys(names))[:MOST_NAMED]


def _varies(figures: xr.Dataset, name: str) -> bool:
    return "scale" in figures and name in figures["varying"]


def remedy(fit: Fit, model: Model) -> str:
    """Sentences, and lines of YAML."""
    names = at_fault(fit)
    said = f"The trouble is greatest in {listing(names)}."
    free = {p.name: p for p in model.parameters if p.fixed is None}
    # What a filter assumes of the rewards trades off against its other parameters.
    assumed = [name for name in OF_THE_REWARDS if name in free and model.has("initial_variance")]
    changes = {name: {"fixed": IDEAL} for name in assumed} or _simpler([free[n] for n in names])
    if not changes:
        return f"{said} Fix {names[0]} at a plausible value, or give it a narrower prior."
    name = re.sub(r"-no-effect(s|-\d+)$", "", model.name)
    is_bundled = name in catalogue() and _is_as_in_the_catalogue(model, name)
    entry = ({"extends": name} if is_bundled else {}) | {"parameters": changes}
    lines = yaml.safe_dump({"define": {name: entry}}, default_flow_style=None, allow_unicode=True)
    where = "the study file" if is_bundled else "its entry in the study file"
    return f"{said} To ask less of the data, add this to {where}:\n{lines}"


def _is_as_in_the_catalogue(model: Model, name: str) -> bool:
    """With any looks and source of beliefs, since a study supplies those."""
    for watching in (None, "fixations", "presentations"):
        with suppress(ValueError):  # it needs other looks
            listed = resolve_model(name, None, model.beliefs or PAPERS_BELIEFS, watching)
            if listed.essence() == model.essence():
                return True
    return False


def _simpler(parameters: list[Parameter]) -> dict[str, dict[str, str]]:
    """One value for everyone would make a comparison of people too certain."""
    return {p.name: {"scale": POOLED} for p in parameters if p.varies and not p.by}
