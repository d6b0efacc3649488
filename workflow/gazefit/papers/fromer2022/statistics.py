"""The statistics on which people and models are compared, and their values in resamples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import numpy as np
from scipy.special import expit

from gazefit.papers.fromer2022.behaviour import Behaviour, Design
from gazefit.papers.fromer2022.predictors import analysed, variables
from gazefit.regression.config import INTERCEPT

SUMMARIES = ("accuracy", "rt_q25", "rt_median", "rt_q75")
_RIDGE = 1e-8  # keeps coefficients finite where a search tries absurd parameters


@dataclass(frozen=True)
class Pooled:
    """A regression without random effects. A term is a product of variables, written `a:b`."""

    response: str
    terms: Sequence[str]


def statistic_name(regression: str, term: str) -> str:
    return f"{regression}: {term}"


def term_columns(terms: Sequence[str], values: Mapping[str, np.ndarray]) -> list[np.ndarray]:
    return [
        np.ones(1) if term == INTERCEPT else reduce(np.multiply, map(values.__getitem__, parts))
        for term in terms
        for parts in [term.split(":")]
    ]


def draw_resamples(participants: int, resamples: int, seed: int) -> np.ndarray:
    """(resample, participant): how often each is drawn, with replacement."""
    chances = np.full(participants, 1 / participants)
    return np.random.default_rng(seed).multinomial(participants, chances, resamples)


@dataclass(frozen=True)
class Statistics:
    """Accuracy, quartiles of response time, and the coefficients of pooled regressions."""

    design: Design
    regressions: Mapping[str, Pooled]
    step: float
    drop_unseen: bool = True

    @property
    def names(self) -> list[str]:
        terms = [(name, term) for name, model in self.regressions.items() for term in model.terms]
        return [*SUMMARIES, *(statistic_name(*pair) for pair in terms)]

    @property
    def ranges(self) -> np.ndarray:
        """(2, statistic): the lowest and the highest possible values."""
        low, high = ranges = np.outer([-1, 1], np.full(len(self.names), np.inf))
        low[: len(SUMMARIES)], high[SUMMARIES.index("accuracy")] = 0, 1
        return ranges

    def measure(self, behaviour: Behaviour) -> np.ndarray:
        return self._compute(behaviour, np.zeros(1, int), np.ones((1, 1)))[0]

    def resample(self, behaviour: Behaviour, counts: np.ndarray) -> np.ndarray:
        """(resample, statistic), with each participant counted as `counts` says."""
        return self._compute(behaviour, self.design.starts, counts.astype(float))

    def _compute(self, behaviour: Behaviour, starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
        shape = behaviour.chose_first.shape
        groups = [slice(*ends) for ends in pairwise(np.r_[starts, shape[0]] * shape[1])]
        lead = self.design.value[:, 0] - self.design.value[:, 1]
        correct = (behaviour.chose_first == (lead > 0)[:, None]).mean(axis=1) * (lead != 0)
        scored = counts @ np.add.reduceat((lead != 0).astype(float), starts)
        parts = [
            counts @ np.add.reduceat(correct, starts) / np.maximum(scored, 1),
            _quartiles(behaviour.response_time.ravel(), self.step, groups, counts),
        ]
        if self.regressions:
            values = variables(self.design, behaviour)
            kept = analysed(behaviour, drop_unseen=self.drop_unseen)
            for model in self.regressions.values():
                columns = np.empty((len(model.terms), *shape))
                for column, term in zip(columns, term_columns(model.terms, values), strict=True):
                    np.multiply(term, kept, out=column)  # a row of zeros has no influence
                parts.append(
                    _coefficients(
                        columns.reshape(len(columns), -1),
                        values[model.response].ravel(),
                        model.response == "choice",
                        groups,
                        counts,
                    )
                )
        return np.column_stack(parts)


def _quartiles(
    times: np.ndarray, step: float, groups: list[slice], counts: np.ndarray
) -> np.ndarray:
    """Each time is spread over its step, so that quartiles move smoothly with the parameters."""
    ticks, index = np.unique(np.rint(times / step).astype(np.int32), return_inverse=True)
    mass = counts @ np.array([np.bincount(index[rows], minlength=len(ticks)) for rows in groups])
    below = mass.cumsum(axis=1)
    wanted = below[:, -1:] * [0.25, 0.5, 0.75]
    reached = (below[:, None, :] < wanted[:, :, None]).sum(axis=2)
    excess = np.take_along_axis(below, reached, 1) - wanted
    return step * (ticks[reached] + 0.5 - excess / np.take_along_axis(mass, reached, 1))


def _coefficients(
    columns: np.ndarray,
    response: np.ndarray,
    logistic: bool,
    groups: list[slice],
    counts: np.ndarray,
) -> np.ndarray:
    """Maximum likelihood on all rows by Newton's method, then one more step for each resample."""
    ridge = _RIDGE * np.eye(len(columns))

    def derivatives(estimate: np.ndarray, rows: slice) -> tuple[np.ndarray, np.ndarray]:
        part = columns[:, rows]
        expected = expit(estimate @ part) if logistic else estimate @ part
        weighted = part * (expected * (1 - expected)) if logistic else part
        return part @ (response[rows] - expected), weighted @ part.T

    estimate = np.zeros(len(columns))
    for _ in range(30 if logistic else 0):
        score, information = derivatives(estimate, slice(None))
        change = np.linalg.solve(information + ridge, score)
        estimate += change
        if np.abs(change).max() < 0.01:  # convergence is quadratic, and a step is still to come
            break
    scores, informations = zip(*(derivatives(estimate, rows) for rows in groups), strict=True)
    changes = np.linalg.solve(
        np.tensordot(counts, informations, 1) + ridge, (counts @ np.array(scores))[..., None]
    )
    return estimate + changes[..., 0]
