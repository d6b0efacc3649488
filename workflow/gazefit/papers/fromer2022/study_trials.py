"""Getting a study's trials, from a table or by simulation, and saying what they are."""

from dataclasses import replace

import numpy as np

from gazefit.data.timing import Timing
from gazefit.data.trials import TOP_RATING, Trials
from gazefit.data.value_choices import read_value_choices
from gazefit.papers.fromer2022.applicability import check_applicable, check_limit
from gazefit.papers.fromer2022.behaviour import Behaviour, Design
from gazefit.papers.fromer2022.data_config import Replica, ValueChoiceData
from gazefit.seeds import derive_seed
from gazefit.wording import counted


def study_trials(spec: dict) -> Trials:
    """`spec` is a study's `trial_settings()`."""
    if "design" in spec:
        from gazefit.study.simulating_rated import simulate_rated

        return simulate_rated(spec, derive_seed(spec["settings"]["seed"], "simulate"))
    data, timing = ValueChoiceData(**spec["data"]), Timing(**spec["timing"])
    if isinstance(data.simulate, Replica):
        from gazefit.papers.fromer2022.replica import simulate_trials

        trials, strays = simulate_trials(data.simulate, timing, spec["seed"]), []
    else:
        assert data.columns is not None
        trials, table = read_value_choices(data, spec["excluded"], timing, spec["paper"])
        trials, column = replace(trials, deadline=spec["deadline"]), data.columns.response_time
        if not spec["paper"]:
            assert trials.response_time is not None
            late = (
                check_limit(table, column, trials.response_time, timing) if trials.deadline else []
            )
            return replace(trials, notes=(*trials.notes, *late, *_doubts(trials, data)))
        strays = check_applicable(trials, table, column, timing, modelled=spec["modelled"])
    return replace(trials, notes=(*describe(trials, data), *trials.notes, *strays))


def describe(trials: Trials, data: ValueChoiceData) -> list[str]:
    design, behaviour = Design.of(trials), Behaviour.of(trials)
    lead = design.value[:, 0] - design.value[:, 1]
    accuracy = np.mean((behaviour.chose_first[:, 0] == (lead > 0))[lead != 0])
    confidence = "was not rated, and is taken as" if not data.has_confidence else "has a mean of"
    notes = [
        f"{counted(len(design.starts), 'participant')} made {counted(len(design), 'choice')}"
        f"{', all simulated' if data.is_simulated else ''}.",
        f"On a scale from 0 to 10, ratings run from {design.value.min():.3g} to "
        f"{design.value.max():.3g}, with a mean of {design.value.mean():.2f}. On a scale from 1 "
        f"to 5, confidence {confidence} {design.confidence.mean():.3f}.",
        f"Where the ratings differ, the better item was chosen in {accuracy:.1%} of trials. The "
        f"median response time is {np.median(behaviour.response_time):.2f} s.",
    ]
    notes += _doubts(trials, data)
    if data.columns and not data.columns.order:
        notes.append(
            "No column gives the order of presentations, so simulations draw it at random."
        )
    return notes


def _doubts(trials: Trials, data: ValueChoiceData) -> list[str]:
    assert trials.ratings is not None
    notes, lead = [], trials.ratings[trials.chosen] - trials.ratings.mean(1)
    if np.sign(lead).sum() < 0:
        notes.append(
            "Choices of the better item are below chance: check the order of the codes in "
            "`data.choices`."
        )
    if np.ptp(trials.ratings) < 0.75 * TOP_RATING:
        notes.append(
            "The ratings use only a part of the scale: check that `data.value_scale`, now "
            f"{data.value_scale[0]:g} to {data.value_scale[1]:g}, gives the ends of yours."
        )
    return notes


def unseen_note(trials: Trials, dropped: bool) -> str:
    unseen = Behaviour.of(trials).first_share == 1
    return (
        f"The regressions {'exclude' if dropped else 'include'} {counted(unseen.sum(), 'trial')} "
        f"({unseen.mean():.1%}) in which the second item was never shown."
    )
