"""Chains that pause and go on, and what a fit does when they fall short."""

from contextlib import contextmanager
from dataclasses import astuple, replace

import numpy as np
import pytest
import xarray as xr
from scipy.signal import lfilter
from scipy.stats import gamma

from gazefit.config.base import Inference
from gazefit.engine.draws import Draws, Run
from gazefit.engine.nuts import nutpie_chains
from gazefit.engine.program import Program
from gazefit.errors import GazefitError
from gazefit.inference.coordinates import PILOTS
from gazefit.inference.fit import MOST_DRAWS, SAMPLERS, fit_program

NORMAL = "parameters { vector[2] x; } model { target += normal_lpdf(x | 3, 2); }"


def program_of(code, folder):
    (folder / "program.stan").write_text(code)
    return Program(folder / "program.stan", "stanli")


def test_draws_depend_on_neither_pauses_nor_threads(tmp_path):
    program = program_of(NORMAL, tmp_path)
    with nutpie_chains(program, {}, Run(3, 100, 3000, 0.8, seed=1, threads=1)) as chains:
        at_once = chains(3000)
    with nutpie_chains(program, {}, Run(3, 100, 10, 0.8, 1, 2, spare_draws=50_000)) as chains:
        for length in (10, 500, 3000):
            for found, expected in zip(astuple(chains(length)), astuple(at_once), strict=True):
                np.testing.assert_array_equal(found, expected[:, :length])
    assert at_once.points.mean() == pytest.approx(3, abs=0.1)
    assert at_once.points.std() == pytest.approx(2, abs=0.1)
    assert abs(np.corrcoef(at_once.points[..., 0])[np.triu_indices(3, 1)]).max() < 0.1


def test_long_steps_for_a_normal_posterior_are_right_for_a_skewed_one(tmp_path):
    program = program_of("parameters { real<lower=0> x; } model { x ~ gamma(3, 1); }", tmp_path)
    with nutpie_chains(program, {}, Run(4, 100, 5000, 0.8, seed=1, near_normal=True)) as chains:
        found = np.exp(chains(5000).points)
    shares = [0.05, 0.25, 0.5, 0.75, 0.95]
    assert gamma(3).cdf(np.quantile(found, shares)) == pytest.approx(shares, abs=0.015)


def test_a_program_that_cannot_start_is_an_error(tmp_path):
    program = program_of("parameters { real x; } model { target += log(-1 - x * x); }", tmp_path)
    with (
        pytest.raises(GazefitError, match=r"Sampling program\.stan failed"),
        nutpie_chains(program, {}, Run(2, 20, 20, 0.8, seed=1)) as chains,
    ):
        chains(20)


def scripted_fit(
    tmp_path,
    monkeypatch,
    memory=0.0,
    offset=0.0,
    diverges=None,
    retries=2,
    steps=7,
    inertia=0,
    **more,
):
    """A fit of autoregressive chains, and the runs and lengths that it asked for."""
    asked = []

    @contextmanager
    def scripted(program, data, run):
        shape = (run.chains, run.draws + run.spare_draws)
        noise = np.random.default_rng(0).normal(size=(shape[1], shape[0], 2)).swapaxes(0, 1)
        points = lfilter([1], [1, -memory], noise, axis=1)
        points[0] += offset
        diverging = np.zeros(shape, bool)
        if diverges is not None:
            diverging[0, diverges(run)] = True

        def first(length):
            asked.append((run, length))
            zeros = np.zeros((run.chains, length))
            energy = lfilter([1], [1, -inertia], noise[:, :length, 0], axis=1)
            return Draws(points[:, :length], zeros, diverging[:, :length], zeros + steps, energy)

        yield first

    def label(variables):
        return xr.Dataset({"x": (("chain", "draw", "i"), variables["x"])})

    monkeypatch.setitem(SAMPLERS, "nutpie", scripted)
    settings = Inference(sampling={"retries": retries, "draws": 1000})
    return fit_program(program_of(NORMAL, tmp_path), {}, settings, "x", label, **more), asked


