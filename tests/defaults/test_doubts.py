"""Estimates that are not plausible, and fits that do not converge."""

import numpy as np
import pytest
import yaml

import gazefit
from gazefit.inference.posterior import label_posterior
from gazefit.model.plausibility import doubts
from made_up import bound_to, random_trials
from small_study import write_study


@pytest.mark.parametrize(
    ("group", "deviation", "doubt"),
    [
        ([2, 1, 1, 1], 2, None),
        ([60, 1, 1, 1], 0, "initial_variance is 1.03e+27, which is absurd"),
        ([1, 1, 3, 1], 4, "initial_variance is absurd for these rewards in 1 estimate"),
        (
            [1, -4, 1, 1],
            0,
            "the location of inverse_temperature, −4.00, lies far outside its prior",
        ),
        ([1, 1, 1, 5], 0, "the scale of inverse_temperature, 5.00, lies far outside its prior"),
        ([1, 1, 1e-9, 1e-9], 0, None),
    ],
)
def test_doubts(group, deviation, doubt):
    hierarchy = bound_to("KF-SM", random_trials()).stan.hierarchy
    z = np.zeros((1, 1, *hierarchy.z_shape))
    z[..., 0, 0] = deviation
    found = doubts(label_posterior(hierarchy, np.array([[group]], float), z), hierarchy)["doubt"]
    assert [text[: len(doubt or "")] for text in found] == [doubt] * bool(doubt)


@pytest.mark.parametrize(("model", "change"), [("KFL-UCB", "ideal"), ("Delta-SM", "none")])
def test_the_remedy_is_yaml_that_can_be_pasted(model, change, tmp_path):
    path = write_study(tmp_path, models=[model], sampling={"draws": 20, "retries": 0})
    words, _, lines = gazefit.fit(gazefit.load(path), model).attrs["remedy"].partition("\n")
    changes = yaml.safe_load(lines)["define"][model]["parameters"]
    assert {value for entry in changes.values() for value in entry.values()} == {change}
    assert words.startswith("The trouble is greatest in ")
    path.write_text(path.read_text() + lines)
    mended = gazefit.load(path).file.config.fitted[model]
    assert not any(p.varies for p in mended.parameters if p.name in changes)


def test_the_remedy_for_a_model_that_follows_looks_can_be_pasted():
    truth = {"drift_rate": 0.25, "gaze_discount": 0.2, "noise": 0.7, "lapse": 0.01}
    truth = {"aDDM": {name: {"group": value} for name, value in truth.items()}}
    content = {
        "task": "value_choice",
        "data": {"simulate": {"participants": 3, "trials": 10, "truth": truth}},
        "models": ["aDDM"],
        "sampling": {"draws": 20, "retries": 0},
    }
    lines = gazefit.fit(gazefit.load(content), "aDDM").attrs["remedy"].partition("\n")[2]
    assert yaml.safe_load(lines)["define"]["aDDM"]["extends"] == "aDDM"
