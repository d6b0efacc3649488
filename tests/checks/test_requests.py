"""What `checks:` asks for, and what it refuses."""

from pathlib import Path

import pytest

from gazefit.errors import GazefitError
from gazefit.jobs.checks import plan
from gazefit.layout import Layout
from gazefit.pipeline.hashes import modules_behind
from gazefit.study.requests import requests, sized_designs, true_model
from gazefit.tasks import load_study

LAYOUT = Layout(Path("results"))


@pytest.mark.parametrize(
    ("checks", "message"),
    [
        ({"calibration": {"models": ["WSL"]}}, "checks.calibration.*Did you mean 'WSLS'"),
        ({"calibration": {"models": ["WSLS"], "simulations": 3}}, "simulations"),
        ({"model_recovery": {"comparison": "choise"}}, "Did you mean 'choice'"),
        ({"model_recovery": {"simulations": 10**9}}, "simulations"),
        ({"later_trials": {"share": 1}}, "share"),
        ({"model_recovry": {}}, "model_recovery"),
        ({"design_analysis": {"participants": [10**7]}}, "up to 10,000,000 trials"),
    ],
)
def test_bad_requests_are_refused_by_check(small, checks, message):
    with pytest.raises(GazefitError, match=message):
        small(checks=checks).check()


def test_a_comparison_needs_rivals(small):
    with pytest.raises(GazefitError, match="at least two models"):
        small(models=["WSLS"], checks={"prior_width": {}}).check()


def test_design_analysis_needs_a_design(small):
    study = small(extends="gershman2018", checks={"design_analysis": {}})
    config = study.config.model_copy(update={"data": load_study("gershman2018").config.data})
    with pytest.raises(GazefitError, match=r"data\.simulate"):
        requests(config)


def test_the_two_recoveries_share_their_fits(small):
    checks = {"parameter_recovery": {"models": ["WSLS"], "simulations": 25}, "model_recovery": {}}
    study = small(checks=checks)
    own, matrix = (set(plan.assess(study, LAYOUT, check).inputs) for check in checks)
    assert (len(own), len(matrix), len(own & matrix)) == (3, 8, 2)
    last = plan.refit(study, LAYOUT, "posterior", "WSLS", "WSLS", "2")
    assert last.spec["simulations"] == [20, 25]


def test_design_analysis_waits_for_no_fit(small):
    study = small(checks={"design_analysis": {"participants": [4]}})
    inputs = plan.refit(study, LAYOUT, "4x30", "WSLS", "Stay", "0").inputs
    assert not inputs


def test_kinds_of_game_grow_with_the_participants(small):
    checks = {"design_analysis": {"participants": [12, 3], "trials": [5]}}
    sized = sized_designs(small({"games": {"a": 8, "b": 4}}, checks=checks).config)
    assert {size: design.games for size, design in sized.items()} == {
        "3x5": {"a": 4, "b": 2},
        "12x5": {"a": 16, "b": 8},
    }


@pytest.mark.parametrize(
    ("name", "shift", "expected"),
    [("By", 1, "By"), ("By", 0, "By-no-effects"), ("Stay", 0, "Stay"), ("Stay", 1, None)],
)
def test_the_true_model_has_effects_where_the_truth_does(small, name, shift, expected):
    stay = {"choice": ["perseveration"]}
    define = {"Stay": stay, "By": stay | {"parameters": {"perseveration": {"by": ["condition"]}}}}
    truth = {name: {"perseveration": {"group": 1, "shift": {"b": shift}}}}
    study = small({"conditions": ["a", "b"], "truth": truth}, define=define, models=list(define))
    assert true_model(study.config, name) == expected


def test_widening_reaches_every_prior(small):
    job = plan.widen(small(checks={"prior_width": {}}), LAYOUT, "half", "Stay")
    (parameter,) = job.spec["model"]["parameters"]
    assert (parameter["location"], parameter["scale"]) == ("normal(0, 0.75)", "half_normal(0.5)")


@pytest.mark.parametrize("job", ["jobs.fit", "jobs.checks.refit"])
def test_editing_a_verdict_or_a_figure_refits_nothing(job):
    names = {path.name for path in modules_behind(job)}
    assert not names & {"verdicts.py", "figures.py", "assessing.py", "sensitivity.py"}
