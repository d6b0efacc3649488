"""The benchmarks' textbook programs have the posteriors of the models they are timed against."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gazefit.engine.program import Program
from gazefit.inference.coordinates import plain_points


@pytest.fixture(autouse=True)
def benchmarks_on_the_path(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])


@pytest.mark.parametrize("name", ["KF-UCB-drift", "KFL-aUCB", "RF-Val-Unc", "AF-uPE"])
def test_the_density_is_gazefits_on_simulated_cases(name):
    from benchmarks.cases import Shape, simulated_case, true_group

    case = simulated_case(name, Shape(participants=3, trials=8, options=4))
    assert case.trials.gaze is None or (case.trials.gaze == 0).any()
    assert_same_density(case, np.split(true_group(case.model, case.bind().hierarchy), 2)[0])


@pytest.mark.parametrize(
    ("name", "typical"),
    [
        ("Delta-SM", [0, 0.5]),
        ("Delta-Counterfactual", [0, 0.5, -1]),
        ("Delta-DDM", [0, -1, 0, 0, -2]),
    ],
)
def test_the_density_is_gazefits_on_tables(name, typical, tmp_path):
    from benchmarks.cases import table_case

    rng = np.random.default_rng(1)
    levels = {"participant": range(3), "game": range(2), "trial": range(6)}
    table = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    table["choice"], table["reward"] = rng.integers(1, 3, 36), rng.normal(3, 2, 36)
    table["response_time"] = np.where(table.index == 7, 0, rng.uniform(0.3, 3, 36))
    table.to_csv(tmp_path / "trials.csv", index=False)
    data = {"path": str(tmp_path / "trials.csv"), "columns": {name: name for name in table}}
    assert_same_density(table_case(name, data), typical)


def assert_same_density(case, typical):
    from benchmarks.baselines import PROGRAMS, textbook_data, textbook_points

    stan = case.using(engine="stanli").bind()
    ours = stan.plain_density()
    textbook = Program(PROGRAMS[case.model.name], "stanli").bind(textbook_data(case))
    rng, shape = np.random.default_rng(0), stan.hierarchy.z_shape
    for _ in range(4):
        location = rng.normal(typical, 0.3)
        scale, z = rng.uniform(0.1, 0.4, shape[1]), rng.normal(size=shape)
        plain = plain_points(np.append(location, scale)[None], z[None])[0]
        expected = ours.log_density(plain) + np.log(scale).sum()
        assert np.isfinite(expected)
        found = textbook.log_density(textbook_points(location, scale, z))
        assert found == pytest.approx(expected, abs=1e-3 if case.model.is_timed else 1e-7)
