"""A user's table: typed access to its columns, and errors that point at the cell."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from gazefit.errors import GazefitError
from gazefit.reading.labels import column_key, find_column, label_key, text_key
from gazefit.reading.numbers import could_be_thousands, matches, parse_numbers, uses_mark
from gazefit.wording import counted, listing

MISSING = ["", ".", "na", "nan", "n/a", "#n/a", "<na>", "null"]
_MISSING_NUMBER = [*MISSING, "none"]  # as a label, "none" may well be a condition

_NEEDED = "a value is needed here. Leave out rows that are not trials with `keep`."
_NEARLY_A_NUMBER = r"\W?\d+(\W\d+)?\W?"  # as in (2.5) or 40%
_NEVER_A_NUMBER = r"0\d+|(?s).*[a-df-zA-DF-Z].*"  # TRUE and FALSE name conditions too


@dataclass(frozen=True)
class Table:
    """Columns are looked up whatever their case and spacing. Rows keep the files' order."""

    cells: pd.DataFrame
    """Trimmed text, as written; NaN where a file lacks the column."""
    files: tuple[Path, ...]
    file_index: NDArray[np.int64]
    row_number: NDArray[np.int64]
    """Each row's number in its file, as a spreadsheet shows it."""
    decimal: str | None = None
    semicolons: bool = False
    row_noun: str = "row"
    notes: tuple[str, ...] = ()
    """Sentences on whatever in the files was not read as data."""
    marks: dict[str, str] = field(default_factory=dict)
    """The decimal marks of columns that did not come from these files."""
    added: tuple[str, ...] = ()
    """Columns that are not in the files, such as parts of their names and computed ones."""

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def name(self) -> str:
        others = len(self.files) - 1
        return f"{self.files[0]}" + (f" (with {counted(others, 'other file')})" if others else "")

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def has(self, column: str) -> bool:
        return column_key(column) in map(column_key, self.columns)

    def find(self, column: str) -> str:
        """The column's name as the file spells it."""
        if column not in self.cells:
            column = find_column(column, self.columns, self.name)
        if len(self.files) > 1 and self.cells[column].hasnans:
            lacking = np.unique(self.file_index[self.cells[column].isna()])
            files = listing((self.files[file] for file in lacking), 3)
            raise GazefitError(f"The column '{column}' is in the other files, but not in {files}.")
        return column

    def filled(self, column: str) -> Table:
        """A table in which this column is empty, and no error, in the files that lack it."""
        if not self.cells[column].hasnans:
            return self
        cells = self.cells.copy(deep=False)
        cells[column] = cells[column].fillna("")
        return replace(self, cells=cells)

    def take(self, rows: ArrayLike) -> Table:
        """The rows picked by a mask or by positions. Errors still name their place in the file."""
        picked = np.arange(len(self))[np.asarray(rows)]
        return replace(
            self,
            cells=self.cells.take(picked).reset_index(drop=True),
            file_index=self.file_index[picked],
            row_number=self.row_number[picked],
        )

    def place(self, rows: ArrayLike) -> str:
        """As in "a.csv, rows 3 and 9", for a mask."""
        picked = np.flatnonzero(rows)
        files = np.unique(self.file_index[picked])
        places = []
        for file in files[:2]:
            numbers = np.unique(self.row_number[picked[self.file_index[picked] == file]])
            noun = self.row_noun + "s" * (len(numbers) > 1)
            places.append(f"{self.files[file]}, {noun} {listing(numbers, 5)}")
        if len(files) > 2:
            places.append(f"rows of {counted(len(files) - 2, 'other file')}")
        return "; ".join(places)

    def refuse(self, rows: ArrayLike, column: str | None, problem: str) -> None:
        """Raise if the mask marks any row: "FILE, row 3, column 'c' ('text'): PROBLEM"."""
        rows = np.asarray(rows)
        if not rows.any():
            return
        place = self.place(rows)
        if column is not None:
            column = self.find(column)
            found = listing(self.cells[column][rows].unique(), 3, quote=True)
            place += f", column '{column}' ({found})"
        raise GazefitError(f"{place}: {problem}")

    def text(self, column: str, required: bool = False) -> pd.Series:
        """Text, with NaN for missing cells unless they are refused."""
        codes, distinct = self._distinct(column, MISSING)
        if required:
            self.refuse(np.array(distinct.is_null())[codes], column, _NEEDED)
        return pd.Series(pd.array(distinct.take(codes), dtype="str"))

    def labels(self, column: str, required: bool = True) -> pd.Series:
        """IDs, which by default every row must have. 007 stays 007; a float column's 7.0 is 7."""
        codes, distinct = pd.factorize(self.text(column, required), use_na_sentinel=False)
        distinct = distinct.str.replace(r"^(-?\d+)[.,]0{1,2}$", r"\1", regex=True)
        return pd.Series(distinct.take(codes))

    def numbers(self, column: str, required: bool = False) -> NDArray[np.float64]:
        """Finite floats, with NaN for missing cells unless they are refused."""
        codes, distinct = self._distinct(column, _MISSING_NUMBER)
        decimal = self._decimal_mark(column, codes, distinct)
        values = parse_numbers(distinct, decimal)
        unread = np.isnan(values) & np.array(distinct.is_valid())
        self.refuse(
            unread[codes],
            column,
            f"a number is needed here, with '{decimal}' as its decimal mark"
            + ("." if required else ", or an empty cell or NA if it is missing."),
        )
        self.refuse(np.isinf(values)[codes], column, "numbers must be finite.")
        if required:
            self.refuse(np.isnan(values)[codes], column, "a number is needed here.")
        return values[codes]

    def positions(self, column: str, known: Sequence[str]) -> NDArray[np.int64]:
        """Each cell's position in `known`, or -1. Case, and 1 against 1.0, do not matter."""
        codes, distinct = pd.factorize(self.cells[self.find(column)])
        position = {label_key(label): index for index, label in enumerate(known)}
        exact = {text_key(label): index for index, label in enumerate(known)}
        found = [exact.get(text_key(c), position.get(label_key(c), -1)) for c in distinct]
        return np.array(found, np.int64)[codes]

    def typed(self, as_text: Sequence[str] = ()) -> pd.DataFrame:
        """Every column: floats where all cells are numbers, else text. IDs like 007 stay text."""
        kept = {self.find(column) for column in as_text}
        full = replace(self, cells=self.cells.fillna("")) if len(self.files) > 1 else self
        return pd.DataFrame(
            {c: full.labels(c) if c in kept else full._numbers_or_text(c) for c in self.columns}
        )

    def _numbers_or_text(self, column: str) -> pd.Series:
        _, distinct = self._distinct(column, _MISSING_NUMBER)
        if not matches(distinct, _NEVER_A_NUMBER).any():
            try:
                return pd.Series(self.numbers(column))
            except GazefitError:
                pass
        return self.text(column)

    def _distinct(self, column: str, missing: list[str]) -> tuple[NDArray[np.intp], pa.Array]:
        """Each row's position among the column's distinct cells, and those, null where missing."""
        cells = pa.chunked_array(pa.array(self.cells[self.find(column)].array))
        encoded = cells.combine_chunks().dictionary_encode()
        distinct = encoded.dictionary
        is_missing = pc.is_in(pc.utf8_lower(distinct), pa.array(missing, distinct.type))
        return encoded.indices.to_numpy(), pc.if_else(is_missing, None, distinct)

    @cached_property
    def _marks_in_use(self) -> list[str]:
        sample = self.cells.iloc[:: len(self) // 2000 + 1].drop(columns=list(self.marks))
        texts = [pa.array(cells) for _, cells in sample.items()]
        return [mark for mark in ".," if any(uses_mark(text, mark) for text in texts)]

    def decimal_mark(self, column: str) -> str:
        return self._decimal_mark(column, *self._distinct(column, _MISSING_NUMBER))

    def _decimal_mark(self, column: str, codes: NDArray[np.intp], distinct: pa.Array) -> str:
        """Settled by the column's own numbers, else by the table's, else by the user."""
        if mark := self.marks.get(self.find(column), self.decimal):
            return mark
        for mark in ".,":
            if uses_mark(distinct, mark):
                return mark
        points, commas = (could_be_thousands(distinct, mark) for mark in ".,")
        if commas.any() and not points.any() and self.semicolons and self._marks_in_use == [","]:
            return ","
        if points.any() and (self._marks_in_use or ["," if self.semicolons else "."]) != ["."]:
            commas = commas | points
        self.refuse(
            commas[codes],
            column,
            'the mark could set off decimals or thousands. Write `decimal: ","` or '
            '`decimal: "."` beside `path` to say which mark is the decimal one.',
        )
        return "."


def doubtful_columns(typed: pd.DataFrame) -> list[str]:
    """Notes on text columns that would mislead as predictors, because of a slip in a cell."""
    notes = []
    for column, cells in typed.select_dtypes(exclude="number").items():
        counts = Counter(cells.dropna().tolist())
        words = [label for label in counts if not re.fullmatch(r"[+-]?[\d.,]+", label)]
        spellings = Counter(label.lower() for label in counts)
        alike = [label for label in counts if spellings[label.lower()] > 1]
        few = sum(counts[word] for word in words) <= counts.total() / 2
        if words and (few or all(re.fullmatch(_NEARLY_A_NUMBER, word) for word in words)):
            odd = listing(sorted(words), 3, quote=True)
            notes.append(f"The column '{column}' is read as text, because it holds {odd}.")
        elif alike:
            odd = listing(sorted(alike, key=lambda text: (text.lower(), text)), 4, quote=True)
            notes.append(f"In the column '{column}', letter case sets apart {odd}.")
    return notes
