"""Whether uncertainty guides choice. A habit, or another initial value, can mimic or mask a bonus,
so the answer must hold with both."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gazefit.report.findings.questions import EXPLORATION, Pair
from gazefit.report.findings.results import Results
from gazefit.report.phrases import size_of, weighing
from gazefit.wording import listing

SEEKS, AVOIDS, VARIES = "a bonus", "a penalty", "an effect in no clear direction"
ABSENT, UNCLEAR = "no effect", "nothing clear"
UNDECIDED = "Undecided: "
VERDICTS = {
    SEEKS: "Yes: people seek it.",
    AVOIDS: "Yes, but its weight is negative: people avoid it.",
    VARIES: "It matters, but in no clear direction for the group as a whole.",
    ABSENT: "No.",
    UNCLEAR: f"{UNDECIDED}there is too little evidence either way.",
}
TESTS = "Ideal-SM-sticky, Ideal-UCB-sticky, Ideal-SM-sticky-start and Ideal-UCB-sticky-start"
FAR_BEHIND = 5  # nats


@dataclass(frozen=True)
class Finding:
    pair: Pair
    says: str
    with_habit: bool
    any_start: bool

    @property
    def allowing(self) -> str:
        habit = f"{'with' if self.with_habit else 'without'} perseveration"
        return f"{habit} and from {'a fitted' if self.any_start else 'the set'} initial value"


def _finding(results: Results, pair: Pair) -> Finding:
    model, weight = (
        results.study.fitted[pair.full],
        results.estimate(pair.full, EXPLORATION.parameter),
    )
    says = ABSENT if pair.side < 0 else UNCLEAR
    if pair.side > 0:
        fixed: Any = next(p.fixed for p in model.parameters if p.name == EXPLORATION.parameter)
        low, high = (fixed, fixed) if weight is None else (weight["hdi_low"], weight["hdi_high"])
        says = SEEKS if low > 0 else AVOIDS if high < 0 else VARIES
    any_start = any(p.name == "optimism" and p.fixed is None for p in model.parameters)
    return Finding(pair, says, "perseveration" in model.choice, any_start)


def _verdict(results: Results, findings: list[Finding]) -> str:
    """All of these must agree."""
    models = [name for finding in findings for name in (finding.pair.full, finding.pair.reduced)]
    says = {finding.says for finding in findings}
    if doubted := [name for name in models if name in results.doubts]:
        return f"{UNDECIDED}it rests on {listing(doubted)}, with estimates that are not plausible."
    if not any(finding.pair.margin for finding in findings):
        return f"{UNDECIDED}{listing(models)} could not be weighed against each other."
    if len(says) > 1:
        return f"{UNDECIDED}the answer depends on what else the models allow."
    bonuses = (p for name in models for p in results.study.fitted[name].parameters)
    if all(p.link != "identity" for p in bonuses if p.name == EXPLORATION.parameter):
        if says == {ABSENT}:
            return "People do not seek it, and avoiding it was not allowed for."
        if says == {SEEKS}:
            return "Yes: people seek it (only a positive bonus was allowed for)."
    return VERDICTS[says.pop()]


def exploration(results: Results, pairs: list[Pair], brief: bool = False) -> str:
    """`pairs` differ only in the bonus, and the best come first."""
    findings = [_finding(results, pair) for pair in pairs]
    weighed = [finding for finding in findings if finding.pair.margin]
    tests = [finding for finding in weighed if finding.with_habit]
    first = (tests or findings)[0]
    verdict, survives = _verdict(results, tests or weighed or findings[:1]), ""
    if not any(finding.any_start for finding in tests):
        survives = "It was not tested " + "against perseveration, nor " * (not tests)
        survives += "from other initial values, which can mimic or mask a bonus."
        survives += f" The models {TESTS} do that." * (not brief)
        if failed := [f.pair for f in findings if f.with_habit and f.any_start]:
            survives = f"It could not be tested from other initial values: {weighing(failed[0])}"
        if not verdict.startswith(UNDECIDED):
            verdict = verdict.replace(".", ", in the models fitted.")
    elif not verdict.startswith(UNDECIDED):
        survives = "The answer survives perseveration, and other plausible initial values."
    parts = [EXPLORATION.text, verdict]
    if not brief:
        parts.append(weighing(first.pair))
    if not brief or verdict.startswith("Yes"):
        parts.append(size_of(results, first.pair, EXPLORATION))
    parts += _disagreement(tests or weighed if brief else weighed)
    return " ".join(filter(None, [*parts, survives, _behind(results, first.pair)]))


def _disagreement(findings: list[Finding]) -> Iterator[str]:
    if len({finding.says for finding in findings}) < 2:
        return
    ways: dict[str, dict[str, list[str]]] = {}
    for finding in findings:
        ways.setdefault(finding.allowing, {}).setdefault(finding.says, []).append(finding.pair.full)
    for allowing, found in ways.items():
        named = [f"{says} ({listing(models, 3)})" for says, models in found.items()]
        what = listing(named if len(found) > 1 else found)
        yield f"{allowing.capitalize()}, the models find {what}."


def _behind(results: Results, pair: Pair) -> str:
    behind = results.rankings["choice"].ranked["behind"]
    if pair.margin is None or min(behind[pair.full], behind[pair.reduced]) < FAR_BEHIND:
        return ""
    return f"It was tested only in models that fit worse than {behind.index[0]}."
