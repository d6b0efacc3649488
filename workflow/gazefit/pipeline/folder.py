"""One study's results folder as a run finds it: what is current, and clearing away the rest."""

import logging
import os
import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from gazefit.errors import GazefitError
from gazefit.files import write_text
from gazefit.layout import Layout
from gazefit.pipeline.owner import changes_hands, owner_file, record_owner
from gazefit.pipeline.receipts import Receipt, checksum, in_the_way, read_receipts, run_file
from gazefit.pipeline.recognise import has_run_before, recognised_files

log = logging.getLogger(__name__)

LOCK_SECONDS = 10  # a run that was just stopped takes a moment to let go


@dataclass(frozen=True)
class Step:
    """A job that the run's targets need. Paths are relative to the study's folder."""

    name: str
    inputs: Sequence[str]
    outputs: Sequence[str]
    """What Snakemake deletes before the job: its declared outputs and its log."""
    will_run: bool


class StudyFolder:
    def __init__(self, layout: Layout, study: Path) -> None:
        self.layout, self._study = layout, study
        self._changes_hands = changes_hands(layout, study)
        self._receipts = read_receipts(layout)
        self._checksum = cache(lambda name: checksum(layout.folder / name))
        self._lock = FileLock(layout.receipts / "lock", timeout=LOCK_SECONDS)
        self._restore_dates()

    def is_current(self, name: str, fingerprint: str) -> bool:
        receipt = self._receipts.get(name)
        return (
            receipt is not None
            and receipt.finished
            and receipt.fingerprint == fingerprint
            and all(self._checksum(path) == then for path, then in receipt.inputs.items())
            and all(self._is_intact(receipt, path) for path in receipt.files)
        )

    def begin(self, steps: Sequence[Step]) -> None:
        """Take the folder until this process ends, and withdraw all that is out of date."""
        self._take_lock()
        outdated = self._outdated(steps)
        claimed = bool(self._receipts) or owner_file(self.layout).exists()
        if self._receipts:
            leaving = {
                self.layout.folder / path
                for receipt in outdated
                for path in receipt.files
                if self._is_intact(receipt, path)
            }
        else:
            leaving = set(recognised_files(self.layout))
            claimed = claimed or bool(leaving) or has_run_before(self.layout)
        for step in (step for step in steps if step.will_run):
            earlier = self._receipts[step.name].files if step.name in self._receipts else ()
            for name in (*step.outputs, *earlier):
                path = self.layout.folder / name
                spare = path in leaving or (claimed and self.layout.is_scratch(name))
                if path.exists() and not spare:
                    raise in_the_way(path)

        write_text(uuid.uuid4().hex, run_file(self.layout))
        if self._changes_hands or not self._receipts:
            self._set_aside(leaving)
        for path in leaving:
            path.unlink(missing_ok=True)
        for receipt in outdated:
            receipt.path(self.layout).unlink()
        record_owner(self.layout, self._study)

    def stop_jobs(self) -> None:
        """Each job watches this file, on whatever machine it runs."""
        run_file(self.layout).unlink(missing_ok=True)

    def _take_lock(self) -> None:
        with suppress(Timeout):
            self._lock.acquire()
        if not self._lock.is_locked or read_receipts(self.layout) != self._receipts:
            raise GazefitError(
                f"Another run is writing to {self.layout.folder.absolute()}. Wait for it, or "
                "choose another results folder."
            )

    def _is_intact(self, receipt: Receipt, path: str) -> bool:
        return self._checksum(path) == receipt.files[path]["checksum"]

    def _outdated(self, steps: Sequence[Step]) -> list[Receipt]:
        """Of jobs that will run again, jobs that the study has lost, and all that used them."""
        names = {step.name for step in steps if step.will_run}
        if any(self.layout.report.name in step.outputs for step in steps):
            names |= self._unwanted(steps)
        while True:
            outdated = [receipt for name, receipt in self._receipts.items() if name in names]
            files = {path for receipt in outdated for path in receipt.files}
            users = {name for name, r in self._receipts.items() if not files.isdisjoint(r.inputs)}
            if users <= names:
                return outdated
            names |= users

    def _unwanted(self, steps: Sequence[Step]) -> set[str]:
        """Jobs that the study's report does not rest on. A check's own report is left to fall
        with its inputs."""
        planned = {step.name for step in steps}
        others = {
            name: receipt
            for name, receipt in self._receipts.items()
            if name not in planned
            and not any(Path(path).name == self.layout.report.name for path in receipt.files)
        }
        needed = {path for step in steps for path in step.inputs}
        while wanted := [name for name, r in others.items() if not needed.isdisjoint(r.files)]:
            needed = {path for name in wanted for path in others.pop(name).inputs}
        return set(others)

    def _set_aside(self, paths: Iterable[Path]) -> None:
        """Results that may be another study's are moved, not deleted."""
        folder = self.layout.folder
        names = [path.relative_to(folder).as_posix() for path in paths]
        results = [name for name in names if not self.layout.is_scratch(name)]
        if not results:
            return
        aside = next(p for n in count(1) if not (p := folder / f"earlier-{n}").exists())
        for name in results:
            (aside / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).rename(aside / name)
        log.warning("The results that were here before have been moved to %s.", aside.absolute())

    def _restore_dates(self) -> None:
        """Copying a folder can date inputs after their results, and Snakemake would then refit."""
        folder, receipts = self.layout.folder, self._receipts.values()

        def dates(paths: Iterable[str]) -> list[int]:
            return [(folder / p).stat().st_mtime_ns for p in paths if (folder / p).exists()]

        if all(
            max(dates(r.inputs), default=0) <= min(dates(r.files), default=float("inf"))
            for r in receipts
        ):
            return
        for receipt in receipts:
            for path, entry in receipt.files.items():
                if self._is_intact(receipt, path):
                    with suppress(OSError):
                        os.utime(folder / path, ns=(entry["modified"], entry["modified"]))
