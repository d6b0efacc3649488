"""The job that gives one model its parameters."""

import logging
from dataclasses import asdict, replace

from gazefit.files import read_json, read_pickle, write_json
from gazefit.layout import Layout
from gazefit.papers.fromer2022.fitting import Fit, Problem, fit
from gazefit.papers.fromer2022.paths import estimates_file, trials_file
from gazefit.papers.fromer2022.setting import Setting
from gazefit.papers.fromer2022.variants import Variant

log = logging.getLogger(__name__)


def problem_for(setting: Setting, name: str, variant: Variant, donors: dict[str, Fit]) -> Problem:
    given = {}
    for parameter, entry in variant.parameters.items():
        if entry.same_as:
            given[parameter] = donors[entry.same_as].parameters[parameter]
        elif entry.fixed is not None:
            given[parameter] = entry.fixed
    matched = {name: setting.statistics.regressions[name] for name in variant.match}
    return Problem(
        setting.simulator(name, variant),
        replace(setting.statistics, regressions=matched),
        setting.trials.behaviour,
        setting.counts,
        given,
        setting.repeats,
    )


def load_fit(layout: Layout, name: str) -> Fit:
    return Fit(**read_json(estimates_file(layout, name)))


def estimate(layout: Layout, spec: dict, threads: int) -> None:
    """Job: `spec` is that of a `Setting`, with the model's `name` and `variant`."""
    name, variant = spec["name"], Variant(**spec["variant"])
    donors = {donor: load_fit(layout, donor) for donor in variant.donors}
    setting = Setting(read_pickle(trials_file(layout)), spec, threads)
    found = fit(problem_for(setting, name, variant, donors))
    inherited = [
        f"it takes values from {donor}, which has not converged"
        for donor, source in donors.items()
        if source.problems
    ]
    found = replace(found, problems=[*found.problems, *inherited])
    if found.problems:
        log.warning("NOT CONVERGED: %s.", "; ".join(found.problems))
    elif found.loss is not None:
        log.info("Converged with a loss of %.3g.", found.loss)
    write_json(asdict(found), estimates_file(layout, name))
