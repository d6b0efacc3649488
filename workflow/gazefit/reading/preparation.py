"""`keep` and `compute`: which rows are data, and columns worked out from others."""

import ast
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.config.expressions import Expression, parse_expression
from gazefit.errors import GazefitError, suggest
from gazefit.reading.columns import Table
from gazefit.reading.evaluation import (
    as_name,
    column_named,
    is_label,
    labels,
    number_text,
    numbers,
    outcomes,
)
from gazefit.reading.labels import text_key
from gazefit.wording import counted, listing


def prepared(table: Table, compute: dict[str, str], keep: str | None) -> Table:
    """Columns are computed after `keep` unless it needs them, so other rows may hold anything."""
    formulas = {name: parse_expression(text, allow_text=True) for name, text in compute.items()}
    if keep is not None:
        condition = parse_expression(keep, allow_text=True)
        for name in _needed_by(condition, formulas):
            table = _with_column(table, name, formulas.pop(name))
        table = _kept(table, condition)
    for name, formula in formulas.items():
        table = _with_column(table, name, formula)
    return table


def _needed_by(condition: Expression, formulas: dict[str, Expression]) -> list[str]:
    wanted, needed = list(condition.names), []
    for name in reversed(formulas):
        if as_name(name).casefold() in {as_name(other).casefold() for other in wanted}:
            needed.append(name)
            wanted += formulas[name].names
    return needed[::-1]


def _kept(table: Table, condition: Expression) -> Table:
    try:
        notes = _absent_labels(table, condition, "keep")
        value = numbers(condition.tree, table)
    except GazefitError as error:
        raise GazefitError(f"In `keep`: {error}") from None
    kept = abs(value) > 0
    if not kept.any():
        raise GazefitError(
            " ".join([f"No row of {table.name} passes `keep: {condition.text}`.", *notes])
        )
    unknown = int(np.isnan(value).sum())
    notes.append(
        f"Kept {kept.sum():,} of {counted(len(table), 'row')}, by `{condition.text}`."
        + (f" Of those left out, {unknown:,} lack a value that it needs." if unknown else "")
    )
    for column in dict.fromkeys(column for column, _ in _sought_labels(table, condition)):
        cells = table.cells[column].fillna("")
        if len(gone := cells[~cells.isin(cells[kept])].value_counts()):
            counts = listing((f"{label[:60]!r} ({count:,})" for label, count in gone.items()), 12)
            notes.append(f"Left out every row whose '{column}' is {counts}.")
    for file in np.setdiff1d(table.file_index, table.file_index[kept])[:20]:
        notes.append(f"No row of {table.files[file].name} was kept.")
    return replace(table.take(kept), notes=(*table.notes, *notes))


def _with_column(table: Table, name: str, formula: Expression) -> Table:
    if table.has(name):
        raise GazefitError(
            f"{table.name} already has a column '{name}'. Choose another name under `compute`."
        )
    try:
        notes = _absent_labels(table, formula, f"compute.{name}")
        cells, mark = _cells(formula.tree, table)
    except GazefitError as error:
        raise GazefitError(f"In `compute.{name}`: {error}") from None
    notes.append(f"The column '{name}' is computed as `{formula.text}`.")
    return replace(
        table,
        cells=pd.concat([table.cells, pd.Series(cells, dtype="str", name=name)], axis=1),
        marks=table.marks | ({name: mark} if mark else {}),
        added=(*table.added, name),
        notes=(*table.notes, *notes),
    )


def _cells(tree: ast.expr, table: Table) -> tuple[NDArray[np.object_], str | None]:
    """The cells, and their decimal mark unless it is that of the table's files."""
    copied = [column_named(table, end.id) for end in outcomes(tree) if isinstance(end, ast.Name)]
    marks = {table.marks.get(column) for column in copied} or {None}
    if is_label(tree) and len(marks) == 1:
        return labels(tree, table), marks.pop()
    return number_text(numbers(tree, table)), "."


def _sought_labels(table: Table, expression: Expression) -> Iterator[tuple[str, str]]:
    """Each column that is compared with a text, and that text. Unknown columns are refused."""
    columns = {name: column_named(table, name) for name in expression.names}
    for node in ast.walk(expression.tree):
        sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
        match sorted(sides, key=lambda side: isinstance(side, ast.Constant)):
            case [ast.Name(id=name), ast.Constant(value=str(text))] if text:
                yield columns[name], text


def _absent_labels(table: Table, expression: Expression, key: str) -> list[str]:
    """Notes on slips such as `phase != 'practise'`."""
    notes = []
    for column, text in _sought_labels(table, expression):
        held = table.cells[column].dropna().unique()
        if text_key(text) not in map(text_key, held):
            notes.append(
                f"`{key}` looks for '{text}', which is nowhere in the column '{column}'. "
                f"{suggest(text, filter(None, held[:20]))}"
            )
    return notes
