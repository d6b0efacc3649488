"""The intermediate files of a study. Given "{model}", they are the rules' patterns."""

from pathlib import Path

from gazefit.layout import Layout


def trials_file(layout: Layout) -> Path:
    return layout.work("trials.pickle")


def beliefs_file(layout: Layout, model: str) -> Path:
    """A choice model's beliefs, for the fixation regressions that name it."""
    return layout.work(f"beliefs/{model}.pickle")


def summary_file(layout: Layout, model: str) -> Path:
    """A dict of one model's tables, by name."""
    return layout.work(f"summaries/{model}.pickle")


def estimates_file(layout: Layout, model: str) -> Path:
    """A model's fit by moment matching."""
    return layout.work(f"models/{model}.json")


def regressions_file(layout: Layout) -> Path:
    """A dict of the regressions' tables, with `skipped` among them."""
    return layout.work("regressions.pickle")


def figures_file(layout: Layout) -> Path:
    """The names of the figures that were drawn."""
    return layout.work("figures.json")


def tables_file(layout: Layout) -> Path:
    """A dict of every table that the figures and the report read."""
    return layout.work("tables.pickle")
