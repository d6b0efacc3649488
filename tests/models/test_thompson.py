"""The Thompson-sampling choice probability, against adaptive quadrature and published values."""

import subprocess

import numpy as np
import pandas as pd
import pytest
import stanli
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import erfcx, log_ndtr

from gazefit.bundle import STAN
from gazefit.engine.program import Program, stanli_mir
from gazefit.engine.source import program_text
from gazefit.engine.toolchain import find_toolchain
from made_up import needs_cmdstan

PROGRAM = """
functions {
  #include responses/thompson.stanfunctions
}
data {
  int views;
  int places;
  int choices;
  array[places, choices] int offer;
  array[places] vector[choices] filled;
}
parameters {
  vector[views] utility;
  vector[views] log_spread;
}
model {
  target += sum(thompson_scores(utility, exp(log_spread), offer, filled));
}
"""

# Utilities and spreads, with the chosen option first.
TAILS = [
    ([0, 60], [1, 1]),
    ([0, 1e4], [1e-4, 1]),
    ([0, 60, 0], [1, 1, 1]),
    ([0, 40, 41, 39], [1, 1, 2, 0.5]),
    ([0, 29.9, 30.1, -5], [1, 1, 1, 1]),
    ([0, 1000, 900, 1100], [1, 2, 3, 4]),
    ([0, *[200] * 7], [1] * 8),
    ([0, 40, 0], [1, 1e-4, 1]),
    ([0, 40, 50], [1e-4, 1, 1]),
    ([0, 4e5, 1], [1e4, 1e-4, 1]),
    ([0, 1, 2], [1e-4, 1e-4, 1e4]),
    ([60, 0, 1], [1, 1, 1e-4]),
]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("thompson") / "thompson.stan"
    path.write_text(PROGRAM, encoding="utf-8")
    return Program(path, "stanli")


@pytest.fixture(scope="module")
def scores():
    code = f"functions {{\n{program_text(STAN / 'responses/thompson.stanfunctions')}\n}}"
    function = stanli.Function("thompson_scores", mir=stanli_mir(code, "Thompson sampling"))

    def call(utility, spread, offers):
        views = {"utility": np.array(utility, float), "spread": np.array(spread, float)}
        return np.asarray(function(**views, **layout(offers)))

    return call


def layout(offers):
    """`offer` and `filled`, from each choice's list of views with the chosen one first."""
    places = range(max(map(len, offers)))
    return {
        "offer": np.array([[o[k if k < len(o) else 0] + 1 for o in offers] for k in places]),
        "filled": np.array([[float(k < len(o)) for o in offers] for k in places]),
    }


def bind(program, views, offers):
    data = layout(offers)
    return program.bind(
        data | {"views": views, "places": len(data["offer"]), "choices": len(offers)}
    )


def each_chosen(options):
    return [np.roll(np.arange(options), -k) for k in range(options)]


def exact(utility, spread):
    """The log probability that the first option's sample is the largest."""
    utility, spread = np.array(utility, float), np.array(spread, float)
    lead, steepness = (utility[0] - utility[1:]) / spread[1:], spread[0] / spread[1:]

    def log_integrand(z):
        return log_ndtr(lead + steepness * z).sum() - (z**2 + np.log(2 * np.pi)) / 2

    def slope(z):
        return steepness @ (np.sqrt(2 / np.pi) / erfcx(-(lead + steepness * z) / np.sqrt(2))) - z

    peak = brentq(slope, -1, 1e9, maxiter=500)
    top = log_integrand(peak)
    rises = ((np.array([[-6], [0], [6]]) - lead) / steepness - peak).ravel()
    breaks = [*rises[abs(rises) < 8], -0.1, -0.01, 0, 0.01, 0.1]
    area, _ = quad(
        lambda z: np.exp(log_integrand(peak + z) - top),
        -8,
        8,
        points=np.unique(np.round(breaks, 10)),
        epsabs=0,
        epsrel=1e-6,
        limit=200,
    )
    return top + np.log(area)


def tolerance(spread):
    return 1e-4 if max(spread) <= 15.001 * min(spread) else 1e-2


