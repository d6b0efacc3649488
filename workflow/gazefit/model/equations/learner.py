"""Equations run trial by trial with NumPy, for many games and draws of the parameters at once."""

import ast
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any

import numpy as np

from gazefit.config.operations import OPERATIONS
from gazefit.model.equations.algebra import Tree, children, function_of
from gazefit.model.equations.games import Games, Index
from gazefit.model.equations.system import System


def option_lead(x: Any, axis: int = 0, keepdims: bool = True) -> Any:
    """Of each option, along the first axis, over the best other one."""
    second, highest = np.sort(x, axis)[-2:]
    return x - np.where(x == highest, second, highest)


_ACROSS: dict[object, Callable] = {
    "option_sum": np.sum,
    "option_mean": np.mean,
    "option_min": np.min,
    "option_max": np.max,
    "option_lead": option_lead,
}
_LOGIC: dict[object, Callable] = {
    ast.And: lambda *x: reduce(np.logical_and, x),
    ast.Or: lambda *x: reduce(np.logical_or, x),
    "if_else": np.where,
}


class Moment(dict[str, Any]):
    """Every name's value at one step. Each broadcasts to `shape`: option × draw × game."""

    def __init__(self, rows: Index, shape: tuple[int, int, int]) -> None:
        self.rows, self.shape = rows, shape

    def of(self, tree: Tree) -> Any:
        with np.errstate(all="ignore"):  # a branch that is not taken may be undefined
            return np.broadcast_to(self._value(tree), self.shape)

    def _value(self, tree: Tree) -> Any:
        match tree:
            case ast.Constant(value=int(value) | float(value)):
                return np.float64(value)
            case ast.Name(id=name):
                return self[name]
            case ast.UnaryOp(op=op) | ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.Compare(ops=[op]):
                operation: object = type(op)
            case _:
                operation = function_of(tree)
        if operation in _ACROSS:
            return _ACROSS[operation](self.of(children(tree)[0]), axis=0, keepdims=True)
        function = _LOGIC.get(operation) or OPERATIONS[operation]
        return np.asarray(function(*map(self._value, children(tree))), float)


def moments(
    system: System, games: Games, parameters: Mapping[str, Any], draws: int = 1
) -> Iterator[tuple[Moment, Callable[[], None]]]:
    """For each step, the moment before the choice, and a function that takes it past the outcome.
    The caller may put other outcomes into the moment first, and must call that function.

    A parameter is a number, or draw × cell.
    """
    lines = system.for_all_options().every_trial
    data = {*system.inputs, "observed"} & games.data.keys()
    held: dict[str, Any] = {}
    for step, rows in enumerate(games.rows_by_step):
        now = Moment(rows, (games.shape[1], draws, len(rows)))
        now |= {name: games.data[name][rows].T[:, None].astype(float) for name in data}
        now |= {k: v[:, games.cell[rows]] if np.ndim(v) else v for k, v in parameters.items()}
        now |= {name: values[..., : len(rows)] for name, values in held.items()}
        if step == 0:
            now |= {line.name: now.of(line.value) for line in system.state}

        def learn(now: Moment = now) -> None:
            for line in lines:
                now[line.name] = now.of(line.value)
            held.update((name, now[name]) for name in system.states)

        yield now, learn
