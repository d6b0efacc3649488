"""Questions that a pair of models answers: the same model with a term and without it."""

from dataclasses import dataclass

from gazefit.model.catalogue import Model
from gazefit.model.rules import GAZE_PRODUCT, rules
from gazefit.report.findings.ranking import Margin
from gazefit.report.findings.results import Results

ALIKE = ("learning", "written", "beliefs", "correlate")


@dataclass(frozen=True)
class Question:
    family: str
    term: str
    parameter: str
    """The term's weight."""
    text: str


EXPLORATION = Question(
    "choice", "uncertainty", "uncertainty_bonus", "Does uncertainty guide choice?"
)
QUESTIONS = (
    EXPLORATION,
    Question("choice", "gaze", GAZE_PRODUCT, "Does gaze add to value in predicting choice?"),
    Question("relative_fixation", "value", "value_slope", "Does value draw gaze?"),
    Question(
        "relative_fixation", "uncertainty", "uncertainty_slope", "Does uncertainty draw gaze?"
    ),
)


@dataclass(frozen=True)
class Pair:
    full: str
    reduced: str
    margin: Margin | None
    """Of the full model over the reduced one; None if either has no reliable evidence."""

    @property
    def side(self) -> int:
        """1 if the evidence favours the full model, -1 if the reduced one, and 0 if neither."""
        if self.margin is None or not self.margin.telling:
            return 0
        return 1 if self.margin.log_factor > 0 else -1


def pairs(results: Results, question: Question) -> list[Pair]:
    """First the pair that holds the best of their models, and last those without a margin."""
    models = [m for m in results.study.fitted.values() if m.family == question.family]
    found = [
        Pair(full.name, less.name, results.rankings[full.family].margin(full.name, less.name))
        for full in models
        for less in models
        if _differ_only_in(question.term, full, less)
    ]

    def distance(pair: Pair) -> float:
        behind = results.rankings[question.family].ranked["behind"]
        return min(behind[pair.full], behind[pair.reduced]) if pair.margin else float("inf")

    return sorted(found, key=distance)


def _differ_only_in(term: str, full: Model, reduced: Model) -> bool:
    terms, fewer = ({*model.choice, *model.predictors} for model in (full, reduced))
    chooses = full.family == "choice"
    shared = {p.name: p for p in full.parameters if reduced.has(p.name)}
    own = rules().choice[term].inputs if chooses else [f"{term}_slope"]
    return (
        not (full.stan or reduced.stan)
        and term in terms
        and terms - {term} == fewer
        and ("value" in fewer or not chooses)
        and all(getattr(full, key) == getattr(reduced, key) for key in ALIKE)
        and all(p.name in (*shared, *own) for p in full.parameters)
        and shared == {p.name: p for p in reduced.parameters}
    )
