"""The benchmarks' textbook programs have the posteriors of the models they are timed against."""

from pathlib import Path

import numpy as np
import pytest

from gazefit.engine.program import Program
from gazefit.inference.coordinates import plain_points


@pytest.mark.parametrize("name", ["KF-UCB-drift", "KFL-aUCB", "RF-Val-Unc", "AF-uPE"])
def test_the_density_is_gazefits(name, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from benchmarks.baselines import PROGRAMS, textbook_data, textbook_points
    from benchmarks.cases import Shape, simulated_case, true_group

    case = simulated_case(name, Shape(participants=3, trials=8, options=4)).using(engine="stanli")
    assert case.trials.gaze is None or (case.trials.gaze == 0).any()
    stan = case.bind()
    ours = stan.plain_density()
    textbook = Program(PROGRAMS[name], "stanli").bind(textbook_data(case))

    rng = np.random.default_rng(0)
    true_location, _ = np.split(true_group(case.model, stan.hierarchy), 2)
    for _ in range(4):
        location = rng.normal(true_location, 0.3)
        scale, z = rng.uniform(0.1, 0.4, len(location)), rng.normal(size=(3, len(location)))
        plain = plain_points(np.append(location, scale)[None], z[None])[0]
        expected = ours.log_density(plain) + np.log(scale).sum()
        assert np.isfinite(expected)
        found = textbook.log_density(textbook_points(location, scale, z))
        assert found == pytest.approx(expected, abs=1e-7)
