"""Job: simulate the trials, and read them like a lab's own."""

from gazefit.bandit.jobs.prepare import keep
from gazefit.bandit.replica import simulated_trials
from gazefit.layout import Layout


def simulate(layout: Layout, spec: dict, threads: int) -> None:
    keep(simulated_trials(spec, layout.folder.absolute() / "data"), layout)