def test_slow_chains_go_on_without_starting_again(tmp_path, monkeypatch):
    fit, _ = scripted_fit(tmp_path, monkeypatch, memory=0.9)
    assert fit.diagnostics.converged and fit.diagnostics.attempts == 1
    assert 1000 < fit.run.draws == fit.posterior.sizes["draw"] <= MOST_DRAWS * 1000


def test_what_was_redrawn_is_kept_when_chains_go_on(tmp_path, monkeypatch):
    def first_time_only(fit):
        if fit.draws.length == 1000:
            return replace(fit.draws, log_density=fit.draws.log_density + 1)

    plain, _ = scripted_fit(tmp_path, monkeypatch, memory=0.9)
    fit, _ = scripted_fit(tmp_path, monkeypatch, memory=0.9, redraw=first_time_only)
    assert fit.draws.length > 1000 and np.array_equal(fit.draws.points, plain.draws.points)
    changed = fit.draws.log_density != plain.draws.log_density
    assert changed[:, :1000].all() and not changed[:, 1000:].any()


def test_without_retries_they_do_not(tmp_path, monkeypatch):
    fit, asked = scripted_fit(tmp_path, monkeypatch, memory=0.9, retries=0)
    assert not fit.diagnostics.converged and [length for _, length in asked] == [1000]


def test_a_stuck_chain_gets_one_more_try_and_never_passes(tmp_path, monkeypatch):
    fit, _ = scripted_fit(tmp_path, monkeypatch, offset=3, retries=4)
    assert not fit.diagnostics.converged
    assert (fit.diagnostics.attempts, fit.run.draws) == (2, 1000)


def test_a_low_e_bfmi_fails_the_fit(tmp_path, monkeypatch):
    """That of an autoregressive energy is 2 (1 - inertia)."""
    fit, _ = scripted_fit(tmp_path, monkeypatch, inertia=0.9, retries=0)
    assert fit.diagnostics.min_e_bfmi == pytest.approx(0.2, abs=0.05)
    assert [problem.split()[0] for problem in fit.diagnostics.problems] == ["E-BFMI"]


def test_trajectories_that_are_cut_short_get_a_deeper_tree(tmp_path, monkeypatch):
    fit, _ = scripted_fit(tmp_path, monkeypatch, steps=1023, retries=0)
    assert fit.diagnostics.problems == ["100% of transitions hit the tree depth"]
    fit, _ = scripted_fit(tmp_path, monkeypatch, steps=1023)
    assert fit.diagnostics.converged and fit.run.max_depth == 11


def test_a_divergence_in_the_last_pilot_shrinks_the_first_steps(tmp_path, monkeypatch):
    def diverges(run):
        return [5] if run.target_accept < 0.9 else []

    pilots = {"pilots": PILOTS, "refine": lambda data, _: data}
    fit, _ = scripted_fit(tmp_path, monkeypatch, diverges=diverges, **pilots)
    assert fit.diagnostics.converged and fit.diagnostics.attempts == 1


@pytest.mark.parametrize(("steps", "wanted"), [(7, [True, False]), (31, [False, False])])
def test_long_steps_need_an_easy_pilot_and_get_one_attempt(tmp_path, monkeypatch, steps, wanted):
    pilots = {"pilots": PILOTS, "refine": lambda data, _: data}
    _, asked = scripted_fit(tmp_path, monkeypatch, offset=3, steps=steps, **pilots)
    runs = list(dict.fromkeys(run for run, _ in asked))[len(PILOTS) :]
    assert [run.near_normal for run in runs] == wanted


def test_a_divergence_ends_the_run_early_and_shrinks_the_steps(tmp_path, monkeypatch):
    fit, asked = scripted_fit(
        tmp_path, monkeypatch, diverges=lambda run: [300] if run.target_accept < 0.9 else []
    )
    assert fit.diagnostics.converged and fit.run.target_accept > 0.95
    assert [length for _, length in asked] == [250, 500, 250, 500, 1000]


@pytest.mark.parametrize(("memory", "draw"), [(0, 0), (0, 999), (0.9, 1100)])
def test_one_divergence_anywhere_fails_the_fit(tmp_path, monkeypatch, memory, draw):
    fit, _ = scripted_fit(tmp_path, monkeypatch, memory, diverges=lambda run: [draw])
    assert not fit.diagnostics.converged and fit.diagnostics.divergences == 1
