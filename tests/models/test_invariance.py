"""Under default settings, the density does not depend on the rewards' units or options' labels."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gazefit.data.config import TrialSettings
from gazefit.data.read import read_trials
from gazefit.inference.coordinates import plain_points
from gazefit.model.catalogue import resolve_model
from gazefit.model.entries import catalogue
from made_up import bound_to, random_point

TABLE = pd.read_csv(Path(__file__).parents[1] / "reference/kfl_ucb.csv").head(300)
WORDS = dict(enumerate(["fig", "apple", "elm", "cedar", "birch", "date"], 1))
CHANGES = {
    "scaled": (TABLE.assign(reward=TABLE["reward"] * 100), list(WORDS)),
    "shifted": (TABLE.assign(reward=TABLE["reward"] - 1000), list(WORDS)),
    "relabelled": (TABLE.assign(choice=TABLE["choice"].map(WORDS)), sorted(WORDS.values())),
}


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    found = {}
    for name, (table, options) in ({"plain": (TABLE, list(WORDS))} | CHANGES).items():
        path = tmp_path_factory.mktemp("trials") / "trials.csv"
        table.to_csv(path, index=False)
        columns = {key: key for key in ("participant", "trial", "choice", "reward")}
        data = {"path": str(path), "columns": columns, "decimal": "."}
        found[name] = read_trials(TrialSettings(data=data, options=options))
    return found


@pytest.mark.parametrize("name", [name for name in catalogue() if not resolve_model(name).needs])
def test_density_is_unchanged(name, versions):
    densities = {}
    for version, trials in versions.items():
        stan = bound_to(name, trials).stan
        group, z = random_point(stan.hierarchy, np.random.default_rng(0))
        if name == "Fixed" and version == "relabelled":  # each option's bias moves with it
            order = np.argsort(list(WORDS.values()))
            group, z = group.reshape(2, -1)[:, order].ravel(), z[:, order]
        densities[version] = stan.plain_density().log_density(plain_points(group[None], z[None])[0])
    if name == "Delta-Prospect":  # gains and losses count from the rewards' own zero
        assert densities.pop("shifted") < densities["plain"] - 1
    assert densities == pytest.approx(dict.fromkeys(densities, densities["plain"]), abs=1e-8)
