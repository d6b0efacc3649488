"""Regressions by trial: their table, their checks, their fit and their sentences."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gazefit.data.carried import with_carried_columns
from gazefit.errors import GazefitError
from gazefit.files import read_pickle, write_pickle, write_table
from gazefit.inference.store import open_tree
from gazefit.jobs import plan
from gazefit.jobs.paths import beliefs_file, regressions_file, trials_file
from gazefit.jobs.regress import regress
from gazefit.layout import Layout
from gazefit.model.beliefs import Beliefs
from gazefit.model.by_trial import trial_table
from gazefit.model.summarising import belief_table
from gazefit.regression.config import BanditRegression
from gazefit.regression.design import common_slopes
from gazefit.report.cautions import warnings
from gazefit.report.findings.results import Results
from gazefit.report.regressions import by_trial_findings, by_trial_methods, skipped_regressions
from gazefit.study.check import check, study_trials
from gazefit.tasks import load_study
from made_up import random_trials
from small_study import small_table, write_study

MINE = {
    "state": {"worth": 0},
    "learn": ["miss = reward - worth", "worth = worth + 0.3 * miss"],
    "utility": "weight * worth",
    "parameters": {
        "weight": {"link": "log", "location": "normal(0, 1)", "scale": "half_normal(1)"}
    },
}


def random_beliefs(trials):
    a, b, c, d = np.random.default_rng(1).uniform(0.1, 3, (4, *trials.available.shape))
    return Beliefs(a, b, c, np.log(c), {"trace": d})


def study_with(folder, formula, table=None, study=(), **entry):
    if table is None:
        table = small_table().assign(rt=lambda t: np.sin(np.arange(len(t))), variance=1.0)
    regressions = {"speed": {"formula": formula, **entry}}
    settings = {"regressions": regressions, "define": {"Mine": MINE}, "engine": "stanli"}
    return load_study(write_study(folder, table, **settings | dict(study)))


def test_the_table_agrees_with_a_plain_loop():
    trials = random_trials(options=4, people=8, ragged=True)
    beliefs, expected, last = random_beliefs(trials), [], {}
    for row, choice in enumerate(trials.choice):
        if choice < 0:
            continue
        who = trials.covariates.iloc[row]
        game = (who["participant"], who["game"])
        value, sd = beliefs.value[row], beliefs.uncertainty[row]
        others = [k for k in range(4) if trials.available[row, k] and k != choice]
        other_sd = sum(sd[k] for k in others) / len(others) if others else np.nan
        expected.append(
            {
                "age": who["age"],
                "task": {"a": -1, "b": 1}[who["task"]],
                "reward": trials.rewards[row, choice],
                "switching": float(last[game] != choice) if game in last else np.nan,
                "value": value[choice],
                "uncertainty": sd[choice],
                "prediction_error": trials.rewards[row, choice] - value[choice],
                "unsigned_error": abs(trials.rewards[row, choice] - value[choice]),
                "choice_probability": beliefs.probability[row, choice],
                "trace": beliefs.others["trace"][row, choice],
                "value_lead": value[choice] - max((value[k] for k in others), default=np.nan),
                "relative_uncertainty": sd[choice] - other_sd,
                "total_uncertainty": sum(sd[k] ** 2 for k in [choice, *others]) ** 0.5,
            }
        )
        last[game] = choice
    expected = pd.DataFrame(expected)
    assert len(expected) < len(trials) and expected["value_lead"].isna().any()
    regression = BanditRegression(formula=f"age ~ {' + '.join(expected.columns[1:])}")
    np.testing.assert_allclose(trial_table(trials, regression, beliefs), expected)


def test_prefixes_tell_a_column_from_a_belief():
    trials = random_trials(missed=0)
    trials = replace(trials, covariates=trials.covariates.rename(columns={"age": "Value"}))
    beliefs = random_beliefs(trials)
    table = trial_table(trials, BanditRegression(formula="data.value ~ model.value"), beliefs)
    np.testing.assert_array_equal(table["data.value"], trials.covariates["Value"])
    np.testing.assert_array_equal(table["model.value"], beliefs.value[trials.chosen])


@pytest.mark.parametrize(
    ("formula", "entry", "message"),
    [
        ("rt ~ variance", {"beliefs": "KF-SM"}, "both a belief and a column.*model.variance"),
        ("rt ~ uncertanty", {"beliefs": "KF-SM"}, "Did you mean 'uncertainty'"),
        ("rt ~ value", {"beliefs": "Mine"}, "beliefs are choice_probability, worth, miss"),
        ("rt ~ value", {"rows": "trials"}, "name it under `beliefs`"),
        ("rt ~ value", {"beliefs": "KF-SM", "rows": "blocks"}, "Remove `rows: blocks`"),
        ("rt ~ value", {"beliefs": "RF-Val"}, "RF-Val has no beliefs"),
        ("rt ~ value", {"beliefs": "KF-SN"}, "regression 'speed', `beliefs`"),
        ("rt ~ reward", {"rows": "trials", "family": "bernoulli"}, "0 or 1.*participant p"),
        ("rt ~ block", {"study": {"belief_columns": ["onset"]}}, "no column 'onset'"),
    ],
)
def test_check_catches_mistakes(formula, entry, message, tmp_path):
    with pytest.raises(GazefitError, match=message):
        check(study_with(tmp_path, formula, **entry).config)


def test_check_says_when_a_measure_hides_a_column(tmp_path):
    table = small_table().assign(switching=lambda t: t["trial"] % 3)
    study = study_with(tmp_path, "reward ~ switching", table, rows="trials").config
    assert "write data.switching" in check(study) and "data.reward" not in check(study)


@pytest.mark.parametrize(
    ("group", "common"),
    [("(1 | p)", ["x", "x:age"]), ("(1 + x | p)", []), ("(1 + x | game)", ["x", "x:age"])],
)
def test_slopes_that_people_must_share_are_found(group, common):
    table = pd.DataFrame({"p": [*"aabb"], "game": [*"cdef"], "x": range(4), "age": [1, 1, 2, 2]})
    regression = BanditRegression(formula=f"y ~ x * age + {group}")
    assert common_slopes(regression, table, table["p"].to_numpy()) == common


def regressed(study, folder, trials, beliefs=None):
    layout = Layout(folder / "results")
    job = plan.regress(study, layout)
    write_pickle(trials, trials_file(layout))
    assert (beliefs_file(layout, "Mine") in job.inputs) == bool(beliefs)
    write_pickle(beliefs, beliefs_file(layout, "Mine"))
    regress(layout, job.spec, 1)
    return Results(study.config, read_pickle(regressions_file(layout))), layout


@pytest.mark.parametrize("converged", [True, False])
def test_a_fit_agrees_with_least_squares_and_answers_for_its_source(converged, tmp_path):
    study = study_with(tmp_path, "rt ~ uncertainty + value", beliefs="Mine")
    assert "Mine" in study.config.fitted
    trials = random_trials(people=10, longest=30)
    beliefs = replace(random_beliefs(trials), converged=converged)
    x = np.column_stack(
        [(b * trials.chosen).sum(1) for b in (1, beliefs.uncertainty, beliefs.value)]
    )
    rt = np.random.default_rng(2).normal(x @ [500, 40, -25], 20)
    rt[np.flatnonzero(trials.responded)[:3]] = np.nan
    trials = replace(trials, covariates=trials.covariates.assign(rt=rt))
    results, layout = regressed(study, tmp_path, trials, beliefs)

    rows, used = results.rows("regressions"), trials.responded & ~np.isnan(rt)
    assert (abs(rows["mean"] - np.linalg.lstsq(x[used], rt[used])[0]) < 0.15 * rows["sd"]).all()
    assert set(rows["converged"]) == {open_tree(layout.fit("speed")).converged} == {converged}
    methods = " ".join(by_trial_methods(results))
    missed = (~trials.responded).sum()
    assert f"{used.sum()} trials, leaving out {missed} without a choice and 3 with an" in methods
    assert "posterior means" in methods
    (sentence,) = by_trial_findings(results)
    if converged:
        assert "positive slope on uncertainty" in sentence and "negative slope on value" in sentence
    else:
        assert sentence.startswith("Nothing follows")
        assert "its beliefs come from Mine" in next(warnings(results))


def test_a_skipped_regression_is_in_the_conclusions(tmp_path):
    study = study_with(tmp_path, "rt ~ value", beliefs="KFL-aUCB")
    assert "speed is skipped: KFL-aUCB needs gaze" in check(study.config)
    results, _ = regressed(study, tmp_path, study_trials(study.config))
    (sentence,) = skipped_regressions(results)
    assert "not fitted: speed (KFL-aUCB needs gaze" in sentence


def test_beliefs_carry_columns_in_full(tmp_path):
    trials = random_trials()
    onset = 1_700_000_000_000.5 + np.arange(len(trials))
    onset[2] = np.nan
    trials = replace(trials, covariates=trials.covariates.assign(onset=onset, value=-onset // 1))
    one = belief_table(trials, random_beliefs(trials))
    both = pd.concat([one, one], ignore_index=True)
    write_table(with_carried_columns(both, trials, ["Onset", "value", "arm"]), tmp_path / "b.csv")
    keys = ["participant", "game", "trial"]
    read = pd.read_csv(tmp_path / "b.csv")
    expected = both[keys].merge(trials.covariates, how="left", on=keys)
    np.testing.assert_array_equal(read[["onset", "data.value"]], expected[["onset", "value"]])
    assert read["arm"].tolist() == expected["arm"].tolist()
    np.testing.assert_allclose(read["value"], both["value"])
