"""A regression in a study file."""

import re
from itertools import accumulate
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from gazefit.bundle import STAN
from gazefit.config.base import Name, Section

PROGRAM = STAN / "regression.stan"
INTERCEPT = "intercept"  # the name of that term
DATA_PREFIX, MODEL_PREFIX = "data.", "model."  # tell a user's column from a belief of its name

COLUMN = r"`[^`]+`|[^\W\d_][\w.]*"
# With every column written as x: operands and operators alternate, so nothing can be called.
_OPERAND = r"(?:\(-?)*[x01]\)*"
_SHAPE = re.compile(rf"x~-?{_OPERAND}(?:[-+*:|]{_OPERAND})*")
_GROUP_TERM = re.compile(r"[~+]\((?:[^()]|\([^()]*\))+\|x\)(?:[-+]|$)")
MOST_BRACKETS = 50  # open at once


def _depths(text: str) -> list[int]:
    """How many brackets are open after each character."""
    return list(accumulate((sign == "(") - (sign == ")") for sign in text))


class Regression(Section):
    """A mixed-effects regression."""

    formula: str = Field(max_length=2000)
    """As in lme4, such as `reward ~ block + (1 + block | participant)`."""
    family: Literal["gaussian", "bernoulli"] = "gaussian"
    """`gaussian` is linear; `bernoulli` is logistic, for an outcome of 0 and 1."""

    @field_validator("formula")
    @classmethod
    def _only_columns_and_operators(cls, formula: str) -> str:
        shape = "".join(re.sub(COLUMN, "x", formula).split())
        depths = _depths(shape)
        if not _SHAPE.fullmatch(shape) or min(depths) < 0 or depths[-1]:
            raise ValueError(
                f"cannot read '{formula}'. Write it like 'y ~ a * b + (1 + a | participant)', "
                "with only column names, 0, 1, paired brackets and + - * : |. Functions are not "
                "allowed, and a name with other signs goes in `backticks`"
            )
        if "|" in shape and (
            shape.count("|") > 1 or not _GROUP_TERM.search(shape) or depths[shape.index("|")] > 1
        ):
            raise ValueError(
                f"'{formula}' may add one group term, in brackets and with one grouping column, "
                "such as '+ (1 + a | participant)'"
            )
        if max(depths) > MOST_BRACKETS:
            raise ValueError(f"'{formula}' has more than {MOST_BRACKETS} brackets open at once")
        return formula

    @property
    def columns(self) -> list[str]:
        """The columns that the formula needs, the outcome first."""
        return list(dict.fromkeys(name.strip("`") for name in re.findall(COLUMN, self.formula)))

    @property
    def outcome(self) -> str:
        return self.columns[0]

    @property
    def parts(self) -> tuple[str, str | None, str | None]:
        """The right side without its group term, and what stands on each side of its bar."""
        text = self.formula
        masked = re.sub(COLUMN, lambda name: "x" * len(name[0]), text)
        right = masked.index("~") + 1
        if "|" not in masked:
            return text[right:], None, None
        bar = masked.index("|")
        start = 1 + max(index for index, depth in enumerate(_depths(masked[:bar])) if depth == 0)
        end = masked.index(")", bar)
        before = text[right:start].rstrip().removesuffix("+") or "1"
        column = text[bar + 1 : end].strip().strip("`")
        return before + text[end + 1 :], text[start + 1 : bar], column


class BanditRegression(Regression):
    """A mixed-effects regression, on block means or by trial."""

    beliefs: Name | None = None
    """A model of choices whose beliefs the formula may use. It is fitted even if not listed."""
    rows: Literal["blocks", "trials"] | None = None
    """What is fitted: by default `trials` if there are `beliefs`, and else means of `blocks`."""

    @model_validator(mode="after")
    def _beliefs_are_by_trial(self) -> Self:
        if self.beliefs and self.rows == "blocks":
            raise ValueError("a regression with `beliefs` is by trial. Remove `rows: blocks`")
        return self

    @property
    def by_trial(self) -> bool:
        return self.rows == "trials" or self.beliefs is not None
