"""Dwell times and fixation counts from fixations, areas of interest and stages."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.config import TrialSettings
from gazefit.data.fixation_config import PER_SECOND, Area, Stage
from gazefit.data.gaze import Gaze
from gazefit.data.matching import SAMPLE_SECONDS, Matched, fixation_times, match_fixations
from gazefit.data.sides import shown_on_sides
from gazefit.data.trials import MISSED
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
from gazefit.reading.labels import label_key
from gazefit.wording import counted, listing

Times = NDArray[np.float64]
_ROUNDING_SECONDS = 1e-6


def add_fixations(
    gaze: Gaze, trials: Table, ids: pd.DataFrame, choice: NDArray[np.int64], settings: TrialSettings
) -> None:
    """Fill `gaze` with what the study's stages give."""
    source = settings.data.fixations
    assert source is not None
    fixations, notes = match_fixations(
        source, trials, ids, settings.exclude.participants, bool(settings.data.columns.game)
    )
    gaze.notes += notes
    start, end = fixation_seconds(fixations)
    answered = (choice != MISSED)[fixations.trial]
    if source.choice_stage or not source.feedback_area:
        on_option = _on_options(fixations, settings)
    if source.choice_stage:
        time = time_in_stage(fixations, source.choice_stage, start, end)
        _refuse_empty(fixations, time, on_option.any(axis=1), "choice_stage")
        gaze.dwell = np.column_stack([fixations.per_trial(time * on) for on in on_option.T])
        gaze.measures["gaze_seconds"] = gaze.dwell.sum(axis=1)
        gaze.measures["fixation_count"] = fixations.per_trial(np.sign(time) * on_option.any(axis=1))
        gaze.notes += _untimed(fixations, time, "choice")
        share = np.nansum(gaze.dwell) / np.nansum(time)
        gaze.notes.append(f"Of fixation time in the choice stage, {share:.1%} was on an option.")
        gaze.notes += other_labels(fixations, (time > 0) & ~on_option.any(axis=1))
    if source.feedback_stage:
        opens, closes = _stage_seconds(fixations, source.feedback_stage)
        if source.feedback_area:
            on_outcome = _inside(fixations, source.feedback_area, answered)
        else:
            on_outcome = on_option[np.arange(len(start)), choice[fixations.trial]]
        # Stojić et al. count the last fixation in full if it ends within 2 s of the stage.
        outlasts = (start < closes - _ROUNDING_SECONDS) & (end > closes + _ROUNDING_SECONDS)
        in_full = outlasts & (end <= closes + source.overrun_seconds + _ROUNDING_SECONDS)
        time = _overlap(start, end, opens, np.where(in_full, end, closes))
        _refuse_empty(fixations, time, on_outcome, "feedback_stage")
        seconds = fixations.per_trial(time * on_outcome)
        gaze.feedback_seconds = np.where(choice == MISSED, np.nan, seconds.round(9))
        gaze.notes += _untimed(fixations, np.where(answered, time, 0), "feedback")
        outlasts &= on_outcome & answered
        gaze.notes.append(
            f"Of {counted(int(outlasts.sum()), 'fixation')} on the outcome that outlasted the "
            f"feedback stage, {(outlasts & in_full).sum():,} ended within "
            f"{source.overrun_seconds:g} s and counted in full; any others counted until its end."
        )


def fixation_seconds(fixations: Matched) -> tuple[Times, Times]:
    table, source = fixations.table, fixations.source
    start, end, column = fixation_times(table, source)
    start, end = start / PER_SECOND[source.time_unit], end / PER_SECOND[source.time_unit]
    if not 0.01 <= (typical := np.median(end - start)) <= 20:
        raise GazefitError(
            f"With times in {source.time_unit}, a typical fixation in {table.name} lasts "
            f"{typical:.3g} s. Check `data.fixations.time_unit` and the column '{column}'."
        )
    order = np.lexsort((start, fixations.trial))
    earlier, later = order[:-1], order[1:]
    clash = (fixations.trial[earlier] == fixations.trial[later]) & (
        (end[earlier] - start[later] > SAMPLE_SECONDS)
        | ((start[earlier] == start[later]) & (np.minimum(end[earlier], end[later]) > start[later]))
    )
    table.refuse(
        np.isin(np.arange(len(table)), [earlier[clash], later[clash]]),
        fixations.column("start"),
        "fixations of one trial overlap in time, and would count twice. Look for repeated rows, "
        "rows for both eyes, or different trials with the same label.",
    )
    return start, end


def time_in_stage(fixations: Matched, stage: Stage, start: Times, end: Times) -> Times:
    return _overlap(start, end, *_stage_seconds(fixations, stage))


