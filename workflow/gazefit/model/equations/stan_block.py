"""Equations as Stan statements on whole vectors.

A value is a number, or a vector with an element for each cell, belief or row. Each operation is
done where there are fewest elements, and its result is spread out only when it must be.
"""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

from gazefit.model.equations.algebra import Tree, children, form, function_of
from gazefit.model.equations.system import Line

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_FUNCTIONS = {"min": "fmin", "max": "fmax", "logistic": "inv_logit", "Phi": "normal_share"}
# Stan cannot branch on each element of a vector, so conditions are arithmetic on 1 and 0.
_ARITHMETIC: dict[object, str] = {
    ast.Gt: "is_positive(a - b)",
    ast.Lt: "is_positive(b - a)",
    ast.GtE: "1 - is_positive(b - a)",
    ast.LtE: "1 - is_positive(a - b)",
    ast.NotEq: "is_positive(abs(a - b))",
    ast.Eq: "1 - is_positive(abs(a - b))",
    ast.And: "a * b",
    ast.Or: "1 - (1 - a) * (1 - b)",
}


class Level(IntEnum):
    NUMBER = 0
    CELL = 1
    BELIEF = 2
    ROW = 3


class Code(NamedTuple):
    text: str
    level: Level
    is_compound: bool = False

    @property
    def operand(self) -> str:
        return f"({self.text})" if self.is_compound else self.text


@dataclass
class Names:
    """Stan's identifiers. Each has a suffix, so that no user's name can be one of Stan's or
    the frame's."""

    taken: set[str] = field(
        default_factory=lambda: {"n_seen", "first_seen", "last_seen", "with_seen"}
    )

    def new(self, name: str, suffix: str) -> str:
        stem = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")
        stem = stem if stem[:1].isalpha() else f"x{stem}"
        candidates = (f"{stem}{f'_{n}' * (n > 1)}_{suffix}" for n in range(1, len(self.taken) + 2))
        found = next(candidate for candidate in candidates if candidate not in self.taken)
        self.taken.add(found)
        return found


