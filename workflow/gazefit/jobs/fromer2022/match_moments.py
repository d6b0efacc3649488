"""Job: give one model its parameters."""

import logging
from dataclasses import asdict, replace

from gazefit.files import read_json, read_pickle, write_json
from gazefit.jobs.paths import estimates_file, trials_file
from gazefit.layout import Layout
from gazefit.papers.fromer2022.moment_matching import Fit, fit, problem_for
from gazefit.papers.fromer2022.simulation_setup import SimulationSetup
from gazefit.papers.fromer2022.variants import Variant

log = logging.getLogger(__name__)


def load_fit(layout: Layout, name: str) -> Fit:
    return Fit(**read_json(estimates_file(layout, name)))


def estimate(layout: Layout, spec: dict, threads: int) -> None:
    """Job: `spec` is that of a `SimulationSetup`, with the model's `name` and `variant`."""
    name, variant = spec["name"], Variant(**spec["variant"])
    donors = {donor: load_fit(layout, donor) for donor in variant.donors}
    setup = SimulationSetup(read_pickle(trials_file(layout)), spec, threads)
    found = fit(problem_for(setup, name, variant, donors))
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
