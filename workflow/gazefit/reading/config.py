"""Where a study's tables are, and how to read those that are ambiguous."""

import glob
import hashlib
import os
import re
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self
from unicodedata import normalize

from pydantic import AfterValidator, Field, field_validator, model_validator

from gazefit.config.base import Section
from gazefit.config.expressions import parse_expression
from gazefit.errors import GazefitError
from gazefit.reading.limits import check_bytes
from gazefit.wording import listing

_WILDCARD = re.compile(r"(\*|\{\w+\})")


def data_folder() -> Path:
    return Path(os.environ.get("GAZEFIT_DATA") or "data/downloads").absolute()


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _matching_files(pattern: str) -> dict[Path, dict[str, str]]:
    """The files that a path names, each with the text that its `{name}` parts stand for."""
    path = Path(pattern)
    if path.is_file():
        return {path: {}}
    if path.is_dir():
        raise GazefitError(f"{path} is a folder. To read its tables, write {path / '*.csv'}.")
    # Folders that exist are taken literally, whatever characters their names hold.
    root = next(folder for folder in path.parents if folder.is_dir())
    parts = _WILDCARD.split(path.relative_to(root).as_posix())
    search = "".join("*" if odd % 2 else glob.escape(part) for odd, part in enumerate(parts))
    capture = "".join("([^/]*)" if odd % 2 else re.escape(part) for odd, part in enumerate(parts))
    found = {}
    for file in sorted(root.glob(re.sub(r"\*+", "*", search))):
        match = re.fullmatch(capture, file.relative_to(root).as_posix())
        # Hidden files and Excel's lock files lie beside tables, and are none themselves.
        if match and file.is_file() and not file.name.startswith((".", "~$")):
            captured = zip(parts[1::2], match.groups(), strict=True)
            found[file] = {
                name[1:-1]: normalize("NFC", text) for name, text in captured if name != "*"
            }
    if not found:
        raise GazefitError(f"There is no file {path}. Paths start from the study file's folder.")
    return found


def _checked(text: str) -> str:
    return parse_expression(text, allow_text=True).text


Formula = Annotated[str, AfterValidator(_checked)]


class Download(Section):
    """A public file, fetched once."""

    url: str = Field(pattern=r"^https?://")
    """Its address."""
    sha256: str = Field(pattern=r"^[0-9a-fA-F]{64}$")
    """Its checksum. Any other content is refused."""
    to: str
    """Where it is kept, under `$GAZEFIT_DATA` (by default `data/downloads`)."""

    @field_validator("to")
    @classmethod
    def _stays_in_the_data_folder(cls, to: str) -> str:
        path = PurePosixPath(to)
        if path.is_absolute() or ".." in path.parts or not path.name:
            raise ValueError(f"'{to}' must name a file inside the data folder, as in study/a.csv")
        return to

    @property
    def file(self) -> Path:
        return data_folder() / self.to


class TableSource(Section):
    """One table, in one file or several."""

    path: str | list[str] | None = None
    """A table (text, Excel, JSON, Parquet, SPSS, Stata, MATLAB or R), or a list of them, relative
    to the study file. `*` matches any text; so does `{name}`, which also puts that text in a column
    called `name`, as in `raw/sub-{participant}.csv`."""
    download: Download | None = None
    """A public file, instead of `path`."""
    sheet: str | None = None
    """The name of the sheet, or of the R data frame, where a file has several."""
    encoding: str = "utf-8"
    """Of a text file without a byte-order mark, such as `windows-1252`."""
    separator: str | None = Field(default=None, min_length=1, max_length=1)
    """Between the cells of a text file. By default the comma, semicolon, tab, bar or space."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. Needed only where numbers such as 1,234 could be read both ways."""
    header: bool = True
    """With `false`, no row names the columns, and they are `column_1`, `column_2` and so on."""
    header_row: int | None = Field(default=None, ge=1, le=10_000)
    """The row that names the columns, from 1. By default it is found below any title."""
    keep: Formula | None = None
    """Which rows are data, as in `phase == 'main' and rt > 200`. By default all are."""
    compute: dict[str, Formula] = Field(default={}, max_length=200)
    """Further columns, worked out in order, as in `{net: gain - abs(loss)}`."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if bool(self.path) == bool(self.download):
            raise ValueError("give either `path` or `download`")
        return self

    @model_validator(mode="after")
    def _header_is_there_or_not(self) -> Self:
        if self.header_row and not self.header:
            raise ValueError("give `header_row` or `header: false`, not both")
        return self

    @property
    def _patterns(self) -> list[str]:
        return [self.path] if isinstance(self.path, str) else self.path or []

    def anchored(self, folder: Path) -> Self:
        """A copy whose relative paths start from `folder`."""
        if self.download:
            return self
        paths = [str(folder.absolute() / Path(path).expanduser()) for path in self._patterns]
        return self.model_copy(update={"path": paths[0] if isinstance(self.path, str) else paths})

    def labelled_files(self) -> dict[Path, dict[str, str]]:
        """The table's files, each with the columns that its name supplies."""
        if self.download:
            return {self.download.file: {}}
        found: dict[Path, dict[str, str]] = {}
        for pattern in self._patterns:
            found |= _matching_files(pattern)
        check_bytes(listing(self._patterns, 1), sum(file.stat().st_size for file in found))
        return found

    def sources(self) -> list[TableSource]:
        """This table, and any that come with it."""
        return [self]

    def files(self) -> list[Path]:
        """Every file that is read. A download is listed before it has been fetched."""
        return [file for source in self.sources() for file in source.labelled_files()]

    def checksum(self) -> str:
        """A single file's SHA-256, or one over all files and the labels that their names give."""
        sums = [
            (source.download.sha256.lower() if source.download else file_checksum(file), labels)
            for source in self.sources()
            for file, labels in source.labelled_files().items()
        ]
        if len(sums) == 1 and not sums[0][1]:
            return sums[0][0]
        return hashlib.sha256(repr(sums).encode()).hexdigest()


class Participants(TableSource):
    """A table with one row for each participant, such as questionnaire scores."""

    participant: str | None = None
    """Its column of IDs. By default the one named as in the trials, or BIDS's `participant_id`."""


class DataSource(TableSource):
    """A study's table of trials."""

    simulated: bool = False
    """Marks every figure, table and report as made from simulated data."""
    covariates: dict[str, str] = Field(default={})
    """Further names for your columns, as in `{game_type: my_condition}`: for settings and
    formulas that come from another study, or for a column whose name has spaces."""
    participants: Participants | None = None
    """A table with one row for each participant, whose columns are added to their trials."""

    @property
    def participant_column(self) -> str:
        """Each task's `columns` names it."""
        return self.model_dump(include={"columns"})["columns"]["participant"]

    def anchored(self, folder: Path) -> Self:
        participants = self.participants and self.participants.anchored(folder)
        return super().anchored(folder).model_copy(update={"participants": participants})

    def sources(self) -> list[TableSource]:
        return [self, self.participants] if self.participants else [self]
