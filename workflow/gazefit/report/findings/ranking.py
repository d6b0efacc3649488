"""What the evidences establish, once their Monte Carlo error is allowed for."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import softmax

ERRORS = 3  # a difference within this many standard errors could be chance
GRADES = {150: "very strong", 20: "strong", 3: "moderate"}  # Kass and Raftery's (1995) bounds
WEAK = "weak"


@dataclass(frozen=True)
class Margin:
    """The log Bayes factor of one model over another, with its Monte Carlo error."""

    log_factor: float
    error: float

    @property
    def least(self) -> float:
        """The smallest size that the error allows."""
        return abs(self.log_factor) - ERRORS * self.error

    @property
    def decided(self) -> bool:
        return self.least > 0

    @property
    def grade(self) -> str:
        return next((word for bound, word in GRADES.items() if self.least > math.log(bound)), WEAK)

    @property
    def telling(self) -> bool:
        return self.grade != WEAK


@dataclass(frozen=True)
class Ranking:
    """One comparison's rows of the evidence table."""

    rows: pd.DataFrame

    @cached_property
    def ranked(self) -> pd.DataFrame:
        """The reliable rows by model, best first, each with its distance `behind` the best."""
        rows = self.rows[self.rows["reliable"]].set_index("model")
        rows = rows.sort_values("log_evidence", ascending=False, kind="stable")
        return rows.assign(behind=rows["log_evidence"].max() - rows["log_evidence"])

    @property
    def left_out(self) -> list[str]:
        return self.rows.loc[~self.rows["reliable"], "model"].tolist()

    @property
    def has_rivals(self) -> bool:
        return len(self.ranked) > 1

    def margin(self, model: str, rival: str) -> Margin | None:
        """None unless both evidences are reliable."""
        if not {model, rival} <= set(self.ranked.index):
            return None
        evidence, error = self.ranked["log_evidence"], self.ranked["mcse"]
        return Margin(evidence[model] - evidence[rival], math.hypot(error[model], error[rival]))

    @cached_property
    def leads(self) -> dict[str, Margin]:
        """The first model's margin over each other one."""
        models = self.ranked.index
        return {rival: lead for rival in models[1:] if (lead := self.margin(models[0], rival))}

    @property
    def leaders(self) -> list[str]:
        """The first model, and all that the error could put in its place."""
        close = [rival for rival, lead in self.leads.items() if not lead.decided]
        return [*self.ranked.index[:1], *close]

    @property
    def winner(self) -> str | None:
        """The best of the models that could be ranked, if that is certain."""
        return self.leaders[0] if self.has_rivals and len(self.leaders) == 1 else None

    def probability_range(self) -> tuple[float, float]:
        """The first model's probability, with every margin at one end of its error or the other."""
        gap, error = np.array([(m.log_factor, m.error) for m in self.leads.values()]).T
        low, high = (softmax([0, *(-gap + sign * ERRORS * error)])[0] for sign in (1, -1))
        return low, high
