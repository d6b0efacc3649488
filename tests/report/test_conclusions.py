import math
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazefit.checks import assessing
from gazefit.inference.sensitivity import NOT_INFORMED
from gazefit.report import statements
from gazefit.report.cautions import warnings
from gazefit.report.checks.headlines import cautions
from gazefit.report.conclusions import conclusions
from gazefit.report.findings.questions import QUESTIONS, pairs
from gazefit.report.findings.ranking import Ranking
from report.made_up import COLUMNS, MadeUp

THREE = {"models": ["KF-SM", "KF-UCB", "WSLS"]}
GAZE = {
    "data": {"path": "trials.csv", "columns": COLUMNS | {"gaze": ["gaze_0", "gaze_1"]}},
    "options": ["A", "B"],
    "models": ["KF-SM", "KF-aSM", "Gaze", "RF-Val", "RF-Null"],
}
EFFECTS = {
    "models": ["By"],
    "define": {
        "By": {"extends": "KF-SM", "parameters": {"inverse_temperature": {"by": ["group"]}}}
    },
}


@pytest.fixture
def said(tmp_path):
    return lambda study, **fits: conclusions(MadeUp(tmp_path, study, **fits).results)


@pytest.fixture
def answered(tmp_path):
    return lambda study, **fits: list(statements.answers(MadeUp(tmp_path, study, **fits).results))


def starting(sentences, words):
    (sentence,) = [sentence for sentence in sentences if sentence.startswith(words)]
    return sentence


def test_a_clear_winner_is_named_and_its_section_has_the_margin(tmp_path):
    results = MadeUp(tmp_path, THREE, evidence={"KF-UCB": (-996, 0.12)}).results
    first, _, trust = conclusions(results)
    best = "For the choices, KF-UCB is the best of 3 models, with strong evidence over KF-SM"
    assert (first, trust) == (f"{best}.", "All 3 fits converged.")
    assert statements.comparison(results, "choice") == (
        f"{best} (log Bayes factor 4.00 ± 0.13). Its probability is 0.982 (0.974 to 0.988, given "
        "the Monte Carlo error)."
    )


def test_answers_about_gaze_are_short(said):
    assert said(GAZE, evidence={"KF-aSM": (-1100, 0.05)})[1] == (
        "Does gaze add to value in predicting choice? No. Does value draw gaze? Yes."
    )


def test_pairs_that_disagree_under_the_same_conditions_are_named(said):
    fits = {"KF-UCB": (-990, 0.1), "KFL-SM": (-995, 0.1), "KFL-UCB": (-1010, 0.1)}
    answer = said({"models": ["KF-SM", *fits]}, evidence=fits)[1]
    assert "the models find a bonus (KF-UCB) and no effect (KFL-UCB)." in answer


def checked(results, scores, **tables):
    """With cross-validation from each model's held-out scores, and any other tables."""
    common = {"family": "choice", "game": "", "p_loo": 0.1, "pareto_k": 0.1, "reliable": True}
    common |= {"held_out": "participant", "observations": 1, "high_pareto_k": 0}
    rows = [
        common | {"model": model, "participant": str(who), "elpd": elpd}
        for model, own in scores.items()
        for who, elpd in enumerate(own)
    ]
    parts = {"loo_pointwise": pd.DataFrame(rows), "evidence": results.tables["evidence"]}
    found = assessing.every_run(parts, {"choice": THREE["models"]}, seed=1)
    tables = {name: pd.DataFrame(table) for name, table in tables.items()}
    return conclusions(replace(results, tables=results.tables | found | tables))


def test_what_counts_against_the_winner_stays_in_the_conclusions(tmp_path):
    first, _, trust = checked(
        MadeUp(tmp_path, THREE).results,
        {"KF-SM": [-20, -21] * 6, "KF-UCB": [-10] * 12},
        predictive={
            "model": ["KF-SM", "KF-UCB"],
            "statistic": "switching",
            "agrees": [False, True],
        },
        skipped={"regression": ["speed"], "reason": "it needs gaze"},
    )
    assert "KF-SM is the best" in first and "Person by person, KF-UCB is the commonest" in first
    assert trust == (
        "All 3 fits converged. As a model of the choices, KF-SM fails to reproduce switching. "
        "Cross-validation prefers KF-UCB to KF-SM. Left out of cross-validation: WSLS. "
        "One regression was not fitted: speed (it needs gaze)."
    )


def test_a_check_that_every_model_passes_is_no_praise_for_the_winner(tmp_path):
    first, _, trust = checked(
        MadeUp(tmp_path, THREE).results,
        {"KF-SM": [-10] * 12, "KF-UCB": [-20, -21] * 6, "WSLS": [-30, -31] * 6},
        predictive={"model": THREE["models"], "statistic": "switching", "agrees": True},
    )
    assert "It is also the commonest" in first
    assert trust.endswith("no fault with KF-SM, nor with any other model.")


