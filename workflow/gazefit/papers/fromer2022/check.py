"""`gazefit check` for a value-choice study."""

from gazefit.papers.fromer2022.config import ValueChoiceStudy
from gazefit.papers.fromer2022.presentation import timing_warnings
from gazefit.papers.fromer2022.simulation_setup import SimulationSetup
from gazefit.papers.fromer2022.study_trials import study_trials, unseen_note
from gazefit.study.check import check_on
from gazefit.wording import counted, listing


def check(study: ValueChoiceStudy) -> str:
    """Read the data, build every regression's design, and say what would be fitted."""
    trials = study_trials(study.trial_settings())
    lines = [check_on(trials, study.modelled)] if study.modelled else []
    if not study.follows_paper:
        return lines[0]
    setup = SimulationSetup(trials, study.setup(study.formulas))
    lines = lines or [f"Data: {study.data.origin}", *trials.notes, *study.not_fitted]
    lines.append(unseen_note(trials, study.exclude.second_item_unseen))
    lines += [f"Warning: {warning}" for warning in timing_warnings(study, trials)]
    for name, pooled in setup.statistics.regressions.items():
        lines.append(f"Regression {name}: {counted(len(pooled.terms), 'term')}.")
    for name, variant in study.variants.items():
        targets = listing(["accuracy", "median response time", *variant.match])
        fitted = f"fits {listing(variant.free)} to {targets}" if variant.free else "fits nothing"
        lines.append(f"Model {name} {fitted}.")
    lines.append(f"Each trial is simulated {counted(setup.repeats, 'time')}.")
    return "\n".join(lines)
