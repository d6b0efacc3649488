"""The few plain sentences that open a report. Its sections give the grounds for each."""

from collections.abc import Iterator

from gazefit.report import statements
from gazefit.report.checks import headlines
from gazefit.report.exploration import exploration
from gazefit.report.findings.questions import EXPLORATION, QUESTIONS, pairs
from gazefit.report.findings.results import Results
from gazefit.report.labels import OBSERVATIONS
from gazefit.report.regressions import by_trial_findings, skipped_regressions
from gazefit.report.timed_questions import timed_answers
from gazefit.wording import counted, listing

MOST_EFFECTS = 2  # named for each model


def conclusions(results: Results) -> list[str]:
    """At most five: the answers, and then how far to trust them."""
    topics = (_best_models, _exploration, _other_answers, _source, _trust)
    return list(filter(None, (" ".join(topic(results)) for topic in topics)))


def _best_models(results: Results) -> Iterator[str]:
    for family, ranking in results.rankings.items():
        if family in OBSERVATIONS:
            yield statements.comparison(results, family, brief=True)
            yield from headlines.commonest(results.tables, family, ranking.winner)


def _exploration(results: Results) -> Iterator[str]:
    if found := pairs(results, EXPLORATION):
        yield exploration(results, found, brief=True)


def _other_answers(results: Results) -> Iterator[str]:
    for question in QUESTIONS:
        if question != EXPLORATION and (found := pairs(results, question)):
            yield f"{question.text} {statements.verdict(results, question, found)}"
    yield from timed_answers(results, brief=True)
    yield from statements.effects(results, MOST_EFFECTS)
    yield from by_trial_findings(results)


def _source(results: Results) -> Iterator[str]:
    if results.study.data.simulated:
        sources = listing(model.name for model in results.study.generating_models.values())
        source = f" from {sources}" if sources else ""
        yield f"The data were simulated{source}, so none of this is evidence about people."
    yield from statements.claims(results)


def _trust(results: Results) -> Iterator[str]:
    yield statements.convergence(results)
    if results.doubts:
        rows = results.rows("doubts", converged=True).groupby("parameter", sort=False)
        named = "; ".join(f"{name} in {listing(own['model'], 3)}" for name, own in rows)
        yield f"Some estimates are not plausible: {named}."
    yield from headlines.cautions(results.tables)
    yield from skipped_regressions(results)
    if unfitted := results.study.skipped:
        yield f"The data lack what is needed for {counted(len(unfitted), 'model')}: see Skipped."