def _stage_seconds(fixations: Matched, stage: Stage) -> tuple[Times, Times]:
    opens = fixations.quantity(stage.start)
    if stage.end is not None:
        closes = fixations.quantity(stage.end)
    else:
        closes = opens + fixations.quantity(stage.duration or 0)
    fixations.table.refuse(
        closes < opens, None, f"the stage that starts at {stage.start!r} ends before it starts."
    )
    per_second = PER_SECOND[fixations.source.time_unit]
    if ((closes - opens) / per_second < 0.02).all():
        raise GazefitError(
            f"The stage that starts at {stage.start!r} lasts under 20 ms. Give its times in "
            f"{fixations.source.time_unit}, as for the fixations."
        )
    return opens / per_second, closes / per_second


def _overlap(start: Times, end: Times, opens: Times, closes: Times) -> Times:
    """Seconds of each fixation within a window; NaN where the window is unknown."""
    time = np.minimum(end, closes) - np.maximum(start, opens)
    return np.where(time < _ROUNDING_SECONDS, 0, time)


def _untimed(fixations: Matched, time: Times, stage: str) -> list[str]:
    trials = len(np.unique(fixations.trial[np.isnan(time)]))
    note = f"The {stage} stage's times are missing in {counted(trials, 'trial')}, so its gaze is."
    return [note] if trials else []


def other_labels(fixations: Matched, elsewhere: NDArray[np.bool_]) -> list[str]:
    """A mistyped label would otherwise pass for gaze on something else."""
    if any(area.label is None for area in fixations.source.areas.values()):
        return []
    counts = fixations.table.text(fixations.column("area"))[elsewhere].value_counts()
    labels = [f"'{label}' ({count:,})" for label, count in counts.items()]
    return [f"Fixations labelled {listing(labels, 12)} count as on no option."] if labels else []


def _refuse_empty(fixations: Matched, time: Times, on_target: NDArray[np.bool_], key: str) -> None:
    name = fixations.table.name
    if not (time > 0).any():
        raise GazefitError(
            f"No fixation in {name} falls within `{key}`. Its times must be on the fixations' "
            "clock and in their unit."
        )
    if not (time[on_target] > 0).any():
        raise GazefitError(
            f"No fixation in {name} falls on an area of interest during `{key}`. Check the areas' "
            "coordinates or labels."
        )


def _on_options(fixations: Matched, settings: TrialSettings) -> NDArray[np.bool_]:
    """By fixation and option, whether it falls on the option's area or on the side it is on."""
    if sides := list(settings.data.sides):
        names = fixations.source.areas or fixations.table.text(fixations.column("area")).dropna()
        if set(map(label_key, sides)) & set(map(label_key, set(names))):
            shown = shown_on_sides(fixations.trials, settings)[fixations.trial]
            return (in_areas(fixations, sides, "sides")[:, :, None] & shown).any(axis=1)
    return in_areas(fixations, settings.options, "options")


def in_areas(fixations: Matched, names: list[str], noun: str) -> NDArray[np.bool_]:
    stated = fixations.source.areas or {name: Area(label=name) for name in names}
    if sorted(map(label_key, stated)) != sorted(map(label_key, names)):
        raise GazefitError(
            f"`data.fixations.areas` has areas for {listing(stated)}, and needs one for each of "
            f"the {noun} {listing(names)}."
        )
    areas = {label_key(name): area for name, area in stated.items()}
    every = np.ones(len(fixations.table), dtype=bool)
    inside = np.column_stack([_inside(fixations, areas[label_key(n)], every) for n in names])
    fixations.table.refuse(
        inside.sum(axis=1) > 1,
        None,
        f"this fixation is in the areas of two {noun}. Change `data.fixations.areas` so that they "
        "do not overlap.",
    )
    return inside


def _inside(fixations: Matched, area: Area, needed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    table = fixations.table
    if area.label is not None:
        column = fixations.column("area")
        inside = table.positions(column, [area.label]) == 0
        if not inside.any():
            raise GazefitError(
                f"No fixation in {table.name} has the label '{area.label}' in the column "
                f"'{column}', which holds {listing(table.text(column).dropna().unique(), 12)}. "
                "Give each option's label under `data.fixations.areas`."
            )
        return inside
    shape = {
        k: fixations.quantity(v, needed) for k, v in area.model_dump(exclude_none=True).items()
    }
    across, down = (table.numbers(fixations.column(axis)) - shape[axis] for axis in "xy")
    if "radius" in shape:
        return np.hypot(across, down) <= shape["radius"]
    # Half open, so that rectangles may share an edge.
    right, bottom = shape["width"] / 2, shape["height"] / 2
    return (-right <= across) & (across < right) & (-bottom <= down) & (down < bottom)