class Block:
    """Statements on vectors of `size` rows. `spread` holds, for a lower and a higher level, the
    index that takes a vector from one to the other. Work by cell goes to `by_cell`."""

    def __init__(
        self,
        size: str,
        suffix: str,
        spread: Mapping[tuple[Level, Level], str],
        known: Mapping[str, Code],
        names: Names,
        by_cell: list[str],
    ) -> None:
        self.sizes = {Level.CELL: "n_cells", Level.BELIEF: "n_beliefs", Level.ROW: size}
        self.suffix, self.spread, self.known = suffix, spread, dict(known)
        self.names, self.by_cell = names, by_cell
        self.statements: list[str] = []
        self._spread_out: dict[tuple[str, Level], Code] = {}
        self._assigned: set[str] = set()

    def hold(self, name: str, text: str) -> None:
        """Makes `name` a variable of this block, with this first value."""
        self.known[name] = self._declared(name, Code(text, Level.ROW))
        self._assigned.add(name)

    def assign(self, line: Line) -> None:
        text = self.vector(line.value)
        if line.name in self._assigned:
            self.statements.append(f"{self.known[line.name].text} = {text};")
        else:
            self.hold(line.name, text)

    def vector(self, tree: Tree, level: Level = Level.ROW) -> str:
        code = self._at(level, self._code(tree, None))
        return code.text if code.level else f"rep_vector({code.text}, {self.sizes[level]})"

    def _declared(self, name: str, code: Code) -> Code:
        suffix = {Level.CELL: "by_cell", Level.BELIEF: "by_belief"}.get(code.level, self.suffix)
        identifier = self.names.new(name, suffix)
        place = self.by_cell if code.level == Level.CELL else self.statements
        place.append(f"vector[{self.sizes[code.level]}] {identifier} = {code.text};")
        return Code(identifier, code.level)

    def _at(self, level: Level, code: Code) -> Code:
        if code.level in (Level.NUMBER, level):
            return code
        if (key := (code.text, level)) not in self._spread_out:
            source = code if code.text.isidentifier() else self._declared("part", code)
            spread = Code(f"{source.text}[{self.spread[code.level, level]}]", level)
            self._spread_out[key] = self._declared(re.sub("_by_.*", "", source.text), spread)
        return self._spread_out[key]

    def _named(self, code: Code, name: str) -> Tree:
        """A tree for a value that is worked out once, however often it is used."""
        key = f"#{len(self.known)}"
        is_simple = code.text.isidentifier() or not code.level
        self.known[key] = code if is_simple else self._declared(name, code)
        return ast.Name(key)

    def _code(self, tree: Tree, taken: Tree | None) -> Code:
        """`taken` is 1 where this branch of an `if_else` counts. Elsewhere it must stay finite."""
        parts, function = children(tree), function_of(tree)

        def safe(part: Tree) -> Code:
            code = self._code(part, taken)
            if taken is None or not code.level:
                return code
            inner = self._named(code, "part")
            return self._code(form("taken * x + (1 - taken)", taken=taken, x=inner), None)

        match tree:
            case ast.Constant(value=int(value) | float(value)):
                return Code(repr(float(value)), Level.NUMBER)
            case ast.Name(id=name):
                return self.known[name]
            case ast.UnaryOp(op=ast.Not()):
                return self._code(form("1 - x", x=parts[0]), taken)
            case ast.UnaryOp(op=op):
                code = self._code(parts[0], taken)
                return (
                    code if isinstance(op, ast.UAdd) else Code(f"-{code.operand}", code.level, True)
                )
            case ast.Compare(ops=[op]) | ast.BoolOp(op=op):
                arithmetic = _ARITHMETIC[type(op)]
                return self._code(reduce(lambda a, b: form(arithmetic, a=a, b=b), parts), taken)
            case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
                return self._call("square", self._code(parts[0], taken))
            case ast.BinOp(op=ast.Pow()):
                return self._call("pow", safe(parts[0]), self._code(parts[1], taken))
            case ast.BinOp(op=op):
                right = safe(parts[1]) if isinstance(op, ast.Div) else self._code(parts[1], taken)
                return self._operation(self._code(parts[0], taken), _OPERATORS[type(op)], right)
        assert function is not None
        if function == "if_else":
            return self._either(parts, taken)
        if function.startswith("option_"):  # every option counts, whichever branch it takes
            inner = self.vector(parts[0])
            return Code(f"{function}({inner}, n_options)", Level.ROW)
        if function in ("log", "sqrt", "exp"):
            return self._call(function, safe(parts[0]))
        return self._call(
            _FUNCTIONS.get(function, function), *(self._code(p, taken) for p in parts)
        )

    def _either(self, parts: list[Tree], taken: Tree | None) -> Code:
        condition, first, second = parts
        test = self._named(self._code(condition, taken), "test")
        terms = []
        for branch, weight in ((first, test), (second, form("1 - x", x=test))):
            if not (isinstance(branch, ast.Constant) and branch.value == 0):
                within = weight if taken is None else form("a * b", a=taken, b=weight)
                terms.append(
                    self._operation(self._code(weight, None), "*", self._code(branch, within))
                )
        return reduce(lambda a, b: self._operation(a, "+", b), terms or [Code("0.0", Level.NUMBER)])

    def _together(self, codes: tuple[Code, ...]) -> tuple[list[Code], Level]:
        level = max(code.level for code in codes)
        return [self._at(level, code) for code in codes], level

    def _call(self, function: str, *arguments: Code) -> Code:
        codes, level = self._together(arguments)
        return Code(f"{function}({', '.join(code.text for code in codes)})", level)

    def _operation(self, first: Code, operator: str, second: Code) -> Code:
        (left, right), level = self._together((first, second))
        if right.level and (operator == "/" or (operator == "*" and left.level)):
            operator = f".{operator}"
        return Code(f"{left.operand} {operator} {right.operand}", level, True)
