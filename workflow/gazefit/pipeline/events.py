"""How Snakemake and its jobs tell `gazefit run` what they are doing.

Each process appends its log records to a file of its own, which works from a cluster's nodes too.
A record may carry `extra={"progress": {...}}`; board.py says what the keys mean.
"""

import json
import logging
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FOLDER_VARIABLE = "GAZEFIT_EVENTS"

Event = dict[str, Any]


class _AsEvent(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        event = {"time": record.created, "level": record.levelno, "module": record.name}
        event |= {"message": record.getMessage(), **getattr(record, "progress", {})}
        return json.dumps(event)


def send_events(source: str) -> None:
    """Pass on all that the package logs in this process, if a `gazefit run` is listening."""
    folder = os.environ.get(FOLDER_VARIABLE)
    if folder and Path(folder).is_dir():
        handler = logging.FileHandler(Path(folder) / source, encoding="utf-8")
        handler.setFormatter(_AsEvent())
        logging.getLogger("gazefit").addHandler(handler)
        logging.getLogger("gazefit").setLevel(logging.DEBUG)


class EventReader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: Counter[str] = Counter()

    def new_events(self) -> list[tuple[str, Event]]:
        """Each with its source, oldest first."""
        return sorted(self._unread(), key=lambda pair: pair[1]["time"])

    def _unread(self) -> Iterator[tuple[str, Event]]:
        for path in self._folder.iterdir():
            if path.stat().st_size > self._read[path.name]:
                with path.open("rb") as file:
                    file.seek(self._read[path.name])
                    *whole, _unfinished = file.read().split(b"\n")
                for line in whole:
                    self._read[path.name] += len(line) + 1
                    yield path.name, json.loads(line)
