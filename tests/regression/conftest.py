import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def simulate():
    """Makes a shuffled table with an outcome of each family, from known coefficients."""

    def table(sizes, group_sd, seed=0):
        rng = np.random.default_rng(seed)
        group = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        a, b = rng.normal([[0.5], [-1]], 1, (2, len(group)))
        effects = rng.normal(0, group_sd, (len(sizes), 2))[group]
        mean = 0.5 + 0.8 * a - 0.3 * b + effects[:, 0] + effects[:, 1] * a
        return pd.DataFrame(
            {
                "gaussian": 100 + 20 * rng.normal(mean),
                "bernoulli": rng.logistic(mean) > 0,
                "a": a,
                "b": b,
                "g": [f"p{index:02}" for index in group],
            }
        )

    return table
