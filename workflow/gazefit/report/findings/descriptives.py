"""Statistics of the trials themselves, which need no model."""

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats
from numpy.typing import NDArray

from gazefit.data.blocks import block_of, trial_measures
from gazefit.data.trials import Trials
from gazefit.reading.labels import column_key, find_column, label_key
from gazefit.study.bandit import BanditStudy

MOST_GAME_TYPES = 4
FEW_VALUES = 20  # up to this many distinct values are counted instead of smoothed
CURVE_POINTS = 128


def descriptive_tables(trials: Trials, study: BanditStudy) -> dict[str, pd.DataFrame]:
    """`block_means`, `reward_densities`, and where the data allow `rank_shares` and
    `gaze_densities`."""
    who = pd.DataFrame(
        {
            "participant": trials.ids["participant"].to_numpy(),
            "game": trials.game,
            "game_type": _game_types(trials),
            "block": block_of(trials, study.blocks),
        }
    )
    measures, ranks = trial_measures(trials), option_ranks(trials, study)
    tables = {
        "block_means": _block_means(who, measures),
        "reward_densities": _reward_densities(who, trials, ranks),
        "gaze_densities": _gaze_densities(who, measures),
    }
    if ranks is not None:
        tables["rank_shares"] = _rank_shares(who, trials, ranks)
    return {name: table for name, table in tables.items() if len(table)}


def _labels(values: pd.Series) -> pd.Series:
    return values.map(
        {v: v if isinstance(v, str) else f"{v:.15g}" for v in values.dropna().unique()}
    )


def _game_types(trials: Trials) -> NDArray | str:
    for name, values in trials.covariates.items():
        if column_key(str(name)) == column_key("game_type") and values.nunique() <= MOST_GAME_TYPES:
            return _labels(values).fillna("unknown").to_numpy()
    return ""


def option_ranks(trials: Trials, study: BanditStudy) -> NDArray[np.float64] | None:
    """Trial × option: the rank of its true mean, 1 for the best and NaN where unknown."""
    means = study.design.option_means if study.design else study.option_means
    if isinstance(means, list):
        by_trial = np.broadcast_to(means, trials.chosen.shape)
    elif means is not None:
        labels = _labels(trials.covariates[find_column(means.by, trials.covariates)])
        rows = {label_key(k): np.full(len(trials.options), v) for k, v in means.values.items()}
        by_trial = np.array([rows[label_key(label)] for label in labels])
    elif "chosen_rank" in trials.measures:
        return _ranks_from_choices(trials)
    else:
        return None
    return pd.DataFrame(by_trial).rank(axis=1, method="min", ascending=False).to_numpy()


def _ranks_from_choices(trials: Trials) -> NDArray[np.float64]:
    """An option keeps its rank throughout a game in which no rank is seen to change."""
    shown = np.where(trials.chosen, trials.measures["chosen_rank"].to_numpy()[:, None], np.nan)
    games = pd.DataFrame(shown).groupby(trials.game)
    low, high = games.transform("min").to_numpy(), games.transform("max").to_numpy()
    return np.where((high > low).any(1, keepdims=True), shown, low)


def _over_participants(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The mean and standard error of the participants' mean `value`."""
    each = rows.dropna(subset="value").groupby([*keys, "participant"], sort=False)["value"].mean()
    return each.groupby(keys, sort=False).agg(["mean", "sem", "count"]).reset_index()


def _block_means(who: pd.DataFrame, measures: pd.DataFrame) -> pd.DataFrame:
    blocks = measures.groupby([who[column] for column in who])
    means = blocks.mean()
    if "feedback_gaze" in measures:
        means["feedback_gaze_sd"] = blocks["feedback_gaze"].std()
    rows = means.reset_index().melt(list(who), var_name="measure")
    return _over_participants(rows, ["measure", "game_type", "block"])


def _rank_shares(who: pd.DataFrame, trials: Trials, ranks: NDArray[np.float64]) -> pd.DataFrame:
    """The share of choices, and of gaze, that goes to each rank in each block."""
    known = ~np.isnan(ranks)
    kinds = {"choices": (trials.chosen.astype(float), (known & trials.chosen).any(1))}
    if trials.gaze is not None:
        kinds["gaze"] = (trials.gaze, trials.gaze.any(1) & known.all(1))
    parts = []
    for measure, (shares, usable) in kinds.items():
        for rank in np.unique(ranks[known]):
            rows = who.assign(value=(shares * (ranks == rank)).sum(1))[usable]
            parts.append(_over_participants(rows, ["block"]).assign(measure=measure, rank=rank))
    columns = ["measure", "block", "rank", "mean", "sem", "count"]
    return pd.concat(parts or [pd.DataFrame(columns=columns)], ignore_index=True)[columns]


def _densities(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """For each group, the smoothed density of `x`, or each value's share if few values occur."""
    rows = rows.dropna()
    smoothed = rows["x"].nunique() > FEW_VALUES
    curves = []
    for labels, group in rows.groupby(keys, observed=True):
        if not smoothed:
            shares = group["x"].value_counts(normalize=True).sort_index()
            x, density = shares.index.to_numpy(), shares.to_numpy()
        elif group["x"].nunique() > 1:
            x, density, _ = array_stats.kde(
                group["x"].to_numpy(), grid_len=CURVE_POINTS, bw="scott"
            )
        else:
            continue
        curve = dict(zip(keys, labels, strict=True)) | {"x": x, "density": density}
        curves.append(pd.DataFrame(curve).assign(smoothed=smoothed))
    return pd.concat(curves, ignore_index=True) if curves else pd.DataFrame()


def _reward_densities(
    who: pd.DataFrame, trials: Trials, ranks: NDArray[np.float64] | None
) -> pd.DataFrame:
    trial, option = np.nonzero(~np.isnan(trials.rewards))
    key, labels = "option", pd.Categorical.from_codes(option, trials.options)
    if ranks is not None:
        key, labels = "rank", ranks[trial, option]
    rows = {"game_type": who["game_type"].to_numpy()[trial], key: labels}
    return _densities(pd.DataFrame(rows).assign(x=trials.rewards[trial, option]), list(rows))


def _gaze_densities(who: pd.DataFrame, measures: pd.DataFrame) -> pd.DataFrame:
    curves = [
        _densities(
            pd.DataFrame({"measure": name, "game_type": who["game_type"], "x": values}),
            ["measure", "game_type"],
        )
        for name, values in measures.filter(["gaze_seconds", "feedback_gaze"]).items()
    ]
    return pd.concat(curves or [pd.DataFrame()], ignore_index=True)
