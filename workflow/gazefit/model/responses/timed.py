"""The responses that predict a choice and its time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from gazefit.data.looks import Index, Seconds
from gazefit.model.equations.games import Flags
from gazefit.model.equations.response import Outputs, Response
from gazefit.model.responses.functions import stan_function
from gazefit.model.responses.stages import NEVER, Stages, for_attention, for_sampling, knots, layout

if TYPE_CHECKING:  # planning a run does without pandas
    from gazefit.data.trials import Trials

FIXATED, UNFIXATED, DELAY = "fixated", "unfixated", "non_decision_time"
Drawn = tuple[Index, Seconds]
"""Draw × game: the choice, and the time taken to decide. That is infinite if it never ends."""


def _seconds(trials: Trials, rows: Index, *_: Any) -> dict[str, Any]:
    assert trials.response_time is not None
    return {"seconds": trials.response_time[rows]}


@dataclass(frozen=True, kw_only=True)
class Timed(Response):
    draw: Callable[[Outputs, Flags, Trials, np.random.Generator], Drawn]
    """From the outputs and what is on offer. The trials give the looks, which go on for long."""
    data: Callable[[Trials, Index, Index, int, Seconds | None], dict[str, Any]] = _seconds
    """From the scored rows, Stan's `offer`, `finer`, and each trial's least non-decision time,
    if the model has one."""
    declarations: tuple[str, ...] = ("vector[n_scored] seconds; // until the response",)
    pairs: bool = True
    """Whether it takes just two options. Such a process runs only while an item is looked at."""
    follows_looks: bool = False
    relative: bool = False
    """Whether only differences of utility matter."""


def _draw_race(outputs: Outputs, available: Flags, _: Trials, rng: np.random.Generator) -> Drawn:
    drift, variance = outputs["utility"], outputs["noise"] ** 2
    seconds = rng.wald(1 / np.maximum(abs(drift), 1e-6), 1 / variance)
    arrives = rng.random(drift.shape) < np.exp(2 * np.minimum(drift, 0) / variance)
    seconds = np.where(available & arrives, seconds, np.inf)
    return seconds.argmin(0), seconds.min(0)


def _draw_diffusion(
    outputs: Outputs, available: Flags, _: Trials, rng: np.random.Generator
) -> Drawn:
    from gazefit.model.responses.passage import first_passages  # a slow import

    pair = np.argsort(~np.broadcast_to(available, outputs["utility"].shape), 0, kind="stable")[:2]
    of = {name: np.take_along_axis(x, pair, 0).reshape(2, -1) for name, x in outputs.items()}
    rate = of["noise"][0] ** 2
    lines = np.stack([rate, -np.diff(of["utility"], axis=0)[0] / rate, 1 - of["collapse"][0]])
    upper, _stage, seconds = first_passages(_start(of), np.arange(len(rate) + 1), lines, rng)
    return np.where(upper.reshape(pair[0].shape), pair[0], pair[1]), seconds.reshape(pair[0].shape)


def _start(outputs: Outputs) -> Any:
    return np.clip(outputs["start"][0] - outputs["start"][1], -0.99, 0.99)


def _attention_stages(trials: Trials) -> Stages:
    assert trials.looks is not None
    return for_attention(trials.looks)


def _attention_inputs(
    trials: Trials, stages: Stages, order: Index, upper: Index, views: Index
) -> dict[str, Any]:
    """`views` are by trial those of the `upper` item and of the other."""
    trial = stages.looks.trial[order]
    looks = [stages.looks.item[order] == upper[trial], stages.opens[order]]
    return {"stage_view": views[:, trial], "looks": np.array(looks, float)}


def _sampling_stages(trials: Trials, flat: bool) -> Stages:
    assert trials.looks is not None and trials.timing is not None
    return for_sampling(trials.looks, trials.timing, trials.deadline or NEVER, flat)


def _sampling_inputs(
    trials: Trials, stages: Stages, order: Index, upper: Index, views: Index
) -> dict[str, Any]:
    assert trials.timing is not None
    trial, data = knots(stages, order, upper, trials.timing, trials.deadline or NEVER)
    return data | {"knot_view": views[:, trial]}


def _staged(
    base: Timed,
    file: str,
    lines: str,
    arguments: str,
    cut: Callable[[Trials], Stages],
    inputs: Callable[..., dict[str, Any]],
) -> Timed:
    """A response whose stages come from the Stan function `lines` in `file`."""

    def data(
        trials: Trials, rows: Index, offer: Index, finer: int, idle: Seconds | None
    ) -> dict[str, Any]:
        stages, views = cut(trials), np.zeros((2, len(trials)), int)
        stages = stages if idle is None else stages.without_last(idle)
        views[:, rows] = offer
        order, found = layout(stages, rows, trials.person, idle is not None, finer)
        return found | inputs(trials, stages, order, trials.choice, views)

    def draw(outputs: Outputs, _: Flags, trials: Trials, rng: np.random.Generator) -> Drawn:
        from gazefit.model.responses.passage import first_passages  # a slow import

        stages, count = cut(trials), len(trials)
        order, views = np.arange(len(stages.opens)), np.arange(2 * count).reshape(2, -1) + 1
        given = inputs(trials, stages, order, np.zeros(count, int), views) | {"clock": stages.clock}
        first, drawn = np.searchsorted(stages.looks.trial, np.arange(count + 1)), []
        for one in range(outputs["utility"].shape[1]):
            own = {name: x[:, one] for name, x in outputs.items()}
            values = given | {name: x.ravel() for name, x in own.items()}
            found = stan_function(file, lines)(**{n: values[n] for n in arguments.split(", ")})
            start = _start(own) if "start" in own else np.zeros(count)
            upper, stage, share = first_passages(start, first, np.ascontiguousarray(found), rng)
            stage = np.minimum(stage, len(order) - 1)  # of a trial without a look
            drawn.append((1 - upper, stages.opens[stage] + share * stages.looks.seconds[stage]))
        choices, seconds = map(np.array, zip(*drawn, strict=True))
        return choices, seconds

    start = (
        "lead_at_start(start, offer)" if "start" in base.terms else "rep_vector(0, rows(too_early))"
    )
    return replace(
        base,
        files=(file,),
        scores=f"staged_scores({start}, {DELAY}[offer[1]],\n        {lines}({arguments}),\n"
        "        delayed, clock, stage_choice, blocks, n_going, choice_place, too_early)",
        declarations=_STAGES + base.declarations,
        data=data,
        draw=draw,
        follows_looks=True,
        relative=False,
    )


_STAGES = (
    "int n_stages; // trials are cut into stages at each change of gaze",
    "int n_blocks;",
    "int n_stage_steps;",
    "int delayed; // whether there is a non-decision time",
    "matrix[3, n_stages] clock;",
    "array[n_stages] int stage_choice;",
    "array[n_blocks, 3] int blocks; // points between the bounds, first step and last step",
    "array[n_stage_steps] int n_going; // trials with a stage at each step: always the first ones",
    "array[n_scored] int choice_place; // among the blocks' trials",
    "vector[n_scored] too_early; // a variance below this is too small for the block's points",
)
_DIFFUSION = Timed(
    files=("diffusion",),
    scores=f"diffusion_scores(utility, noise, start, collapse, {DELAY}, offer, seconds)",
    description="Evidence starts between bounds of ±1, at the difference of the two options' "
    "start, and drifts each second by the difference of their utilities, with noise as its "
    "standard deviation. The bounds close in by collapse each second.",
    terms={"noise": "noise", "start": "start_bias * (option == 1)", "collapse": "collapse"}
    | {DELAY: DELAY},
    positive=("noise",),
    draw=_draw_diffusion,
    relative=True,
)
ATTENTION = _staged(
    replace(
        _DIFFUSION,
        declarations=("array[2, n_stages] int stage_view;", "matrix[2, n_stages] looks;"),
    ),
    "attention",
    "attention_lines",
    f"utility, {UNFIXATED}, noise, collapse, stage_view, looks, clock",
    _attention_stages,
    _attention_inputs,
)
"""What `diffusion` becomes if the utility reads `fixated`."""


def _sampling(prior_precision: str, flat: bool) -> Timed:
    terms = {
        "precision": "base_precision + confidence_slope * confidence",  # Eq. 7
        "believed_precision": "base_precision + overconfidence * confidence_slope * confidence",
        "prior_precision": prior_precision,  # Eq. 10
        "attention": "attention",
        "cost": "sample_cost",
        DELAY: DELAY,
    }
    base = replace(
        _DIFFUSION,
        description="Each item's value is estimated from noisy samples, which come faster while it "
        "is looked at. The utility is its value less the prior's mean. Sampling stops when no more "
        "is worth its cost, or at the deadline (Frömer et al. 2022, Eq. 1-18).",
        terms=terms,
        positive=("precision", "believed_precision", "prior_precision", "cost"),
        declarations=(
            "int n_knots;",
            "array[2, n_knots] int knot_view;",
            "matrix[6, n_knots] knots;",
            "array[n_stages] int stage_knot;",
            "vector[n_stages] carried;",
            "array[2] real timing;",
        ),
    )
    arguments = f"utility, {', '.join(terms)}, knot_view, knots, stage_knot, carried, clock, timing"
    cut = partial(_sampling_stages, flat=flat)
    return _staged(base, "sampling", "sampling_lines", arguments, cut, _sampling_inputs)


TIMED = {
    "diffusion": _DIFFUSION,
    "race": Timed(
        files=("race",),
        scores=f"race_scores(utility, noise, {DELAY}, offer, filled, seconds)",
        description="Each option on offer gathers its own evidence, from 0. It gains its utility "
        "each second, with noise as its standard deviation, and the first to reach 1 is chosen.",
        terms={"noise": "noise", DELAY: DELAY},
        positive=("noise",),
        draw=_draw_race,
        pairs=False,
    ),
    "sampling": _sampling("1 / rating_variance", flat=False),
    "flat_sampling": _sampling("1e-6", flat=True),
}
