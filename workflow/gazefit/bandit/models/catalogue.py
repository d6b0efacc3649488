"""Models as written in YAML, and resolved into everything that a fit needs."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from gazefit.bandit.models.rules import (
    CHOICE_TERMS,
    FAMILY_PARAMETERS,
    LEARNING_RULES,
    PREDICTORS,
)
from gazefit.bundle import CONFIG, STAN
from gazefit.config.base import Section
from gazefit.config.parameters import Parameter, ParameterEntry
from gazefit.config.yaml_files import read_yaml, validated
from gazefit.errors import suggest

Family = Literal["choice", "relative_fixation", "absolute_fixation"]
LINKS_WITHIN = {
    "real": ("identity", "log", "probit", "logit"),
    "positive": ("log", "probit", "logit"),
    "share": ("probit", "logit"),
}
ABSENT_AT_ZERO = ("laziness_slope", "innovation_variance", "decay")
NO_EFFECTS = "-no-effects"
CATALOGUE, DEFAULT_PARAMETERS = CONFIG / "models.yaml", CONFIG / "parameters.yaml"


class ModelEntry(Section):
    """A model. Keys that are left out come from the model that it extends."""

    extends: str | None = None
    """The model to start from."""
    description: str | None = None
    """One line for the report."""
    citation: str | None = None
    """Where the model comes from."""
    family: Family | None = None
    """What is predicted: choices (the default), shares of gaze, or gaze on the outcome."""
    learning: str | None = None
    """`kalman`, `kalman_surprise`, `k2`, `delta`, `decay` or `none`."""
    choice: list[str] | None = None
    """Terms of the softmax: `value`, `uncertainty`, `perseveration`, `gaze`, `win_stay`,
    `lose_shift`, `option_bias`."""
    beliefs: str | None = None
    """For a fixation regression, the choice model whose beliefs it uses."""
    predictors: list[str] | None = None
    """For a fixation regression: `value` and `uncertainty`; for gaze on the outcome also
    `prediction_error` and `unsigned_error`."""
    controls: list[str] | None = None
    """For gaze on the outcome: columns with an effect on its location, if the data have them."""
    stan: str | None = None
    """Your own Stan program of the choices, relative to the study file."""
    parameters: dict[str, ParameterEntry] = {}
    """Changes to the default links and priors."""


class Model(Section):
    """A model with its inheritance resolved, and only the parameters that it uses."""

    name: str
    description: str = ""
    citation: str = ""
    family: Family = "choice"
    learning: str = "none"
    choice: list[str] = []
    beliefs: str | None = None
    predictors: list[str] = []
    controls: list[str] = []
    stan: str | None = None
    parameters: list[Parameter] = []

    @property
    def program(self) -> Path:
        return Path(self.stan) if self.stan else STAN / f"{self.family}.stan"

    @property
    def needs(self) -> set[str]:
        """Which of `gaze` and `feedback_gaze` the data must have."""
        gaze = "gaze" in self.choice or self.family == "relative_fixation"
        feedback = self.family == "absolute_fixation" or self.has("laziness_slope")
        return {name for name, needed in [("gaze", gaze), ("feedback_gaze", feedback)] if needed}

    def has(self, parameter: str) -> bool:
        return any(p.name == parameter for p in self.parameters)

    @property
    def has_effects(self) -> bool:
        return any(p.by for p in self.parameters)

    def with_parameters(self, parameters: list[Parameter]) -> "Model":
        return self.model_copy(update={"parameters": parameters})

    def without_effects(self) -> "Model":
        """Its twin, against which the effects are weighed."""
        plain = self.with_parameters([p.model_copy(update={"by": []}) for p in self.parameters])
        words = {"name": self.name + NO_EFFECTS, "description": f"{self.name} without its effects"}
        return plain.model_copy(update=words)

    def essence(self) -> dict[str, Any]:
        """As plain values, without the words that cannot change a fit."""
        return self.model_dump(mode="json", exclude={"description", "citation"})


@cache
def catalogue() -> dict[str, ModelEntry]:
    entries = read_yaml(CATALOGUE)
    return {name: validated(ModelEntry, entry, CATALOGUE, name) for name, entry in entries.items()}


@cache
def default_parameters() -> dict[str, Parameter]:
    return {
        name: validated(Parameter, {"name": name, **entry}, DEFAULT_PARAMETERS, name)
        for name, entry in read_yaml(DEFAULT_PARAMETERS).items()
    }


def resolve_model(name: str, defined: dict[str, ModelEntry] | None = None) -> Model:
    """The model of this name. Raises ValueError with the reason if it makes no sense."""
    lineage = _lineage(name, defined or {})
    settings: dict[str, Any] = {}
    changes: dict[str, dict[str, Any]] = {}
    for entry in reversed(lineage):
        settings |= entry.model_dump(exclude_none=True, exclude={"extends", "parameters"})
        for parameter, change in entry.parameters.items():
            changes[parameter] = changes.get(parameter, {}) | change.changes()
    if lineage[0].extends not in (None, name) and not lineage[0].description:
        settings["description"] = f"A variant of {lineage[0].extends}"
    model = Model(name=name, **settings)
    try:
        used = _parameters_used(model)
        for parameter in lineage[0].parameters.keys() - used:
            raise ValueError(f"it has no parameter '{parameter}'. {suggest(parameter, used)}")
        return model.with_parameters(_resolve_parameters(model, used, changes))
    except ValueError as error:
        raise ValueError(f"model '{name}': {error}") from None


def _lineage(name: str, defined: dict[str, ModelEntry]) -> list[ModelEntry]:
    """The model's entry and its ancestors'. A study's entry may extend the one that it shadows."""
    lineage: list[ModelEntry] = []
    known, wanted = catalogue() | defined, name
    while True:
        if wanted not in known:
            raise ValueError(f"there is no model '{wanted}'. {suggest(wanted, known)}")
        entry = known[wanted]
        if any(entry is earlier for earlier in lineage):
            raise ValueError(f"model '{wanted}' extends itself")
        lineage.append(entry)
        if entry.extends is None:
            return lineage
        if entry.extends == wanted and wanted in catalogue():
            known = known | {wanted: catalogue()[wanted]}
        wanted = entry.extends


