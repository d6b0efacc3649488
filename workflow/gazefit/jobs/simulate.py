"""Job: simulate the trials, and read them like a lab's own."""

from gazefit.jobs.prepare import keep
from gazefit.layout import Layout
from gazefit.study.simulating import simulated_trials


def simulate(layout: Layout, spec: dict, threads: int) -> None:
    keep(simulated_trials(spec, layout.folder.absolute() / "data"), layout)