@st.composite
def options(draw):
    """The utilities and spreads of 2 to 8 options."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    count = draw(st.integers(2, 8))
    ratio = draw(st.sampled_from([1, 3, 15, 100, 1e4]))
    spread = draw(st.sampled_from([1e-4, 1])) * ratio ** rng.uniform(-0.3, 1.3, count).clip(0, 1)
    return draw(st.sampled_from([1, 0, 0.3, 3, 30])) * spread * rng.normal(size=count), spread


@settings(max_examples=40)
@given(options(), st.randoms(use_true_random=False))
def test_ragged_offers_match_quadrature(scores, views, random):
    utility, spread = views
    count = len(utility)
    offers = [random.sample(range(count), k) for k in (count, random.randint(2, count), 2)]
    for offer, score in zip(offers, scores(utility, spread, offers), strict=True):
        expected = exact(utility[offer], spread[offer])
        assert score == pytest.approx(expected, abs=tolerance(spread[offer]))


@settings(max_examples=40)
@given(options())
def test_probabilities_sum_to_one(scores, views):
    utility, spread = views
    found = scores(utility, spread, each_chosen(len(utility)))
    assert (found <= 0).all()
    assert np.exp(found).sum() == pytest.approx(1, abs=tolerance(spread))


@pytest.mark.parametrize("places", [1, 2, 4])
def test_a_lone_option_is_certain(program, scores, places):
    offers = [[2], range(places)]
    assert scores([1, 2, 3, 4], [1, 2, 1, 2], offers)[0] == 0
    _, gradient = bind(program, 5, [[4], range(places)]).gradient(np.linspace(-1, 1, 10))
    assert gradient[4] == gradient[9] == 0


def test_two_places_have_the_closed_form(scores):
    lead = np.r_[-1e3, np.linspace(-50, 10, 121)]
    offers = [[k + 1, 0] for k in range(len(lead))]
    found = scores(np.r_[0, 5 * lead], [3] + [4] * len(lead), offers)
    np.testing.assert_allclose(found, log_ndtr(lead), rtol=1e-8, atol=1e-14)


@pytest.mark.parametrize(("utility", "spread"), TAILS)
def test_tails_are_accurate_and_have_a_gradient(program, utility, spread):
    density = bind(program, len(utility), [range(len(utility))])
    score, gradient = density.gradient(np.r_[utility, np.log(spread)])
    assert score <= 0
    assert score == pytest.approx(exact(utility, spread), abs=tolerance(spread))
    assert np.isfinite(gradient).all()
    step = 1e-3 * np.hypot(spread[0], spread[1]) * np.eye(len(utility))[0]
    slope = (exact(utility + step, spread) - exact(utility - step, spread)) / (2 * step[0])
    assert gradient[0] == pytest.approx(slope, rel=1e-2, abs=1e-4)


def test_the_most_uneven_spreads_stay_finite_thousands_of_deviations_behind(program):
    rng = np.random.default_rng(1)
    spread = rng.choice([1e-4, 1, 1e4], 2000)
    density = bind(program, 2000, np.arange(2000).reshape(-1, 4))
    total, gradient = density.gradient(np.r_[rng.normal(0, 1e8, 2000), np.log(spread)])
    assert np.isfinite(np.r_[total, gradient]).all()


@pytest.mark.parametrize("count", [2, 4, 6])
@pytest.mark.parametrize(("distance", "unevenness"), [(0, 0), (1, 0.5), (2, 2), (40, 0.5)])
def test_the_gradient_matches_differences(program, count, distance, unevenness):
    """No distance and no unevenness is the tie with which every game starts."""
    density = bind(program, count, [*each_chosen(count)[1:], [1, 0]])
    point = np.repeat([distance, unevenness], count) * np.random.default_rng(1).normal(
        size=2 * count
    )
    differences = [
        (density.log_density(point + step) - density.log_density(point - step)) / 2e-6
        for step in 1e-6 * np.eye(2 * count)
    ]
    np.testing.assert_allclose(density.gradient(point)[1], differences, rtol=1e-5, atol=1e-4)


@pytest.mark.parametrize(
    ("initial_variance", "noise", "published"), [(1000, 16, 121.6625), (20000, 320, 278.1139)]
)
def test_speekenbrinks_published_likelihoods(
    scores, public_data, initial_variance, noise, published
):
    """Participant 4, with equal innovation and reward variances."""
    trials = pd.read_csv(public_data / "speekenbrink2015/Speekenbrink_Konstantinidis_2015.csv")
    value, variance = np.zeros(4), np.full(4, float(initial_variance))
    utility, spread, offers = [], [], []
    for trial in trials[trials.id2 == 4].itertuples():
        deck = trial.deck - 1
        offers.append(len(utility) + each_chosen(4)[deck])
        utility.extend(value)
        spread.extend(np.sqrt(variance))
        variance += noise
        gain = variance[deck] / (variance[deck] + noise)
        value[deck] += gain * (trial.payoff - value[deck])
        variance[deck] *= 1 - gain
    assert -scores(utility, spread, offers).sum() == pytest.approx(published, abs=2e-3)


@needs_cmdstan
def test_stanc_keeps_the_fast_memory_layout(program, tmp_path):
    options = ["--O1", "--debug-mem-patterns", f"--include-paths={STAN}", f"--o={tmp_path}/out.hpp"]
    command = [find_toolchain().cmdstan / "bin/stanc", *options, program.path]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "utility: SoA" in listing
    assert [line for line in listing.splitlines() if line.endswith("AoS")] == []
