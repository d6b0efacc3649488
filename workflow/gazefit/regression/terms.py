"""Multiplying a formula out into its terms, by the rules of R's `terms`."""

import re
from collections import deque
from collections.abc import Iterable

from gazefit.errors import GazefitError
from gazefit.regression.config import COLUMN

Term = tuple[str, ...]
"""The columns that are multiplied, in the order written. The intercept has none."""

MOST_TERMS = 5000


def expand(expression: str) -> list[Term]:
    """The terms of a right-hand side without a group term, as checked by `Regression`."""
    reader = _Reader(re.findall(rf"{COLUMN}|\S", expression))
    terms = reader.sum(adding=True)
    if not (terms or reader.intercept):
        raise GazefitError(f"'{expression.strip()}' has no intercept and no predictor.")
    return [(), *terms] if reader.intercept else terms


class _Reader:
    """`:` binds first, then `*`, then `+` and `-`. The last 0 or 1 decides the intercept."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = deque(tokens)
        self.intercept = True

    def take(self, *signs: str) -> str | None:
        return self.tokens.popleft() if self.tokens and self.tokens[0] in signs else None

    def sum(self, adding: bool) -> list[Term]:
        """`adding` is false inside a part that is being removed."""
        terms: list[Term] = []
        sign = self.take("-") or "+"
        while sign:
            if sign == "+":
                terms = _distinct(terms + self.product(adding))
            else:
                removed = set(map(frozenset, self.product(not adding)))
                terms = [term for term in terms if frozenset(term) not in removed]
            sign = self.take("+", "-") or ""
        return terms

    def product(self, adding: bool) -> list[Term]:
        terms = self.interaction(adding)
        while self.take("*"):
            others = self.interaction(adding)
            terms = _distinct(terms + others + _crossed(terms, others))
        return terms

    def interaction(self, adding: bool) -> list[Term]:
        terms = self.operand(adding)
        while self.take(":"):
            terms = _crossed(terms, self.operand(adding))
        return terms

    def operand(self, adding: bool) -> list[Term]:
        if self.take("("):
            terms = self.sum(adding)
            self.take(")")
            return terms
        if digit := self.take("0", "1"):
            self.intercept = (digit == "1") == adding
            return []
        return [(self.tokens.popleft().strip("`"),)]


def _crossed(left: list[Term], right: list[Term]) -> list[Term]:
    if not (left and right):  # R would silently drop the other side too
        raise GazefitError("each side of a * or a : needs a column. Write each term out.")
    if len(left) * len(right) > MOST_TERMS:
        raise GazefitError(f"it multiplies out to more than {MOST_TERMS:,} terms.")
    return _distinct(tuple(dict.fromkeys(first + second)) for first in left for second in right)


def _distinct(terms: Iterable[Term]) -> list[Term]:
    """Each term as it was first written: b:a repeats a:b."""
    first: dict[frozenset[str], Term] = {}
    for term in terms:
        first.setdefault(frozenset(term), term)
    return list(first.values())
