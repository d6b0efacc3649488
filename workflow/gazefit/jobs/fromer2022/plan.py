"""The jobs of a value-choice study, each with just its own slice of the config."""

from gazefit.jobs import plan as hierarchical
from gazefit.jobs.paths import estimates_file, trials_file
from gazefit.layout import Layout
from gazefit.model.entries import CATALOGUES
from gazefit.papers.fromer2022.variants import CATALOGUE
from gazefit.pipeline.job import ADAPTER, TEMPLATES, Job, build_job, built_marker, downloaded
from gazefit.regression.config import PROGRAM as REGRESSION
from gazefit.tasks import StudyFile

TABLES = ("parameters", "diagnostics")


def prepare(study: StudyFile, layout: Layout) -> Job:
    spec, data = study.config.trial_settings(), study.config.data
    spec["checksum"] = None if data.simulate else data.checksum()
    return Job("jobs.fromer2022.prepare:prepare", spec, downloaded(study, layout))


def build(study: StudyFile, layout: Layout, program: str) -> Job:
    return build_job(program, REGRESSION, study.config.inference(), trials_file(layout))


def fit(study: StudyFile, layout: Layout, model: str) -> Job:
    return (regress if model in study.config.formulas else hierarchical.fit)(study, layout, model)


def regress(study: StudyFile, layout: Layout, model: str) -> Job:
    config = study.config
    spec = {
        "name": model,
        "regression": config.formulas[model].model_dump(),
        "drop_unseen": config.exclude.second_item_unseen,
        "inference": config.inference(),
    }
    inputs = [trials_file(layout), built_marker(layout, "regression")]
    return Job("jobs.fromer2022.regress:regress", spec, inputs, [REGRESSION, ADAPTER], _fits(study))


def estimate(study: StudyFile, layout: Layout, model: str) -> Job:
    variant = study.config.variants[model]
    spec = study.config.setup(variant.match) | {
        "name": model,
        "variant": variant.model_dump(mode="json", exclude={"description"}),
    }
    inputs = [trials_file(layout), *(estimates_file(layout, donor) for donor in variant.donors)]
    return Job("jobs.fromer2022.match_moments:estimate", spec, inputs, rivals=_fits(study))


def report(study: StudyFile, layout: Layout) -> Job:
    config = study.config
    inputs = [trials_file(layout), *map(layout.fit, config.formulas)]
    inputs += [estimates_file(layout, name) for name in config.variants]
    parts, more = hierarchical.table_parts(study, layout) if config.modelled else ([], [])
    # Unset keys must stay unset, as a defined model inherits those.
    spec = {"study": config.model_dump(mode="json", exclude_unset=True), "parts": parts}
    return Job(
        "jobs.fromer2022.report:write_all",
        spec,
        inputs + more,
        [CATALOGUE, *CATALOGUES, *TEMPLATES],
    )


def _fits(study: StudyFile) -> int:
    return len(study.config.variants) + len(study.config.formulas)
