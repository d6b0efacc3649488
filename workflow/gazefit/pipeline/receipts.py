"""What each job wrote into a study's folder, and from what.

Receipts alone decide whether a result is current, and whether a file is ours to replace.
"""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from gazefit.errors import GazefitError
from gazefit.files import read_json, write_json
from gazefit.layout import Layout
from gazefit.reading.config import file_checksum


@dataclass
class Receipt:
    """Paths are relative to the study's folder."""

    name: str
    fingerprint: str
    """Of the job's settings and code."""
    inputs: dict[str, str | None]
    """Each input's checksum when the job began."""
    files: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Each written file's `checksum` and `modified` time, and a table's `text_columns`."""
    finished: bool = False

    def path(self, layout: Layout) -> Path:
        return layout.receipts / f"job-{self.name}.json"

    def save(self, layout: Layout) -> None:
        write_json(asdict(self), self.path(layout))


def read_receipts(layout: Layout) -> dict[str, Receipt]:
    receipts = {}
    for path in sorted(layout.receipts.glob("job-*.json")):
        try:
            receipt = Receipt(**read_json(path))
        except FileNotFoundError:  # a run has just withdrawn it
            continue
        except ValueError, TypeError:
            raise GazefitError(
                f"{path} is damaged. Delete the folder {layout.receipts}, and run the study again."
            ) from None
        receipts[receipt.name] = receipt
    return receipts


def checksum(path: Path) -> str | None:
    """None if there is no such file."""
    return file_checksum(path) if path.is_file() else None


def run_file(layout: Layout) -> Path:
    """Names the one run whose jobs may write to the folder."""
    return layout.receipts / "run"


def current_run(layout: Layout) -> str | None:
    try:
        return run_file(layout).read_text(encoding="utf-8")
    except FileNotFoundError:
        return None


def in_the_way(path: Path) -> GazefitError:
    return GazefitError(
        f"{path.absolute()} is in the way of a result: gazefit did not write it, or it has been "
        "changed since. Move or delete it, or choose another results folder."
    )


class Recorder:
    """Keeps a running job's receipt, and stops it from overwriting what is not ours."""

    def __init__(self, layout: Layout, name: str, fingerprint: str, inputs: list[str]) -> None:
        self._layout, self._run = layout, current_run(layout)
        self._receipt = Receipt(name, fingerprint, {p: checksum(layout.folder / p) for p in inputs})

    def is_superseded(self) -> bool:
        return self._run is None or current_run(self._layout) != self._run

    def record(self, scratch: Path, path: Path, notes: dict[str, Any]) -> None:
        """Called just before `scratch` becomes `path`, so that no kill leaves a file unrecorded."""
        folder, path = self._layout.folder.absolute(), path.absolute()
        if not path.is_relative_to(folder) or path.is_relative_to(self._layout.receipts.absolute()):
            return
        name = path.relative_to(folder).as_posix()
        if path.exists() and not self._layout.is_scratch(name):
            written = [
                r.files[name] for r in read_receipts(self._layout).values() if name in r.files
            ]
            if checksum(path) not in [entry["checksum"] for entry in written]:
                raise in_the_way(path)
        entry = {"checksum": checksum(scratch), "modified": scratch.stat().st_mtime_ns}
        self._receipt.files[name] = entry | notes
        self._save()

    def finish(self) -> None:
        self._receipt.finished = True
        self._save()

    def _save(self) -> None:
        if self.is_superseded():
            raise GazefitError("The run that started this job has ended. Run the study again.")
        self._receipt.save(self._layout)
