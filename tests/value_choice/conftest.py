import pytest

from gazefit.config.load import find_study, merged, study_content
from gazefit.papers.fromer2022.config import ValueChoiceStudy
from gazefit.papers.fromer2022.simulation_setup import SimulationSetup
from gazefit.papers.fromer2022.study_trials import study_trials


@pytest.fixture(scope="session")
def study_of():
    """A bundled study with some keys changed."""

    def study(name="fromer2022_study2_simulated", **changes):
        return ValueChoiceStudy(**merged(study_content(find_study(name)), changes))

    return study


@pytest.fixture(scope="session")
def setup_of():
    def setup(study):
        return SimulationSetup(study_trials(study.trial_settings()), study.setup(study.formulas))

    return setup


@pytest.fixture(scope="session")
def twin(study_of, setup_of):
    return setup_of(study_of())


@pytest.fixture(scope="session")
def authors():
    """The authors' parameters for Study 2."""
    return {
        "base_precision": 0,
        "confidence_slope": 0.01487,
        "attention": 0,
        "prior_bias": 1,
        "overconfidence": 1,
        "sample_cost": 0.01743,
    }
