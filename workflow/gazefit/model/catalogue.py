"""Models resolved into everything that a fit needs."""

import re
from pathlib import Path
from typing import Any, Literal

from gazefit.bundle import STAN, STAN_TEMPLATE
from gazefit.config.base import Section
from gazefit.config.parameters import Parameter
from gazefit.errors import suggest
from gazefit.model.entries import Family, ModelEntry, default_parameters, lineage_of
from gazefit.model.equations.system import Equations
from gazefit.model.resolving import (
    check_names,
    resolve_parameters,
    with_equations,
)
from gazefit.model.responses.timed import FIXATED, TIMED
from gazefit.model.rules import FAMILY_PARAMETERS, PREDICTORS, rules

NO_EFFECTS = "-no-effects"
PAPERS_BELIEFS, USUAL_BELIEFS = "KFL-UCB", "Ideal-SM-sticky"
WRITTEN = ("state", "learn", "every_trial", "utility", "response", "spread", "process")
Watching = Literal["fixations", "presentations"] | None
"""What kind of looks the data hold, in their order."""


class Model(Section):
    """A model with its inheritance resolved, and only the parameters that it uses."""

    name: str
    description: str = ""
    citation: str = ""
    family: Family = "choice"
    learning: str = "none"
    choice: list[str] = []
    written: dict[str, Any] = {}
    """The equations that its entries write out."""
    equations: Equations | None = None
    """Of a model of choices: its learning rule's, its terms' and its own."""
    beliefs: str | None = None
    predictors: list[str] = []
    controls: list[str] = []
    correlate: list[str] = []
    stan: str | None = None
    parameters: list[Parameter] = []

    @property
    def chooses(self) -> bool:
        return self.family.startswith("choice")

    @property
    def kind(self) -> str:
        """Its family, with all models of choices as one."""
        return "choice" if self.chooses else self.family

    @property
    def is_timed(self) -> bool:
        return self.chooses and self.family != "choice"

    @property
    def program(self) -> Path | None:
        """None if it is written from equations."""
        if self.equations:
            return None
        return Path(self.stan) if self.stan else STAN / f"{self.family}.stan"

    @property
    def program_key(self) -> str:
        """A user's program is built under its model's name, since files may share theirs."""
        return f"own-{self.name}" if self.stan else self.family

    @property
    def sources(self) -> list[Path]:
        """The files that its Stan program comes from."""
        if self.program:
            return [self.program]
        parts = ("functions", "hierarchy", "tuning", "responses")
        return [STAN_TEMPLATE, *sorted(path for part in parts for path in STAN.glob(f"{part}/*"))]

    @property
    def needs(self) -> set[str]:
        """Which of `gaze`, `feedback_gaze`, `response_time` and `looks` the data must have."""
        predicted = {"relative_fixation": ["gaze"], "absolute_fixation": ["feedback_gaze"]}
        read = self.equations.parsed().inputs if self.equations else predicted.get(self.family, [])
        needs = {"gaze", "feedback_gaze"}.intersection(read)
        if self.equations and (timed := TIMED.get(self.equations.response)):
            needs |= {"response_time", *["looks"] * (timed.follows_looks or FIXATED in read)}
        return needs

    @property
    def counts(self) -> bool:
        """Whether its uncertainty is a function of a count, and so has no units."""
        return self.learning != "none" and rules().learning[self.learning].counts

    def tracks(self, state: str) -> bool:
        return self.equations is not None and state in self.equations.state

    def has(self, parameter: str) -> bool:
        return any(p.name == parameter for p in self.parameters)

    @property
    def effects(self) -> list[tuple[str, str]]:
        """Each parameter's name with each of its entries of `by`."""
        return [(p.name, entry) for p in self.parameters for entry in p.effects]

    @property
    def compares_people(self) -> bool:
        return bool(self.correlate) or any(p.by for p in self.parameters)

    def with_parameters(self, parameters: list[Parameter]) -> Model:
        return self.model_copy(update={"parameters": parameters})

    def twins(self) -> dict[tuple[str, str] | None, Model]:
        """What its effects are weighed against: under None, the model without any; and the model
        without each one. Participants keep their own slopes, so the evidence speaks of the mean."""
        twins: dict[tuple[str, str] | None, Model] = {}
        if self.effects:
            twins[None] = self._without(self.effects, NO_EFFECTS)
        for number, effect in enumerate(self.effects, 1):
            only = len(self.effects) == 1
            twins[effect] = twins[None] if only else self._without([effect], f"-no-effect-{number}")
        return twins

    def _without(self, effects: list[tuple[str, str]], suffix: str) -> Model:
        parameters = [
            p.model_copy(update={"no_mean": [by for name, by in effects if name == p.name]})
            for p in self.parameters
        ]
        named = " and ".join(f"{entry} on {name}" for name, entry in effects)
        words = {
            "name": self.name + suffix,
            "description": f"{self.name} without the effect of {named}",
        }
        return self.with_parameters(parameters).model_copy(update=words)

    def essence(self) -> dict[str, Any]:
        """As plain values, without the words that cannot change a fit."""
        return self.model_dump(mode="json", exclude={"description", "citation"})


