"""The jobs of the checks, each with just its own slice of the config."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from gazefit.jobs.checks.paths import (
    check_file,
    later_file,
    model_file,
    own_layout,
    refits_file,
    widened_file,
)
from gazefit.jobs.paths import beliefs_file, trials_file
from gazefit.layout import Layout
from gazefit.model.catalogue import Model
from gazefit.pipeline.job import ADAPTER, TEMPLATES, Job, built_marker
from gazefit.pipeline.plan import Plan
from gazefit.study.check_config import EVERY_RUN, PRIOR_WIDTHS
from gazefit.study.modelled import ModelledStudy
from gazefit.study.requests import Refit, requests, sized_designs, true_model
from gazefit.tasks import StudyFile

JOBS = "jobs.checks"


def check_files(config: ModelledStudy, layout: Layout) -> list[Path]:
    """The checks' parts of the study's tables."""
    return [check_file(layout, check) for check in (EVERY_RUN, *requests(config))]


def built_for(layout: Layout, models: Iterable[Model]) -> list[Path]:
    """A program that is written from equations is built by its fit, if it needs building."""
    return [built_marker(layout, model.program_key) for model in models if model.program]


def _beliefs(layout: Layout, models: Iterable[Model]) -> list[Path]:
    return [beliefs_file(layout, name) for name in dict.fromkeys(m.beliefs for m in models) if name]


def check_model(study: StudyFile, layout: Layout, model: str) -> Job:
    inputs = [layout.fit(model), trials_file(layout)]
    inputs += _beliefs(layout, [study.config.modelled.fitted[model]])
    return Job(f"{JOBS}.model:check", {"model": model}, inputs)


def refit(
    study: StudyFile, layout: Layout, experiment: str, generating: str, model: str, batch: str
) -> Job:
    config, fitted = study.config.modelled, study.config.modelled.fitted[model]
    wanted = Refit(experiment, generating, model)
    asking = [request for request in requests(config).values() if wanted in request.refits]
    first = int(batch) * config.checks.batch
    last = min(first + config.checks.batch, max(request.simulations for request in asking))
    spec: dict[str, Any] = {
        "file": [*wanted, batch],
        "simulations": [first, last],
        "model": fitted.essence(),
        "settings": config.settings_for(fitted),
        "evidence": any(request.ranks_models for request in asking),
    }
    used = [fitted]
    if experiment in ("prior", "posterior"):
        spec["generating"] = config.fitted[generating].essence()
        inputs = [trials_file(layout), *_beliefs(layout, [fitted, config.fitted[generating]])]
        inputs += [layout.fit(generating)] if experiment == "posterior" else []
    else:
        design = sized_designs(config)[experiment].model_dump(mode="json")
        spec["trials"], inputs = config.trial_spec() | {"design": design}, []
        if fitted.beliefs:
            used.append(config.fitted[fitted.beliefs])
            spec["source"] = used[-1].essence()
    inputs += built_for(layout, used)
    return Job(
        f"{JOBS}.refit:refit_batch", spec, inputs, [*(f for m in used for f in m.sources), ADAPTER]
    )


def widen(study: StudyFile, layout: Layout, width: str, model: str) -> Job:
    fitted = study.config.modelled.fitted[model]
    wider = fitted.with_parameters([p.widened(PRIOR_WIDTHS[width]) for p in fitted.parameters])
    spec = {
        "width": width,
        "model": wider.essence(),
        "settings": study.config.modelled.settings_for(fitted),
    }
    inputs = [
        trials_file(layout),
        *built_for(layout, [fitted]),
        *_beliefs(layout, [fitted]),
    ]
    return Job(f"{JOBS}.widen:widen", spec, inputs, [*fitted.sources, ADAPTER])


def predict_later(study: StudyFile, layout: Layout, model: str) -> Job:
    config, fitted = study.config.modelled, study.config.modelled.fitted[model]
    spec = {"model": fitted.essence(), "settings": config.settings_for(fitted)}
    spec["share"] = config.checks.later_trials.share
    return Job(f"{JOBS}.later:predict", spec, [trials_file(layout)], [*fitted.sources, ADAPTER])


def assess(study: StudyFile, layout: Layout, check: str) -> Job:
    config = study.config.modelled
    spec: dict[str, Any] = {"check": check}
    if check == EVERY_RUN:
        spec["models"] = list(config.fitted)
        spec["own"] = [name for name, model in config.fitted.items() if model.stan]
        spec |= {"comparisons": config.ranked, "seed": config.seed}
        inputs = [model_file(layout, name) for name in spec["models"]]
        return Job(f"{JOBS}.assess:assess", spec, inputs)

    request = requests(config)[check]
    spec |= getattr(config.checks, check).model_dump() | {"models": request.models}
    if "comparison" in spec:
        spec["comparison"] = config.comparison_named(spec["comparison"])
    if check == "prior_width":
        inputs = [widened_file(layout, w, name) for w in PRIOR_WIDTHS for name in request.models]
        inputs += map(layout.fit, request.models)
    elif check == "later_trials":
        inputs = [later_file(layout, name) for name in request.models]
    else:
        batches = range(-(-request.simulations // config.checks.batch))
        spec["files"] = [[*refit, str(batch)] for refit in request.refits for batch in batches]
        inputs = [refits_file(layout, *file) for file in spec["files"]]
    if check == "design_analysis":
        spec["true_model"] = true_model(config, request.refits[0].generating)
        spec["sizes"] = {
            name: [d.participants, d.trials] for name, d in sized_designs(config).items()
        }
    return Job(f"{JOBS}.assess:assess", spec, inputs)


def report(study: StudyFile, layout: Layout, check: str) -> Job:
    spec = {"check": check, "title": study.config.title or study.name, "seed": study.config.seed}
    inputs = [check_file(layout, check), trials_file(layout)]
    return Job(f"{JOBS}.report:report", spec, inputs, TEMPLATES)


def target(plan: Plan, check: str) -> Callable[[Any], list[Path]]:
    """The inputs of a check's own target: its report, for each study that asks for it."""

    def reports(wildcards: Any) -> list[Path]:
        found = [
            own_layout(Layout(plan.root / name), check).report
            for name, study in plan.studies.items()
            if getattr(study.config.checks, check)
        ]
        if not found:
            raise SystemExit(f"Error: no study of this run has `{check}` under `checks:`.")
        return found

    return reports
