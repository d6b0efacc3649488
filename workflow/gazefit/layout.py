"""The files of one study's results folder. Rules and jobs both take their paths from here."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Layout:
    folder: Path

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def figures(self) -> Path:
        return self.folder / "figures"

    @property
    def receipts(self) -> Path:
        """Which job wrote each file, and from what: see pipeline/receipts.py."""
        return self.folder / "receipts"

    @staticmethod
    def is_scratch(name: str) -> bool:
        """Whether this path within the folder is an intermediate file or a log."""
        return name.startswith(("work/", "logs/"))

    def fit(self, model: str) -> Path:
        return self.folder / "fits" / f"{model}.nc"

    def program(self, model: str) -> Path:
        return self.folder / "stan" / f"{model}.stan"

    def table(self, name: str) -> Path:
        return self.folder / "tables" / f"{name}.csv"

    def log(self, name: str) -> Path:
        return self.folder / "logs" / f"{name}.log"

    def work(self, name: str) -> Path:
        """An intermediate file: not part of the documented results, and safe to delete."""
        return self.folder / "work" / name
