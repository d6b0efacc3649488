"""Which refits a study's `checks:` ask for. Checks that need the same refit share it."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from gazefit.errors import GazefitError, suggest
from gazefit.model.catalogue import NO_EFFECTS
from gazefit.study.check_config import ON_REQUEST, PRIOR_WIDTHS
from gazefit.study.design import Population
from gazefit.study.modelled import ModelledStudy


class Refit(NamedTuple):
    experiment: str
    """`prior` or `posterior` for the study's own design, or the name of a size."""
    generating: str
    model: str


@dataclass(frozen=True)
class Request:
    models: list[str]
    refits: list[Refit]
    simulations: int = 0
    ranks_models: bool = True
    real_fits: int = 0
    """To the study's own data."""


def requests(study: ModelledStudy) -> dict[str, Request]:
    """By check. Refuses what the study cannot supply."""
    found = {}
    for check in ON_REQUEST:
        if getattr(study.checks, check):
            try:
                found[check] = _request(study, check)
            except GazefitError as error:
                raise GazefitError(f"`checks.{check}`: {error}") from None
    return found


def describe_requests(study: ModelledStudy) -> list[str]:
    """For `gazefit check`: what each check will cost."""
    return [
        f"- {check} takes {len(r.refits) * r.simulations + r.real_fits:,} more fits."
        for check, r in requests(study).items()
    ]


def _request(study: ModelledStudy, check: str) -> Request:
    asked = getattr(study.checks, check)
    if check in ("parameter_recovery", "calibration"):
        models = _own_models(study, asked.models)
        truth = "prior" if check == "calibration" else asked.truth
        refits = [Refit(truth, name, name) for name in models]
        return Request(models, refits, asked.simulations, ranks_models=False)
    models = _members(study, study.comparison_named(asked.comparison))
    if check == "prior_width":
        return Request(models, [], real_fits=len(PRIOR_WIDTHS) * len(models))
    if check == "later_trials":
        if study.fitted[models[0]].kind != "choice":
            raise GazefitError(f"it predicts choices, which '{asked.comparison}' does not model.")
        return Request(models, [], real_fits=len(models))
    if check == "model_recovery":
        refits = [Refit(asked.truth, *pair) for pair in product(models, models)]
    else:
        sizes = sized_designs(study)
        family = study.fitted[models[0]].kind
        generating = study.generating_models[family].name
        refits = [Refit(size, generating, name) for size, name in product(sizes, models)]
    return Request(models, refits, asked.simulations)


def _own_models(study: ModelledStudy, names: list[str]) -> list[str]:
    for name in names:
        if name not in study.fitted:
            raise GazefitError(f"the study fits no model '{name}'. {suggest(name, study.fitted)}")
        if study.fitted[name].stan:
            raise GazefitError(f"gazefit cannot simulate from {name}, your own Stan program.")
    return list(dict.fromkeys(names))


def _members(study: ModelledStudy, comparison: str) -> list[str]:
    if comparison not in study.ranked:
        hint = suggest(comparison, study.ranked)
        raise GazefitError(f"the study has no comparison '{comparison}'. {hint}")
    members = study.ranked[comparison]
    if len(members) < 2:
        raise GazefitError(f"the comparison '{comparison}' needs at least two models.")
    if own := [name for name in members if study.fitted[name].stan]:
        raise GazefitError(
            f"'{comparison}' includes {own[0]}, your own Stan program, whose priors and "
            "predictions gazefit does not know. Name an entry of `comparisons` without it."
        )
    return members


def sized_designs(study: ModelledStudy) -> dict[str, Population]:
    """The design at each size of the design analysis."""
    design, asked = study.design, study.checks.design_analysis
    if design is None or asked is None:
        raise GazefitError("it needs a design and true values under `data.simulate`.")
    sized = {}
    for people in sorted(asked.participants) or [design.participants]:
        if people < len(design.conditions):
            raise GazefitError(f"`participants`: {people} cannot fill every one of `conditions`.")
        for trials in sorted(asked.trials) or [design.trials]:
            sized[f"{people}x{trials}"] = resized = design.resized(people, trials)
            if resized.game_count * trials > design.most_trials:
                raise GazefitError(
                    f"a simulated design may have up to {design.most_trials:,} trials."
                )
    return sized


def true_model(study: ModelledStudy, generating: str) -> str | None:
    """The model that describes the simulated data: it has effects just where the truth does."""
    assert study.design is not None
    model = next(m for m in study.generating_models.values() if m.name == generating)
    truth = study.design.truth[generating]
    shifted = {name for name, value in truth.items() if any(value.shift.values())}
    if shifted == {parameter.name for parameter in model.parameters if parameter.effects}:
        return generating
    return None if shifted else generating + NO_EFFECTS
