"""Equations as MathML, which browsers show as mathematics. Names become text, never markup."""

import ast
from collections.abc import Mapping
from xml.etree.ElementTree import Element, tostring

from gazefit.model.equations.algebra import Tree, children, function_of
from gazefit.model.equations.system import Line

# Each operator's sign, and how tightly it binds.
_OPERATORS: dict[type, tuple[str, int]] = {
    **{ast.Or: ("or", 1), ast.And: ("and", 2), ast.Not: ("not", 3)},
    **{ast.Eq: ("=", 4), ast.NotEq: ("≠", 4), ast.Lt: ("<", 4), ast.LtE: ("≤", 4)},
    **{ast.Gt: (">", 4), ast.GtE: ("≥", 4), ast.Add: ("+", 5), ast.Sub: ("−", 5)},
    **{ast.UAdd: ("+", 5), ast.USub: ("−", 5), ast.Mult: ("·", 6)},
}
_TIGHTEST = 7


def _node(tag: str, *parts: Element | str, **attributes: str) -> Element:
    element = Element(tag, attributes)
    for part in parts:
        if isinstance(part, str):
            element.text = part
        else:
            element.append(part)
    return element


def _fenced(left: str, inner: list[Element], right: str) -> Element:
    return _node("mrow", _node("mo", left), *inner, _node("mo", right))


def _between(sign: str, parts: list[Element]) -> list[Element]:
    return [item for part in parts for item in (_node("mo", sign), part)][1:]


def as_mathml(line: Line, symbols: Mapping[str, str], sign: str) -> str:
    """`symbols` stand for names, and `sign` goes between the line's two sides."""

    def shown(tree: Tree, around: int = 0) -> Element:
        parts = children(tree)
        match tree:
            case ast.Constant(value=int(value) | float(value)):
                return _node("mn", f"{value:g}")
            case ast.Name(id=name):
                symbol = symbols.get(name, name)
                return _node("mi", f"({symbol})" if " - " in symbol else symbol)
            case ast.BinOp(op=ast.Div()):
                fraction = _node("mfrac", *map(shown, parts))
                return _fenced("(", [fraction], ")") if around == _TIGHTEST else fraction
            case ast.BinOp(op=ast.Pow()):
                power = _node("msup", shown(parts[0], _TIGHTEST), shown(parts[1]))
                return _fenced("(", [power], ")") if around == _TIGHTEST else power
            case ast.UnaryOp(op=op) | ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.Compare(ops=[op]):
                operator, binding = _OPERATORS[type(op)]
                # The first operand may bind as loosely as this; a later one must bind tighter.
                later = min(binding + 1, _OPERATORS[ast.Mult][1])
                first = [shown(parts[0], binding)] if len(parts) > 1 else [_node("mrow")]
                row = _between(operator, first + [shown(p, later) for p in parts[len(parts) > 1 :]])
                return _fenced("(", row, ")") if binding < around else _node("mrow", *row)
        function, arguments = str(function_of(tree)), [shown(part) for part in parts]
        if function == "sqrt":
            return _node("msqrt", *arguments)
        if function == "abs":
            return _fenced("|", arguments, "|")
        if function == "if_else":
            cases = [
                (arguments[1], _node("mrow", _node("mtext", "if\xa0"), arguments[0])),
                (arguments[2], _node("mtext", "otherwise")),
            ]
            rows = [_node("mtr", *(_node("mtd", cell) for cell in case)) for case in cases]
            return _fenced("{", [_node("mtable", *rows)], "}")
        title = _node("mi", {"Phi": "Φ"}.get(function, function), mathvariant="normal")
        return _node("mrow", title, _fenced("(", _between(",", arguments), ")"))

    sides = _between(sign, [shown(ast.Name(line.name)), shown(line.value)])
    return tostring(_node("math", *sides, displaystyle="true"), encoding="unicode")
