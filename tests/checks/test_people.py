"""Held-out participants and trials, and who uses which model, on fits of simulated people."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import logsumexp

import gazefit
from gazefit.checks import assessing
from gazefit.checks.later_trials import score_later_trials
from gazefit.model.settings import ModelSettings
from gazefit.report.checks import presentation
from gazefit.study.check import last_share, study_trials
from small_study import write_study

STAY = {"choice": ["perseveration"]}
SETTINGS = {"options": [0, 1, 2], "engine": "stanli", "sampling": {"chains": 2}}


def person(name, trials, rng, stay=0.0, bias=(0, 0, 0), game=1):
    """Choices by a softmax of a bias for each option and for the last one, apart from gazefit."""
    choices = [-1]
    for _ in range(trials):
        logit = np.add(bias, stay * (np.arange(3) == choices[-1]))
        choices.append(np.argmax(logit + rng.gumbel(size=3)))
    columns = {"participant": name, "game": game, "trial": range(trials), "choice": choices[1:]}
    return pd.DataFrame(columns | {"reward": rng.normal(size=trials)})


def study_of(folder, table, define, **changes):
    data = {"path": "trials.csv", "columns": {key: key for key in table}, "decimal": "."}
    keys = SETTINGS | {"data": data, "define": define, "models": list(define)} | changes
    return gazefit.load(write_study(folder, table, **keys))


def stay_log_likelihood(game, stay):
    repeats = (np.diff(game["choice"]) == 0).sum()
    return repeats * stay - (len(game) - 1) * np.log(2 + np.exp(stay)) - np.log(3)


@pytest.mark.parametrize(
    ("scale", "unit"),
    [("half_normal(1)", "participant"), ("half_normal(1)", "game"), ("none", "participant")],
)
def test_held_out_participants_agree_with_real_refits(scale, unit, checked, tmp_path):
    rng, define = np.random.default_rng(0), {"Stay": STAY | {"parameters": {}}}
    define["Stay"]["parameters"]["perseveration"] = {"scale": scale}
    table = pd.concat(
        person(name, 15, rng, stay, game=game)
        for name, stay in zip("abcdefgh", np.linspace(0, 2, 8), strict=True)
        for game in (1, 2)
    )
    tables = checked(study_of(tmp_path, table, define, unit=unit).file)
    found = tables["loo_pointwise"].set_index("participant")
    assert tables["loo"][["held_out", "observations"]].to_numpy().tolist() == [["participant", 8]]

    nodes, weights = np.polynomial.hermite_e.hermegauss(41)
    for name in "ah":
        others = study_of(tmp_path / name, table.query("participant != @name"), define, unit=unit)
        posterior = gazefit.fit(others, "Stay")["posterior"]
        location = posterior["location"].to_numpy().reshape(-1, 1)
        spread = 0 if scale == "none" else posterior["scale"].to_numpy().reshape(-1, 1)
        games = table.query("participant == @name").groupby("game")
        by_game = np.array([stay_log_likelihood(g, location + spread * nodes) for _, g in games])
        by_unit = by_game if unit == "game" else by_game.sum(0, keepdims=True)
        by_draw = logsumexp(by_unit, axis=2, b=weights / weights.sum()).sum(0)
        refitted = logsumexp(by_draw) - np.log(len(by_draw))
        assert found["elpd"][name] == pytest.approx(refitted, abs=0.15)


def test_a_mixed_population_is_sorted_and_its_shares_recovered(checked, tmp_path):
    rng = np.random.default_rng(0)
    stayers = [person(f"stay{i}", 80, rng, stay=rng.normal(1.5, 0.2)) for i in range(20)]
    biased = [person(f"bias{i}", 80, rng, bias=1.5 * rng.permutation(3)) for i in range(4)]
    define = {"Stay": STAY, "Bias": {"extends": "Fixed"}}
    comparisons = {"pair": list(define)}
    study = study_of(tmp_path, pd.concat(stayers + biased), define, comparisons=comparisons)
    tables = checked(study.file)

    people = tables["participants"].query("comparison == 'choice' and probability > 0.5")
    assert len(people) == 24
    assert (people["model"].str.lower() == people["participant"].str[:4]).all()
    shares = tables["prevalence"].query("model == 'Stay'")
    assert shares["comparison"].tolist() == ["choice", "pair"]
    assert (shares["hdi_low"] < 20 / 24).all() and (shares["hdi_high"] > 20 / 24).all()
    np.testing.assert_allclose(shares["share"], 21 / 26, atol=0.03)  # the mean of Beta(21, 5)
    (said,) = (text for text in presentation.verdicts(tables) if "Person by person" in text)
    assert said.count("Stay is the commonest model") == 1


def test_the_last_share_counts_each_participants_own_choices(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.concat([person("a", 9, rng), person("b", 3, rng), person("b", 5, rng, game=2)])
    table = table.reset_index(drop=True).astype({"choice": "Int64"})
    table.loc[7, ["choice", "reward"]] = None
    trials = study_trials(study_of(tmp_path, table, {"Stay": STAY}).file.config)
    assert np.flatnonzero(last_share(trials, 0.3)).tolist() == [6, 8, 15, 16]
    with pytest.raises(gazefit.GazefitError, match="holds out no trial"):
        last_share(trials, 0.1)


def test_later_trials_are_predicted_from_the_earlier_ones_alone(tmp_path):
    """People stop repeating in their last game, so a fit that had seen it would score better."""
    rng = np.random.default_rng(0)
    earlier = [person(name, 30, rng, stay=2) for name in "abcd"]
    later = [person(name, 10, rng, stay=-1, game=2) for name in "abcd"]
    define = {"Stay": STAY | {"parameters": {"perseveration": {"scale": "none"}}}}
    config = study_of(tmp_path, pd.concat(earlier + later), define).file.config
    model, trials = config.fitted["Stay"], study_trials(config)
    found = score_later_trials(model, trials, ModelSettings(**config.settings_for(model)), 0.25)

    stay = np.linspace(-5, 8, 1301)
    posterior = stats.norm.logpdf(stay, 0, 1.5) + sum(stay_log_likelihood(g, stay) for g in earlier)
    repeat = np.average(np.exp(stay) / (2 + np.exp(stay)), weights=np.exp(posterior))
    chances = [np.where(np.diff(game["choice"]), (1 - repeat) / 2, repeat) for game in later]
    assert found["trials"].tolist() == [10] * 4
    np.testing.assert_allclose(found["elpd"], np.log(chances).sum(1) - np.log(3), atol=0.2)

    hasty = ModelSettings(engine="stanli", sampling={"chains": 2, "draws": 20, "retries": 0})
    stuck = score_later_trials(model, trials, hasty, 0.25).assign(model="Stuck")
    worse = found.assign(model="Worse", elpd=found["elpd"] - [3, 4, 5, 4])
    (said,) = presentation.verdicts(assessing.later_trials("choice", [stuck, worse, found]))
    assert "40 trials of 4 participants from their earlier ones puts Stay first." in said
    assert said.endswith("converged refit: Stuck.")
