"""Models as they are written in YAML."""

from functools import cache
from typing import Literal, get_args

from gazefit.bundle import CONFIG
from gazefit.config.base import Section
from gazefit.config.parameters import Parameter, ParameterEntry
from gazefit.config.yaml_files import read_yaml, validated
from gazefit.errors import suggest

Predicted = Literal["choice", "relative_fixation", "absolute_fixation"]
Family = Literal[Predicted, "choice_and_time", "choice_and_viewing"]
"""What is observed. A model's response and the data decide between the three that hold choices."""
FAMILIES = get_args(Family)
TIMED_CATALOGUE, TIMED_PARAMETERS = CONFIG / "timed_models.yaml", CONFIG / "timed_parameters.yaml"
CATALOGUE, DEFAULT_PARAMETERS = CONFIG / "models.yaml", CONFIG / "parameters.yaml"
CATALOGUES = (CATALOGUE, DEFAULT_PARAMETERS, TIMED_CATALOGUE, TIMED_PARAMETERS)


class ModelEntry(Section):
    """A model. Keys that are left out come from the model that it extends."""

    extends: str | None = None
    """The model to start from."""
    description: str | None = None
    """One line for the report."""
    citation: str | None = None
    """Where the model comes from."""
    family: Predicted | None = None
    """What is predicted: choices (the default), shares of gaze, or gaze on the outcome."""
    learning: str | None = None
    """`kalman`, `kalman_surprise`, `k2`, `delta`, `decay` or `none`."""
    choice: list[str] | None = None
    """Terms of the utility: `value`, `uncertainty`, `perseveration`, `gaze`, `win_stay`,
    `lose_shift`, `option_bias`."""
    state: dict[str, str] | None = None
    """What is tracked for each option, with its value at the start of a game."""
    learn: list[str] | None = None
    """Equations that run in order, for each option whose reward was seen."""
    every_trial: list[str] | None = None
    """Equations that run in order after `learn`, for all options, in missed trials too."""
    utility: str | None = None
    """Each option's utility, from the state before the trial. It replaces inherited `choice`
    terms, and adds to the model's own."""
    response: str | None = None
    """How utilities become a choice: `softmax` (the default), `thompson` or `probit`; or a
    choice and its time: `diffusion`, `race`, `sampling` or `flat_sampling`."""
    spread: str | None = None
    """For `thompson`, the standard deviation of an option's sample; by default `sqrt(variance)`."""
    process: dict[str, str] | None = None
    """For a response with a time, equations in place of its defaults, such as that of `noise`."""
    correlate: list[str] | None = None
    """Parameters whose differences between participants are correlated. One of the names may be a
    column with a score for each participant."""
    beliefs: str | None = None
    """For a fixation regression, the choice model whose beliefs it uses. By default KFL-UCB if the
    study lists it, and otherwise Ideal-SM-sticky."""
    predictors: list[str] | None = None
    """For a fixation regression: `value` and `uncertainty`; for gaze on the outcome also
    `prediction_error` and `unsigned_error`."""
    controls: list[str] | None = None
    """For gaze on the outcome: columns with an effect on its location, if the data have them."""
    stan: str | None = None
    """Your own Stan program of the choices, relative to the study file."""
    parameters: dict[str, ParameterEntry] = {}
    """Links and priors: of new parameters, or changes to the defaults. Any model of choices may
    add `lapse: {}`."""


@cache
def catalogue() -> dict[str, ModelEntry]:
    return {
        name: validated(ModelEntry, entry, file, name)
        for file in (CATALOGUE, TIMED_CATALOGUE)
        for name, entry in read_yaml(file).items()
    }


@cache
def default_parameters(timed: bool = False) -> dict[str, Parameter]:
    """The names of the `timed` responses' parameters mean nothing to other models."""
    return {
        name: validated(Parameter, {"name": name, **entry}, file, name)
        for file in (DEFAULT_PARAMETERS, TIMED_PARAMETERS)[: 1 + timed]
        for name, entry in read_yaml(file).items()
    }


def lineage_of(name: str, defined: dict[str, ModelEntry]) -> list[ModelEntry]:
    """The model's entry and its ancestors'. A study's entry may extend the one that it shadows."""
    lineage: list[ModelEntry] = []
    known, wanted = catalogue() | defined, name
    while True:
        if wanted not in known:
            raise ValueError(f"there is no model '{wanted}'. {suggest(wanted, known)}")
        entry = known[wanted]
        if any(entry is earlier for earlier in lineage):
            raise ValueError(f"model '{wanted}' extends itself")
        lineage.append(entry)
        if entry.extends is None:
            return lineage
        if entry.extends == wanted and wanted in catalogue():
            known = known | {wanted: catalogue()[wanted]}
        wanted = entry.extends
