"""A value-choice study from a DataFrame."""

import numpy as np
import pytest

import gazefit
from gazefit.jobs.fromer2022 import plan
from gazefit.jobs.fromer2022.match_moments import estimate
from gazefit.jobs.fromer2022.prepare import prepare
from gazefit.jobs.fromer2022.report import write_all
from gazefit.layout import Layout

COLUMNS = {
    **{key: key for key in ("participant", "choice", "response_time")},
    "values": ["value_first", "value_second"],
    "shown": ["shown_first", "shown_second"],
}


@pytest.fixture(scope="module")
def table():
    design = {"simulate": {"participants": 8, "trials": 60}}
    return gazefit.load("fromer2022_study1_simulated", data=design).trials


@pytest.fixture(scope="module")
def study(table):
    data = {"columns": COLUMNS, "choices": ["first", "second"]}
    keys = {"models": ["Bayesian"], "repeats": 3, "resamples": 100}
    return gazefit.load(table, task="value_choice", data=data, **keys)


@pytest.fixture(scope="module")
def results(study, tmp_path_factory):
    layout = Layout(tmp_path_factory.mktemp("results"))
    prepare(layout, plan.prepare(study.file, layout).spec, 1)
    for name in study.file.config.variants:
        estimate(layout, plan.estimate(study.file, layout, name).spec, 1)
    write_all(layout, plan.report(study.file, layout).spec, 1)
    return gazefit.open_results(layout.folder)


def test_trials_are_read_back(table, study):
    assert study.trials["choice"].tolist() == table["choice"].tolist()
    numbers = ["response_time", *COLUMNS["values"], *COLUMNS["shown"]]
    np.testing.assert_allclose(study.trials[numbers], table[numbers])


def test_a_fit_is_that_of_the_workflow(study, results):
    fit = gazefit.fit(study, "Bayesian", cores=1)
    tables = gazefit.summarise(study, fit)
    for name, column in {"parameters": "mean", "statistics": "value"}.items():
        np.testing.assert_allclose(tables[name][column], results.tables[name][column])
    for row in results.tables["parameters"].itertuples():
        assert fit["estimates"][row.parameter].item() == pytest.approx(row.mean)
    with pytest.raises(gazefit.GazefitError, match="no evidence"):
        gazefit.compare([fit])
    with pytest.raises(gazefit.GazefitError, match=r"data\.simulate"):
        gazefit.simulate(study, fit)


def test_figures_are_those_of_the_report(results):
    drawn = {path.stem for path in results.report.parent.glob("figures/*.png")}
    assert drawn and set(results.figures) == drawn
