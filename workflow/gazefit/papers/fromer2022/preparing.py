"""Getting a study's trials, from a table or by simulation, and saying what they are."""

import hashlib
import logging

import numpy as np

from gazefit.files import write_json, write_pickle
from gazefit.layout import Layout
from gazefit.papers.fromer2022.behaviour import TOP_VALUE, Trials
from gazefit.papers.fromer2022.data_config import ValueChoiceData
from gazefit.papers.fromer2022.paths import source_file, trials_file
from gazefit.papers.fromer2022.reading import read_trials
from gazefit.papers.fromer2022.timing import Timing
from gazefit.wording import counted

log = logging.getLogger(__name__)


def prepare(spec: dict) -> tuple[Trials, dict]:
    """The trials, and their `origin`, `checksum` and `notes`."""
    data, timing = ValueChoiceData(**spec["data"]), Timing(**spec["timing"])
    notes: list[str] = []
    if data.simulate:
        from gazefit.papers.fromer2022.replica import simulate_trials

        trials = simulate_trials(data.simulate, timing, spec["seed"])
        origin = "simulated from the model"
        content = b"".join(array.tobytes() for array in vars(trials.behaviour).values())
        checksum = hashlib.sha256(content).hexdigest()
    else:
        trials, notes = read_trials(data, spec["excluded"], timing, modelled=spec["modelled"])
        origin = data.download.url if data.download else ", ".join(f.name for f in data.files())
        checksum = data.checksum()
    notes = [*describe(trials, data), *notes]
    return trials, {"origin": origin, "checksum": checksum, "notes": notes}


def describe(trials: Trials, data: ValueChoiceData) -> list[str]:
    design, behaviour = trials.design, trials.behaviour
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
    if accuracy < 0.5:
        notes.append("That is below chance: check the order of the codes in `data.choices`.")
    if np.ptp(design.value) < 0.75 * TOP_VALUE:
        notes.append(
            "The ratings use only a part of the scale: check that `data.value_scale`, now "
            f"{data.value_scale[0]:g} to {data.value_scale[1]:g}, gives the ends of yours."
        )
    if data.columns and not data.columns.order:
        notes.append(
            "No column gives the order of presentations, so simulations draw it at random."
        )
    return notes


def unseen_note(trials: Trials, dropped: bool) -> str:
    unseen = trials.behaviour.first_share == 1
    return (
        f"The regressions {'exclude' if dropped else 'include'} {counted(unseen.sum(), 'trial')} "
        f"({unseen.mean():.1%}) in which the second item was never shown."
    )


def write_trials(layout: Layout, spec: dict, threads: int) -> None:
    """Job: `spec` holds `data`, `excluded`, `modelled`, `timing` and `seed`."""
    trials, source = prepare(spec)
    log.info("%s", source["notes"][0])
    write_pickle(trials, trials_file(layout))
    write_json(source, source_file(layout))