def _parameters_used(model: Model) -> list[str]:
    if model.controls and model.family != "absolute_fixation":
        raise ValueError("`controls` belong to a regression of gaze on the outcome")
    if model.stan:
        if model.family != "choice" or Path(model.stan).suffix != ".stan":
            raise ValueError("`stan` names a .stan file that models the choices")
        return []
    if model.family != "choice":
        _check_names(model.predictors, PREDICTORS[model.family], "predictor")
        if model.beliefs is None:
            raise ValueError("a fixation regression needs `beliefs`, the name of a choice model")
        return [*FAMILY_PARAMETERS[model.family], *(f"{p}_slope" for p in model.predictors)]
    _check_names([model.learning], [*LEARNING_RULES, "none"], "learning rule")
    _check_names(model.choice, CHOICE_TERMS, "choice term")
    rule = LEARNING_RULES.get(model.learning)
    if model.predictors or model.beliefs:
        raise ValueError("`predictors` and `beliefs` belong to a fixation regression")
    if not model.choice:
        raise ValueError("it needs `choice` terms, or a model to extend")
    if ("value" in model.choice) != bool(rule) or ("uncertainty" in model.choice and not rule):
        raise ValueError("`value` in `choice` and a `learning` rule go together")
    if "uncertainty" in model.choice and model.learning == "decay":
        raise ValueError("the decay rule tracks no uncertainty")
    learning = [*rule.rates, *rule.others] if rule else []
    return learning + [name for term in model.choice for name in CHOICE_TERMS[term]]


def _check_names(names: list[str], known: Any, kind: str) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"there is no {kind} '{name}'. {suggest(name, known)}")
        if names.count(name) > 1:
            raise ValueError(f"the {kind} '{name}' is listed twice")


def _resolve_parameters(
    model: Model, used: list[str], changes: dict[str, dict[str, Any]]
) -> list[Parameter]:
    found = {name: default_parameters()[name].model_copy(update=changes.get(name)) for name in used}
    for name in ABSENT_AT_ZERO:
        if name in found and found[name].fixed == 0 and not found[name].by:
            del found[name]
    if "decay_centre" not in changes:
        found.pop("decay_centre", None)  # values then decay toward `initial_value`
    elif "decay_centre" in found and "decay" not in found:
        del found["decay_centre"]
    if "laziness_slope" in found and found["laziness"].fixed is not None:
        raise ValueError("`laziness_slope` needs a `laziness` that is fitted")
    for parameter in found.values():
        _check_parameter(parameter)
    if all(parameter.fixed is not None for parameter in found.values()) and not model.stan:
        raise ValueError("every parameter is fixed, so there is nothing to fit")
    return list(found.values())


def _check_parameter(parameter: Parameter) -> None:
    name, fixed, links = parameter.name, parameter.fixed, LINKS_WITHIN[parameter.range]
    if fixed is None:
        if parameter.link not in links:
            raise ValueError(f"`{name}` needs one of the links {', '.join(links)}")
        return
    if parameter.by:
        raise ValueError(f"`{name}` is fixed, so `by` can have no effect. Add `fixed: null`")
    if parameter.range == "share" and not 0 <= fixed <= 1:
        raise ValueError(f"`{name}` must lie between 0 and 1")
    if parameter.range == "positive" and fixed <= 0:
        raise ValueError(f"`{name}` must be above 0")
