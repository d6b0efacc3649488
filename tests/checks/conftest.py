import pytest
import yaml

from gazefit.tasks import load_study

TRUTH = {"win_stay": {"group": 2, "scale": 0.5}, "lose_shift": {"group": 1, "scale": 0.5}}
DESIGN = {"participants": 6, "trials": 30, "option_means": [2, 1, 0], "truth": {"WSLS": TRUTH}}
SMALL = {
    "data": {"simulate": DESIGN},
    "options": ["A", "B", "C"],
    "reward_variance": 1,
    "engine": "stanli",
    "sampling": {"chains": 2, "target_accept": 0.95},
    "models": ["WSLS", "Stay"],
    "define": {"Stay": {"choice": ["perseveration"]}},
}


@pytest.fixture
def small(tmp_path):
    """Loads a small simulated study, with these keys and these changes to its design."""

    def load(design=None, **changes):
        path = tmp_path / "small.yaml"
        content = SMALL | {"data": {"simulate": DESIGN | (design or {})}} | changes
        path.write_text(yaml.safe_dump(content), encoding="utf-8")
        return load_study(path)

    return load
