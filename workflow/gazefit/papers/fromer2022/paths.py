"""The intermediate files of a value-choice study."""

from pathlib import Path

from gazefit.layout import Layout


def trials_file(layout: Layout) -> Path:
    return layout.work("trials.pickle")


def source_file(layout: Layout) -> Path:
    """Where the trials came from, and what was left out."""
    return layout.work("source.json")


def estimates_file(layout: Layout, model: str) -> Path:
    return layout.work(f"models/{model}.json")
