"""Each simulated participant's true parameters."""

import numpy as np
from scipy.special import logit, ndtri

from gazefit.data.trials import Trials
from gazefit.engine.program import Array
from gazefit.errors import GazefitError
from gazefit.inference.hierarchy import Hierarchy
from gazefit.model.catalogue import Model
from gazefit.model.cells import build_hierarchy
from gazefit.study.design import Population

LINK = {"identity": float, "log": np.log, "probit": ndtri, "logit": logit, "tanh": np.arctanh}


def true_parameters(
    model: Model, design: Population, trials: Trials, unit: str, rng: np.random.Generator
) -> tuple[Hierarchy, dict[str, Array]]:
    """The model's hierarchy with a cell for each game, and by game each free parameter's true
    value on its link scale."""
    plain = model.with_parameters([p.model_copy(update={"by": []}) for p in model.parameters])
    plain = plain.model_copy(update={"controls": [], "correlate": []})
    hierarchy, _ = build_hierarchy(plain, trials, "game")
    person = hierarchy.units["participant"].factorize()[0]
    own = person if unit == "participant" else np.arange(len(person))
    labels = trials.covariates.filter(["condition", "game_type"]).iloc[trials.game_start]
    values = {}
    for parameter in (p for p in hierarchy.parameters if p.fixed is None):
        true = design.truth[model.name][parameter.name.partition("[")[0]]
        offset, factor = hierarchy.rescale[parameter.name]
        with np.errstate(all="ignore"):
            location = LINK[parameter.link]((true.group - offset) / factor)
        if not np.isfinite(location):
            raise GazefitError(
                f"`truth`: {parameter.name} cannot be {true.group:g} with a {parameter.link} link."
            )
        on_link = location + true.scale * rng.standard_normal(own.max() + 1)[own]
        for level, shift in true.shift.items():
            if not (applies := (labels == level).any(axis=1).to_numpy()).any():
                raise GazefitError(f"`truth`: no condition or game type is called '{level}'.")
            on_link += shift * applies
        if slope := design.slope_of(true):
            kind, kinds = labels["game_type"].factorize()
            each = rng.normal(0, slope / np.sqrt(2), (design.participants, len(kinds)))
            on_link += (each - each.mean(1, keepdims=True))[person, kind]
        values[parameter.name] = on_link
    return hierarchy, values
