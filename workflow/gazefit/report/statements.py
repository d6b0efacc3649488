"""A study's findings in full sentences, for the sections of its report."""

from collections.abc import Iterator

from gazefit.model.catalogue import NO_EFFECTS
from gazefit.output.cells import probability
from gazefit.report.exploration import exploration
from gazefit.report.findings.questions import EXPLORATION, QUESTIONS, Pair, Question, pairs
from gazefit.report.findings.ranking import Ranking
from gazefit.report.findings.results import Results
from gazefit.report.findings.truth import true_models
from gazefit.report.labels import OBSERVATIONS
from gazefit.report.phrases import excludes_zero, factor_of, interval, size_of, weighing
from gazefit.wording import counted, listing

MOST_EFFECTS = 6  # named in one sentence


def comparison(results: Results, name: str, brief: bool = False) -> str:
    ranking = results.rankings[name]
    subject = OBSERVATIONS.get(name)
    opening = f"For {subject}" if subject else f"In the comparison {name}"
    if len(ranking.rows) == 1:
        only = ranking.rows["model"].iloc[0]
        return f"{opening}, only {only} was fitted, so there is no ranking."
    left_out = listing(ranking.left_out)
    if not ranking.has_rivals:
        return f"{opening}, there is no ranking, for want of a reliable evidence for {left_out}."
    sentence = f"{opening}, {_lead(ranking, brief)}"
    if ranking.winner in results.doubts:
        rival, lead = next(iter(ranking.leads.items()))
        sentence = (
            f"{opening}, {ranking.winner} has the highest evidence ({factor_of(lead)} over "
            f"{rival}), but cannot be called the best: {results.doubts[ranking.winner]}."
        )
    if left_out:
        sentence += f" This leaves out {left_out}, which could not be ranked and may be better."
    return sentence


def _lead(ranking: Ranking, brief: bool) -> str:
    models = f"{len(ranking.ranked)} {'ranked ' * bool(ranking.left_out)}models"
    if ranking.winner is None:
        return (
            f"no winner can be named among {models}: {listing(ranking.leaders)} are within Monte "
            "Carlo error of each other."
        )
    chance = probability(ranking.ranked["probability"].iloc[0])
    low, high = ranking.probability_range()
    if high - low >= 0.01:
        chance += f" ({probability(low)} to {probability(high)}, given the Monte Carlo error)"
    # A more distant rival with a larger error may be the one that limits the verdict.
    rival, lead = min(ranking.leads.items(), key=lambda item: item[1].least)
    sentence = f"is the best of {models}, with {lead.grade} evidence over {rival}"
    if not lead.telling:
        sentence = f"is narrowly ahead among {models}, but the data hardly tell it from {rival}"
    if not brief:
        sentence += f" ({factor_of(lead)}). Its probability is {chance}"
    return f"{ranking.winner} {sentence}."


def convergence(results: Results) -> str:
    count, failed = len(results.tables["diagnostics"]), results.unconverged
    few = {1: "The fit converged.", 2: "Both fits converged."}
    sentence = few.get(count, f"All {count} fits converged.")
    if failed:
        sentence = (
            f"{len(failed)} of {counted(count, 'fit')} did not converge ({listing(failed)}), and "
            f"no conclusion rests on {'them' if len(failed) > 1 else 'it'}: "
            "see Warnings for what to do."
        )
    if unreliable := list(results.without_evidence):
        sentence += f" There is no reliable evidence for {listing(unreliable)}."
    return sentence


def correlations(results: Results) -> Iterator[str]:
    rows = results.rows("parameters", level="correlation", converged=True)
    for name in (name for name in results.listed if name in set(rows["model"])):
        own = rows[rows["model"] == name]
        found = [f"{r['parameter']} with {r['term']}, {interval(r)}" for _, r in own.iterrows()]
        yield f"Correlations between participants in {name}: {'; '.join(found)}."