def resolve_model(
    name: str,
    defined: dict[str, ModelEntry] | None = None,
    beliefs: str = PAPERS_BELIEFS,
    watching: Watching = None,
) -> Model:
    """The model of this name. Raises ValueError with the reason if it makes no sense.
    `beliefs` are for a fixation regression that names none."""
    lineage = lineage_of(name, defined or {})
    settings: dict[str, Any] = {}
    changes: dict[str, dict[str, Any]] = {}
    for entry in reversed(lineage):
        settings |= {"choice": []} if entry.utility else {}
        process = settings.get("process", {}) | (entry.process or {})
        settings |= entry.model_dump(exclude_none=True, exclude={"extends", "parameters"})
        settings |= {"process": process} if process else {}
        for parameter, change in entry.parameters.items():
            changes[parameter] = changes.get(parameter, {}) | change.changes()
    if lineage[0].extends not in (None, name) and not lineage[0].description:
        settings["description"] = f"A variant of {lineage[0].extends}"
    if settings.get("family", "choice") != "choice":
        settings.setdefault("beliefs", beliefs)
    written = {key: settings.pop(key) for key in WRITTEN if key in settings}
    model = Model(name=name, written=written, **settings)
    try:
        _check_family(model, written)
        _check_inheritance(lineage)
        if model.family == "choice" and not model.stan:
            equations, used, parameters = with_equations(
                model.learning, model.choice, written, changes, watching == "fixations"
            )
            family = "choice"
            if timed := TIMED.get(equations.response):
                family = "choice_and_viewing" if timed.pairs and watching else "choice_and_time"
            model = model.model_copy(update={"equations": equations, "family": family})
        else:
            slopes = [f"{predictor}_slope" for predictor in model.predictors]
            used = [*FAMILY_PARAMETERS.get(model.family, ()), *slopes]
            parameters = resolve_parameters(
                {name: default_parameters()[name] for name in used}, changes
            )
        for unused in lineage[0].parameters.keys() - used:
            fault = (
                f"no equation uses the parameter '{unused}'"
                if written
                else f"it has no parameter '{unused}'"
            )
            raise ValueError(f"{fault}. {suggest(unused, used)}")
        if all(parameter.fixed is not None for parameter in parameters) and not model.stan:
            raise ValueError("every parameter is fixed, so there is nothing to fit")
        return model.with_parameters(parameters)
    except ValueError as error:
        raise ValueError(f"model '{name}': {error}") from None


def _check_family(model: Model, written: dict[str, Any]) -> None:
    if model.controls and model.family != "absolute_fixation":
        raise ValueError("`controls` belong to a regression of gaze on the outcome")
    if written and (model.stan or model.family != "choice"):
        raise ValueError(f"`{min(written)}` belongs to a model of choices without `stan`")
    if model.stan:
        if model.family != "choice" or Path(model.stan).suffix != ".stan":
            raise ValueError("`stan` names a .stan file that models the choices")
    elif model.family != "choice":
        check_names(model.predictors, PREDICTORS[model.family], "predictor")
    elif model.predictors or model.beliefs:
        raise ValueError("`predictors` and `beliefs` belong to a fixation regression")


def _check_inheritance(lineage: list[ModelEntry]) -> None:
    """What an entry adds must not silently do again what it inherits."""

    def latest(key: str) -> tuple[int, Any]:
        given = ((age, getattr(entry, key)) for age, entry in enumerate(lineage))
        return next((found for found in given if found[1] is not None), (len(lineage), None))

    (terms_age, terms), (utility_age, utility) = latest("choice"), latest("utility")
    if utility and terms_age < utility_age:
        for term in {"value", "uncertainty"} & {*terms} & {*re.findall(r"\w+", utility)}:
            raise ValueError(
                f"the `utility` that it inherits already has `{term}`. Under `choice`, list only "
                "the terms to add"
            )
    (rule_age, rule), (lines_age, lines) = latest("learning"), latest("learn")
    if rule in rules().learning and lines_age < rule_age:
        assigned = {line.partition("=")[0].strip() for line in lines}
        for state in assigned & rules().learning[rule].state.keys():
            raise ValueError(
                f"the {rule} rule that it inherits already updates `{state}`, and `learn` would do "
                f"so again. Write the model without `extends`, or add `learning: {rule}` for both"
            )


def from_storage(stored: dict[str, Any]) -> Model:
    """A model as a stored fit holds it. Those of version 0.1 name their equations, and have no
    slopes of participants' own."""
    model = Model(**stored)
    if "equations" in stored:
        return model
    changes = {
        p.name: p.model_dump(exclude={"units"}) | {"slope": "none"} for p in model.parameters
    }
    if model.family != "choice" or model.stan:
        return model.with_parameters(
            [p.model_copy(update=changes[p.name]) for p in model.parameters]
        )
    equations, _, parameters = with_equations(model.learning, model.choice, {}, changes)
    in_order = sorted(parameters, key=lambda parameter: list(changes).index(parameter.name))
    return model.model_copy(update={"equations": equations, "parameters": in_order})
