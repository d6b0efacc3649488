"""From a bandit study's settings to its validated trials."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.choices import read_available, read_choice
from gazefit.data.config import TrialSettings
from gazefit.data.dwell import add_fixations
from gazefit.data.exclusion import keep_by_quality, without_named_or_copied
from gazefit.data.gaze import read_gaze_columns
from gazefit.data.order import sort_trials
from gazefit.data.response_times import read_times
from gazefit.data.reward_settings import with_reward_settings
from gazefit.data.rewards import by_trial_and_option, chosen_rank, read_rewards
from gazefit.data.sides import by_option
from gazefit.data.trials import MISSED, Trials
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table, doubtful_columns
from gazefit.reading.table import read_table
from gazefit.wording import listing

MAX_TRIAL_OPTIONS = 200_000_000


def read_trials(settings: TrialSettings) -> Trials:
    """Read, check, sort and exclude. Whatever is left out or assumed is stated in `notes`."""
    data = settings.data
    table = read_table(data)
    if len(table) * len(settings.options) > MAX_TRIAL_OPTIONS:
        raise GazefitError(
            f"{table.name} has {len(table):,} trials of {len(settings.options)} options, and "
            f"gazefit takes up to {MAX_TRIAL_OPTIONS:,} trials × options."
        )
    table, left_out, exclusion_notes = without_named_or_copied(
        table, data.columns.participant, settings.exclude.participants
    )
    table, ids, order_notes = sort_trials(table, data.columns)
    if data.sides:
        table, settings = by_option(table, settings)
        data = settings.data
    choice = read_choice(table, settings)
    table.refuse(
        (choice == MISSED) & ~ids["participant"].duplicated(keep=False),
        data.columns.participant,
        "this participant has a single row and no choice, like a row of totals or a note. Delete "
        "the row, or name it under `exclude.participants`.",
    )
    gaze = read_gaze_columns(table, data)
    if data.fixations:
        rules = settings.exclude.model_copy(update={"participants": left_out})
        add_fixations(gaze, table, ids, choice, settings.model_copy(update={"exclude": rules}))
    shares = gaze.shares()
    looked = np.zeros(len(table), dtype=bool) if shares is None else shares.any(axis=1)
    if (choice == MISSED).all():
        raise GazefitError(f"{table.name} has no choice in its column '{data.columns.choice}'.")
    keep, quality_notes = keep_by_quality(ids, choice == MISSED, looked, settings.exclude)

    table, choice = table.take(keep), choice[keep]
    if shares is not None and not looked[keep].any():
        raise GazefitError(
            f"No trial of {table.name} has any gaze. To study the choices alone, remove gaze from "
            "`data`."
        )
    rewards, reward_notes = read_rewards(table, settings, choice)
    measures = {name: values[keep] for name, values in gaze.measures.items()}
    notes = [*table.notes, *exclusion_notes, *quality_notes, *order_notes]
    notes += [*gaze.notes, *reward_notes]
    if unchosen := [o for position, o in enumerate(settings.options) if position not in choice]:
        notes.append(f"Nobody chose option {listing(unchosen)}.")
    covariates = table.typed(as_text=[data.columns.participant])
    chosen_and_who = {table.find(data.columns.choice), table.find(data.columns.participant)}
    notes += doubtful_columns(covariates.drop(columns=list(chosen_and_who)))
    seconds = None
    if column := data.columns.response_time:
        who, limits = ids["participant"][keep], data.response_time_range
        seconds, usable, more = read_times(
            table, column, data.time_unit, limits, who, choice != MISSED
        )
        seconds, notes = np.where(usable, seconds, np.nan), notes + more
    trials = Trials(
        ids=ids[keep].reset_index(drop=True),
        covariates=covariates,
        options=tuple(settings.options),
        choice=choice,
        rewards=rewards,
        complete_feedback=data.feedback == "all",
        available=read_available(table, settings, choice),
        reward_variance=np.empty(0),  # the reward settings follow from the rest
        gaze=None if shares is None else shares[keep],
        feedback_gaze=None if gaze.feedback_seconds is None else gaze.feedback_seconds[keep],
        measures=pd.DataFrame(measures | _ranks(table, settings, choice), table.cells.index),
        response_time=seconds,
        simulated=data.simulated,
        checksum=data.checksum(),
        notes=tuple(notes),
    )
    return with_reward_settings(trials, table, settings)


def _ranks(
    table: Table, settings: TrialSettings, choice: NDArray[np.int64]
) -> dict[str, NDArray[np.float64]]:
    options = len(settings.options)
    if column := settings.data.columns.chosen_rank:
        rank = np.where(choice == MISSED, np.nan, table.numbers(column))
        table.refuse((rank < 1) | (rank > options), column, f"ranks run from 1 to {options}.")
        return {"chosen_rank": rank}
    if settings.option_means is None:
        return {}
    means = by_trial_and_option(table, "option_means", settings.option_means, options)
    return {"chosen_rank": chosen_rank(means, choice)}
