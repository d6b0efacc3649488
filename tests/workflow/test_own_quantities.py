"""A user's Stan program: the columns that it gets, and what comes back."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import betaln

import gazefit
from gazefit.checks.assessing import every_run
from gazefit.checks.every_run import check_own_fit
from gazefit.engine.declarations import declarations
from gazefit.inference.store import open_tree, save_tree
from gazefit.model.summarising import summarise_fit
from gazefit.notebook.arviz_form import as_stored
from gazefit.report.checks import presentation
from small_study import small_table, write_study

TABLE = small_table().assign(
    age=lambda t: 70 - t["participant"].str[1:].astype(int),
    arm=lambda t: np.where(t["participant"] < "p03", "placebo", "drug"),
    stake=lambda t: t["trial"] / 4,
    gap=lambda t: t["trial"].where(t["trial"] != 7),
)
# Each person picks one of the first three options with a probability of their own.
PROGRAM = """
data {
  int n_trials, n_units, n_options, n_arm;
  array[n_trials] int choice, participant;
  vector[n_units] age;
  array[n_units] int<lower=1, upper=n_arm> arm;
  vector[n_trials] stake;
}
parameters { vector<lower=0, upper=1>[n_units] p; cholesky_factor_corr[2] L; }
transformed parameters {
  vector[n_trials] log_lik;
  for (t in 1:n_trials) log_lik[t] = bernoulli_lpmf(choice[t] <= 3 | p[participant[t]]) - log(3);
}
model { target += sum(log_lik) + lkj_corr_cholesky_lpdf(L | 4); }
generated quantities {
  vector[n_units] years = age;
  array[n_units] int group = arm;
  vector[6] six = age;
  matrix[n_options, n_options] option = rep_matrix(1, n_options, n_options);
  vector[n_trials] scaled = stake * p[1];
  int draw = bernoulli_rng(p[1]);
  real unset, endless = positive_infinity();
}
"""


def load(folder, code):
    (folder / "m.stan").write_text(code)
    own = {"models": ["Own"], "define": {"Own": {"stan": "m.stan"}}}
    return gazefit.load(write_study(folder, TABLE, engine="stanli", **own))


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    study = load(folder := tmp_path_factory.mktemp("own"), PROGRAM)
    save_tree(as_stored(gazefit.fit(study, "Own", cores=1)), folder / "fit.nc")
    return study, open_tree(folder / "fit.nc")


def test_sizes_are_read_as_written():
    found = declarations(
        "functions { real f(real x) { real y; return x; } } transformed  parameters {"
        "array[max(2, n), n_units] vector<lower=max({a, b})>[n_games + 1] x, /* c, */ y = g(a, b);"
        "for (i in 1:2) { real local; } corr_matrix[n_options] R; real_part = 1; vector[1] = 2; }"
    )
    sizes = ("max(2,n)", "n_units", "n_games+1")
    expected = {"x": sizes, "y": sizes, "R": ("n_options", "n_options")}
    assert {name: one.sizes for name, one in found.items()} == expected


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ("vector[n_trials] steak;", "Nothing supplies `steak`.*stake"),
        ("real dose;", "Nothing supplies `dose`"),
        ("vector[180] stake;", r"Give it the size \[n_trials\]"),
        ("vector[n_trials] reward;", r"supplies it with size \[180, 6\]"),
        ("vector[n_units] stake;", "changes within the participant"),
        ("vector[n_trials] gap;", "empty in trial 7 of"),
        ("vector[n_trials] arm;", "holds text"),
        ("array[n_trials] int stake;", "whole numbers"),
        ("vector<upper=1>[n_units] age;", "rejected its data"),
    ],
)
def test_check_refuses_data_that_cannot_be_supplied(tmp_path, declared, message):
    code = f"data {{ int n_trials, n_units; {declared} }} parameters {{ real b; }}"
    with pytest.raises(gazefit.GazefitError, match=message):
        load(tmp_path, code + "model { target += -b^2; }")


def test_columns_go_in_and_quantities_come_out_under_the_users_ids(fitted):
    study, fit = fitted
    assert "`arm` is 1 = placebo and 2 = drug" in study.description
    assert fit.attrs["converged"]
    rows = summarise_fit(fit, study._trials)["parameters"].set_index("parameter")
    people = TABLE.groupby("participant").first()
    assert dict(rows.loc["years", ["participant", "mean"]].to_numpy()) == people["age"].to_dict()
    assert rows.loc["group", "mean"].tolist() == (1 + (people["arm"] == "drug")).tolist()
    assert set(rows.loc["six", "participant"]) == {""}
    assert rows.loc[["unset", "endless"], "mean"].isna().all()
    assert rows.loc["draw__", "mean"] == pytest.approx(rows.loc["p", "mean"].iloc[0], abs=0.04)
    assert not {"scaled", "log_lik"} & {*rows.index, *fit["posterior"]}
    first = fit["posterior/p"].sel(participant="p01").to_numpy()
    scaled = fit["moments/scaled"]
    eighth = scaled[:, (scaled["trial_id"] == "8") & (scaled["trial_participant"] == "p02")]
    assert eighth.to_numpy().ravel() == pytest.approx([2 * first.mean(), 2 * first.std(ddof=1)])


def test_held_out_trials_match_the_closed_form(fitted):
    rows = check_own_fit(fitted[1])["loo_pointwise"].set_index("participant")
    hits = (TABLE["choice"] <= 3).groupby(TABLE["participant"]).sum()
    whole = betaln(1 + hits, 31 - hits)
    exact = hits * (whole - betaln(hits.clip(1), 31 - hits)) - 30 * np.log(3)
    exact += (30 - hits) * (whole - betaln(1 + hits, (30 - hits).clip(1)))
    assert rows["elpd"].to_dict() == pytest.approx(exact.to_dict(), abs=0.25)


def test_only_like_is_compared_with_like(fitted):
    by_trial = check_own_fit(fitted[1])["loo_pointwise"]
    by_person = by_trial.assign(held_out="participant", observations=1, elpd=by_trial["elpd"] - 9)
    rows = [
        by_trial,
        by_trial.assign(model="Worse", elpd=by_trial["elpd"] - 1),
        by_person.assign(model="Catalogue"),
        by_person.assign(model="Sound", elpd=by_person["elpd"] - 2, reliable=True, high_pareto_k=0),
        by_person.assign(model="Flattered", elpd=-1.0, reliable=False, high_pareto_k=1),
    ]
    models = ["Own", "Worse", "Catalogue", "Sound", "Flattered"]
    evidence = pd.DataFrame({"model": models, "log_evidence": -np.arange(5.0), "reliable": True})
    parts = {"loo_pointwise": pd.concat(rows), "evidence": evidence}
    tables = every_run(parts, {"choice": models}, 1, {*models} - {"Catalogue"})
    difference = tables["loo"].set_index("model")["difference"][models]
    assert difference.tolist() == pytest.approx([0, -6, 0, -12, np.nan], nan_ok=True)
    assert set(tables["prevalence"]["model"]) == {"Catalogue", "Sound"}
    said = " ".join(presentation.verdicts(tables))
    assert "among Own and Worse" in said and "unreliable for 6 participants" in said
    assert len(next(presentation.plates(tables)).figure.axes) == 2
