"""KFL-UCB on the reference data, against values computed outside the project."""

import numpy as np
import pytest

import gazefit
from gazefit.engine.program import Program
from gazefit.inference.store import open_tree, save_tree
from gazefit.model.bound import bind
from made_up import needs_cmdstan
from small_study import REFERENCE, write_study

# From 100,000 draws; the evidence was confirmed by nested importance sampling.
LOG_EVIDENCE = -3001.06
MEANS = {"location": [1.112, 2.222, -0.373, -0.168], "scale": [0.734, 0.643, 0.378, 0.556]}
SDS = {"location": [0.412, 0.444, 0.093, 0.317], "scale": [0.479, 0.366, 0.088, 0.217]}


def reference_model(seed=1):
    study = gazefit.load(REFERENCE / "kfl_ucb.yaml")
    model, settings = study._model("Reference")
    return bind(model, study._trials, settings).stan, settings.model_copy(update={"seed": seed})


def test_the_density_is_the_textbook_programs():
    stan, _ = reference_model()
    trials = gazefit.load(REFERENCE / "kfl_ucb.yaml")._trials
    data = {
        **{"G": 36, "T": 60, "K": 6},
        "choice": trials.choice.reshape(36, 60) + 1,
        "reward": trials.rewards[trials.chosen].reshape(36, 60),
        "noise": trials.reward_variance[::60],
    }
    textbook = Program(REFERENCE / "textbook_kfl_ucb.stan", "stanli").bind(data)
    point = np.random.default_rng(0).normal(0, 0.5, textbook.size)
    plain = np.concatenate([point[:4], np.exp(point[4:8]), point[8:]])
    ours = stan.plain_density().log_density(plain) + point[4:8].sum()
    assert ours == pytest.approx(textbook.log_density(point), abs=1e-8)


def test_posterior_and_evidence(tmp_path):
    save_tree(
        gazefit.fit(gazefit.load(REFERENCE / "kfl_ucb.yaml"), "Reference"), tmp_path / "fit.nc"
    )
    fit = open_tree(tmp_path / "fit.nc")
    assert fit.attrs["converged"] and fit.attrs["mcse"] <= 0.15
    assert fit.attrs["log_evidence"] == pytest.approx(LOG_EVIDENCE, abs=0.3)
    for level, expected in MEANS.items():
        found = fit["posterior"][level].mean(["chain", "draw"])
        assert (abs(found - expected) / SDS[level] < 0.2).all()


@pytest.mark.slow
def test_the_reported_error_is_the_spread_over_seeds():
    found = []
    for seed in range(1, 11):
        stan, settings = reference_model(seed)
        found.append(stan.evidence(stan.fit(settings, "Reference", threads=2), seed))
    estimates = [evidence.log_evidence for evidence in found]
    spread, reported = np.std(estimates, ddof=1), np.mean([evidence.mcse for evidence in found])
    print(f"mean {np.mean(estimates):.3f}, spread {spread:.3f}, reported error {reported:.3f}")
    assert 1 / 1.5 < spread / reported < 1.5


@pytest.mark.slow
@needs_cmdstan
def test_both_samplers_agree(tmp_path):
    fits = []
    for sampler in ("nutpie", "cmdstan"):
        study = gazefit.load(write_study(tmp_path, sampler=sampler))
        fit = gazefit.fit(study, "Delta-SM")
        fits.append(
            (fit.attrs, gazefit.summarise(study, fit)["parameters"].query("level != 'group'"))
        )
    (ours, our_table), (theirs, their_table) = fits
    assert ours["converged"] and theirs["converged"]
    assert (abs(our_table["mean"] - their_table["mean"]) < 0.2 * their_table["sd"]).all()
    error = np.hypot(ours["mcse"], theirs["mcse"])
    assert ours["log_evidence"] == pytest.approx(theirs["log_evidence"], abs=4 * error)
