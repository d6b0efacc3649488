import pytest
import yaml

from gazefit.files import read_pickle, write_pickle
from gazefit.jobs import beliefs, fit, plan
from gazefit.jobs.checks import assess, model
from gazefit.jobs.checks import plan as check_plan
from gazefit.jobs.checks.paths import check_file
from gazefit.jobs.paths import beliefs_file, trials_file
from gazefit.layout import Layout
from gazefit.study.check import study_trials
from gazefit.study.check_config import EVERY_RUN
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


@pytest.fixture
def checked(tmp_path):
    """Fits a study's models, and gives the tables of the checks of every run."""

    def run(study):
        config, layout = study.config, Layout(tmp_path)
        write_pickle(study_trials(config), trials_file(layout))
        for name, fitted in config.fitted.items():
            job = plan.fit(study, layout, name)
            if fitted.beliefs:
                assert beliefs_file(layout, fitted.beliefs) in job.inputs
                beliefs.infer(layout, plan.beliefs(study, layout, fitted.beliefs).spec, 1)
            fit.fit(layout, job.spec, 1)
            model.check(layout, {"model": name}, 1)
        assess.assess(layout, check_plan.assess(study, layout, EVERY_RUN).spec, 1)
        return read_pickle(check_file(layout, EVERY_RUN))

    return run