def test_a_lead_within_the_error_names_no_winner(said):
    first = said(THREE, evidence={"KF-UCB": (-998, 0.8)})[0]
    assert "no winner can be named" in first
    assert "KF-UCB and KF-SM are within Monte Carlo error" in first


def test_a_third_model_with_a_large_error_prevents_a_winner(said):
    first = said(THREE, evidence={"KF-UCB": (-1002, 0.01), "WSLS": (-1002.5, 0.9)})[0]
    assert "KF-SM and WSLS are within Monte Carlo error" in first


def test_a_sure_but_small_lead_is_not_called_best(said):
    first = said(THREE, evidence={"KF-UCB": (-999.5, 0.01)})[0]
    assert "KF-UCB is narrowly ahead" in first
    assert "best" not in first


@pytest.mark.parametrize(
    "fault",
    [
        {"evidence": {"KF-UCB": (-5, 0.01)}, "unconverged": ["KF-UCB"]},
        {"evidence": {"KF-UCB": (-5, 3.0)}},
    ],
)
def test_a_failed_model_is_never_ranked_however_high_its_evidence(tmp_path, fault):
    results = MadeUp(tmp_path, THREE, **fault).results
    sentences = conclusions(results)
    assert "KF-SM is the best of 2 ranked models" in sentences[0]
    assert "This leaves out KF-UCB" in sentences[0]
    assert "KF-UCB" in sentences[-1]
    assert ("see Warnings for what to do" in sentences[-1]) == ("unconverged" in fault)
    assert "Undecided: KF-UCB and KF-SM could not be weighed" in sentences[1]
    (answer,) = statements.answers(results)
    assert ("HDI" in answer) == ("unconverged" not in fault)
    assert [warning.split()[0] for warning in warnings(results)] == ["KF-UCB"]


def test_the_last_model_standing_is_no_winner(said):
    first = said(THREE, unconverged=["KF-UCB", "WSLS"])[0]
    assert "there is no ranking" in first
    assert "KF-SM" not in first


def test_one_model_has_no_ranking(said):
    assert said({"models": ["WSLS"]})[0].endswith("only WSLS was fitted, so there is no ranking.")


@pytest.mark.parametrize(
    ("log_evidence", "verdict"), [(-900, "Yes"), (-1100, "No"), (-999.5, "Und")]
)
def test_whether_gaze_adds_to_value(answered, log_evidence, verdict):
    fits = {"KF-aSM": (log_evidence, 0.05), "Gaze": (-10, 0.05)}
    sentences = answered(GAZE, evidence=fits, estimates={"effective_gaze_weight": (2.5, 0.5)})
    answer = starting(sentences, f"Does gaze add to value in predicting choice? {verdict}")
    assert "τ(1 − ε), is 2.50 log odds per share (95% HDI 2.00 to 3.00)" in answer
    assert "Gaze" not in answer


@pytest.mark.parametrize(
    ("slope", "verdict"), [(0.3, "Yes."), (-0.3, "is negative."), (0.05, "no clear direction")]
)
def test_value_draws_gaze_only_if_its_slope_is_positive(answered, slope, verdict):
    answer = starting(
        answered(GAZE, estimates={"value_slope": (slope, 0.1)}), "Does value draw gaze?"
    )
    assert verdict in answer
    assert "very strong evidence for RF-Val over RF-Null" in answer


def test_models_that_differ_in_more_than_the_term_are_no_pair(tmp_path):
    study = {"models": ["KF-SM", "KFL-UCB", "KF-UCB-sticky", "KFL-SM", "KFL-UPE", "KF-UCB-drift"]}
    found = pairs(MadeUp(tmp_path, study).results, QUESTIONS[0])
    assert [(pair.full, pair.reduced) for pair in found] == [("KFL-UCB", "KFL-SM")]


def test_effects_are_named_and_weighed_against_the_twin(said):
    estimates = {"group: y - x": (-0.6, 0.2), "group: z - x": (0.1, 0.2), "group: z - y": (0, 1)}
    sentence = starting(said(EFFECTS, estimates=estimates), "In By")
    assert "1 of 3 effects" in sentence
    assert "group: y - x on inverse_temperature, −0.600 (95% HDI −0.800 to −0.400)." in sentence
    assert "very strong evidence for By over By-no-effects" in sentence


def test_no_effect_is_said_so(said):
    nothing = dict.fromkeys(["group: y - x", "group: z - x", "group: z - y"], (0.1, 0.2))
    sentences = said(EFFECTS, estimates=nothing, evidence={"By": (-1022, 0.05)})
    assert "moderate evidence for By-no-effects over By" in starting(sentences, "No effect in By")


