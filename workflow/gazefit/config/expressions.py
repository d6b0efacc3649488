"""The arithmetic that a study file may hold. It is parsed and checked here, and never run.

A checked tree has only these nodes:

- `Constant`: a finite `int` or `float`, or a `str` where text is allowed;
- `Name`;
- `UnaryOp` (`+`, `-`, `not`), `BinOp` (`+ - * / **`) and `BoolOp` (`and`, `or`);
- `Compare` (`== != < <= > >=`), with one operator: `a < b < c` arrives as `a < b and b < c`;
- `Call` of a `Name` among the allowed functions, with positional arguments only.
"""

import ast
import sys
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from gazefit.errors import suggest

MAX_CHARACTERS = 2_000
MAX_DEPTH = 60
MAX_NODES = 2_000

FUNCTIONS = {"if_else": 3, "min": 2, "max": 2} | dict.fromkeys(
    ("exp", "log", "sqrt", "abs", "Phi", "logistic"), 1
)
"""Each function's number of arguments."""
OPTION_FUNCTIONS = dict.fromkeys(
    ("option_sum", "option_mean", "option_min", "option_max", "option_lead"), 1
)
"""Those that only a model's equations have."""

_OPERATORS = (
    *(ast.UAdd, ast.USub, ast.Not, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow),
    *(ast.And, ast.Or, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
)
_INSTEAD: dict[type[ast.AST], str] = {
    ast.BitXor: "Write ** for a power",
    ast.BitAnd: "Write `and`",
    ast.BitOr: "Write `or`",
    ast.Invert: "Write `not`",
    ast.In: "Write comparisons joined by `or`",
    ast.NotIn: "Write comparisons joined by `and`",
    ast.IfExp: "Write if_else(condition, a, b)",
    ast.Attribute: "Write _ for a full stop in a name",
}
_ALLOWED = "Use numbers, names, + - * / **, comparisons, `and`, `or`, `not` and functions"


class ExpressionError(ValueError):
    """Says what is wrong. As a ValueError, it is reported under its key by a `Section`."""


@dataclass(frozen=True)
class Expression:
    text: str
    tree: ast.expr
    names: tuple[str, ...]
    """The variables that it reads, in order of appearance. Functions are not among them."""


def parse_expression(
    text: str, functions: Mapping[str, int] = FUNCTIONS, allow_text: bool = False
) -> Expression:
    """As in `gain - abs(loss)`."""
    statement = _statement(text)
    if not isinstance(statement, ast.Expr):
        hint = " To compare, write ==" if isinstance(statement, ast.Assign) else f" {_ALLOWED}"
        raise ExpressionError(f"`{text}` is not an expression.{hint}")
    return _Checker(text, functions, allow_text).expression(statement.value)


def parse_assignment(text: str, functions: Mapping[str, int] = FUNCTIONS) -> tuple[str, Expression]:
    """The name and the expression of a line such as `error = reward - value`."""
    match _statement(text):
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return name, _Checker(text, functions, allow_text=False).expression(value)
        case ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))]):
            raise ExpressionError(
                f"`{text}` needs no index: `{name}` stands for each option's in turn"
            )
    raise ExpressionError(f"`{text}` must have the form `name = expression`")


def _statement(text: str) -> ast.stmt:
    if len(text) > MAX_CHARACTERS:
        raise ExpressionError(f"an expression may have up to {MAX_CHARACTERS:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's advice on its own syntax
            body = ast.parse(" ".join(text.splitlines()).strip()).body
    except SyntaxError as error:
        raise ExpressionError(f"`{text}` cannot be read: {error.msg}. {_ALLOWED}") from None
    except ValueError, RecursionError, MemoryError:
        raise ExpressionError(f"`{text}` cannot be read. {_ALLOWED}") from None
    if len(body) != 1:
        raise ExpressionError(f"`{text}` must be exactly one expression")
    return body[0]


class _Checker:
    """Builds a new tree from the allowed forms, so that nothing else can be in it."""

    def __init__(self, text: str, functions: Mapping[str, int], allow_text: bool) -> None:
        self.text, self.functions, self.allow_text = text, functions, allow_text
        self.names: dict[str, None] = {}
        self.nodes = 0

    def expression(self, node: ast.expr) -> Expression:
        tree = self.checked(node, 1)
        return Expression(self.text, tree, tuple(self.names))

    def error(self, problem: str) -> ExpressionError:
        return ExpressionError(f"in `{self.text}`, {problem}")

    def checked(self, node: ast.expr, depth: int) -> ast.expr:
        self.nodes += 1
        if depth > MAX_DEPTH or self.nodes > MAX_NODES:
            raise self.error(
                f"there are more than {MAX_DEPTH} operations inside one another, or "
                f"{MAX_NODES:,} in all. Split it into steps"
            )

        def inner(child: ast.expr) -> ast.expr:
            return self.checked(child, depth + 1)

        match node:
            case ast.Constant(value=value):
                self.check_constant(value)
                return ast.Constant(value)
            case ast.Name(id=name):
                self.names[name] = None
                return ast.Name(name, ast.Load())
            case ast.UnaryOp(op=op, operand=operand):
                return ast.UnaryOp(self.operator(op, node), inner(operand))
            case ast.BinOp(left=left, op=op, right=right):
                return ast.BinOp(inner(left), self.operator(op, node), inner(right))
            case ast.BoolOp(op=op, values=values):
                return ast.BoolOp(op, [inner(value) for value in values])
            case ast.Compare(left=left, ops=ops, comparators=others):
                pairs: list[ast.expr] = [
                    ast.Compare(inner(a), [self.operator(op, node)], [inner(b)])
                    for op, (a, b) in zip(ops, pairwise([left, *others]), strict=True)
                ]
                return pairs[0] if len(pairs) == 1 else ast.BoolOp(ast.And(), pairs)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                self.check_call(name, len(arguments))
                return ast.Call(ast.Name(name, ast.Load()), [inner(a) for a in arguments], [])
        raise self.not_allowed(node, node)

    def not_allowed(self, form: ast.AST, within: ast.expr) -> ExpressionError:
        source = " ".join(self.text.splitlines()).strip()
        part = ast.get_source_segment(source, within)
        return self.error(f"`{part}` is not allowed. {_INSTEAD.get(type(form), _ALLOWED)}")

    def operator[Operator: ast.AST](self, operator: Operator, within: ast.expr) -> Operator:
        if type(operator) not in _OPERATORS:
            raise self.not_allowed(operator, within)
        return operator

    def check_constant(self, value: object) -> None:
        if isinstance(value, bool):
            raise self.error(f"write {value:d} for {value}")
        if isinstance(value, int | float):
            if value > sys.float_info.max:
                raise self.error("a number is too large")
        elif not (self.allow_text and isinstance(value, str)):
            raise self.error(f"{value!r} is not a number")

    def check_call(self, name: str, given: int) -> None:
        if name not in self.functions:
            hint = suggest(name, self.functions).removesuffix(".")
            raise self.error(f"there is no function '{name}'; to multiply, write *. {hint}")
        if given != (needed := self.functions[name]):
            raise self.error(f"{name} takes {needed} argument{'s' * (needed > 1)}, not {given}")
