"""An expression's value in each row of a table. What depends on a missing number is missing."""

import ast
import keyword
import re
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.config.operations import OPERATIONS
from gazefit.errors import GazefitError
from gazefit.reading.columns import MISSING, Table
from gazefit.reading.labels import find_column, label_key, text_key

Numbers = NDArray[np.float64]


def as_name(column: str) -> str:
    """How an expression spells a column: `key_resp.keys` is `key_resp_keys`."""
    name = re.sub(r"[\W_]+", "_", column).strip("_")
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"_{name}"


def column_named(table: Table, name: str) -> str:
    if not table.has(name):
        spelt = [c for c in table.columns if as_name(c).casefold() == as_name(name).casefold()]
        if len(spelt) == 1:
            return spelt[0]
    return find_column(name, table.columns, table.name)


def outcomes(node: ast.expr) -> list[ast.expr]:
    """What the value may be taken from: the node, or the branches of its `if_else`."""
    match node:
        case ast.Call(func=ast.Name(id="if_else"), args=[_, first, second]):
            return outcomes(first) + outcomes(second)
    return [node]


def _texts(node: ast.expr) -> list[str]:
    constants = [end.value for end in outcomes(node) if isinstance(end, ast.Constant)]
    return [value for value in constants if isinstance(value, str)]


def is_label(node: ast.expr) -> bool:
    """Whether the value is text, or cells copied as they are."""
    return any(_texts(node)) or all(isinstance(e, ast.Name) or _texts(e) for e in outcomes(node))


def number_text(values: Numbers) -> NDArray[np.object_]:
    distinct, codes = np.unique(values + 0.0, return_inverse=True)
    texts = ["" if np.isnan(v) else repr(v).removesuffix(".0") for v in distinct.tolist()]
    return np.array(texts, dtype=object)[codes]


def labels(node: ast.expr, table: Table) -> NDArray[np.object_]:
    """The value as a cell would hold it."""
    match node:
        case ast.Constant(value=str(text)):
            return np.full(len(table), text.strip(), dtype=object)
        case ast.Name(id=name):
            return table.cells[column_named(table, name)].fillna("").to_numpy(dtype=object)
        case ast.Call(func=ast.Name(id="if_else"), args=arguments) if is_label(node):
            return _either(arguments, table, labels, np.full(len(table), "", dtype=object))
    return number_text(numbers(node, table))


def numbers(node: ast.expr, table: Table) -> Numbers:
    """The value as a number; true is 1 and false is 0."""
    match node:
        case ast.Constant(value=int(value) | float(value)):
            return np.full(len(table), float(value))
        case ast.Constant(value=""):
            return np.full(len(table), np.nan)
        case ast.Name(id=name):
            column = column_named(table, name)
            return table.filled(column).numbers(column)
        case ast.BoolOp(op=op, values=conditions):
            return _joined(conditions, table, decisive=isinstance(op, ast.Or))
        case ast.Call(func=ast.Name(id="if_else"), args=arguments):
            return _either(arguments, table, numbers, np.full(len(table), np.nan))
        case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as op], comparators=[right]) if (
            is_label(left) and is_label(right)
        ):
            same = _same_label(left, right, table)
            return same if isinstance(op, ast.Eq) else 1 - same
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            return _applied(type(op), [left, right], node, table)
        case ast.BinOp(left=left, op=op, right=right):
            return _applied(type(op), [left, right], node, table)
        case ast.UnaryOp(op=op, operand=operand):
            return _applied(type(op), [operand], node, table)
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return _applied(name, arguments, node, table)
    raise GazefitError(
        f"{ast.unparse(node)} is text, which can only be compared with a column by == or !=. "
        "Write numbers and the names of columns without quotes."
    )


def _applied(operation: object, operands: list[ast.expr], node: ast.expr, table: Table) -> Numbers:
    values = [numbers(operand, table) for operand in operands]
    missing = np.isnan(values).any(axis=0)
    with np.errstate(all="ignore"):
        result = OPERATIONS[operation](*values).astype(np.float64)
    table.refuse(
        ~missing & ~np.isfinite(result),
        None,
        f"`{ast.unparse(node)}` is not a finite number here. Use if_else for such rows.",
    )
    return np.where(missing, np.nan, result)


def _either(arguments: list[ast.expr], table: Table, value: Callable, result: NDArray) -> NDArray:
    """Each branch sees only its own rows, so the condition can guard it."""
    condition = numbers(arguments[0], table)
    for branch, rows in zip(arguments[1:], (abs(condition) > 0, condition == 0), strict=True):
        if rows.any():
            result[rows] = value(branch, table.take(rows))
    return result


def _joined(conditions: list[ast.expr], table: Table, decisive: bool) -> Numbers:
    """`or` is settled by one true condition and `and` by one false; later ones skip those rows."""
    result = np.full(len(table), float(not decisive))
    for condition in conditions:
        if len(rows := np.flatnonzero(result != decisive)):
            values = numbers(condition, table.take(rows))
            result[rows[np.isnan(values)]] = np.nan
            result[rows[abs(np.sign(values)) == decisive]] = decisive
    return result


def _same_label(left: ast.expr, right: ast.expr, table: Table) -> Numbers:
    """'' stands for any missing cell. Quoted text is not a number, so '1.10' is not '1.1'."""
    sides = [pd.Series(labels(side, table), dtype="str") for side in (left, right)]
    empty = [side.str.lower().isin(MISSING).to_numpy() for side in sides]
    if any(isinstance(side, ast.Constant) and side.value == "" for side in (left, right)):
        return (empty[0] & empty[1]).astype(np.float64)
    quoted = bool(_texts(left) or _texts(right))
    key = text_key if quoted else label_key
    first, second = (side.map({text: key(text) for text in side.unique()}) for side in sides)
    unknown = (empty[0] | empty[1]) & (not quoted)
    return np.where(unknown, np.nan, (first == second).to_numpy())
