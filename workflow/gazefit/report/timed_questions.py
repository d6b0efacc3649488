"""What the catalogue's models of response time answer, in plain sentences."""

from collections.abc import Iterator
from dataclasses import dataclass

from gazefit.report.findings.questions import Pair
from gazefit.report.findings.results import Results
from gazefit.report.phrases import interval, weighing
from gazefit.wording import listing

_SAMPLING = ("Sampling", "Sampling-UnbiasedPrior", "Sampling-ZeroPrior", "Sampling-FlatPrior")
_GAZE = "Does gaze bias the choice{}?"
_FORM = "Does gaze multiply value, or add to it{}?"
_MEANINGS = {
    "gaze_discount": "an option keeps {} of its value while it is not looked at",
    "gaze_bonus": "gaze adds {} to an option's drift, where the bound is 1",
    "attention": "an item gives {} times as many samples while it is not looked at",
    "prior_bias": "people expect an item to be worth {} times the mean rating",
    "overconfidence": "people take their samples for {} times as precise as they are",
}


@dataclass(frozen=True)
class Question:
    text: str
    answers: dict[str, tuple[str, ...]]
    """The models that stand for each."""
    sizes: tuple[str, ...] = ()
    """The parameters to quote."""


_WEIGHTS = ("gaze_discount", "gaze_bonus")
QUESTIONS = (
    Question(_GAZE.format(""), {"Yes": ("aDDM", "aDDM-additive"), "No": ("DDM",)}, _WEIGHTS),
    Question(_FORM.format(""), {"It multiplies": ("aDDM",), "It adds": ("aDDM-additive",)}),
    Question(_GAZE.format(" in GLAM"), {"Yes": ("GLAM",), "No": ("GLAM-NoBias",)}, _WEIGHTS),
    Question(
        _GAZE.format(" in a race"),
        {"Yes": ("Delta-Race-additive", "Delta-Race-multiplicative"), "No": ("Delta-Race",)},
        _WEIGHTS,
    ),
    Question(
        _FORM.format(", in a race"),
        {"It multiplies": ("Delta-Race-multiplicative",), "It adds": ("Delta-Race-additive",)},
    ),
    Question(
        "Is the prior unbiased, zero or flat?",
        {
            "None of these: it has a bias of its own": _SAMPLING[:1],
            "Unbiased": _SAMPLING[1:2],
            "Zero": _SAMPLING[2:3],
            "Flat": _SAMPLING[3:],
        },
        ("prior_bias",),
    ),
    Question(
        "Does confidence weight the samples?",
        {"Yes": ("Sampling",), "No": ("Sampling-AverageConfidence",)},
    ),
    Question(
        "Do people misjudge how precise their samples are?",
        {"Yes": ("Sampling-Overconfidence",), "No": ("Sampling",)},
        ("overconfidence",),
    ),
    Question(
        "Does Bayesian sampling beat the aDDM?",
        {
            "Yes": (*_SAMPLING, "Sampling-AverageConfidence", "Sampling-Overconfidence"),
            "No": ("aDDM", "aDDM-additive", "aDDM-collapsing"),
        },
        ("attention",),
    ),
)


def timed_answers(results: Results, brief: bool = False) -> Iterator[str]:
    for question in QUESTIONS:
        says = {m: answer for answer, models in question.answers.items() for m in models}
        says = {model: answer for model, answer in says.items() if model in results.study.fitted}
        families = {results.study.fitted[model].family for model in says}
        if len(set(says.values())) > 1 and len(families) == 1:
            yield f"{question.text} {_answer(results, question, says, families.pop(), brief)}"


def _answer(
    results: Results, question: Question, says: dict[str, str], family: str, brief: bool
) -> str:
    ranking = results.rankings[family]
    if absent := [model for model in says if model in ranking.left_out]:
        return f"Undecided, for want of a reliable evidence for {listing(absent)}."
    best, *others = (model for model in ranking.ranked.index if model in says)
    rival = next(model for model in others if says[model] != says[best])
    pair = Pair(best, rival, ranking.margin(best, rival))
    if not pair.side:
        return f"Undecided. {weighing(pair)}"
    if best in results.doubts:
        return f"Undecided: it rests on {best}, with estimates that are not plausible."
    parts = [f"{says[best]}.", "" if brief else weighing(pair)]
    for name in question.sizes:
        if (row := results.estimate(best, name)) is not None:
            parts.append(f"In {best}, {_MEANINGS[name].format(interval(row))}.")
    return " ".join(filter(None, parts))
