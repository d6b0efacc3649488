"""Figures of the data themselves."""

from collections.abc import Iterator
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from gazefit.output.style import BLUE, COLOURS, GREY, Plate, colour
from gazefit.report.figures.panels import Panel, grid, legend_beside, whole_ticks, wrapped
from gazefit.report.findings.results import Results
from gazefit.report.labels import MEASURES

ERROR_BARS = "Error bars are standard errors over participants."
MOST_LABELS = 36  # in a legend


def _density(axes: Axes, curve: pd.DataFrame, per: str, **line: Any) -> None:
    smoothed = curve["smoothed"].iloc[0]
    axes.plot(curve["x"], curve["density"], "-" if smoothed else "o:", **line)
    axes.set_ylabel(f"Density (per {per})" if smoothed else "Share")


def _bars(axes: Axes, rows: pd.DataFrame, key: str, shades: dict, values: np.ndarray) -> None:
    """A group of bars for each of the few `values` that rewards take."""
    width = 0.8 / len(shades)
    for index, (one, shade) in enumerate(shades.items()):
        own = rows[rows[key] == one]
        places = np.searchsorted(values, own["x"]) + width * (index + 0.5) - 0.4
        axes.bar(places, own["density"], width, color=shade)
    labels = [f"{value:g}".replace("-", "−") for value in values]
    axes.set_xticks(range(len(values)), labels, rotation=90 * (len("".join(labels)) > 24))
    axes.set_ylabel(f"Share of the {key}'s rewards")


def _mean_line(axes: Axes, rows: pd.DataFrame, x: str, style: str, shade: str, label: str) -> None:
    rows = rows.sort_values(x)
    axes.plot(rows[x], rows["mean"], style, color=shade, label=label, markersize=3)
    axes.vlines(rows[x], rows["mean"] - rows["sem"], rows["mean"] + rows["sem"], shade, lw=0.9)
    whole_ticks(axes)


def reward_plates(results: Results, name: str, heading: str) -> Iterator[Plate]:
    densities = results.rows("reward_densities")
    if densities.empty:
        return
    key = "rank" if "rank" in densities else "option"
    series = sorted(densities[key].unique()) if key == "rank" else list(densities[key].unique())
    labels = [f"{one:g}" if key == "rank" else wrapped(one, 16, 1) for one in series]
    palette = list(COLOURS)
    if key == "rank" or len(series) > len(COLOURS):
        palette = list(mpl.colormaps["viridis"](np.linspace(0, 0.9, len(series))))
    shades = dict(zip(series, palette, strict=False))
    kinds = densities.groupby("game_type")
    figure, cells = grid(len(kinds), min(len(kinds), 2), 2.3)
    for axes, (kind, rows) in zip(cells, kinds, strict=True):
        if densities["smoothed"].all():
            for one, curve in rows.groupby(key):
                _density(axes, curve, "reward unit", color=shades[one])
        else:
            _bars(axes, rows, key, shades, np.unique(densities["x"]))
        axes.set(xlabel=MEASURES["reward"], title=wrapped(str(kind), 24, 2))
        axes.sharex(cells[0])
        axes.sharey(cells[0])
    cells[0].autoscale()
    cells[0].set_ylim(bottom=0)
    figure.legend(
        [Patch(color=shade) for shade in shades.values()][:MOST_LABELS],
        labels[:MOST_LABELS],
        title=key.capitalize(),
        loc="outside right upper",
        ncols=1 + (min(len(labels), MOST_LABELS) - 1) // 12,
    )
    by = "the rank of the option's true mean, where 1 is the best" if key == "rank" else "option"
    yield Plate(name, f"{heading}Distribution of the rewards in the data, by {by}.", figure)


def rank_panel(results: Results) -> Panel | None:
    shares = results.rows("rank_shares")
    if shares.empty:
        return None
    ends = {shares["block"].min(): GREY, shares["block"].max(): BLUE}
    measures = list(shares["measure"].unique())

    def draw(axes: Axes) -> None:
        for measure, style in zip(measures, ("o-", "s--"), strict=False):
            for block, shade in ends.items():
                rows = results.rows("rank_shares", measure=measure, block=block)
                _mean_line(axes, rows, "rank", style, shade, f"{measure},\nblock {block}")
        axes.set(xlabel="Rank of the option (1 is best)", ylabel="Share", ylim=(0, None))
        legend_beside(axes)

    what = " and of ".join(measures)
    caption = f"Share of {what} by the option's rank, in the first and last block."
    if "gaze" in measures and not (
        results.study.design or getattr(results.study, "option_means", None)
    ):
        caption += " Gaze counts only in games whose choices reveal the rank of every option."
    return Panel("Learning", caption, draw, ERROR_BARS)


def gaze_density_panel(results: Results, measure: str) -> Panel | None:
    curves = results.rows("gaze_densities", measure=measure)
    if curves.empty:
        return None

    def draw(axes: Axes) -> None:
        for index, (kind, curve) in enumerate(curves.groupby("game_type")):
            _density(axes, curve, "s", color=colour(index), label=wrapped(str(kind), 12, 2))
        axes.set(xlabel=MEASURES[measure], ylim=(0, None))
        if len(axes.lines) > 1:
            legend_beside(axes, "Game")

    what = MEASURES[measure].removesuffix(" (s)")
    return Panel(what, f"Distribution of {what.lower()}, over trials.", draw)


def _by_block(axes: Axes, means: pd.DataFrame) -> None:
    kinds = means.groupby("game_type")
    for index, (kind, rows) in enumerate(kinds):
        rows = rows.assign(block=rows["block"] + 0.08 * (index - (len(kinds) - 1) / 2))
        _mean_line(
            axes, rows, "block", "osD^"[index % 4] + "-", colour(index), wrapped(str(kind), 12, 2)
        )
    axes.set(
        xlabel="Block of the game", ylabel=MEASURES[means["measure"].iloc[0]].replace(" (", "\n(")
    )


def block_panel(results: Results, measure: str) -> Panel | None:
    means = results.rows("block_means", measure=measure)
    if means.empty:
        return None

    def draw(axes: Axes) -> None:
        _by_block(axes, means)
        if len(axes.lines) > 1:
            legend_beside(axes, "Game")

    what = MEASURES[measure].removesuffix(" (s)")
    return Panel("Over a game", f"{what}, by block.", draw, ERROR_BARS)


def block_plates(results: Results) -> Iterator[Plate]:
    if (means := results.rows("block_means")).empty:
        return
    measures = means.groupby("measure", sort=False)
    figure, cells = grid(len(measures), 2 if len(measures) in (2, 4) else 3, 1.9)
    for axes, (_, rows) in zip(cells, measures, strict=True):
        _by_block(axes, rows)
    if len(cells[0].lines) > 1:
        figure.legend(handles=cells[0].lines, title="Game", loc="outside upper center", ncols=4)
    caption = f"Behaviour over a game, cut into {results.study.blocks} equal blocks. {ERROR_BARS}"
    yield Plate("blocks", caption, figure)