def answers(results: Results) -> Iterator[str]:
    for question in QUESTIONS:
        if found := pairs(results, question):
            yield (
                exploration(results, found)
                if question == EXPLORATION
                else _answer(results, question, found)
            )


def verdict(results: Results, question: Question, found: list[Pair]) -> str:
    pair, *others = found
    weight = results.estimate(pair.full, question.parameter)
    if pair.side > 0 and weight is not None and weight["converged"]:
        if weight["hdi_high"] < 0:
            return "It matters, but its weight is negative."
        if not excludes_zero(weight):
            return "It matters, but in no clear direction for the group as a whole."
    word = {1: "Yes", -1: "No", 0: "Undecided"}[pair.side]
    if pair.side and -pair.side in (other.side for other in others):
        return f"{word} in the best of the models that test it, but not in all of them."
    return f"{word}."


def _answer(results: Results, question: Question, found: list[Pair]) -> str:
    pair, *others = found
    parts = [question.text, verdict(results, question, found), weighing(pair)]
    parts.append(size_of(results, pair, question))
    if weighed := [other for other in others if other.margin]:
        sides = [other.side for other in weighed]
        parts.append(
            f"Of {counted(len(sides), 'other pair')} of models with and without the term, the "
            f"evidence is for it in {sides.count(1)} and against it in {sides.count(-1)}."
        )
    return " ".join(filter(None, parts))


def effects(results: Results, most: int = MOST_EFFECTS) -> Iterator[str]:
    for name, model in results.with_effects.items():
        if name in results.unconverged:
            yield f"The effects in {name} are unknown, since its fit has not converged."
            continue
        rows = results.rows("parameters", model=name, level="effect")
        clear = [
            f"{row['term']} on {row['parameter']}, {interval(row)}"
            for _, row in rows[excludes_zero(rows)].iterrows()
        ]
        twin = name + NO_EFFECTS
        weighed = weighing(Pair(name, twin, results.rankings[model.family].margin(name, twin)))
        if not clear:
            yield f"No effect in {name} has a 95% HDI that excludes zero. {weighed}"
            continue
        more = f"; and {len(clear) - most} more" * (len(clear) > most)
        yield (
            f"In {name}, the 95% HDI excludes zero for {len(clear)} of "
            f"{counted(len(rows), 'effect')}, on the link scale: "
            f"{'; '.join(clear[:most])}{more}. {weighed}"
        )


def recovery(results: Results) -> Iterator[str]:
    sources = [model.name for model in results.study.generating_models.values()]
    if not sources:
        return
    sentence = f"The data were simulated from {listing(sources)}."
    rows = results.rows("parameters", converged=True).dropna(subset="generating")
    study = results.study
    true = [name for family in study.generating_models for name in true_models(study, family)[:1]]
    if len(rows := rows[rows["model"].isin(true)]):
        inside = rows["generating"].between(rows["hdi_low"], rows["hdi_high"])
        sentence += (
            f" The 95% HDI holds the generating value for {inside.sum()} of "
            f"{counted(len(rows), 'group-level estimate')}"
        )
        missed = [f"{r.parameter} in {r.model}" for r in rows[~inside].itertuples()]
        sentence += f", and misses it for {listing(missed)}." if missed else "."
    chooser = study.generating_models["choice"].name
    if others := {study.fitted[name].beliefs for name in true} - {None, chooser}:
        sentence += (
            f" Simulated gaze followed the true beliefs of {chooser}, while the regressions use "
            f"those fitted by {listing(sorted(map(str, others)))}, which can bias their slopes."
        )
    yield sentence


def claims(results: Results) -> Iterator[str]:
    if (rows := results.rows("claims")).empty:
        return
    verdicts = rows["agrees"]
    sentence = (
        f"Of {counted(len(rows), 'published result')}, ours agree with {verdicts.sum()} "
        f"and differ from {(~verdicts).sum()}"
    )
    yield sentence + (
        f", with no verdict on {verdicts.isna().sum()}." if verdicts.isna().any() else "."
    )
