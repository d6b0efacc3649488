"""What no fitted parameter can change is worked out once, and reaches Stan as data."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gazefit.model.equations.algebra import (
    Tree,
    across_options,
    children,
    form,
    function_of,
    names_in,
    rewritten,
    with_children,
)
from gazefit.model.equations.games import Games
from gazefit.model.equations.learner import moments
from gazefit.model.equations.system import Line, System


@dataclass(frozen=True)
class Given:
    source: Tree
    part: int
    """Where it is used: a position in `System.parts`."""
    values: Any
    """A number, or trial × option."""


def split(
    system: System, games: Games, free: Collection[str], fixed: Mapping[str, float]
) -> tuple[System, dict[str, Given]]:
    """The lines that depend on a `free` parameter, and by name the givens that they read."""
    fitted = system.depending_on(free)
    if _learning_needs_all_options(system, fitted):
        system = system.for_all_options()
    sources: dict[str, tuple[Tree, int]] = {}
    kept: list[list[Line]] = [[] for _ in system.parts]
    known: list[list[Line]] = [[] for _ in system.parts]

    def with_givens(tree: Tree, part: int, earlier: dict[str, str]) -> Tree:
        if not fitted.isdisjoint(names_in(tree)):
            return with_children(tree, [with_givens(c, part, earlier) for c in children(tree)])
        if isinstance(tree, ast.Constant):
            return tree
        name = earlier.setdefault(ast.dump(tree), f"given {len(sources) + 1}")
        if name not in sources:
            sources[name] = tree, part
            known[part].append(Line(name, tree))
        return ast.Name(name)

    for part, lines in enumerate(system.mapped(lambda t: rewritten(t, _with_tests)).parts):
        earlier: dict[str, str] = {}
        for line in lines:
            if line.name in fitted or part == 3:
                kept[part].append(line._replace(value=with_givens(line.value, part, earlier)))
            else:
                known[part].append(line)
                earlier = {}  # this line may change what they were worth

    values = {name: np.zeros(games.shape) for name in sources}
    for now, learn in moments(System(*known), games, fixed):
        now |= {line.name: now.of(line.value) for line in known[3]}
        learn()
        for name, table in values.items():
            table[now.rows] = now[name][:, 0].T
    givens = {}
    for name, (tree, part) in sources.items():
        # Only a branch that is not taken can be undefined: `check` refuses anything else.
        found: Any = np.nan_to_num(values[name], posinf=0, neginf=0)
        if set(names_in(tree)) <= fixed.keys():
            found = found.flat[np.abs(found).argmax()]  # in `learn` it is 0 for unseen options
        givens[name] = Given(tree, part, found)
    return System(*kept), givens


def _learning_needs_all_options(system: System, fitted: set[str]) -> bool:
    """Otherwise Stan runs `learn` on the seen options alone."""
    calls = [call for line in system.learn for call in across_options(line.value)]
    later = {
        *names_in(*(x.value for x in system.every_trial)),
        *(x.name for x in system.every_trial),
    }
    return not fitted.isdisjoint([*names_in(*calls), *later.intersection(system.learnt)])


def _with_tests(tree: Tree) -> Tree:
    """Every condition becomes 1 or 0."""

    def test(condition: Tree) -> Tree:
        is_test = isinstance(condition, ast.Compare | ast.BoolOp) or _is_negation(condition)
        return condition if is_test else form("x != 0", x=condition)

    parts = children(tree)
    if isinstance(tree, ast.BoolOp) or _is_negation(tree):
        return with_children(tree, [test(part) for part in parts])
    if function_of(tree) == "if_else":
        return with_children(tree, [test(parts[0]), *parts[1:]])
    return tree


def _is_negation(tree: Tree) -> bool:
    return isinstance(tree, ast.UnaryOp) and isinstance(tree.op, ast.Not)
