"""What studies of both tasks say of their hierarchical models."""

from functools import cached_property
from typing import Any, ClassVar, Self

from pydantic import Field, model_validator

from gazefit.config.base import Name, Section, Study
from gazefit.errors import suggest
from gazefit.model.catalogue import PAPERS_BELIEFS, USUAL_BELIEFS, Model, Watching, resolve_model
from gazefit.model.entries import FAMILIES, ModelEntry
from gazefit.model.settings import SharedSettings
from gazefit.regression.config import BanditRegression
from gazefit.study.check_config import Checks
from gazefit.study.design import Population

NEEDS = {
    "gaze": "gaze before the choice",
    "feedback_gaze": "gaze on the outcome",
    "response_time": "response times",
    "looks": "each presentation or fixation, in order",
}


class Published(Section):
    """A paper's results, to set beside ours in `claims.csv`."""

    estimates: dict[str, dict[str, float]] = {}
    """Group-level values by model and parameter, or coefficients by regression and term."""
    best: dict[str, str] = {}
    """The best model of each comparison."""
    prevalence: dict[str, dict[str, float]] = {}
    """By comparison and model, the share of people who use it."""


class ModelledStudy(Study, SharedSettings):
    must_fit: ClassVar[bool] = True
    """Whether it is a fault if every model is skipped."""
    data: Any
    models: list[Name] = Field(min_length=1, max_length=200)
    """From `config/models.yaml` or `define`."""
    define: dict[Name, ModelEntry] = {}
    """Further models, in the form of the catalogue's entries."""
    comparisons: dict[Name, list[str] | None] = {}
    """Further sets of models to rank among themselves. All models of one family always are."""
    blocks: int = Field(4, ge=2, le=50)
    """Each game is cut into this many blocks for `regressions` and the learning curves."""
    regressions: dict[Name, BanditRegression | None] = {}
    """Mixed-effects regressions on block means or by trial. `null` drops an inherited one."""
    belief_columns: list[str] = Field([], max_length=100)
    """Columns of the data to copy into `beliefs.csv`, such as onsets. A change refits nothing."""
    published: Published = Published()
    """A paper's results, for `claims.csv`."""
    checks: Checks = Checks()
    """Recovery, calibration and other checks that refit the models."""

    @property
    def modelled(self) -> Self:
        return self

    @property
    def design(self) -> Any:
        return getattr(self.data, "simulate", None)

    @property
    def watching(self) -> Watching:
        return None

    @cached_property
    def has(self) -> set[str]:
        """Which of NEEDS the data meet."""
        raise NotImplementedError

    def trial_spec(self) -> dict[str, Any]:
        """All that decides the trials, as plain values."""
        raise NotImplementedError

    def resolved(self, name: str) -> Model:
        """The paper's model is often not identified, so it gives beliefs only if it is listed."""
        beliefs = PAPERS_BELIEFS if PAPERS_BELIEFS in self.models else USUAL_BELIEFS
        return resolve_model(name, self.define, beliefs, self.watching)

    @cached_property
    def generating_models(self) -> dict[str, Model]:
        """The models that simulate the data, by kind."""
        truth = self.design.truth if self.design else []
        models = [resolve_model(name, self.define, watching=self.watching) for name in truth]
        return {model.kind: model for model in models}

    @cached_property
    def _wanted(self) -> dict[str, Model]:
        """The listed models, the sources of their beliefs, and their twins without effects."""
        wanted = {name: self.resolved(name) for name in self.models}
        for name, regression in self.formulas.items():
            if regression.beliefs:
                wanted[regression.beliefs] = self._source_of(name, regression.beliefs)
        waiting = list(wanted.values())
        for model in waiting:
            if model.beliefs:
                if model.beliefs not in wanted:
                    wanted[model.beliefs] = resolve_model(model.beliefs, self.define)
                    waiting.append(wanted[model.beliefs])
                source = wanted[model.beliefs]
                for state in ["value", *["variance"] * ("uncertainty" in model.predictors)]:
                    if not source.tracks(state):
                        raise ValueError(
                            f"model '{model.name}': `beliefs` must name a model that learns, "
                            f"with a state `{state}`"
                        )
            for twin in model.twins().values():
                wanted.setdefault(twin.name, twin)
        return wanted

    def _source_of(self, regression: str, beliefs: str) -> Model:
        try:
            source = resolve_model(beliefs, self.define)
        except ValueError as error:
            raise ValueError(f"regression '{regression}', `beliefs`: {error}") from None
        if source.equations is None:
            raise ValueError(
                f"regression '{regression}': {beliefs} has no beliefs. Under `beliefs`, name a "
                "model of choices from the catalogue, or one written as equations"
            )
        return source

    def reason_without_beliefs(self, regression: BanditRegression) -> str | None:
        """Why the model that it takes beliefs from is not fitted, if so."""
        need = self.skipped.get(regression.beliefs or "")
        return need and f"{regression.beliefs} needs {need}, which the data lack"

    @cached_property
    def skipped(self) -> dict[str, str]:
        """Models that need a column which the data lack, with what that is."""
        skipped = {}
        for name, model in self._wanted.items():
            needs = model.needs | (self._wanted[model.beliefs].needs if model.beliefs else set())
            if absent := sorted(needs - self.has):
                skipped[name] = " and ".join(NEEDS[need] for need in absent)
        return skipped

    @cached_property
    def fitted(self) -> dict[str, Model]:
        return {name: model for name, model in self._wanted.items() if name not in self.skipped}

    @cached_property
    def ranked(self) -> dict[str, list[str]]:
        """The models of each comparison. Only models of the very same observations meet."""
        ranked: dict[str, list[str]] = {}
        for name, model in self.fitted.items():
            ranked.setdefault(model.family, []).append(name)
        for name, members in self.comparisons.items():
            if len(present := [m for m in dict.fromkeys(members or []) if m in self.fitted]) > 1:
                ranked[name] = present
        return ranked

    @property
    def formulas(self) -> dict[str, BanditRegression]:
        return {name: entry for name, entry in self.regressions.items() if entry}

    def comparison_named(self, name: str) -> str:
        """Without models of the choices alone, `choice` means those of choices and times."""
        timed = (family for family in self.ranked if family in FAMILIES[3:])
        return next(timed, name) if name == "choice" and name not in self.ranked else name

    def slice(self, section: type[Section]) -> dict[str, Any]:
        """The keys that `section` declares, as plain values."""
        return self.model_dump(mode="json", include=set(section.model_fields))

    def settings_for(self, model: Model) -> dict[str, Any]:
        """`ModelSettings`, less the keys that cannot affect this model."""
        own = {
            "relative_fixation": "smallest_gaze_share",
            "absolute_fixation": "feedback_gaze_bound",
        }
        others = {key for family, key in own.items() if family != model.family}
        settings = {k: v for k, v in self.slice(SharedSettings).items() if k not in others}
        if model.compares_people:  # one person's games are not separate people
            settings["unit"] = "participant"
        choosers = [m for m in (model, *self.fitted.values()) if m.family == model.family]
        if model.chooses and any("gaze" in chooser.needs for chooser in choosers):
            settings["needs_gaze_to_score"] = True
        return settings

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        for name in self.define:
            resolve_model(name, self.define)
        if not self.fitted and self.must_fit:
            name, need = next(iter(self.skipped.items()))
            raise ValueError(f"no model can be fitted: {name} needs {need}, which `data` lacks")
        names = [name.casefold() for name in (*self.fitted, *self.formulas)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(
                f"two models or regressions are called '{twice[0]}', but for letter case"
            )
        for name, members in self.comparisons.items():
            if len({self.resolved(member).family for member in members or []}) > 1:
                raise ValueError(f"comparison '{name}' mixes models of different observations")
            if name in FAMILIES:
                raise ValueError(f"'{name}' already names the comparison of that whole family")
        if self.design:
            self._check_truth(self.design)
        return self

    def _check_truth(self, design: Population) -> None:
        models = self.generating_models
        if "choice" not in models or len(models) < len(design.truth) or models["choice"].stan:
            raise ValueError("`truth` needs one choice model, and at most one of each other family")
        if models["choice"].needs - self.has or "feedback_gaze" in models["choice"].needs:
            raise ValueError(f"`truth` cannot supply the gaze that {models['choice'].name} needs")
        if len(models) > 1 and not all(map(models["choice"].tracks, ("value", "variance"))):
            raise ValueError(
                "simulating gaze needs a choice model that learns a value and variance"
            )
        for model in models.values():
            free = [p.name for p in model.parameters if p.fixed is None]
            for name in design.truth[model.name].keys() ^ set(free):
                fault = "needs a value for" if name in free else "has no free parameter"
                hint = "" if name in free else f". {suggest(name, free)}"
                raise ValueError(f"`truth`: {model.name} {fault} '{name}'{hint}")
