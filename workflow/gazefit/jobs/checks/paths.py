"""The files of the checks. Given "{model}" and the like, they are the rules' patterns."""

from pathlib import Path

from gazefit.layout import Layout


def model_file(layout: Layout, model: str) -> Path:
    """One model's part of the checks of every run."""
    return layout.work(f"checks/models/{model}.pickle")


def refits_file(layout: Layout, experiment: str, generating: str, model: str, batch: str) -> Path:
    """One model's fits to a batch of simulated data sets."""
    return layout.work(f"checks/refits/{experiment}/{generating}/{model}/{batch}.pickle")


def widened_file(layout: Layout, width: str, model: str) -> Path:
    """The attributes of a fit under priors of another width."""
    return layout.work(f"checks/widened/{width}/{model}.pickle")


def later_file(layout: Layout, model: str) -> Path:
    """One model's scores on each participant's later trials."""
    return layout.work(f"checks/later/{model}.pickle")


def check_file(layout: Layout, check: str) -> Path:
    """A dict of one check's tables, by name."""
    return layout.work(f"checks/{check}.pickle")


def own_layout(layout: Layout, check: str) -> Layout:
    """Where a check that is run as a target writes its own report, tables and figures."""
    return Layout(layout.folder / "checks" / check)
