"""The simulator against the authors' output, and the signature of each variant."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gazefit.errors import GazefitError
from gazefit.papers.fromer2022.variants import resolve

# Output of the authors' simulator: fredcallaway/BASS, model/results/2025-05-06.
REFERENCE = pd.read_csv(Path(__file__).with_name("fromer_simulations.csv"))
DURATION = "choice: relative_duration"
DURATION_BY_VALUE = "choice: relative_duration:overall_value"
CONFIDENCE_BY_VALUE = "choice: relative_confidence:overall_value"


def measure(setup, model, parameters, repeats=30):
    variant = resolve(model, {})
    fixed = {name: p.fixed for name, p in variant.parameters.items() if p.fixed is not None}
    behaviour = setup.simulator(model, variant)(parameters | fixed, repeats)
    return pd.Series(setup.statistics.measure(behaviour), setup.statistics.names)


@pytest.mark.parametrize("row", REFERENCE.to_dict("records"), ids=lambda row: row["model"])
def test_matches_the_authors_simulator(row, public_data, study_of, setup_of):
    nothing = {"participants": [], "second_item_unseen": False}
    setup = setup_of(study_of(row["study"], exclude=nothing))
    parameters = {name: row[name] for name in ("confidence_slope", "sample_cost")}
    # At 30 repeats the interaction has a Monte Carlo error of 0.07, theirs included.
    ours = measure(setup, row["model"], parameters, repeats=120)
    assert ours["accuracy"] == pytest.approx(row["accuracy"], abs=0.01)
    for quartile in ("rt_q25", "rt_median", "rt_q75"):
        assert ours[quartile] == pytest.approx(row[quartile], rel=0.06)
    for name in (DURATION, DURATION_BY_VALUE, CONFIDENCE_BY_VALUE):
        if pd.notna(theirs := row[name.removeprefix("choice: ")]):
            assert ours[name] == pytest.approx(theirs, rel=0.06, abs=0.15)
    if pd.notna(theirs := row["log_rt_set_confidence"]):
        assert ours["log_rt: set_confidence"] == pytest.approx(theirs, abs=0.01)


@pytest.fixture(scope="module")
def bayesian(twin, authors):
    return measure(twin, "Bayesian", authors)


def test_bayesian_has_both_interactions_and_no_main_effect(bayesian):
    assert bayesian[DURATION_BY_VALUE] > 8
    assert bayesian[CONFIDENCE_BY_VALUE] > 0.5
    assert abs(bayesian[DURATION]) < 0.15
    assert bayesian["log_rt: set_confidence"] < 0


def test_flat_prior_has_no_interaction_of_duration_and_value(twin, authors):
    assert abs(measure(twin, "FlatPrior", authors)[DURATION_BY_VALUE]) < 0.35


def test_zero_prior_has_a_main_effect_of_duration(twin, authors):
    assert measure(twin, "ZeroPrior", authors)[DURATION] > 4


def test_average_confidence_has_no_interaction_of_confidence_and_value(twin, authors):
    average = measure(twin, "AverageConfidence", authors)
    assert abs(average[CONFIDENCE_BY_VALUE]) < 0.08
    assert average["log_rt: set_confidence"] > 0.1


def test_overconfidence_is_faster_and_less_consistent(twin, authors, bayesian):
    over, under = (measure(twin, name, authors) for name in ("Overconfident", "Underconfident"))
    for name in ("rt_median", "accuracy", "choice: relative_value"):
        assert over[name] < 0.99 * bayesian[name] < 0.98 * under[name]


def test_results_depend_on_the_seed_and_not_on_threads_or_repeats(twin, authors):
    simulator = twin.simulator("Bayesian", resolve("Bayesian", {}))
    one = simulator(authors, 2)
    for name, values in vars(replace(simulator, threads=3)(authors, 3)).items():
        np.testing.assert_array_equal(values[:, :2], getattr(one, name))
    other = replace(simulator, seed=5)(authors, 2)
    assert np.mean(other.response_time == one.response_time) < 0.02


def test_a_longer_look_ahead_slows_choices(study_of, setup_of, authors, bayesian):
    patient = measure(setup_of(study_of(timing={"look_ahead": 5})), "Bayesian", authors)
    assert patient["rt_median"] > 1.2 * bayesian["rt_median"]


def test_samples_without_precision_are_refused(twin, authors):
    with pytest.raises(GazefitError, match="carry no information"):
        measure(twin, "Bayesian", authors | {"confidence_slope": 0})