def test_effects_of_an_unconverged_fit_are_withheld(said):
    assert "HDI" not in " ".join(said(EFFECTS, unconverged=["By"]))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(st.floats(-8, 0), st.floats(0.01, 0.9), st.floats(-2, 2)), min_size=2, max_size=5
    )
)
def test_errors_of_two_sd_in_every_evidence_cannot_overturn_a_winner(models):
    rows = pd.DataFrame(models, columns=["log_evidence", "mcse", "z"])
    rows = rows.assign(model=list("abcde")[: len(rows)], reliable=True)
    ranking = Ranking(rows)
    moved = (rows["log_evidence"] + rows["z"] * rows["mcse"]).set_axis(rows["model"])
    assert moved.idxmax() in ranking.leaders
    low, high = ranking.probability_range()
    assert low <= math.exp(moved[ranking.leaders[0]]) / moved.map(math.exp).sum() <= high


def test_a_model_with_an_absurd_estimate_is_not_called_the_best(said):
    sentences = said(THREE, evidence={"KF-UCB": (-900, 0.1)}, doubts=["KF-UCB"])
    assert "highest evidence" in sentences[0] and "is the best" not in sentences[0]
    assert sentences[0].endswith("cannot be called the best: its variance is absurd.")
    assert "Undecided: it rests on KF-UCB" in starting(sentences, "Does uncertainty")
    assert "not plausible: initial_variance in KF-UCB." in sentences[-1]


def test_an_untested_bonus_is_called_so(said):
    answer = starting(said(THREE, evidence={"KF-UCB": (-900, 0.1)}), "Does uncertainty")
    assert "in the models fitted" in answer
    assert "not tested against perseveration, nor from other initial values" in answer


@pytest.mark.parametrize(
    ("gains", "bonus_from_any_start", "verdict"),
    [
        ((9, 9), 0.5, "Yes: people seek it."),
        ((9, -4), 0.5, "Undecided: the answer depends"),
        ((9, 0.5), 0.5, "Undecided: the answer depends"),
        ((9, 9), -0.5, "Undecided: the answer depends"),
        ((-4, 9), 0.5, "Undecided: the answer depends"),
        ((-2, 0.9), 0.5, "Undecided: the answer depends"),
        ((0.2, -0.2), 0.5, "Undecided: there is too little"),
        ((-4, -4), 0.5, "No."),
    ],
)
def test_a_bonus_must_survive_other_initial_values(said, gains, bonus_from_any_start, verdict):
    models = [f"Ideal-{rule}-sticky{start}" for start in ("", "-start") for rule in ("SM", "UCB")]
    evidence = dict(
        zip(models, [(-1000 + x, 0.05) for x in (0, gains[0], 0, gains[1])], strict=True)
    )
    estimates = {models[-1]: (bonus_from_any_start, 0.2)}
    sentences = said({"models": models}, evidence=evidence, estimates=estimates)
    answer = starting(sentences, f"Does uncertainty guide choice? {verdict}")
    assert ("The answer survives perseveration" in answer) == ("Undecided" not in verdict)


def test_a_bonus_that_cannot_be_negative_says_nothing_of_avoidance(said):
    assert "avoiding it was not allowed for" in starting(said(THREE), "Does uncertainty")


RECOVERED = {"model": "A", "level": ["unit", "location"], "failed_fits": 0, "simulations": 20}
CALIBRATED = {"model": ["A"], "parameter": "rate", "level": "location", "term": ""}
CALIBRATED |= {"failed_fits": 0, "simulations": 20, "uniform": False}


@pytest.mark.parametrize(
    ("check", "rows", "column", "sound", "faulty", "words"),
    [
        ("calibration", CALIBRATED, "verdict", "passed", "failed", "Calibration of A FAILED"),
        ("parameter_recovery", RECOVERED | {"coverage": 0.95}, "correlation", 0.9, 0.3, "Not all"),
        ("parameter_recovery", RECOVERED | {"correlation": 0.9}, "coverage", 0.95, 0.6, "Not all"),
        (
            "prior_width",
            {"comparison": "choice", "width": [0.5, 1, 2], "reliable": True},
            *("model", "A", list("AAB"), "depends on the priors"),
        ),
        (
            "model_recovery",
            {"generating": ["A"], "selected": "B"},
            *("share", 0.1, 0.4, "does not reliably tell A from B"),
        ),
        (
            "prior_sensitivity",
            {"model": ["A"], "parameter": "rate", "level": "location"},
            *("diagnosis", "", NOT_INFORMED, "do not inform rate in A"),
        ),
    ],
)
def test_a_further_check_is_a_conclusion_only_if_it_finds_a_fault(
    check, rows, column, sound, faulty, words
):
    assert not list(cautions({check: pd.DataFrame(rows | {column: sound})}))
    (sentence,) = cautions({check: pd.DataFrame(rows | {column: faulty})})
    assert words in sentence
