"""How often intervals from resampled participants hold the truth, in simulated studies."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from gazefit.papers.fromer2022.behaviour import Behaviour, Design
from gazefit.papers.fromer2022.comparison import Comparison
from gazefit.papers.fromer2022.curves import curves
from gazefit.papers.fromer2022.intervals import confidence_interval, standard_error
from gazefit.papers.fromer2022.moment_matching import assess, fit, problem_for
from gazefit.papers.fromer2022.replica import as_trials, draw_design
from gazefit.papers.fromer2022.search import refine
from gazefit.papers.fromer2022.simulation_setup import SimulationSetup
from gazefit.papers.fromer2022.simulator import Simulator
from gazefit.papers.fromer2022.statistics import draw_resamples
from gazefit.papers.fromer2022.variants import SCALES, Variant

PEOPLE, TRIALS = 1000, 200


def rows_of(arrays, rows):
    return type(arrays)(*(array[rows] for array in vars(arrays).values()))


def trials_of(person):
    return person * TRIALS + np.arange(TRIALS)


@pytest.fixture(scope="module")
def population(study_of, twin):
    """People who differ in their parameters, and the statistics of them all."""
    study = study_of(data={"simulate": {"participants": PEOPLE, "trials": TRIALS}})
    design, random = draw_design(study.data.simulate, 1), np.random.default_rng(0)
    parts = []
    for person in range(PEOPLE):
        parameters = study.data.simulate.parameters | {
            "confidence_slope": 0.0045 * random.lognormal(0, 0.4),
            "sample_cost": 0.027 * random.lognormal(0, 0.3),
            "attention": random.uniform(0.5, 1),
            "prior_bias": random.normal(0.5, 0.2),
        }
        simulator = Simulator(rows_of(design, trials_of(person)), Variant(), study.timing, person)
        parts.append(vars(simulator(parameters, 1)).values())
    behaviour = Behaviour(*map(np.concatenate, zip(*parts, strict=True)))
    statistics = replace(twin.statistics, design=design)
    return as_trials(design, behaviour), pd.Series(statistics.measure(behaviour), statistics.names)


def coverage(population, spec, participants, studies):
    """Of `statistics.csv` and of `curves.csv`."""
    (everyone, truth), random = population, np.random.default_rng(participants)
    design, behaviour, hits = Design.of(everyone), Behaviour.of(everyone), []
    for seed in range(studies):
        rows = np.concatenate([*map(trials_of, random.choice(PEOPLE, participants, replace=False))])
        trials = as_trials(rows_of(design, rows), rows_of(behaviour, rows))
        setup = SimulationSetup(trials, spec | {"seed": seed})
        comparison = Comparison(setup, {}, {})
        table = comparison.statistics().set_index("statistic")
        bands = comparison.curves()
        true_curves = pd.concat(curves("truth", setup, truth), ignore_index=True)["mean"]
        hits.append(
            [
                truth.between(table["hdi_low"], table["hdi_high"]).mean(),
                true_curves.between(bands["hdi_low"].array, bands["hdi_high"].array).mean(),
            ]
        )
    return np.mean(hits, axis=0)


def test_the_interval_of_a_mean_is_that_of_a_t_test():
    scores = np.array([0.3, 1.9, 2.2, 4.5])
    error = standard_error(draw_resamples(4, 200_000, 1) @ scores / 4, 4)
    expected = stats.ttest_1samp(scores, 0).confidence_interval()
    assert confidence_interval(scores.mean(), error, 4) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("participants", "studies"),
    [(4, 60), *(pytest.param(size, 150, marks=pytest.mark.slow) for size in (4, 8, 15))],
)
def test_statistics_and_curves_cover_the_population(population, twin, participants, studies):
    covered = coverage(population, twin.spec, participants, studies)
    print(f"{participants} participants: statistics and curves covered in {covered.round(3)}")
    assert covered == pytest.approx(0.95, abs=0.03)


def fitted_near_truth(study, setup, model):
    """The search starts at the generating values, which saves most of the time."""
    problem = problem_for(setup, model, study.variants[model], {})
    truth = {name: study.data.simulate.parameters[name] for name in problem.space.free}
    start = [x / SCALES[k].unit if SCALES[k].unit else np.log(x) for k, x in truth.items()]
    residuals = problem.residuals(problem.repeats)
    return assess(problem, *refine(residuals, np.array(start), problem.space.bounds)), truth


def test_a_parameters_interval_is_students_on_its_own_scale(study_of, setup_of, authors):
    data = {"simulate": {"participants": 4, "parameters": authors}}
    study = study_of(data=data, models=["Bayesian"], repeats=10, resamples=200)
    setup = setup_of(study)
    found, _ = fitted_near_truth(study, setup, "Bayesian")
    table = Comparison(setup, study.variants, {"Bayesian": found}).parameters()
    assert len(table) == 2
    for row in table.itertuples():
        error = np.log(found.resampled[row.parameter]).std() * np.sqrt(4 / 3)
        margins = np.log([row.mean / row.hdi_low, row.hdi_high / row.mean])
        assert margins == pytest.approx(3.182 * error, rel=0.1)
        assert row.sd == pytest.approx(row.mean * error, rel=0.1)


def test_an_estimate_held_at_a_bound_keeps_an_interval(study_of, setup_of):
    parameters = {
        "confidence_slope": {"fixed": 0.0045},
        "attention": {"fixed": 0.85},
        "prior_bias": {"fixed": 0.5},
        "sample_cost": {"fitted": [0.001, 0.02]},  # the truth is 0.027
    }
    define = {"Held": {"parameters": parameters}}
    study = study_of(models=["Held"], define=define, repeats=1, resamples=100)
    found = fit(problem_for(setup_of(study), "Held", study.variants["Held"], {}))
    assert found.resampled["sample_cost"] == pytest.approx([0.02] * 100)
    low, high = found.intervals["sample_cost"]
    assert high == pytest.approx(0.02)
    assert 0.015 < low < 0.0199


@pytest.mark.slow
@pytest.mark.parametrize("participants", [4, 8, 15])
def test_parameters_are_covered_in_small_studies(participants, study_of, setup_of):
    data = {"simulate": {"participants": participants, "trials": TRIALS}}
    hits, converged = [], []
    for seed in range(200, 220):
        study = study_of(data=data, seed=seed, repeats=120 // participants, resamples=100)
        found, truth = fitted_near_truth(study, setup_of(study), "Extended")
        hits.append([low <= truth[name] <= high for name, (low, high) in found.intervals.items()])
        converged.append(not found.problems)
    print(f"{participants} participants: covered in {np.mean(hits):.3f} of all fits, and in")
    print(f"{np.mean(np.array(hits)[converged]):.3f} of the {sum(converged)} that converged")
    assert np.mean(hits) > 0.9
