"""Study files and variants."""

import pytest
from pydantic import ValidationError

from gazefit.config.load import merged
from gazefit.papers.fromer2022.variants import SCALES, catalogue, resolve


@pytest.mark.parametrize("name", catalogue())
def test_every_variant_settles_every_parameter(name):
    assert resolve(name, {}).parameters.keys() == SCALES.keys()


def test_an_entry_replaces_that_of_the_extended_model(study_of):
    parameters = {"sample_cost": {"fixed": 0.02}, "attention": {"fitted": [0, 1]}}
    define = {"Mine": {"extends": "FlatPrior", "parameters": parameters}}
    (mine,) = study_of(models=["Mine"], define=define).variants.values()
    assert (mine.prior, list(mine.free)) == ("flat", ["confidence_slope", "attention"])


def test_redefining_a_model_reaches_those_that_extend_it(study_of):
    define = {"Bayesian": {"parameters": {"attention": {"fixed": 0.8}}}}
    variants = study_of(models=["Underconfident"], define=define).variants
    assert list(variants) == ["Bayesian", "Underconfident"]
    assert variants["Underconfident"].parameters["attention"].fixed == 0.8


def test_a_fit_depends_only_on_the_regressions_that_it_matches(study_of):
    study, fewer = study_of(), study_of(regressions={"choice_bias": None})
    assert "choice_bias" not in fewer.formulas
    assert study.setup(["choice"]) == fewer.setup(["choice"])


def mine(**variant):
    return {"models": ["Mine"], "define": {"Mine": variant}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"models": ["Baysian"]}, "Did you mean 'Bayesian'"),
        (mine(parameters={"atention": {"fixed": 0}}), "Did you mean 'attention'"),
        (mine(parameters={"attention": {"fixed": 2}}), "between 0 and 1"),
        (mine(parameters={"attention": {}}), "exactly one of"),
        (mine(parameters={"attention": {"fitted": [1, 0]}}), "lowest value"),
        (mine(parameters={"confidence_slope": {"fitted": [0, 1]}}), "log scale"),
        (mine(parameters={"attention": {"fitted": [0, 1]}}), "can determine only two"),
        (mine(parameters={"attention": {"same_as": "Mine"}}), "circle"),
        (mine(extends="Mine"), "circle"),
        (mine(extends="Extended", prior="flat"), "no effect with a flat prior"),
        (mine(match=["choise"]), "Did you mean 'choice'"),
        ({"models": ["Choice"], "define": {"Choice": {}}}, "taken twice"),
        ({"regressions": {"new": {"formula": "choice ~ relative_value"}}}, "family: bernoulli"),
        ({"regressions": {"new": {"formula": "log_rt ~ overal_value"}}}, "'overall_value'"),
        ({"regressions": {"new": {"formula": "log_rt ~ participant"}}}, "only as in"),
        ({"data": {"simulate": {"confidence": False}}}, "needs `data.columns.confidence`"),
        ({"data": {"path": "a.csv"}}, "one of `path`, `download` and `simulate`"),
        ({"timing": {"limit": 5000}}, "give `limit` in seconds"),
    ],
)
def test_a_mistake_is_explained(study_of, changes, message):
    with pytest.raises(ValidationError, match=message):
        study_of(**changes)


def test_an_extending_study_can_borrow_a_value_that_was_fitted():
    fitted, borrowed = {"attention": {"fitted": [0, 1]}}, {"attention": {"same_as": "Bayesian"}}
    assert merged(fitted, borrowed) == borrowed
    assert merged(borrowed, fitted) == fitted


def test_published_coefficients_may_stand_under_estimates(study_of):
    study = study_of(published={"estimates": {"log_rt": {"overall_value": -9.0}}})
    assert study.published_coefficients["log_rt"] == {"overall_value": -9.0}
