"""The plain sentences that open a report."""

from collections.abc import Iterator

from gazefit.model.catalogue import NO_EFFECTS
from gazefit.output.cells import probability
from gazefit.report.exploration import exploration
from gazefit.report.findings.questions import EXPLORATION, QUESTIONS, Pair, Question, pairs
from gazefit.report.findings.ranking import GRADES, Ranking
from gazefit.report.findings.results import Results
from gazefit.report.findings.truth import true_models
from gazefit.report.labels import OBSERVATIONS
from gazefit.report.phrases import excludes_zero, factor_of, interval, size_of, weighing
from gazefit.report.regressions import regression_conclusions
from gazefit.wording import counted, listing

MOST_EFFECTS = 6  # named in one conclusion
CLEAREST = GRADES[max(GRADES)]


def conclusions(results: Results) -> list[str]:
    families = [name for name in results.rankings if name in OBSERVATIONS]
    others = [name for name in results.rankings if name not in OBSERVATIONS]
    return [
        *(comparison_sentence(results, name) for name in families),
        _trust(results),
        *_doubts(results),
        *(_answer(results, q, found) for q in QUESTIONS if (found := pairs(results, q))),
        *_effects(results),
        *_correlations(results),
        *regression_conclusions(results),
        *_further(results, others),
        *_recovery(results),
        *_claims(results),
    ]


def comparison_sentence(results: Results, comparison: str) -> str:
    ranking = results.rankings[comparison]
    subject = OBSERVATIONS.get(comparison)
    opening = f"For {subject}" if subject else f"In the comparison {comparison}"
    if len(ranking.rows) == 1:
        only = ranking.rows["model"].iloc[0]
        return f"{opening}, only {only} was fitted, so there is no ranking."
    left_out = listing(ranking.left_out)
    if not ranking.has_rivals:
        return f"{opening}, there is no ranking, for want of a reliable evidence for {left_out}."
    sentence = f"{opening}, {_lead(ranking)}"
    if ranking.winner in results.doubts:
        rival, lead = next(iter(ranking.leads.items()))
        sentence = (
            f"{opening}, {ranking.winner} has the highest evidence ({factor_of(lead)} over "
            f"{rival}), but cannot be called the best: {results.doubts[ranking.winner]}."
        )
    if left_out:
        sentence += f" This leaves out {left_out}, which could not be ranked and may be better."
    return sentence


def _further(results: Results, comparisons: list[str]) -> Iterator[str]:
    """Comparisons with a clear outcome share one sentence; each of the rest gets its own."""
    clear = {
        name: f"{ranking.winner} in {name} ({probability(ranking.ranked['probability'].iloc[0])})"
        for name in comparisons
        if (ranking := results.rankings[name]).winner
        and not ranking.left_out
        and ranking.winner not in results.doubts
        and all(lead.grade == CLEAREST for lead in ranking.leads.values())
    }
    if clear:
        yield (
            f"Further comparisons give {CLEAREST} evidence for these models, with their "
            f"probabilities: {listing(clear.values(), len(clear))}."
        )
    yield from (comparison_sentence(results, name) for name in comparisons if name not in clear)


def _lead(ranking: Ranking) -> str:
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
    if not lead.telling:
        return (
            f"{ranking.winner} is narrowly ahead among {models}, with probability {chance}. The "
            f"data hardly tell it from {rival} ({factor_of(lead)})."
        )
    return (
        f"{ranking.winner} is the best of {models}, with probability {chance}. The evidence for "
        f"it over {rival} is {lead.grade} ({factor_of(lead)})."
    )


def _trust(results: Results) -> str:
    count, failed = len(results.tables["diagnostics"]), results.unconverged
    if failed:
        sentence = (
            f"{len(failed)} of {counted(count, 'fit')} did not converge, and no conclusion rests "
            f"on {'them' if len(failed) > 1 else 'it'}: {listing(failed)}."
        )
    else:
        fits = f"All {count} fits" if count > 1 else "The fit"
        sentence = f"{fits} passed the checks of convergence."
    if unreliable := list(results.without_evidence):
        return f"{sentence} There is no reliable evidence for {listing(unreliable)}."
    return sentence if failed else f"{sentence} Every estimate of evidence is reliable."


def _doubts(results: Results) -> Iterator[str]:
    if results.doubts:
        named = ". ".join(f"In {model}, {doubt}" for model, doubt in results.doubts.items())
        yield (
            f"Some estimates are not plausible. {named}. Such a parameter often stands in for "
            "something that the model lacks, so do not read it at face value."
        )


def _correlations(results: Results) -> Iterator[str]:
    rows = results.rows("parameters", level="correlation", converged=True)
    for name in (name for name in results.listed if name in set(rows["model"])):
        own = rows[rows["model"] == name]
        found = [f"{r['parameter']} with {r['term']}, {interval(r)}" for _, r in own.iterrows()]
        yield f"Correlations between participants in {name}: {'; '.join(found)}."


def _answer(results: Results, question: Question, found: list[Pair]) -> str:
    if question == EXPLORATION:
        return exploration(results, found)
    pair, *others = found
    verdict = {1: "Yes.", -1: "No.", 0: "Undecided."}[pair.side]
    if pair.side and -pair.side in (other.side for other in others):
        verdict = verdict.replace(".", " in the best of these models, but not in all of them.")
    weight = results.estimate(pair.full, question.parameter)
    if weight is not None and weight["converged"]:
        if pair.side > 0 and weight["hdi_high"] < 0:
            verdict = "It matters, but its weight is negative."
        elif pair.side > 0 and not excludes_zero(weight):
            verdict = "It matters, but in no clear direction for the group as a whole."
    parts = [question.text, verdict, weighing(pair), size_of(results, pair, question)]
    if weighed := [other for other in others if other.margin]:
        sides = [other.side for other in weighed]
        parts.append(
            f"Of {counted(len(sides), 'other pair')} of models with and without the term, the "
            f"evidence is for it in {sides.count(1)} and against it in {sides.count(-1)}."
        )
    return " ".join(filter(None, parts))


def _effects(results: Results) -> Iterator[str]:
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
        more = f"; and {len(clear) - MOST_EFFECTS} more" * (len(clear) > MOST_EFFECTS)
        yield (
            f"In {name}, the 95% HDI excludes zero for {len(clear)} of "
            f"{counted(len(rows), 'effect')}, on the link scale: "
            f"{'; '.join(clear[:MOST_EFFECTS])}{more}. {weighed}"
        )


def _recovery(results: Results) -> Iterator[str]:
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


def _claims(results: Results) -> Iterator[str]:
    if (claims := results.rows("claims")).empty:
        return
    verdicts = claims["agrees"]
    sentence = (
        f"Of {counted(len(claims), 'published result')}, these data bear out {verdicts.sum()} "
        f"and do not bear out {(~verdicts).sum()}"
    )
    sentence += f", with no verdict on {verdicts.isna().sum()}." if verdicts.isna().any() else "."
    if results.study.data.simulated:
        sentence += (
            " Simulated data can neither reproduce nor refute the paper: agreement shows only "
            "that the analysis finds what the simulation put in."
        )
    yield sentence
