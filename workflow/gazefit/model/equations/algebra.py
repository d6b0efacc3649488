"""Reading and rewriting the trees of config/expressions.py."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Any

from gazefit.config.expressions import OPTION_FUNCTIONS

Tree = ast.expr
_EXACT: dict[type, Callable] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}


def children(tree: Tree) -> list[Tree]:
    """The operands or arguments. A function's name is not one."""
    if isinstance(tree, ast.Call):
        return tree.args
    return [child for child in ast.iter_child_nodes(tree) if isinstance(child, ast.expr)]


def with_children(tree: Tree, new: list[Tree]) -> Tree:
    match tree:
        case ast.UnaryOp(op=op):
            return ast.UnaryOp(op, new[0])
        case ast.BinOp(op=op):
            return ast.BinOp(new[0], op, new[1])
        case ast.BoolOp(op=op):
            return ast.BoolOp(op, new)
        case ast.Compare(ops=ops):
            return ast.Compare(new[0], ops, new[1:])
        case ast.Call(func=function):
            return ast.Call(function, new, [])
    return tree


def rewritten(tree: Tree, rule: Callable[[Tree], Tree]) -> Tree:
    """With `rule` applied to every node, from the leaves up."""
    return rule(with_children(tree, [rewritten(child, rule) for child in children(tree)]))


def names_in(*trees: Tree) -> list[str]:
    """In order of appearance, each once."""
    found = [[t.id] if isinstance(t, ast.Name) else names_in(*children(t)) for t in trees]
    return list(dict.fromkeys(name for names in found for name in names))


def function_of(tree: Tree) -> str | None:
    return tree.func.id if isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name) else None


def across_options(tree: Tree) -> list[Tree]:
    """The calls within it that read other options."""
    own = [tree] if function_of(tree) in OPTION_FUNCTIONS else []
    return own + [call for child in children(tree) for call in across_options(child)]


def form(text: str, **parts: Tree) -> Tree:
    """A tree from the package's own text, with these trees in place of its names."""
    return substituted(ast.parse(text, mode="eval").body, parts)


def substituted(tree: Tree, parts: Mapping[str, Tree]) -> Tree:
    return rewritten(tree, lambda t: parts.get(t.id, t) if isinstance(t, ast.Name) else t)


def simplified(tree: Tree) -> Tree:
    """Without the terms that a 0 or a 1 makes idle."""
    return rewritten(tree, _simpler)


def _simpler(tree: Tree) -> Tree:
    if function_of(tree) == "shifted" and _number(children(tree)[1]) == 0:
        return children(tree)[0]
    if not isinstance(tree, ast.BinOp):
        return tree
    left, right, kind = _number(tree.left), _number(tree.right), type(tree.op)
    if left is not None and right is not None and kind in _EXACT:
        value = _EXACT[kind](left, right)
        return ast.Constant(value) if 0 <= value < 1e300 else tree
    if kind is ast.Mult and 0 in (left, right):
        return ast.Constant(0)
    if (kind, left) in [(ast.Add, 0), (ast.Mult, 1), (ast.Pow, 1)]:
        return tree.left if kind is ast.Pow else tree.right
    if (kind, right) in [(ast.Add, 0), (ast.Sub, 0), (ast.Mult, 1), (ast.Div, 1), (ast.Pow, 1)]:
        return tree.left
    return tree


def _number(tree: Tree) -> Any:
    return tree.value if isinstance(tree, ast.Constant) else None
