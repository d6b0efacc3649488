"""The hierarchical regressions of the authors' data against lme4's fits of the same formulas."""

from pathlib import Path

import pandas as pd
import pytest

from gazefit.config.base import Inference, Sampling
from gazefit.layout import Layout
from gazefit.regression.fit import fit_regression
from gazefit.regression.results import coefficient_table

LME4 = pd.read_csv(Path(__file__).with_name("fromer_regressions.csv"))


@pytest.mark.parametrize(
    ("name", "regression", "draws"),
    [
        ("fromer2022_study1", "choice", 1000),
        ("fromer2022_study1", "log_rt", 1000),
        ("fromer2022_study2", "choice_bias", 1000),
        ("fromer2022_study2", "log_rt", 1000),
        pytest.param("fromer2022_study2", "choice", 1000, marks=pytest.mark.slow),
        # Its confidence_bias is 0.18 SEs from lme4's, so the mean must be precise.
        pytest.param("fromer2022_study2", "log_rt_bias", 8000, marks=pytest.mark.slow),
    ],
)
def test_coefficients_agree_with_lme4_and_the_paper(
    name, regression, draws, public_data, study_of, setup_of, tmp_path
):
    study = study_of(name)
    formula, frame = study.formulas[regression], setup_of(study).frame
    settings = Inference(engine="stanli", sampling=Sampling(draws=draws))
    tree = fit_regression(regression, formula, frame, settings, Layout(tmp_path), simulated=False)
    ours = coefficient_table([tree]).set_index("term")
    theirs = LME4[(LME4["study"] == name) & (LME4["regression"] == regression)].set_index("term")
    assert sorted(ours.index) == sorted(theirs.index)
    assert ours["converged"].all()
    distance = (ours["mean"] - theirs["lme4_estimate"]).abs() / theirs["lme4_se"]
    ratio = ours["sd"] / theirs["lme4_se"]
    print(f"within {distance.max():.2f} SEs; SD / SE from {ratio.min():.2f} to {ratio.max():.2f}")
    assert distance.max() < 0.2
    # lme4 takes the group SDs as known, so its errors are somewhat smaller.
    assert ratio.between(0.9, 1.25).all()
    for term, printed in study.published.coefficients[regression].items():
        assert ours["hdi_low"][term] < printed < ours["hdi_high"][term], term
