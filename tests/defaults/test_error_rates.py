"""How often the defaults mislead, in simulated studies."""

import pandas as pd
import pytest
import yaml

import gazefit
from gazefit.report.exploration import exploration
from gazefit.report.findings.questions import EXPLORATION, pairs
from gazefit.report.findings.results import Results

PAIRS = ["Ideal-SM-sticky", "Ideal-UCB-sticky", "Ideal-SM-sticky-start", "Ideal-UCB-sticky-start"]


def loaded(folder, design, **keys):
    study = {"data": {"simulate": design}, "options": list("ABCD")[: len(design["option_means"])]}
    (folder / "study.yaml").write_text(yaml.safe_dump(study | {"reward_variance": 2} | keys))
    return gazefit.load(folder / "study.yaml")


def effect_in(folder, seed, slope_prior=None, **keys):
    """Thirty people with no mean effect and a slope SD of 0.5, and 200 trials in each condition."""
    truth = {
        "win_stay": {"group": 1, "scale": 0.5, "slope": 0.5},
        "lose_shift": {"group": 0.5},
    }
    design = {"participants": 30, "games": {"a": 30, "b": 30}, "trials": 200}
    design |= {"option_means": [5, 4], "truth": {"WSLS": truth}}
    parameters = {
        "win_stay": {"by": ["game_type"], "slope": slope_prior},
        "lose_shift": {"scale": "none"},
    }
    define = {"By": {"extends": "WSLS", "parameters": parameters}}
    study = loaded(folder, design, models=["By"], define=define, seed=seed, **keys)
    fit = gazefit.fit(study, "By")
    assert fit.attrs["converged"]
    return gazefit.summarise(study, fit)["parameters"].set_index(["level", "term"]).sort_index()


@pytest.mark.parametrize("unit", ["participant", "game"])
def test_an_effect_is_no_surer_than_the_people_in_it_allow(unit, tmp_path):
    table = effect_in(tmp_path, 1, unit=unit, sampling={"draws": 400})
    assert table.loc[("effect", "game_type: b - a"), "sd"].item() > 0.8 * 0.5 / 30**0.5
    spread = table.loc[("scale", "game_type")]
    # With `unit: game`, each of a person's two games also gets its own deviation of SD 0.5.
    assert spread["hdi_low"] < 0.5 * (3**0.5 if unit == "game" else 1) < spread["hdi_high"]


@pytest.mark.slow
def test_false_alarms(tmp_path):
    found = [
        effect_in(tmp_path, seed, sampling={"draws": 400}).loc["effect"] for seed in range(100)
    ]
    effects = pd.concat(found)
    alarms = (effects["hdi_low"] > 0) | (effects["hdi_high"] < 0)
    print(f"{alarms.sum()} false alarms.", effects[["mean", "sd"]].describe())
    assert alarms.sum() <= 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bonus", "right"), [(0, "No."), (0.4, "people seek"), (-0.4, "people avoid")]
)
def test_the_verdict_on_a_bonus(bonus, right, tmp_path):
    """The data are read as a lab's table, so the filter's settings come from the rewards."""
    truth = {
        "inverse_temperature": {"group": 1.2, "scale": 0.3},
        "uncertainty_bonus": {"group": bonus, "scale": 0.15 * bool(bonus)},
        "perseveration": {"group": 0.3, "scale": 0.3},
    }
    design = {"participants": 30, "games": 10, "trials": 15, "option_means": [7, 5, 4, 2]}
    table = loaded(tmp_path, design | {"truth": {PAIRS[1]: truth}}, models=PAIRS).trials
    table.to_csv(tmp_path / "trials.csv", index=False)
    columns = {name: name for name in ("participant", "game", "trial", "choice", "reward")}
    data = {"path": "trials.csv", "columns": columns, "decimal": ".", "simulated": True}
    study = loaded(tmp_path, design, data=data, reward_variance=None, models=PAIRS)
    fits = [gazefit.fit(study, name) for name in PAIRS]
    summaries = [gazefit.summarise(study, fit) for fit in fits]
    tables = {name: pd.concat([s[name] for s in summaries]) for name in ("parameters", "doubts")}
    results = Results(study.file.config, tables | {"evidence": gazefit.compare(fits)})
    print(said := exploration(results, pairs(results, EXPLORATION)))
    assert right in said or "Undecided: " in said
