"""From a study's jobs to its tables and report."""

from dataclasses import asdict, replace

import pandas as pd
import pytest

from gazefit.files import write_json
from gazefit.jobs.fromer2022 import plan
from gazefit.jobs.fromer2022.match_moments import estimate, load_fit
from gazefit.jobs.fromer2022.prepare import prepare
from gazefit.jobs.fromer2022.regress import regress
from gazefit.jobs.fromer2022.report import write_all
from gazefit.jobs.paths import estimates_file
from gazefit.layout import Layout
from gazefit.papers.fromer2022.check import check
from gazefit.tasks import StudyFile

SMALL = {
    "data": {"simulate": {"participants": 16, "trials": 100}},
    "repeats": 3,
    "resamples": 100,
    "engine": "stanli",
}
NO_REGRESSIONS = dict.fromkeys(["choice", "log_rt", "choice_bias", "log_rt_bias"])


def run(study, folder, spoil=None):
    """The planned jobs in turn. The fit of the model `spoil` is marked as failed."""
    layout, file = Layout(folder), StudyFile(folder / "study.yaml", "value_choice", study)
    prepare(layout, plan.prepare(file, layout).spec, 1)
    for name in study.formulas:
        regress(layout, plan.regress(file, layout, name).spec, 1)
    for name in study.variants:
        estimate(layout, plan.estimate(file, layout, name).spec, 1)
        if name == spoil:
            spoiled = replace(load_fit(layout, name), problems=["it was spoiled"])
            write_json(asdict(spoiled), estimates_file(layout, name))
    write_all(layout, plan.report(file, layout).spec, 1)
    tables = {path.stem: pd.read_csv(path) for path in folder.glob("tables/*.csv")}
    return tables, layout.report.read_text(encoding="utf-8")


def test_an_unconverged_fit_is_marked_everywhere_and_concludes_nothing(study_of, tmp_path):
    formula = "choice ~ relative_value + overall_value * relative_duration"
    study = study_of(
        **SMALL,
        models=["Overconfident", "FlatPrior"],
        regressions=NO_REGRESSIONS | {"choice": {"formula": formula}},
        sampling={"draws": 20, "retries": 0},
    )
    tables, page = run(study, tmp_path, spoil="Bayesian")
    simulations = tables["simulations"].set_index("model")
    verdicts = {"Bayesian": False, "Overconfident": False, "FlatPrior": True}
    assert simulations["converged"].to_dict() == verdicts
    assert simulations["sample_cost"]["Overconfident"] == simulations["sample_cost"]["Bayesian"]
    assert tables["statistics"].query("source == 'Bayesian'")["matches"].isna().all()
    assert not tables["regressions"]["converged"].any()
    assert len(tables["claims"]) == 4
    assert tables["claims"]["agrees"].isna().all()
    assert "The model Overconfident has not converged" in page
    assert "The regression choice has not converged" in page
    assert "Longer presentation" not in page
    assert "The models give: FlatPrior" in page
    assert "No conclusion rests on Bayesian, Overconfident and choice" in page
    assert "reproduced by FlatPrior." in page
    assert all(table["simulated"].all() for table in tables.values())


def test_fixed_parameters_need_no_regressions(study_of, tmp_path, authors):
    parameters = {name: {"fixed": value} for name, value in authors.items()}
    define = {"Fixed": {"parameters": parameters}}
    study = study_of(**SMALL, models=["Fixed"], define=define, regressions=NO_REGRESSIONS)
    tables, page = run(study, tmp_path)
    row = tables["simulations"].iloc[0]
    assert row[list(authors)].to_dict() == authors
    assert row["rt_median"] == pytest.approx(2.05, abs=0.15)
    assert "Fixed chooses the better item" in page
    assert "Model Fixed fits nothing." in check(study)


def test_regressions_need_no_models(study_of, tmp_path):
    formula = "log_rt ~ value_difference + overall_value"
    study = study_of(
        **SMALL, models=[], regressions=NO_REGRESSIONS | {"log_rt": {"formula": formula}}
    )
    tables, _ = run(study, tmp_path)
    claims = tables["claims"].set_index("claim")
    assert list(claims["published"]) == [-0.23, -0.17]
    assert claims["generating"].between(claims["hdi_low"], claims["hdi_high"]).all()


def test_a_job_sees_nothing_of_other_models(study_of, tmp_path):
    def specs(study):
        file, layout = StudyFile(tmp_path, "value_choice", study), Layout(tmp_path)
        jobs = plan.estimate(file, layout, "Bayesian"), plan.regress(file, layout, "log_rt")
        return [job.spec for job in (plan.prepare(file, layout), *jobs)]

    assert specs(study_of()) == specs(study_of(models=["Bayesian"], regressions={"choice": None}))
