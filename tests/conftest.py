import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("GAZEFIT_DATA")
    if not folder:
        pytest.skip("GAZEFIT_DATA does not name a folder with the public data sets")
    return Path(folder).absolute()
