"""The jobs of a study's hierarchical models, each with just its own slice of the config."""

from pathlib import Path

from gazefit.jobs.checks.plan import built_for, check_files
from gazefit.jobs.paths import (
    beliefs_file,
    figures_file,
    regressions_file,
    summary_file,
    tables_file,
    trials_file,
)
from gazefit.layout import Layout
from gazefit.model.entries import CATALOGUES
from gazefit.pipeline.job import ADAPTER, TEMPLATES, Job, build_job, built_marker, downloaded
from gazefit.regression.config import PROGRAM as REGRESSION
from gazefit.tasks import StudyFile


def prepare(study: StudyFile, layout: Layout) -> Job:
    job = "simulate:simulate" if study.config.design else "prepare:prepare"
    return Job(f"jobs.{job}", study.config.trial_spec(), downloaded(study, layout))


def build(study: StudyFile, layout: Layout, program: str) -> Job:
    paths = {model.program_key: model.program for model in study.config.fitted.values()}
    path = (paths | {"regression": REGRESSION})[program]
    return build_job(program, path, study.config.inference(), trials_file(layout))


def fit(study: StudyFile, layout: Layout, model: str) -> Job:
    config = study.config.modelled
    fitted = config.fitted[model]
    inputs = [trials_file(layout), *built_for(layout, [fitted])]
    inputs += [beliefs_file(layout, fitted.beliefs)] if fitted.beliefs else []
    spec = {"model": fitted.essence(), "settings": config.settings_for(fitted)}
    effort = 1 + sum(parameter.fixed is None for parameter in fitted.parameters)
    effort *= 10 if "looks" in fitted.needs else 1
    return Job("jobs.fit:fit", spec, inputs, [*fitted.sources, ADAPTER], len(config.fitted), effort)


def beliefs(study: StudyFile, layout: Layout, model: str) -> Job:
    inputs = [layout.fit(model), trials_file(layout)]
    return Job("jobs.beliefs:infer", {"model": model}, inputs)


def summarise(study: StudyFile, layout: Layout, model: str) -> Job:
    inputs = [layout.fit(model), trials_file(layout)]
    return Job("jobs.summarise:summarise", {"model": model}, inputs)


def regress(study: StudyFile, layout: Layout) -> Job:
    config = study.config
    spec = {
        "regressions": {name: entry.model_dump() for name, entry in config.formulas.items()},
        "skipped": {name: config.reason_without_beliefs(r) for name, r in config.formulas.items()},
        "blocks": config.blocks,
        "settings": config.inference(),
    }
    inputs = [trials_file(layout), built_marker(layout, "regression")]
    sources = {regression.beliefs for regression in config.formulas.values()}
    inputs += [beliefs_file(layout, name) for name in config.fitted if name in sources]
    return Job("jobs.regress:regress", spec, inputs, [REGRESSION, ADAPTER])


def _as_written(study: StudyFile) -> dict:
    """Without defaults: written out, `fixed: null` would free a parameter."""
    return study.config.model_dump(mode="json", exclude_unset=True)


def table_parts(study: StudyFile, layout: Layout) -> tuple[list[str], list[Path]]:
    """The files that hold parts of the tables, within the folder; and all the inputs."""
    config = study.config.modelled
    parts: list[Path] = [summary_file(layout, name) for name in config.fitted]
    parts += [regressions_file(layout)] if config.formulas else []
    parts += check_files(config, layout)
    within = [path.relative_to(layout.folder).as_posix() for path in parts]
    return within, [*parts, *map(layout.fit, config.fitted)]


def tables(study: StudyFile, layout: Layout) -> Job:
    parts, inputs = table_parts(study, layout)
    spec = {"study": _as_written(study), "parts": parts}
    # The figures and the report follow this job, and they quote the catalogue's words.
    return Job("jobs.tables:gather", spec, [*inputs, trials_file(layout)], CATALOGUES)


def figures(study: StudyFile, layout: Layout) -> Job:
    spec = {"study": _as_written(study)}
    return Job("jobs.figures:draw", spec, [tables_file(layout), trials_file(layout)])


def report(study: StudyFile, layout: Layout) -> Job:
    spec = {"name": study.name, "study": _as_written(study)}
    inputs = [tables_file(layout), trials_file(layout), figures_file(layout)]
    return Job("jobs.report:report", spec, inputs, TEMPLATES)
